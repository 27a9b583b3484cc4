/* Functions that read a set of args. */
#include "sql/functions/arg_json.h"
#include "sql/functions/functions.h"
#include "sql/tables/arg_reader.h"

/* False if the function has its result already: NULL for a NULL id, or an error. */
static bool is_id(sqlite3_context *context, struct sql_value id)
{
    if (id.type != SQLITE_INTEGER && id.type != SQLITE_NULL)
        sqlite3_result_error(context, "an arg_set_id must be an integer", -1);
    return id.type == SQLITE_INTEGER;
}

static void extract_arg(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct sql_context *owner = sqlite3_user_data(context);
    const struct sql_value id = sql_value_of(arguments[0]);
    const struct sql_value key = sql_value_of(arguments[1]);

    (void)count;
    if (!is_id(context, id) || key.type == SQLITE_NULL)
        return;
    if (key.type == SQLITE_TEXT)
        sql_result(context, arg_reader_find(owner->state, owner->trace, id.integer, key.text),
                   SQLITE_TRANSIENT);
    else
        sqlite3_result_error(context, "the key for extract_arg() must be text", -1);
}

static void arg_set_to_json(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct sql_context *owner = sqlite3_user_data(context);
    const struct sql_value id = sql_value_of(arguments[0]);
    struct buffer json = {0};

    (void)count;
    if (!is_id(context, id))
        return;
    json_add_args(&json, arg_reader_list(owner->state, owner->trace, id.integer));
    sql_result(context, sql_text(buffer_bytes(&json)), free);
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
