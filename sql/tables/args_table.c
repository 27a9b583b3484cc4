#include "sql/tables/args_table.h"

#include <inttypes.h>

#include "sql/connection.h"
#include "sql/json_text.h"
#include "sql/tables/arg_groups.h"
#include "sql/tables/event_keys.h"
#include "sql/tables/totals.h"
#include "sql/virtual_table.h"

enum args_column {
    ID,
    ARG_SET_ID,
    FLAT_KEY,
    KEY,
    INT_VALUE,
    STRING_VALUE,
    REAL_VALUE,
    VALUE_TYPE,
    DISPLAY_VALUE,
    ROWS /* hidden, and as in totals.h: reading it lets rows that look alike come as one */
};

const struct sql_column args_columns[] = {
    [ID] = {"id", SQL_INTEGER, "The arg's key in this table"},
    [ARG_SET_ID] = {"arg_set_id", SQL_INTEGER, "The set that it belongs to"},
    [FLAT_KEY] = {"flat_key", SQL_TEXT, "Its path without array indexes, such as debug.sizes"},
    [KEY] = {"key", SQL_TEXT, "Its whole path, such as debug.sizes[2]"},
    [INT_VALUE] = {"int_value", SQL_INTEGER, "The value, if it is an integer, a boolean or a pointer"},
    [STRING_VALUE] = {"string_value", SQL_TEXT, "The value, if it is text"},
    [REAL_VALUE] = {"real_value", SQL_REAL, "The value, if it is a real"},
    [VALUE_TYPE] = {"value_type", SQL_TEXT, "int, uint, bool, pointer, real, string, json or null"},
    [DISPLAY_VALUE] = {"display_value", SQL_TEXT, "The value as text, whatever its type"},
    {0},
};

/* The plan's number. xFilter gets the values in this order. */
enum {
    BY_SET = 1,
    BY_KEY = 2,
    BY_FLAT_KEY = 4,
    USED_COLUMNS_SHIFT = 3 /* above those, a bit for each column that is read */
};
/* An id is the set's place among all sets, above this many bits for the arg's place in the set. */
enum {
    PLACE_BITS = 28
};
enum {
    USUAL_SET_SIZE = 5,
    COST_TO_READ_SET = 25
};

struct args_table {
    sqlite3_vtab base;
    const struct database *database;
};

struct args_cursor {
    sqlite3_vtab_cursor base;
    const struct database *database;
    int64_t set, end_set; /* places among all sets: those of kernel events, then the stored ones */
    struct arg_list list;
    size_t place;
    int plan;
    struct buffer wanted_key;
    string_id only_field; /* if set, the one field of kernel events that is read */
    struct arg_list whole_set;
    bool is_grouped;
    struct arg_groups groups;
    size_t group;
    bool *is_wanted_event; /* by the id of an event's name, in a search of all sets for a key; else NULL */
    struct buffer text;
};

static int64_t set_total(const struct trace *trace)
{
    return (int64_t)trace->ftrace_event.rows + trace->args.set_count;
}

static arg_set_id id_of_set(const struct trace *trace, int64_t set)
{
    return set < trace->ftrace_event.rows ? set : set - trace->ftrace_event.rows + ARG_SET_FIRST_STORED;
}

/* -1 if there is no such set. */
static int64_t set_with_id(const struct trace *trace, struct sql_value id)
{
    if (id.type == SQLITE_FLOAT && id.real >= 0 && id.real < (double)INT64_MAX &&
        id.real == (double)(int64_t)id.real)
        id = sql_integer((int64_t)id.real);
    if (id.type != SQLITE_INTEGER || id.integer < 0)
        return -1;
    if (id.integer < ARG_SET_FIRST_STORED)
        return id.integer < trace->ftrace_event.rows ? id.integer : -1;
    const int64_t stored = id.integer - ARG_SET_FIRST_STORED;
    return stored < trace->args.set_count ? trace->ftrace_event.rows + stored : -1;
}

