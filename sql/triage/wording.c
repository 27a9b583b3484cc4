/* Functions that put values into the words that the screen uses. Each gives NULL for NULL. */
#include <math.h>

#include "model/format.h"
#include "sql/triage/functions.h"
#include "sql/triage/labels.h"

/* Empty text is NULL. */
static void give_text(sqlite3_context *context, const char *text)
{
    if (*text)
        sqlite3_result_text(context, text, -1, SQLITE_TRANSIENT);
}

static void give_buffer(sqlite3_context *context, struct buffer *text)
{
    if (text->size)
        sql_result(context, sql_text(buffer_bytes(text)), SQLITE_TRANSIENT);
    buffer_free(text);
}

static bool is_null(sqlite3_value *value)
{
    return sqlite3_value_type(value) == SQLITE_NULL;
}

static void call_format_duration(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    if (!is_null(arguments[0]))
        give_text(context, format_duration(sqlite3_value_int64(arguments[0])).text);
}

const struct sql_function format_duration_function = {
    .name = "format_duration",
    .description = "A duration as people read it, such as '11.44 ms'",
    .arguments = SQL_COLUMNS({"dur", SQL_INTEGER, "Nanoseconds"}),
    .call = call_format_duration,
};

static void call_format_time(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct sql_context *sql = sqlite3_user_data(context);
    const int64_t since_start = time_subtract(sqlite3_value_int64(arguments[0]), sql->trace->start_ts);

    (void)count;
    if (!is_null(arguments[0]))
        give_text(context, format_time(since_start, MAX_OF(sqlite3_value_int64(arguments[1]), 1)).text);
}

const struct sql_function format_time_function = {
    .name = "format_time",
    .description = "A time as the screen shows it, in seconds since the start of the trace",
    .arguments = SQL_COLUMNS({"ts", SQL_INTEGER, "A timestamp"},
                             {"resolution", SQL_INTEGER, "The nanoseconds to tell apart; 1 is exact"}),
    .call = call_format_time,
};

static void call_format_count(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    if (!is_null(arguments[0]))
        give_text(context, format_count(sqlite3_value_int64(arguments[0])).text);
}

const struct sql_function format_count_function = {
    .name = "format_count",
    .description = "A whole number with commas between its thousands",
    .arguments = SQL_COLUMNS({"count", SQL_INTEGER, "The number"}),
    .call = call_format_count,
};

static void call_format_percent(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    enum {
        PARTS_OF_ONE = 1000000000
    };
    const double share = sqlite3_value_double(arguments[0]) / sqlite3_value_double(arguments[1]);

    (void)count;
    if (!is_null(arguments[0]) && fabs(share) < PARTS_OF_ONE)
        give_text(context, format_percent((int64_t)(share * PARTS_OF_ONE), PARTS_OF_ONE).text);
}

const struct sql_function format_percent_function = {
    .name = "format_percent",
    .description = "A share as a percentage, such as '4.2%'; NULL if the whole is 0",
    .arguments = SQL_COLUMNS({"part", SQL_REAL, "The part"}, {"whole", SQL_REAL, "The whole"}),
    .call = call_format_percent,
};

static struct bytes text_of_value(sqlite3_value *value)
{
    const void *const text = sqlite3_value_text(value);
    return bytes_of(text, text ? (size_t)sqlite3_value_bytes(value) : 0);
}

static void call_quoted(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct buffer text = {0};

    (void)count;
    label_quoted(&text, text_of_value(arguments[0]));
    give_buffer(context, &text);
}

const struct sql_function quoted_function = {
    .name = "_quoted",
    .description = "A slice's name as it stands in a sentence",
    .arguments = SQL_COLUMNS({"name", SQL_TEXT, "The name, or NULL"}),
    .call = call_quoted,
};

static void call_thread_label(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct sql_context *sql = sqlite3_user_data(context);
    struct buffer text = {0};

    (void)count;
    label_thread(&text, sql->trace, row_of_value(sql_value_of(arguments[0]), sql->trace->thread.rows));
    give_buffer(context, &text);
}

const struct sql_function thread_label_function = {
    .name = "thread_label",
    .description = "A thread's name and tid, such as 'journal 167'",
    .arguments = SQL_COLUMNS({"utid", SQL_INTEGER, "The thread"}),
    .call = call_thread_label,
};

static void call_process_label(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct analysis *analysis = analysis_of_function(context);
    const uint32_t upid = row_of_value(sql_value_of(arguments[0]), analysis->trace->process.rows);
    struct buffer text = {0};

    (void)count;
    if (upid != ROW_NONE)
        label_process(&text, analysis->trace, upid, analysis->main_threads[upid]);
    give_buffer(context, &text);
}

const struct sql_function process_label_function = {
    .name = "process_label",
    .description = "A process's name and pid; one with no name goes by its main thread's",
    .arguments = SQL_COLUMNS({"upid", SQL_INTEGER, "The process"}),
    .call = call_process_label,
};

static void call_state_name(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    if (!is_null(arguments[0]))
        give_text(context, state_in_words(text_of_value(arguments[0])));
}

const struct sql_function state_name_function = {
    .name = "state_name",
    .description = "A thread state in a word, such as 'Preempted' for R+",
    .arguments = SQL_COLUMNS({"state", SQL_TEXT, "As in thread_state.state"}),
    .call = call_state_name,
};
