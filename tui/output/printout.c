#include "tui/output/printout.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "sql/json_text.h"

enum {
    NARROWEST = 60,
    WIDEST = 120,
    WIDTH_IN_PIPE = 100
};

bool printout_wants_json(const struct invocation *invocation)
{
    const char *const format = invocation_option(invocation, "format");
    return format && strcmp(format, "json") == 0;
}

bool printout_read_number(const struct invocation *invocation, const char *option, int64_t *number,
                          struct error *err)
{
    const char *const text = invocation_option(invocation, option);
    char *end = NULL;

    if (!text)
        return true;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return (end != text && !*end && errno == 0) ||
           fail_with(err, ERROR_USAGE, "--%s takes a whole number, not '%s'", option, text);
}

static struct datum datum_of(struct sql_value value, struct arena *arena)
{
    if (value.type == SQLITE_INTEGER)
        return (struct datum){DATUM_INTEGER, .integer = value.integer};
    if (value.type == SQLITE_FLOAT)
        return (struct datum){DATUM_REAL, .real = value.real};
    if (value.type == SQLITE_NULL)
        return (struct datum){.type = DATUM_NULL};
    return (struct datum){DATUM_TEXT, (uint32_t)value.text.size,
                          .text = (const char *)arena_copy(arena, value.text).data};
}

static struct sql_value value_of(struct datum datum)
{
    if (datum.type == DATUM_INTEGER)
        return sql_integer(datum.integer);
    if (datum.type == DATUM_REAL)
        return sql_real(datum.real);
    if (datum.type == DATUM_NULL || !datum.text)
        return sql_null();
    return sql_text(bytes_of(datum.text, datum.size ? datum.size : strlen(datum.text)));
}

static bool read_rows(sqlite3_stmt *statement, struct arena *arena, struct rows *rows)
{
    const int columns = sqlite3_column_count(statement);
    const char **names = arena_allocate(arena, (size_t)columns * sizeof *names);
    struct buffer cells = {0};
    int status = SQLITE_OK;

    *rows = (struct rows){.column_count = columns, .names = names};
    for (int column = 0; column < columns; column++)
        names[column] = (const char *)arena_copy(arena, text_of(sqlite3_column_name(statement, column))).data;
    for (; (status = sqlite3_step(statement)) == SQLITE_ROW; rows->count++) {
        for (int column = 0; column < columns; column++) {
            const struct datum cell = datum_of(sql_value_of_column(statement, column), arena);

            buffer_add(&cells, bytes_of(&cell, sizeof cell));
        }
    }
    if (cells.size)
        rows->data = memcpy(arena_allocate(arena, cells.size), cells.data, cells.size);
    buffer_free(&cells);
    return status == SQLITE_DONE;
}

bool printout_fetch(struct database *database, const char *sql, const struct parameter *parameters,
                    size_t count, struct arena *arena, struct rows *rows, struct error *err)
{
    sqlite3_stmt *statement = NULL;

    if (!database_prepare(database, &sql, &statement, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        const int place = sqlite3_bind_parameter_index(statement, parameters[i].name);

        if (place > 0)
            sql_bind(statement, place, value_of(parameters[i].value));
    }

    const bool succeeded = read_rows(statement, arena, rows) || database_fail(database, err);
    sqlite3_finalize(statement);
    return succeeded;
}

void printout_add_object(struct buffer *json, const struct rows *rows, size_t row)
{
    buffer_add_byte(json, '{');
    for (int column = 0; column < rows->column_count; column++) {
        buffer_add_text(json, column ? ", " : "");
        json_add_string(json, bytes_of_text(rows->names[column]));
        buffer_add_text(json, ": ");
        json_add_value(json, value_of(rows_datum(rows, row, column)));
    }
    buffer_add_byte(json, '}');
}

void printout_add_array(struct buffer *json, const struct rows *rows, size_t first)
{
    buffer_add_byte(json, '[');
    for (size_t row = first; row < rows->count; row++) {
        buffer_add_text(json, row > first ? ",\n    " : "\n    ");
        printout_add_object(json, rows, row);
    }
    buffer_add_text(json, rows->count > first ? "\n  ]" : "]");
}

int printout_width(void)
{
    struct winsize size = {0};

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return WIDTH_IN_PIPE;
    return CLAMPED(size.ws_col - 1, NARROWEST, WIDEST);
}

/* What goes to a pipe does not depend on the locale. */
static bool can_draw_bars(void)
{
    return isatty(STDOUT_FILENO) && setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

void printout_paint(sheet_painter *painter, void *context)
{
    struct sheet sheet = {0};
    struct buffer text = {0};

    sheet_paint(&sheet, printout_width(), painter, context);
    sheet_write(&sheet, &text, !can_draw_bars());
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    sheet_free(&sheet);
}
