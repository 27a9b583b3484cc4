#include "sql/triage/functions.h"
#include "sql/triage/totals/stays.h"

enum {
    MOST_BUCKETS = 100000
};

struct bucket {
    int64_t busy, known;
};

struct buckets {
    const struct analysis *analysis;
    int64_t start, width;
    struct bucket *all;
    size_t latest; /* stays come in time order, so the next one nearly always starts here too */
};

static void add_stay(void *context, const struct stay *stay)
{
    struct buckets *buckets = context;
    const bool is_busy = !analysis_is_idle_thread(buckets->analysis, stay->utid);
    int64_t from = stay->from - buckets->start;
    const int64_t to = from + stay->dur;

    if ((uint64_t)(from - (int64_t)buckets->latest * buckets->width) >= (uint64_t)buckets->width)
        buckets->latest = (size_t)(from / buckets->width);
    for (size_t place = buckets->latest; from < to; place++) {
        const int64_t until = MIN_OF(to, time_multiply((int64_t)place + 1, buckets->width));
        struct bucket *bucket = &buckets->all[place];

        bucket->known = time_add(bucket->known, until - from);
        bucket->busy = time_add(bucket->busy, is_busy ? until - from : 0);
        from = until;
    }
}

static bool run(struct table_call *call, struct error *err)
{
    struct analysis *analysis = analysis_of_call(call);
    const int64_t count = call->arguments[0].integer;

    if (count < 1 || count > MOST_BUCKETS)
        return fail_with(err, ERROR_SQL, "cpu_use takes from 1 to %d buckets", MOST_BUCKETS);
    if (call->trace->sched.rows == 0)
        return true;

    const struct time_range range = {time_in_trace(call->trace, column_get(&call->trace->sched.ts, 0)),
                                     analysis->trace->scheduling_end};
    const int64_t length = range.to - range.from;
    if (length <= 0)
        return true;

    struct buckets buckets = {analysis, range.from, (length - 1) / count + 1,
                              memory_zeroed((size_t)count, sizeof(struct bucket)), 0};
    stays_visit(call, range, add_stay, &buckets);
    for (int64_t i = 0; i <= (length - 1) / buckets.width; i++) {
        const struct bucket *bucket = &buckets.all[i];

        CALL_ADD_ROW(call, sql_integer(range.from + i * buckets.width),
                     sql_integer(MIN_OF(buckets.width, length - i * buckets.width)),
                     sql_integer(bucket->busy),
                     bucket->known ? sql_real((double)bucket->busy / (double)bucket->known) : sql_null());
    }
    free(buckets.all);
    return true;
}

const struct table_function cpu_use_function = {
    .name = "cpu_use",
    .description = "How busy the machine was over the time that has scheduling data",
    .arguments = SQL_COLUMNS({"buckets", SQL_INTEGER, "How many equal parts to cut that time into"}),
    .columns = SQL_COLUMNS({"ts", SQL_INTEGER, "A bucket's start"}, {"dur", SQL_INTEGER, "Its length"},
                           {"busy_dur", SQL_INTEGER, "The time that threads ran, on all CPUs together"},
                           {"share", SQL_REAL, "That as a fraction of the CPU time that is recorded"}),
    .run = run,
};
