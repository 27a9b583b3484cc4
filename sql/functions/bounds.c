/* The time that the trace covers. */
#include "sql/functions/functions.h"

static const struct trace *trace_of(sqlite3_context *context)
{
    return ((const struct sql_context *)sqlite3_user_data(context))->trace;
}

static void trace_start(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count, (void)arguments;
    sqlite3_result_int64(context, trace_of(context)->start_ts);
}

static void trace_end(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count, (void)arguments;
    sqlite3_result_int64(context, trace_of(context)->end_ts);
}

static void trace_dur(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count, (void)arguments;
    sqlite3_result_int64(context, time_subtract(trace_of(context)->end_ts, trace_of(context)->start_ts));
}

const struct sql_function trace_start_function = {"trace_start", "The first event's time",
                                                  .call = trace_start};
const struct sql_function trace_end_function = {"trace_end", "When the last event ended", .call = trace_end};
const struct sql_function trace_dur_function = {"trace_dur", "The trace's length in nanoseconds",
                                                .call = trace_dur};