static int connect_table(sqlite3 *handle, void *database, int count, const char *const *arguments,
                         sqlite3_vtab **connected, char **message)
{
    const struct args_table table = {.database = database};
    struct buffer columns = {0};

    (void)count, (void)arguments;
    virtual_table_list_columns(&columns, args_columns);
    virtual_table_list_column(&columns, bytes_of_text(total_column_names[TOTAL_ROWS]), SQL_INTEGER, true);
    return virtual_table_declare(handle, &columns, &table, sizeof table, connected, message);
}

static int best_index(sqlite3_vtab *base, sqlite3_index_info *info)
{
    const struct trace *trace = ((const struct args_table *)base)->database->trace;
    const int set = virtual_table_find_equality(info, ARG_SET_ID, NULL);
    const int key = virtual_table_find_equality(info, KEY, NULL);
    const int any_key = key >= 0 ? key : virtual_table_find_equality(info, FLAT_KEY, NULL);
    const int64_t sets = set >= 0 ? 1 : set_total(trace) + 2;

    if (set >= 0) {
        info->idxNum |= BY_SET;
        info->aConstraintUsage[set].argvIndex = 1;
        info->aConstraintUsage[set].omit = true;
    }
    if (any_key >= 0) {
        info->idxNum |= key >= 0 ? BY_KEY : BY_FLAT_KEY;
        info->aConstraintUsage[any_key].argvIndex = set >= 0 ? 2 : 1;
    }
    info->idxNum |= (int)(info->colUsed & ((2U << ROWS) - 1)) << USED_COLUMNS_SHIFT;
    info->orderByConsumed = info->nOrderBy == 1 && !info->aOrderBy[0].desc &&
                            (info->aOrderBy[0].iColumn == ID || info->aOrderBy[0].iColumn == ARG_SET_ID);
    info->estimatedRows = any_key >= 0 ? sets / USUAL_SET_SIZE + 1 : sets * USUAL_SET_SIZE;
    info->estimatedCost = (double)sets * COST_TO_READ_SET + (double)info->estimatedRows;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **opened)
{
    struct args_cursor *cursor = memory_zeroed(1, sizeof *cursor);

    cursor->database = ((const struct args_table *)base)->database;
    *opened = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct args_cursor *cursor = (struct args_cursor *)base;

    arg_list_free(&cursor->list);
    arg_list_free(&cursor->whole_set);
    buffer_free(&cursor->wanted_key);
    buffer_free(&cursor->text);
    arg_groups_free(&cursor->groups);
    free(cursor->is_wanted_event);
    free(cursor);
    return SQLITE_OK;
}

static bool is_wanted(const struct args_cursor *cursor, const struct arg *arg)
{
    if (!(cursor->plan & (BY_KEY | BY_FLAT_KEY)))
        return true;
    return bytes_equal(cursor->plan & BY_KEY ? arg->key : arg->flat_key, buffer_bytes(&cursor->wanted_key));
}

static void choose_events(struct args_cursor *cursor)
{
    const struct trace *trace = cursor->database->trace;
    bool wants_any = false;

    cursor->is_wanted_event = memory_zeroed((size_t)string_count(&trace->strings) + 1, sizeof(bool));
    for (size_t i = 0; i < trace->event_fields.types.count; i++) {
        const struct event_type *type = &trace->event_fields.types.items[i];

        if (type->rows && event_type_may_have_key(trace, type, buffer_bytes(&cursor->wanted_key)))
            wants_any = cursor->is_wanted_event[type->name] = true;
    }
    if (!wants_any)
        cursor->set = (int64_t)trace->ftrace_event.rows - 1;
}

static bool can_skip_set(const struct args_cursor *cursor)
{
    const struct ftrace_event_table *events = &cursor->database->trace->ftrace_event;

    return cursor->is_wanted_event && cursor->set < events->rows &&
           !cursor->is_wanted_event[column_get_string(&events->name, (uint32_t)cursor->set)];
}

