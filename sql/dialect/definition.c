#include "sql/dialect/definition.h"

enum {
    MOST_NAMES = 2000
}; /* SQLite's limit on columns */

struct parser {
    struct definition *definition;
    struct bytes rest;
    struct error *err;
};

static bool expected(const struct parser *parser, const char *what)
{
    const struct token found = token_peek(parser->rest);
    const int64_t offset = definition_offset(parser->definition, found.text);

    if (found.kind == TOKEN_END)
        return fail_at(parser->err, ERROR_SQL, offset, "expected %s at the end of the statement", what);
    return fail_at(parser->err, ERROR_SQL, offset, "expected %s, not \"%.*s\"", what,
                   BYTES_PRINTF(found.text));
}

static bool accept(struct parser *parser, const char *spelling)
{
    return token_accept(&parser->rest, spelling);
}

static bool expect(struct parser *parser, const char *spelling)
{
    return accept(parser, spelling) || expected(parser, spelling);
}

static bool expect_end(const struct parser *parser)
{
    return token_peek(parser->rest).kind == TOKEN_END || expected(parser, "the end of the statement");
}

static bool parse_name(struct parser *parser, struct bytes *name)
{
    const struct token token = token_peek(parser->rest);

    if (token.kind != TOKEN_WORD && token.kind != TOKEN_QUOTED)
        return expected(parser, "a name");
    *name = token_name(token_take(&parser->rest));
    return true;
}

static bool parse_type(struct parser *parser, enum sql_type *type)
{
    const struct token word = token_peek(parser->rest);

    if (token_is_one_of(word, "LONG INT UINT BOOL BOOLEAN TIMESTAMP DURATION ARGSETID ID JOINID INTEGER "))
        *type = SQL_INTEGER;
    else if (token_is_one_of(word, "DOUBLE FLOAT REAL "))
        *type = SQL_REAL;
    else if (token_is_one_of(word, "STRING TEXT "))
        *type = SQL_TEXT;
    else if (token_is_one_of(word, "BYTES PROTO ") ||
             (parser->definition->kind == DEFINES_MACRO && word.kind == TOKEN_WORD))
        *type = SQL_ANY;
    else
        return expected(parser, "a type such as LONG, DOUBLE or STRING");
    token_take(&parser->rest);
    struct bytes ignored;

    /* As in JOINID(thread.id). */
    return !accept(parser, "(") || (parse_name(parser, &ignored) && expect(parser, ".") &&
                                    parse_name(parser, &ignored) && expect(parser, ")"));
}

static bool parse_names(struct parser *parser, struct name_list *list)
{
    if (!expect(parser, "("))
        return false;
    while (!accept(parser, ")")) {
        if (list->count && !accept(parser, ","))
            return expected(parser, "a comma or a closing bracket");
        struct declared_name declared = {.type = SQL_ANY, .before = token_peek(parser->rest).before};

        if (!parse_name(parser, &declared.name) ||
            (parser->definition->is_perfetto && !parse_type(parser, &declared.type)))
            return false;
        const int64_t offset = definition_offset(parser->definition, declared.name);

        if (list->count == MOST_NAMES)
            return fail_at(parser->err, ERROR_SQL, offset, "a list may have at most %d names", MOST_NAMES);
        if (name_list_find(list, declared.name) >= 0)
            return fail_at(parser->err, ERROR_SQL, offset, "%.*s is declared twice",
                           BYTES_PRINTF(declared.name));
        vector_push(list, declared);
    }
    return true;
}

static bool parse_body(struct parser *parser)
{
    const struct token first = token_peek(parser->rest);

    parser->definition->body = bytes_drop(parser->rest, first.before.size);
    return first.kind != TOKEN_END || expected(parser, "a definition");
}

static bool parse_relation(struct parser *parser)
{
    if (token_is(token_peek(parser->rest), "(") && !parse_names(parser, &parser->definition->columns))
        return false;
    return expect(parser, "AS") && parse_body(parser);
}

