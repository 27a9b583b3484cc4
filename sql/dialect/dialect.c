#include <stdio.h>

#include "sql/dialect/rewrites.h"
#include "sql/dialect/state.h"

enum {
    FIRST_WINDOW = 4096
};

struct dialect *dialect_new(struct database *database)
{
    struct dialect *dialect = memory_zeroed(1, sizeof *dialect);

    dialect->database = database;
    modules_add_ours(dialect);
    return dialect;
}

void dialect_finalize(struct dialect *dialect)
{
    for (size_t i = 0; i < dialect->defined.count; i++)
        routine_finalize(dialect->defined.items[i]->routine);
}

void dialect_free(struct dialect *dialect)
{
    for (size_t i = 0; i < dialect->defined.count; i++)
        definition_free(&dialect->defined.items[i]->definition);
    vector_free(&dialect->defined);
    vector_free(&dialect->builtins);
    vector_free(&dialect->modules);
    arena_free(&dialect->arena);
    free(dialect);
}

struct defined *dialect_find(const struct dialect *dialect, enum definition_kind kind, struct bytes name)
{
    for (size_t i = 0; i < dialect->defined.count; i++) {
        struct defined *defined = dialect->defined.items[i];

        if (defined->is_current && defined->definition.kind == kind &&
            names_equal(defined->definition.name, name))
            return defined;
    }
    return NULL;
}

/* A lasting copy, not yet current, of a statement that has been parsed once already. */
static struct defined *remember(struct dialect *dialect, struct bytes statement)
{
    struct defined *defined = arena_zeroed(&dialect->arena, sizeof *defined);
    struct error ignored;

    definition_parse(arena_copy(&dialect->arena, statement), &defined->definition, &ignored);
    defined->name = dialect_copy_text(dialect, defined->definition.name);
    defined->module = dialect->current_module;
    vector_push(&dialect->defined, defined);
    return defined;
}

static bool define(struct dialect *dialect, const struct definition *definition, struct error *err)
{
    const enum definition_kind kind = definition->kind;
    const bool is_callable =
        kind == DEFINES_FUNCTION || kind == DEFINES_TABLE_FUNCTION || kind == DEFINES_MACRO;
    struct defined *earlier = dialect_find(dialect, kind, definition->name);

    if (is_callable && earlier && !definition->replaces)
        return fail_at(err, ERROR_SQL, definition_offset(definition, definition->name),
                       "%s already exists; use CREATE OR REPLACE", earlier->name);
    struct defined *defined = remember(dialect, definition->statement);

    if (!is_callable && definition->is_perfetto && !relation_define(dialect, definition, err))
        return false;
    if (is_callable && kind != DEFINES_MACRO && !routine_define(dialect, defined, !earlier, err))
        return false;
    if (earlier)
        earlier->is_current = false;
    defined->is_current = true;
    return true;
}

static bool prepare_expanded(struct dialect *dialect, const struct definition *definition,
                             sqlite3_stmt **statement, struct error *err)
{
    if (definition->kind == INCLUDES_MODULE) {
        const bool included = modules_include(dialect, definition->name, err);

        if (!included)
            err->offset = definition_offset(definition, definition->name);
        return included;
    }
    if (!builtins_define_mentioned(dialect, definition->statement, definition->name, err))
        return false;
    if (!definition->is_perfetto && !dialect_prepare_plain(dialect, definition->statement, statement, err))
        return false;
    return !definition->kind || define(dialect, definition, err);
}

/* An error in what macros made is placed at the first call. */
static bool expand_and_prepare(struct dialect *dialect, struct bytes sql, int64_t first_call,
                               sqlite3_stmt **statement, struct error *err)
{
    struct definition definition = {0};
    struct buffer expanded = {0};
    bool succeeded = macros_expand(dialect, sql, &expanded, err);

    if (succeeded)
        succeeded = definition_parse(buffer_bytes(&expanded), &definition, err) &&
                    prepare_expanded(dialect, &definition, statement, err);
    else
        err->offset = first_call;
    if (!succeeded)
        err->offset = MIN_OF(err->offset, first_call);
    definition_free(&definition);
    buffer_free(&expanded);
    return succeeded;
}

/* Leaves `*statement` NULL for a PERFETTO statement. */
static bool prepare_one(struct dialect *dialect, struct bytes written, sqlite3_stmt **statement,
                        struct error *err)
{
    struct buffer ungrouped = {0};
    const struct bytes sql = rewrite_digit_groups(written, &ungrouped) ? buffer_bytes(&ungrouped) : written;
    const int64_t first_call = macros_find_call(sql);
    struct definition definition;
    const bool is_parsed = definition_parse(sql, &definition, err);
    const bool succeeded = first_call >= 0 && definition.kind != DEFINES_MACRO
                               ? expand_and_prepare(dialect, sql, first_call, statement, err)
                               : is_parsed && prepare_expanded(dialect, &definition, statement, err);

    definition_free(&definition);
    buffer_free(&ungrouped);
    return succeeded;
}

static void suggest_module(const struct dialect *dialect, struct error *err)
{
    const struct bytes message = bytes_of_text(err->message);
    const bool is_missing = bytes_start_with(message, BYTES_LITERAL("no such ")) &&
                            !strstr(err->message, "column: ") && !strstr(err->message, "module: ");
    const char *module =
        is_missing ? modules_find_definer(dialect, bytes_of_text(strrchr(err->message, ' ') + 1)) : NULL;

    if (module)
        snprintf(err->message + message.size, sizeof err->message - message.size,
                 "; it needs INCLUDE PERFETTO MODULE %s", module);
}

/* Measuring all that is left before each statement would take a long script quadratic time. */
static struct bytes take_statement(const char **sql)
{
    for (size_t window = FIRST_WINDOW;; window *= 2) {
        const size_t size = strnlen(*sql, window);
        struct bytes rest = bytes_of(*sql, size);
        const struct bytes statement = statement_take(&rest);

        if (rest.size || size < window) {
            *sql = (const char *)rest.data;
            return statement;
        }
    }
}

bool dialect_prepare(struct dialect *dialect, const char **sql, sqlite3_stmt **statement, struct error *err)
{
    const char *rest = *sql;
    struct error problem = {0}; /* a first attempt may fail where the whole does not */

    *statement = NULL;
    while (*rest && !*statement) {
        const struct bytes text = take_statement(&rest);
        const struct token first = token_peek(text);

        if (first.kind == TOKEN_END || prepare_one(dialect, text, statement, &problem))
            continue;
        *err = problem;
        suggest_module(dialect, err);
        err->offset = (const char *)text.data - *sql +
                      (problem.offset < 0 ? (int64_t)first.before.size : problem.offset);
        return false;
    }
    *sql = rest;
    return true;
}