/* Moves on, if need be, to the next arg that is wanted. */
static int settle(struct args_cursor *cursor)
{
    const struct trace *trace = cursor->database->trace;

    for (;;) {
        for (; cursor->place < cursor->list.args.count; cursor->place++)
            if (is_wanted(cursor, &cursor->list.args.items[cursor->place]))
                return SQLITE_OK;
        do
            cursor->set++;
        while (can_skip_set(cursor));
        if (cursor->set >= cursor->end_set)
            return SQLITE_OK;
        if (database_is_cancelled(cursor->database))
            return SQLITE_INTERRUPT;
        if (cursor->only_field && cursor->set < trace->ftrace_event.rows) {
            arg_list_clear(&cursor->list);
            event_fields_read(trace, (uint32_t)cursor->set, cursor->only_field, &cursor->list);
        } else {
            args_read(trace, id_of_set(trace, cursor->set), &cursor->list);
        }
        cursor->place = 0;
    }
}

static bool uses(int plan, enum args_column column)
{
    return plan >> USED_COLUMNS_SHIFT >> column & 1;
}

/* SQLite may ask for it even if the query does not, to tell rows apart. */
static int64_t id_of_arg(struct args_cursor *cursor)
{
    const struct trace *trace = cursor->database->trace;
    size_t place = cursor->place;

    if (cursor->only_field && cursor->set < trace->ftrace_event.rows) {
        const struct arg *arg = &cursor->list.args.items[place];

        args_read(trace, cursor->set, &cursor->whole_set);
        while (cursor->whole_set.args.items[place].key.data != arg->key.data ||
               cursor->whole_set.args.items[place].kind != arg->kind)
            place++;
    }
    return (cursor->set << PLACE_BITS) + (int64_t)place;
}

/* Replaces the groups with those of the next args. */
static int gather_groups(struct args_cursor *cursor, int status)
{
    arg_groups_clear(&cursor->groups);
    cursor->group = 0;
    for (; status == SQLITE_OK && cursor->set < cursor->end_set && !arg_groups_are_full(&cursor->groups);
         status = settle(cursor)) {
        struct arg_group *group = arg_groups_add(&cursor->groups, &cursor->list.args.items[cursor->place]);

        if (group->rows == 1)
            group->first_id = id_of_arg(cursor);
        cursor->place++;
    }
    return status;
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *plan_text, int count,
                  sqlite3_value **values)
{
    struct args_cursor *cursor = (struct args_cursor *)base;
    const struct trace *trace = cursor->database->trace;
    const int64_t first = plan & BY_SET ? set_with_id(trace, sql_value_as_number(values[0])) : 0;

    (void)plan_text;
    cursor->plan = plan & BY_SET;
    cursor->set = first - 1;
    cursor->end_set = first < 0 ? first : plan & BY_SET ? first + 1 : set_total(trace);
    cursor->place = cursor->list.args.count;
    free(cursor->is_wanted_event);
    cursor->is_wanted_event = NULL;
    cursor->only_field = STRING_NONE;
    if (plan & (BY_KEY | BY_FLAT_KEY) && sqlite3_value_type(values[count - 1]) == SQLITE_TEXT) {
        cursor->plan = plan;
        cursor->wanted_key.size = 0;
        buffer_add(&cursor->wanted_key, sql_value_of(values[count - 1]).text);
        if (!(plan & BY_SET))
            choose_events(cursor);
        if (plan & BY_KEY)
            cursor->only_field = string_find(&trace->strings, buffer_bytes(&cursor->wanted_key));
    }
    cursor->is_grouped = uses(plan, ROWS) && !(plan & BY_SET) && !uses(plan, ID) && !uses(plan, ARG_SET_ID);
    cursor->groups.by_key = uses(plan, KEY) || uses(plan, FLAT_KEY);
    cursor->groups.by_value = uses(plan, INT_VALUE) || uses(plan, STRING_VALUE) || uses(plan, REAL_VALUE) ||
                              uses(plan, DISPLAY_VALUE);
    return cursor->is_grouped ? gather_groups(cursor, settle(cursor)) : settle(cursor);
}

