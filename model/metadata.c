#include "model/metadata.h"

uint32_t metadata_find(const struct trace *trace, const char *name)
{
    const uint64_t *row =
        map_find(&trace->metadata_rows, MAP_KEY(string_find(&trace->strings, bytes_of_text(name)), 0));
    return row ? (uint32_t)*row : ROW_NONE;
}

static void set(struct trace *trace, enum metadata_rows rows, const char *name, int64_t integer,
                string_id text)
{
    struct metadata_table *table = &trace->metadata;
    uint32_t row = rows == METADATA_SINGLE ? metadata_find(trace, name) : ROW_NONE;

    if (row == ROW_NONE) {
        const string_id id = string_intern_text(&trace->strings, name);

        row = row_add(&table->rows);
        column_set_string(&table->name, row, id);
        column_set_string(&table->key_type, row,
                          string_intern_text(&trace->strings, rows == METADATA_SINGLE ? "single" : "multi"));
        if (rows == METADATA_SINGLE)
            *map_slot(&trace->metadata_rows, MAP_KEY(id, 0)) = row;
    }
    column_set(&table->int_value, row, integer);
    column_set_string(&table->str_value, row, text);
}

void metadata_set_integer(struct trace *trace, enum metadata_rows rows, const char *name, int64_t value)
{
    set(trace, rows, name, value, STRING_NONE);
}

void metadata_set_text(struct trace *trace, enum metadata_rows rows, const char *name, struct bytes value)
{
    set(trace, rows, name, CELL_NULL, string_intern(&trace->strings, value));
}
