#include "tui/screens/sql/save.h"

#include <fcntl.h>
#include <unistd.h>

#include "tui/output/results.h"
#include "tui/output/whole_file.h"

static struct sql_value value_of(struct datum datum)
{
    if (datum.type == DATUM_INTEGER)
        return sql_integer(datum.integer);
    if (datum.type == DATUM_REAL)
        return sql_real(datum.real);
    if (datum.type == DATUM_NULL)
        return sql_null();
    return (struct sql_value){.type = datum.type == DATUM_TEXT ? SQLITE_TEXT : SQLITE_BLOB,
                              .text = bytes_of(datum.text, datum.size)};
}

static bool write_rows(const struct grid *grid, FILE *out, enum result_format format, struct error *err)
{
    const struct rows *rows = grid->rows;
    struct result_writer *writer = result_writer_new(out, format, rows->names, (size_t)rows->column_count);
    struct sql_value *values = memory_allocate((size_t)rows->column_count, sizeof *values);
    bool is_writing = true;

    for (size_t place = 0; place < rows->count && is_writing; place++) {
        for (int column = 0; column < rows->column_count; column++)
            values[column] = value_of(rows_datum(rows, grid_row_at(grid, place), column));
        is_writing = result_writer_add(writer, values);
    }
    free(values);
    return result_writer_finish(writer, err);
}

static bool save_to(const struct grid *grid, const char *path, struct error *err)
{
    const bool is_json = bytes_end_with(text_of(path), BYTES_LITERAL(".jsonl")) ||
                         bytes_end_with(text_of(path), BYTES_LITERAL(".json"));
    struct whole_file file;

    if (access(path, F_OK) == 0)
        return fail_with(err, ERROR_IO, "%s exists; choose another name", path);
    if (!whole_file_open(&file, path, "", false, err))
        return false;
    FILE *out = memory_checked(fdopen(fcntl(file.fd, F_DUPFD_CLOEXEC, 0), "w"));
    const bool is_written = write_rows(grid, out, is_json ? RESULT_JSONL : RESULT_CSV, err);

    fclose(out);
    if (is_written)
        return whole_file_commit(&file, err);
    whole_file_discard(&file);
    return false;
}

bool save_rows(const struct grid *grid, const char *path, struct error *err)
{
    const char *const home = strncmp(path, "~/", 2) == 0 ? getenv("HOME") : NULL;
    char *expanded = memory_printf("%s%s", home ? home : "", home ? path + 1 : path);
    const bool is_saved = save_to(grid, expanded, err);

    free(expanded);
    return is_saved;
}
