/* Facts about one slice or one state that take no more than a few searches. */
#include "sql/tables/index.h"
#include "sql/triage/functions.h"
#include "sql/triage/labels.h"
#include "sql/triage/totals/self_time.h"
#include "sql/triage/why/wakeup.h"
#include "sql/triage/why/words.h"

static void call_build_indexes(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const struct analysis *analysis = analysis_of_function(context);
    const struct trace *trace = analysis->trace;
    const struct column *const keys[] = {&trace->slice.track_id, &trace->thread_state.utid,
                                         &trace->sched.cpu,      &trace->flow.slice_in,
                                         &trace->flow.slice_out, &trace->counter.track_id};

    (void)count, (void)arguments;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        database_index(analysis->database, keys[i]);
}

const struct sql_function build_indexes_function = {
    .name = "_build_indexes",
    .description = "Builds the indexes that look-ups of one slice, state or sample use",
    .call = call_build_indexes,
};

static void call_self_dur_of(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct analysis *analysis = analysis_of_function(context);
    const struct slice_table *slices = &analysis->trace->slice;
    const uint32_t slice = row_of_value(sql_value_of(arguments[0]), slices->rows);

    (void)count;
    if (slice != ROW_NONE && column_get(&slices->dur, slice) >= 0)
        sqlite3_result_int64(context, self_time_within(analysis, slice, ALL_TIME));
}

const struct sql_function self_dur_of_function = {
    .name = "self_dur_of",
    .description = "A slice's duration less that of its children; NULL if it never ended",
    .arguments = SQL_COLUMNS({"slice_id", SQL_INTEGER, "The slice"}),
    .call = call_self_dur_of,
};

static void call_thread_slice_at(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct analysis *analysis = analysis_of_function(context);
    const uint32_t utid = row_of_value(sql_value_of(arguments[0]), analysis->trace->thread.rows);
    const int64_t ts = time_of_value(sql_value_of(arguments[1]), CELL_NULL);

    (void)count;
    if (utid != ROW_NONE && ts != CELL_NULL)
        sql_result(
            context,
            sql_row(
                stacks_slice_at(&analysis_thread(analysis, utid)->stacks, &analysis->trace->slice, ts).row),
            SQLITE_STATIC);
}

const struct sql_function thread_slice_at_function = {
    .name = "thread_slice_at",
    .description = "The id of the innermost slice that a thread was in at a time, or NULL",
    .arguments = SQL_COLUMNS({"utid", SQL_INTEGER, "The thread"}, {"ts", SQL_INTEGER, "The time"}),
    .call = call_thread_slice_at,
};

static enum state_class class_at(struct analysis *analysis, const struct series *states, uint32_t place)
{
    const uint32_t row = series_row(states, place);

    return row == ROW_NONE
               ? STATE_UNKNOWN
               : analysis_state_class(analysis, column_get_string(&analysis->trace->thread_state.state, row));
}

static struct sql_value describe_waker(struct table_call *call, struct wakeup wakeup)
{
    struct buffer text = {0};

    if (wakeup.kind == PART_WOKEN_BY_THREAD) {
        label_thread(&text, call->trace, wakeup.waker);
        buffer_add_text(&text, wakeup.is_uncertain ? " (uncertain)" : "");
    } else if (wakeup.kind == PART_WOKEN_BY_INTERRUPT) {
        words_add_interrupt(&text, call->trace,
                            wakeup.interrupt == ROW_NONE
                                ? STRING_NONE
                                : column_get_string(&call->trace->slice.name, wakeup.interrupt));
    }

    const struct sql_value value = text.size ? call_copy_text(call, buffer_bytes(&text)) : sql_null();
    buffer_free(&text);
    return value;
}

/* A thread waits, is made runnable, and runs. From any of the three this finds the other two. */
static bool run_wakeup(struct table_call *call, struct error *err)
{
    struct analysis *analysis = analysis_of_call(call);
    const struct thread_state_table *table = &call->trace->thread_state;
    const uint32_t state = row_of_value(call->arguments[0], table->rows);

    (void)err;
    if (state == ROW_NONE)
        return true;

    const struct series *states = &analysis_thread(analysis, column_get_row(&table->utid, state))->states;
    const uint32_t own = series_place_of(states, state);
    const enum state_class class = class_at(analysis, states, own);
    const uint32_t place = class == STATE_RUNNING ? own - 1 : class == STATE_RUNNABLE ? own : own + 1;
    const bool was_runnable = class_at(analysis, states, place) == STATE_RUNNABLE;
    const uint32_t runnable = was_runnable ? series_row(states, place) : ROW_NONE;
    const uint32_t run = class == STATE_RUNNING ? own : place + was_runnable;
    const struct wakeup wakeup = wakeup_before(analysis, runnable);

    CALL_ADD_ROW(call, was_runnable ? sql_cell(column_get(&table->ts, runnable)) : sql_null(),
                 sql_row(wakeup.waker), sql_row(wakeup.interrupt), sql_integer(wakeup.is_uncertain),
                 describe_waker(call, wakeup), sql_row(runnable),
                 class_at(analysis, states, run) == STATE_RUNNING ? sql_row(series_row(states, run))
                                                                  : sql_null());
    return true;
}

const struct table_function wakeup_function = {
    .name = "wakeup",
    .description = "The wake-up that ended a wait, or that led to a runnable or running state",
    .arguments = SQL_COLUMNS({"thread_state_id", SQL_INTEGER, "The state"}),
    .columns = SQL_COLUMNS({"ts", SQL_INTEGER, "When the thread became runnable"},
                           {"waker_utid", SQL_INTEGER, "The thread that woke it; NULL if an interrupt did"},
                           {"interrupt_id", SQL_INTEGER, "The slice of that interrupt, if it was recorded"},
                           {"is_uncertain", SQL_INTEGER, "1 if the waker may only have been interrupted"},
                           {"description", SQL_TEXT, "The waker in words; NULL if none was recorded"},
                           {"runnable_id", SQL_INTEGER, "The state in which it then waited for a CPU"},
                           {"running_id", SQL_INTEGER, "The state in which it then ran"}),
    .typical_rows = 1,
    .run = run_wakeup,
};