static bool parse_callable(struct parser *parser)
{
    struct definition *definition = parser->definition;
    enum sql_type ignored;

    if (!parse_names(parser, &definition->arguments) || !expect(parser, "RETURNS"))
        return false;
    if (definition->kind == DEFINES_FUNCTION && accept(parser, "TABLE")) {
        definition->kind = DEFINES_TABLE_FUNCTION;
        if (!parse_names(parser, &definition->columns))
            return false;
        if (!definition->columns.count)
            return fail_at(parser->err, ERROR_SQL, definition_offset(definition, parser->rest),
                           "the table needs a column");
    } else if (!parse_type(parser, &ignored)) {
        return false;
    }
    return expect(parser, "AS") && parse_body(parser);
}

static bool parse_index_table(struct parser *parser)
{
    return expect(parser, "ON") && parse_name(parser, &parser->definition->table);
}

static bool parse_perfetto_create(struct parser *parser)
{
    static const char *const words[] = {[DEFINES_TABLE] = "TABLE",
                                        [DEFINES_VIEW] = "VIEW",
                                        [DEFINES_FUNCTION] = "FUNCTION",
                                        [DEFINES_MACRO] = "MACRO",
                                        [DEFINES_INDEX] = "INDEX"};
    struct definition *definition = parser->definition;

    for (size_t kind = 0; kind < COUNT_OF(words) && !definition->kind; kind++)
        if (words[kind] && accept(parser, words[kind]))
            definition->kind = (enum definition_kind)kind;
    if (!definition->kind)
        return expected(parser, "TABLE, VIEW, FUNCTION, MACRO or INDEX");
    if (!parse_name(parser, &definition->name))
        return false;
    if (definition->kind == DEFINES_INDEX)
        return parse_index_table(parser) && parse_body(parser);
    return definition->kind <= DEFINES_VIEW ? parse_relation(parser) : parse_callable(parser);
}

/* Anything that is not understood here is SQLite's to judge. */
static void skim_plain_create(struct parser *parser)
{
    struct definition *definition = parser->definition;
    const bool is_view = accept(parser, "VIEW");

    accept(parser, "VIRTUAL");
    if (!is_view && !accept(parser, "TABLE"))
        return;
    if (accept(parser, "IF") && !(accept(parser, "NOT") && accept(parser, "EXISTS")))
        return;
    if (!parse_name(parser, &definition->name))
        return;
    definition->kind = is_view ? DEFINES_VIEW : DEFINES_TABLE;
    if (is_view)
        parse_relation(parser);
}

static bool parse_module_name(struct parser *parser)
{
    const struct bytes first = token_peek(parser->rest).text;

    do {
        const struct token part = token_peek(parser->rest);

        if (part.kind != TOKEN_WORD && !token_is(part, "*"))
            return expected(parser, "a module's name");
        parser->definition->name = bytes_spanning(first, token_take(&parser->rest).text);
    } while (accept(parser, "."));
    return expect_end(parser);
}

bool definition_parse(struct bytes statement, struct definition *definition, struct error *err)
{
    struct error ignored;
    struct parser parser = {definition, statement, err};
    const struct token verb = token_take(&parser.rest);

    *definition = (struct definition){.statement = statement};
    if (!token_is_one_of(verb, "CREATE DROP INCLUDE "))
        return true;
    definition->replaces = token_is(verb, "CREATE") && accept(&parser, "OR") && accept(&parser, "REPLACE");
    definition->is_perfetto = accept(&parser, "PERFETTO");
    if (token_is(verb, "INCLUDE")) {
        definition->kind = INCLUDES_MODULE;
        return (definition->is_perfetto || expected(&parser, "PERFETTO")) && expect(&parser, "MODULE") &&
               parse_module_name(&parser);
    }
    if (!definition->is_perfetto) {
        parser.err = &ignored;
        if (token_is(verb, "CREATE"))
            skim_plain_create(&parser);
        return true;
    }
    if (token_is(verb, "CREATE"))
        return parse_perfetto_create(&parser);
    definition->kind = DROPS_INDEX;
    return expect(&parser, "INDEX") && parse_name(&parser, &definition->name) && parse_index_table(&parser) &&
           expect_end(&parser);
}

void definition_free(struct definition *definition)
{
    vector_free(&definition->arguments);
    vector_free(&definition->columns);
}

int name_list_find(const struct name_list *list, struct bytes name)
{
    for (size_t i = 0; i < list->count; i++)
        if (names_equal(list->items[i].name, name))
            return (int)i;
    return -1;
}
