/* The manual's SQL runs, and its schema reference is the program's. */
#include <glob.h>
#include <stdio.h>

#include "sql/catalog/catalog.h"
#include "tests/sql/answers.h"
#include "tests/support/query.h"
#include "tests/support/scratch.h"

#define SCHEMA_PATH "docs/schema.md"

/* Each block must work alone, as a reader would paste it. */
static size_t run_blocks(const struct trace *trace, const char *path)
{
    static const char fence[] = "```sql\n";
    struct buffer page = test_read_file(path);
    size_t count = 0;

    for (const char *block = buffer_text(&page); (block = strstr(block, fence)); count++) {
        block += strlen(fence);
        const char *end = strstr(block, "```");
        struct error err = {0};

        assert_non_null(end);
        char *sql = memory_copy_text(bytes_of(block, (size_t)(end - block)));
        struct database *database = database_open(trace, &err);

        if (!database_execute(database, sql, &err))
            fail_msg("%s: %s in\n%s", path, err.message, sql);
        database_close(database);
        free(sql);
    }
    buffer_free(&page);
    return count;
}

static void every_example_runs(void **state)
{
    struct trace *trace = test_load_file("examples/lock-stall.pftrace");
    size_t count = 0;
    glob_t pages;

    (void)state;
    assert_int_equal(glob("{,docs/,docs/*/}*.md", GLOB_BRACE, NULL, &pages), 0);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        count += run_blocks(trace, pages.gl_pathv[i]);
    assert_true(count >= 10);
    globfree(&pages);
    trace_free(trace);
}

static void add_cell(struct buffer *page, const char *text)
{
    for (; *text; text++) {
        if (strchr("|<*", *text))
            buffer_add_byte(page, '\\');
        buffer_add_byte(page, (uint8_t)*text);
    }
}

static void add_signature(struct buffer *page, const struct catalog_object *object)
{
    const bool is_called = strcmp(object->kind, "table") != 0 && strcmp(object->kind, "view") != 0;

    buffer_printf(page, "\n### `%s%s", object->name,
                  strcmp(object->kind, "macro") == 0 ? "!("
                  : is_called                        ? "("
                                                     : "");
    for (size_t i = 0; i < object->columns.count && object->columns.items[i].is_argument; i++)
        buffer_printf(page, "%s%s", i ? ", " : "", object->columns.items[i].name);
    buffer_add_text(page, is_called ? ")`\n\n" : "`\n\n");
}

static void add_object(struct buffer *page, const struct catalog_object *object)
{
    const struct catalog_column *last = NULL;

    add_signature(page, object);
    add_cell(page, object->description);
    buffer_add_text(page,
                    bytes_end_with(bytes_of_text(object->description), BYTES_LITERAL(".")) ? "\n" : ".\n");
    for (size_t i = 0; i < object->columns.count; i++) {
        const struct catalog_column *column = &object->columns.items[i];

        if (column->is_argument && !column->description[0])
            continue;
        if (!last || last->is_argument != column->is_argument)
            buffer_printf(page, "\n| %s | Type | Meaning |\n|---|---|---|\n",
                          column->is_argument ? "Argument" : "Column");
        buffer_printf(page, "| `%s` | %s | ", column->name, sql_type_name(column->type));
        add_cell(page, column->description);
        buffer_add_text(page, " |\n");
        last = column;
    }
}

static void add_objects(struct buffer *page, const struct catalog *catalog)
{
    static const char *const sections[][2] = {
        {"table", "Tables"},       {"view", "Views"},           {"table function", "Table functions"},
        {"function", "Functions"}, {"aggregate", "Aggregates"}, {"macro", "Macros"}};
    const struct catalog_object *end = catalog->objects.items + catalog->objects.count;
    const char *module = "";

    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        buffer_printf(page, "\n## %s\n", sections[i][1]);
        for (const struct catalog_object *object = catalog->objects.items; object < end; object++)
            if (!object->module && strcmp(object->kind, sections[i][0]) == 0)
                add_object(page, object);
    }
    for (const struct catalog_object *object = catalog->objects.items; object < end; object++) {
        if (!object->module)
            continue;
        if (strcmp(object->module, module) != 0)
            buffer_printf(page, "\n## Module `%s`\n", module = object->module);
        add_object(page, object);
    }
}

static void the_schema_reference_is_current(void **state)
{
    struct catalog catalog = {0};
    struct buffer page = {0};
    struct error err = {0};

    (void)state;
    if (!catalog_add_built_in(&catalog, &err))
        fail_msg("%s", err.message);
    buffer_add_text(
        &page,
        "# SQL schema\n\n"
        "Everything that [SQL](sql.md) can name, besides SQLite's own functions. Times are in nanoseconds.\n"
        "This page is generated from the declarations: `UPDATE_DOCS=1 meson test -C build sql_docs`.\n");
    add_objects(&page, &catalog);
    if (getenv("UPDATE_DOCS")) {
        FILE *file = fopen(SCHEMA_PATH, "w");
        assert_true(file && fputs(buffer_text(&page), file) >= 0 && fclose(file) == 0);
    }
    struct buffer stored = test_read_file(SCHEMA_PATH);

    if (!bytes_equal(buffer_bytes(&stored), buffer_bytes(&page)))
        fail_msg("%s is out of date; its first lines say how to renew it", SCHEMA_PATH);
    buffer_free(&stored);
    buffer_free(&page);
    catalog_free(&catalog);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_example_runs),
                                       cmocka_unit_test(the_schema_reference_is_current)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
