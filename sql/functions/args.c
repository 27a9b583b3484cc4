/* Functions that read a set of args. */
#include "sql/functions/arg_json.h"
#include "sql/functions/arg_names.h"
#include "sql/functions/functions.h"

/* NULL if the function has its result already: NULL for a NULL id, or an error. */
static struct arg_cache *read_set(sqlite3_context *context, sqlite3_value *given)
{
    const struct sql_context *owner = sqlite3_user_data(context);
    struct arg_cache *cache = owner->state;
    const struct sql_value id = sql_value_of(given);

    if (id.type != SQLITE_INTEGER) {
        if (id.type != SQLITE_NULL)
            sqlite3_result_error(context, "an arg_set_id must be an integer", -1);
        return NULL;
    }
    if (id.integer != cache->id) {
        args_read(owner->trace, id.integer, &cache->list);
        cache->id = id.integer;
        cache->has_names = false;
    }
    return cache;
}

static void add_names(sqlite3_context *context, struct arg_cache *cache)
{
    if (!cache->has_names)
        arg_list_add_names(((const struct sql_context *)sqlite3_user_data(context))->trace, &cache->list);
    cache->has_names = true;
}

/* The commonest case, and one that need not read the whole set. */
static bool give_event_field(sqlite3_context *context, struct sql_value id, struct sql_value key)
{
    const struct sql_context *owner = sqlite3_user_data(context);
    struct arg_cache *cache = owner->state;
    struct sql_value value;

    if (id.type != SQLITE_INTEGER || id.integer < 0 || id.integer >= owner->trace->ftrace_event.rows ||
        key.type != SQLITE_TEXT ||
        !event_read_field(owner->trace, (uint32_t)id.integer, key.text, &cache->event_key, &value))
        return false;
    sql_result(context, value, SQLITE_STATIC);
    return true;
}

static void extract_arg(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct sql_value key = sql_value_of(arguments[1]);

    (void)count;
    if (give_event_field(context, sql_value_of(arguments[0]), key))
        return;
    struct arg_cache *cache = read_set(context, arguments[0]);

    if (!cache || key.type == SQLITE_NULL)
        return;
    if (key.type != SQLITE_TEXT) {
        sqlite3_result_error(context, "the key for extract_arg() must be text", -1);
        return;
    }
    const struct arg *arg = arg_list_find(&cache->list, key.text);

    if (!arg && arg_key_may_be_name(key.text)) {
        add_names(context, cache);
        arg = arg_list_find(&cache->list, key.text);
    }
    if (arg)
        sql_result(context, sql_value_of_arg(arg), SQLITE_TRANSIENT);
}

static void arg_set_to_json(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct arg_cache *cache = read_set(context, arguments[0]);

    (void)count;
    if (!cache)
        return;
    add_names(context, cache);
    cache->json.size = 0;
    json_add_args(&cache->json, &cache->list);
    sql_result(context, sql_text(buffer_bytes(&cache->json)), SQLITE_TRANSIENT);
}

const struct sql_function arg_set_to_json_function = {
    .name = "arg_set_to_json",
    .description =
        "A set of args as one nested JSON object, with a process_name or thread_name beside each upid "
        "or utid",
    .arguments = SQL_COLUMNS({"arg_set_id", SQL_INTEGER, "The set"}),
    .call = arg_set_to_json,
};

const struct sql_function extract_arg_function = {
    .name = "extract_arg",
    .description =
        "The value of one arg, or NULL. Beside a key that ends in upid or utid, the same key ending "
        "in process_name or thread_name gives the name",
    .arguments =
        SQL_COLUMNS({"arg_set_id", SQL_INTEGER, "The set"}, {"key", SQL_TEXT, "The arg's whole path"}),
    .call = extract_arg,
};