static int next(sqlite3_vtab_cursor *base)
{
    struct args_cursor *cursor = (struct args_cursor *)base;

    if (cursor->is_grouped)
        return ++cursor->group < cursor->groups.all.count ? SQLITE_OK : gather_groups(cursor, SQLITE_OK);
    cursor->place++;
    return settle(cursor);
}

static int at_end(sqlite3_vtab_cursor *base)
{
    const struct args_cursor *cursor = (const struct args_cursor *)base;

    return cursor->is_grouped ? cursor->groups.all.count == 0 : cursor->set >= cursor->end_set;
}

static int rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    struct args_cursor *cursor = (struct args_cursor *)base;

    *id = cursor->is_grouped ? cursor->groups.all.items[cursor->group].first_id : id_of_arg(cursor);
    return SQLITE_OK;
}

static struct sql_value display_value(const struct arg *arg, struct buffer *text)
{
    text->size = 0;
    if (arg->kind == ARG_INT)
        json_add_integer(text, arg->integer);
    else if (arg->kind == ARG_UINT)
        buffer_printf(text, "%" PRIu64, (uint64_t)arg->integer);
    else if (arg->kind == ARG_POINTER)
        buffer_printf(text, "0x%" PRIx64, (uint64_t)arg->integer);
    else if (arg->kind == ARG_BOOL)
        buffer_add_text(text, arg->integer ? "true" : "false");
    else if (arg->kind == ARG_REAL && !__builtin_isnan(arg->real))
        json_add_real(text, arg->real);
    else
        return sql_value_of_arg(arg);
    return sql_text(buffer_bytes(text));
}

static struct sql_value value_if(int type, const struct arg *arg)
{
    const struct sql_value value = sql_value_of_arg(arg);

    return value.type == type ? value : sql_null();
}

static struct sql_value column_value(struct args_cursor *cursor, enum args_column number)
{
    static const char *const kind_names[] = {
        [ARG_NULL] = "null",       [ARG_INT] = "int",   [ARG_UINT] = "uint",     [ARG_BOOL] = "bool",
        [ARG_POINTER] = "pointer", [ARG_REAL] = "real", [ARG_STRING] = "string", [ARG_JSON] = "json"};
    const struct arg_group *group = cursor->is_grouped ? &cursor->groups.all.items[cursor->group] : NULL;
    const struct arg *arg = group ? &group->first : &cursor->list.args.items[cursor->place];

    switch (number) {
    case ID:
        return sql_integer(id_of_arg(cursor));
    case ARG_SET_ID:
        return sql_integer(id_of_set(cursor->database->trace, cursor->set));
    case FLAT_KEY:
        return sql_text(arg->flat_key);
    case KEY:
        return sql_text(arg->key);
    case INT_VALUE:
        return value_if(SQLITE_INTEGER, arg);
    case STRING_VALUE:
        return value_if(SQLITE_TEXT, arg);
    case REAL_VALUE:
        return value_if(SQLITE_FLOAT, arg);
    case VALUE_TYPE:
        return sql_text(bytes_of_text(kind_names[arg->kind]));
    case ROWS:
        return sql_integer(group ? group->rows : 1);
    default:
        return display_value(arg, &cursor->text);
    }
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *context, int number)
{
    sql_result(context, column_value((struct args_cursor *)base, (enum args_column)number), SQLITE_TRANSIENT);
    return SQLITE_OK;
}

int args_table_register(struct database *database)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = best_index,
        .xDisconnect = virtual_table_free,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = filter,
        .xNext = next,
        .xEof = at_end,
        .xColumn = column,
        .xRowid = rowid,
    };

    return sqlite3_create_module(database->handle, "args", &module, database);
}
