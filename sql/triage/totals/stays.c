#include "sql/triage/totals/stays.h"

/* A CPU's last stay goes on while events are recorded. Any other with no end was cut off by lost events. */
static int64_t end_of_open_stay(struct analysis *analysis, uint32_t stay, int64_t cpu, int64_t ts)
{
    const struct cpu_series *series = analysis_cpu(analysis, cpu);
    const bool is_last = series && series_row(&series->stays, series->stays.count - 1) == stay;

    return is_last ? MAX_OF(analysis->trace->scheduling_end, ts) : ts;
}

void stays_visit(const struct table_call *call, struct time_range range, stay_visitor *visit, void *context)
{
    struct analysis *analysis = analysis_of_call(call);
    const struct sched_table *table = &call->trace->sched;
    struct block_scan scan = BLOCK_SCAN_OF(table, range);
    int64_t cpus[BLOCK_ROWS];
    int64_t utids[BLOCK_ROWS];

    while (!call_is_cancelled(call) && block_scan_next(&scan)) {
        block_scan_read(&scan, &table->cpu, cpus);
        block_scan_read(&scan, &table->utid, utids);
        for (uint32_t i = 0; i < scan.count; i++) {
            const int64_t ts = time_in_trace(call->trace, scan.ts[i]);
            const int64_t end = scan.dur[i] < 0
                                    ? end_of_open_stay(analysis, scan.first + i, cpus[i], ts)
                                    : time_in_trace(call->trace, time_add(scan.ts[i], scan.dur[i]));
            const struct stay stay = {MAX_OF(ts, range.from), range_overlap(range, ts, end),
                                      (uint32_t)cpus[i], (uint32_t)utids[i]};

            if (stay.dur >= 0)
                visit(context, &stay);
        }
    }
}
