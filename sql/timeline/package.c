/* The timeline's package, and its functions about whole threads, CPUs and tracks. */
#include "sql/timeline/functions.h"
#include "sql/timeline/summaries.h"

static bool run_thread(struct table_call *call, struct error *err)
{
    const struct thread_facts *threads = summaries_facts(call->state)->threads;

    (void)err;
    for (uint32_t utid = 0; utid < call->trace->thread.rows; utid++) {
        if (!threads[utid].is_idle)
            CALL_ADD_ROW(call, sql_integer(utid), sql_integer(threads[utid].is_kernel),
                         sql_integer(threads[utid].busy));
    }
    return true;
}

static const struct table_function thread_function = {
    .name = "timeline_thread",
    .description = "Every thread but the idle one, with how busy it was",
    .columns =
        SQL_COLUMNS({"utid", SQL_INTEGER, "The thread"}, {"is_kernel", SQL_INTEGER, "1 for a kernel thread"},
                    {"busy", SQL_INTEGER, "Its time on a CPU or, in a trace with no scheduling, in slices"}),
    .typical_rows = 1000,
    .run = run_thread,
};

static bool run_cpu(struct table_call *call, struct error *err)
{
    const struct facts *facts = summaries_facts(call->state);

    (void)err;
    for (size_t cpu = 0; cpu < facts->cpus.count; cpu++) {
        if (facts->cpus.items[cpu].has_stays)
            CALL_ADD_ROW(call, sql_integer((int64_t)cpu), sql_integer(facts->cpus.items[cpu].busy));
    }
    return true;
}

static const struct table_function cpu_function = {
    .name = "timeline_cpu",
    .description = "Every CPU whose scheduling was recorded, with how busy it was",
    .columns = SQL_COLUMNS({"cpu", SQL_INTEGER, "The CPU"},
                           {"busy", SQL_INTEGER, "Its time running anything but the idle thread"}),
    .run = run_cpu,
};

static bool run_track(struct table_call *call, struct error *err)
{
    const int64_t id = call->arguments[0].integer;

    (void)err;
    if (id < 0 || id >= call->trace->track.rows)
        return true;

    const struct track_facts *track = &summaries_facts(call->state)->tracks[id];
    const bool has_samples = track->lowest <= track->highest;

    CALL_ADD_ROW(call, sql_integer(track->first_line), sql_integer(track->group_lines),
                 sql_integer(track->has_states), has_samples ? sql_real(track->lowest) : sql_null(),
                 has_samples ? sql_real(track->highest) : sql_null());
    return true;
}

static const struct table_function track_function = {
    .name = "timeline_track",
    .description = "How a track is laid out. The tracks of one track_group_id are stacked into one row",
    .arguments = SQL_COLUMNS({"track_id", SQL_INTEGER, "The track"}),
    .columns =
        SQL_COLUMNS({"first_line", SQL_INTEGER, "The line of its outermost slices in that row"},
                    {"lines", SQL_INTEGER, "On the first track of a group: the lines of the whole row"},
                    {"has_states", SQL_INTEGER, "1 if it has rows in the table state"},
                    {"lowest", SQL_REAL, "Its lowest sample"}, {"highest", SQL_REAL, "Its highest sample"}),
    .typical_rows = 1,
    .run = run_track,
};

static void counter_meaning(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const char *const type = (const char *)sqlite3_value_text(arguments[0]);
    const int64_t state = sqlite3_value_int64(arguments[1]);

    (void)count;
    if (!type || strcmp(type, "cpu_idle") != 0)
        return;
    if (state == UINT32_MAX || state < 0)
        sqlite3_result_text(context, "not idle", -1, SQLITE_STATIC);
    else
        sqlite3_result_text(context, memory_printf("idle state %lld", (long long)state), -1, free);
}

static const struct sql_function counter_meaning_function = {
    .name = "counter_meaning",
    .description =
        "What a sample stands for where it is a code, such as 'not idle'; NULL where it is an amount",
    .arguments = SQL_COLUMNS({"type", SQL_TEXT, "The track's type"}, {"value", SQL_REAL, "The sample"}),
    .call = counter_meaning,
};

static void *open_summaries(const struct trace *trace)
{
    return summaries_new(trace);
}

static void close_summaries(void *state)
{
    summaries_free(state);
}

const struct sql_package timeline_package = {
    .functions = (const struct sql_function *const[]){&counter_meaning_function, NULL},
    .table_functions =
        (const struct table_function *const[]){&timeline_cells_function, &timeline_next_function,
                                               &timeline_span_function, &thread_function, &cpu_function,
                                               &track_function, &timeline_search_function,
                                               &timeline_match_function, &timeline_keep_function, NULL},
    .open = open_summaries,
    .close = close_summaries,
    .is_shared = true,
};
