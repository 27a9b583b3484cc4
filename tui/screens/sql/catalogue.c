#include "tui/screens/sql/catalogue.h"

#include "sql/statements.h"

const struct rows *catalogue_rows(struct query *query)
{
    /* Esc cancels everything in the user's lane. */
    if (query_state(query) == QUERY_CANCELLED)
        query_forget(query);
    query_ask(query, editor_help_catalogue_sql, NULL, 0);
    return query_rows(query);
}

enum entry_kind catalogue_kind(const struct rows *catalogue, size_t row)
{
    static const struct {
        const char *name;
        enum entry_kind kind;
    } kinds[] = {
        {"column", ENTRY_COLUMN},
        {"argument", ENTRY_ARGUMENT},
        {"table", ENTRY_TABLE},
        {"view", ENTRY_TABLE},
        {"table function", ENTRY_TABLE_FUNCTION},
        {"built-in", ENTRY_BUILT_IN},
        {"keyword", ENTRY_KEYWORD},
    };

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strcmp(rows_text(catalogue, row, CATALOGUE_KIND), kinds[i].name) == 0)
            return kinds[i].kind;
    }
    return ENTRY_FUNCTION;
}

size_t catalogue_object_end(const struct rows *catalogue, size_t row)
{
    do
        row++;
    while (row < catalogue->count && catalogue_kind(catalogue, row) <= ENTRY_ARGUMENT);
    return row;
}

void catalogue_print_signature(const struct rows *catalogue, size_t row, struct buffer *out)
{
    const enum entry_kind kind = catalogue_kind(catalogue, row);

    buffer_add_text(out, rows_text(catalogue, row, CATALOGUE_NAME));
    if (kind != ENTRY_FUNCTION && kind != ENTRY_TABLE_FUNCTION)
        return;
    buffer_add_byte(out, '(');
    for (size_t next = row + 1; next < catalogue->count && catalogue_kind(catalogue, next) == ENTRY_ARGUMENT;
         next++)
        buffer_printf(out, "%s%s", next > row + 1 ? ", " : "", rows_text(catalogue, next, CATALOGUE_NAME));
    buffer_add_byte(out, ')');
}
