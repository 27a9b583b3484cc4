#include "tui/output/aligned.h"

#include "sql/json_text.h"
#include "tui/text/text.h"

/* One huge value must not pad every other row to its width. */
enum {
    ROWS_TO_MEASURE = 1000,
    WIDEST_COLUMN = 100
};

struct aligned_column {
    size_t width;
    bool has_numbers, has_text;
};

struct aligned_table {
    FILE *out;
    size_t count;
    struct aligned_column *columns;
    VECTOR(struct bytes) cells; /* not written yet; the names come first */
    struct arena texts;
    struct buffer number;
    bool is_measured;
};

static void add_cell(struct aligned_table *table, size_t place, struct bytes text)
{
    struct aligned_column *column = &table->columns[place];

    if (!table->is_measured) {
        const size_t width = text_width(text);
        column->width = MAX_OF(column->width, MIN_OF(width, (size_t)WIDEST_COLUMN));
    }
    vector_push(&table->cells, arena_copy(&table->texts, text));
}

struct aligned_table *aligned_table_new(FILE *out, const char *const *names, size_t count)
{
    struct aligned_table *table = memory_allocate(1, sizeof *table);

    *table = (struct aligned_table){
        .out = out, .count = count, .columns = memory_zeroed(count, sizeof *table->columns)};
    for (size_t i = 0; i < count; i++)
        add_cell(table, i, bytes_of_text(names[i]));
    return table;
}

static void write_row(const struct aligned_table *table, const struct bytes *cells)
{
    for (size_t i = 0; i < table->count; i++) {
        const struct aligned_column *column = &table->columns[i];
        const bool is_last = i + 1 == table->count;
        const bool is_numeric = column->has_numbers && !column->has_text;

        if ((is_last && !is_numeric) || text_width(cells[i]) > column->width)
            text_write(table->out, cells[i]);
        else
            text_write_fitted(table->out, cells[i], column->width, is_numeric ? ALIGN_RIGHT : ALIGN_LEFT);
        fputs(is_last ? "\n" : "  ", table->out);
    }
}

static void write_rule(const struct aligned_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        for (size_t dash = 0; dash < table->columns[i].width; dash++)
            putc('-', table->out);
        fputs(i + 1 == table->count ? "\n" : "  ", table->out);
    }
}

static void write_pending(struct aligned_table *table)
{
    for (size_t first = 0; first < table->cells.count; first += table->count) {
        write_row(table, table->cells.items + first);
        if (!table->is_measured)
            write_rule(table);
        table->is_measured = true;
    }
    table->cells.count = 0;
    arena_reset(&table->texts);
}

static struct bytes spell(struct aligned_table *table, struct sql_value value)
{
    if (value.type == SQLITE_TEXT)
        return value.text;
    if (value.type == SQLITE_NULL)
        return BYTES_LITERAL("NULL");
    table->number.size = 0;
    json_add_value(&table->number, value);
    return buffer_bytes(&table->number);
}

void aligned_table_add(struct aligned_table *table, const struct sql_value *row)
{
    for (size_t i = 0; i < table->count; i++) {
        if (!table->is_measured) {
            table->columns[i].has_numbers |= row[i].type == SQLITE_INTEGER || row[i].type == SQLITE_FLOAT;
            table->columns[i].has_text |= row[i].type == SQLITE_TEXT;
        }
        add_cell(table, i, spell(table, row[i]));
    }
    if (table->is_measured || table->cells.count > ROWS_TO_MEASURE * table->count)
        write_pending(table);
}

void aligned_table_finish(struct aligned_table *table)
{
    write_pending(table);
    vector_free(&table->cells);
    arena_free(&table->texts);
    buffer_free(&table->number);
    free(table->columns);
    free(table);
}
