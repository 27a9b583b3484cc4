/* Time on CPUs, by thread and by CPU. */
#include "model/limits.h"
#include "sql/triage/functions.h"
#include "sql/triage/totals/id_list.h"
#include "sql/triage/totals/stays.h"

struct total {
    int64_t dur, stays;
    int64_t idle_dur;
};

struct by_thread {
    struct total *totals;
    bool *cpus, *utids; /* NULL unless only some are wanted */
};

static void add_stay(struct total *total, const struct stay *stay)
{
    total->dur = time_add(total->dur, stay->dur);
    total->stays++;
}

static void add_to_thread(void *context, const struct stay *stay)
{
    const struct by_thread *by = context;

    if ((!by->cpus && !by->utids) || (by->cpus && by->cpus[stay->cpu]) ||
        (by->utids && by->utids[stay->utid]))
        add_stay(&by->totals[stay->utid], stay);
}

static void add_thread_rows(struct table_call *call)
{
    const struct trace *trace = call->trace;
    struct by_thread by = {memory_zeroed((size_t)trace->thread.rows + 1, sizeof(struct total)),
                           id_list_read(call->arguments[2], LIMIT_CPUS),
                           id_list_read(call->arguments[3], trace->thread.rows)};

    stays_visit(call, range_of_arguments(call->arguments), add_to_thread, &by);
    for (uint32_t utid = 0; utid < trace->thread.rows; utid++) {
        if (by.totals[utid].stays > 0 && !analysis_is_idle_thread(analysis_of_call(call), utid))
            CALL_ADD_ROW(call, sql_row(utid), sql_integer(by.totals[utid].dur),
                         sql_integer(by.totals[utid].stays));
    }
    free(by.totals);
    free(by.cpus);
    free(by.utids);
}

static bool run_cpu_time(struct table_call *call, struct error *err)
{
    (void)err;
    return analysis_keep_rows(call, add_thread_rows);
}

const struct table_function cpu_time_function = {
    .name = "cpu_time",
    .description = "How long each thread ran",
    .arguments =
        SQL_COLUMNS(RANGE_ARGUMENTS, {"cpus", SQL_TEXT, "Only what ran on these CPUs, as a JSON array"},
                    {"utids", SQL_TEXT, "Or what these threads ran anywhere"}),
    .optional_arguments = 4,
    .columns = SQL_COLUMNS({"utid", SQL_INTEGER, "The thread"}, {"dur", SQL_INTEGER, "Its time on a CPU"},
                           {"stays", SQL_INTEGER, "How often it got one"}),
    .typical_rows = 1000,
    .run = run_cpu_time,
};

struct by_cpu {
    const struct analysis *analysis;
    VECTOR(struct total) totals;
};

static void add_to_cpu(void *context, const struct stay *stay)
{
    struct by_cpu *by = context;
    struct total *total = vector_slot(&by->totals, stay->cpu);

    add_stay(total, stay);
    if (analysis_is_idle_thread(by->analysis, stay->utid))
        total->idle_dur = time_add(total->idle_dur, stay->dur);
}

static void add_cpu_rows(struct table_call *call)
{
    struct by_cpu by = {.analysis = analysis_of_call(call)};

    stays_visit(call, ALL_TIME, add_to_cpu, &by);
    for (size_t cpu = 0; cpu < by.totals.count; cpu++) {
        const struct total *total = &by.totals.items[cpu];
        const int64_t busy = total->dur - total->idle_dur;

        if (total->dur > 0)
            CALL_ADD_ROW(call, sql_integer((int64_t)cpu), sql_integer(busy), sql_integer(total->dur),
                         sql_real((double)busy / (double)total->dur), sql_integer(total->stays));
    }
    vector_free(&by.totals);
}

static bool run_cpu_by_cpu(struct table_call *call, struct error *err)
{
    (void)err;
    return analysis_keep_rows(call, add_cpu_rows);
}

const struct table_function cpu_by_cpu_function = {
    .name = "cpu_by_cpu",
    .description = "How busy each CPU was",
    .columns = SQL_COLUMNS({"cpu", SQL_INTEGER, "The CPU"},
                           {"busy_dur", SQL_INTEGER, "The time that threads ran on it"},
                           {"known_dur", SQL_INTEGER, "The time for which the trace says what it did"},
                           {"share", SQL_REAL, "The first as a fraction of the second"},
                           {"switches", SQL_INTEGER, "How often it changed threads"}),
    .run = run_cpu_by_cpu,
};
