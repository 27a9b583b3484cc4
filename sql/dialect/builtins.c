/* The packages' views, functions and macros. Creating them all would cost more than the rest of opening. */
#include "sql/dialect/state.h"

void dialect_add_builtins(struct dialect *dialect, const char *definitions)
{
    for (struct bytes rest = bytes_of_text(definitions); rest.size;) {
        const struct bytes statement = statement_take(&rest);
        struct definition definition;
        struct error ignored; /* it comes again when the definition is used */

        definition_parse(statement, &definition, &ignored);
        if (definition.kind)
            vector_push(&dialect->builtins, (struct builtin){definition.name, statement, false});
        definition_free(&definition);
    }
}

void dialect_copy_builtins(struct dialect *dialect, const struct dialect *other)
{
    for (const struct builtin *builtin = other->builtins.items;
         builtin < other->builtins.items + other->builtins.count; builtin++)
        vector_push(&dialect->builtins, (struct builtin){builtin->name, builtin->statement, false});
}

static bool define_builtin(struct dialect *dialect, struct builtin *builtin, struct error *err)
{
    const char *module = dialect->current_module;

    if (builtin->is_done)
        return true;
    char *sql = memory_copy_text(builtin->statement);

    builtin->is_done = true;
    dialect->current_module = NULL;
    builtin->is_done = database_execute(dialect->database, sql, err);
    dialect->current_module = module;
    free(sql);
    if (!builtin->is_done)
        err->offset = -1;
    return builtin->is_done;
}

bool builtins_define_all(struct dialect *dialect, struct error *err)
{
    for (size_t i = 0; i < dialect->builtins.count; i++)
        if (!define_builtin(dialect, &dialect->builtins.items[i], err))
            return false;
    return true;
}

static struct builtin *find_pending(const struct dialect *dialect, struct bytes name)
{
    for (size_t i = 0; i < dialect->builtins.count; i++) {
        struct builtin *builtin = &dialect->builtins.items[i];

        if (builtin->name.size == name.size && !builtin->is_done && names_equal(builtin->name, name))
            return builtin;
    }
    return NULL;
}

bool builtins_define_mentioned(struct dialect *dialect, struct bytes sql, struct bytes except,
                               struct error *err)
{
    struct builtin *builtin = find_pending(dialect, except);

    /* A script written for Perfetto may use a name that only we have taken. */
    if (builtin)
        builtin->is_done = true;
    /* What is created inside a transaction could be rolled back. */
    if (token_is_one_of(token_peek(sql), "BEGIN SAVEPOINT PRAGMA "))
        return builtins_define_all(dialect, err);
    for (struct token token; (token = token_take(&sql)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_SYMBOL)
            continue;
        if (token_is_one_of(token, "sqlite_master sqlite_schema pragma_table_list "))
            return builtins_define_all(dialect, err);
        if ((builtin = find_pending(dialect, token_name(token))) && !define_builtin(dialect, builtin, err))
            return false;
    }
    return true;
}
