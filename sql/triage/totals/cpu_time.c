#include "sql/triage/functions.h"
#include "sql/triage/totals/stays.h"

struct cpu_total {
    int64_t cpu, utid, dur, stays;
};

struct cpu_totals {
    struct map places; /* from CPU and utid to a place in `all`, plus 1 */
    VECTOR(struct cpu_total) all;
};

static void add_stay(void *context, const struct stay *stay)
{
    struct cpu_totals *totals = context;
    uint64_t *const place = map_slot(&totals->places, MAP_KEY(stay->cpu, stay->utid));

    if (!*place) {
        vector_push(&totals->all, (struct cpu_total){.cpu = stay->cpu, .utid = stay->utid});
        *place = totals->all.count;
    }

    struct cpu_total *total = &totals->all.items[*place - 1];
    total->dur = time_add(total->dur, stay->dur);
    total->stays++;
}

static void add_rows(struct table_call *call)
{
    struct cpu_totals totals = {0};

    stays_visit(call, range_of_arguments(call->arguments), add_stay, &totals);
    for (size_t i = 0; i < totals.all.count; i++) {
        const struct cpu_total *total = &totals.all.items[i];

        CALL_ADD_ROW(call, sql_integer(total->cpu), sql_integer(total->utid), sql_integer(total->dur),
                     sql_integer(total->stays));
    }
    vector_free(&totals.all);
    map_free(&totals.places);
}

static bool run(struct table_call *call, struct error *err)
{
    (void)err;
    return analysis_keep_rows(call, add_rows);
}

const struct table_function cpu_time_function = {
    .name = "cpu_time",
    .description = "How long each thread, the idle thread included, was on each CPU",
    .arguments = SQL_COLUMNS(RANGE_ARGUMENTS),
    .optional_arguments = 2,
    .columns =
        SQL_COLUMNS({"cpu", SQL_INTEGER, "The CPU"}, {"utid", SQL_INTEGER, "The thread"},
                    {"dur", SQL_INTEGER, "Its time there"}, {"stays", SQL_INTEGER, "How often it was there"}),
    .typical_rows = 1000,
    .run = run,
};
