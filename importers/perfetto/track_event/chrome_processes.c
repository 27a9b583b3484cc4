#include "importers/perfetto/track_event/chrome_processes.h"

/* How far from a list the answer to it may be. Lists are five seconds apart. */
#define ANSWER_TIME (200 * (int64_t)NS_PER_MS)

struct chrome_process {
    bool was_described;
    int64_t described_at;
    bool is_awaited;
    int64_t first_unanswered;
    size_t last_unanswered; /* a place in `list_times` */
    bool lost_data;
    int64_t reliable_from;
};

void chrome_processes_listed(struct chrome_processes *chrome, int64_t ts, uint32_t upid)
{
    struct chrome_process *process = vector_slot(&chrome->by_upid, upid);

    if (!chrome->list_times.count || *vector_last(&chrome->list_times) != ts)
        vector_push(&chrome->list_times, ts);
    if (process->was_described && ts - process->described_at <= ANSWER_TIME)
        return;
    if (!process->is_awaited)
        process->first_unanswered = ts;
    process->is_awaited = true;
    process->last_unanswered = chrome->list_times.count - 1;
}

void chrome_processes_described(struct chrome_processes *chrome, int64_t ts, uint32_t upid)
{
    struct chrome_process *process = vector_slot(&chrome->by_upid, upid);

    if (process->is_awaited && ts - process->first_unanswered > ANSWER_TIME) {
        process->lost_data = true;
        process->reliable_from = ts;
    }
    process->is_awaited = false;
    process->was_described = true;
    process->described_at = ts;
}

void chrome_processes_finish(const struct chrome_processes *chrome, struct trace *trace)
{
    struct experimental_missing_chrome_processes_table *table = &trace->experimental_missing_chrome_processes;

    for (uint32_t upid = 0; upid < chrome->by_upid.count; upid++) {
        const struct chrome_process *process = &chrome->by_upid.items[upid];
        const size_t next_list = process->last_unanswered + 1;

        if (!process->is_awaited && !process->lost_data)
            continue;
        const uint32_t row = row_add(&table->rows);

        column_set(&table->upid, row, upid);
        if (!process->is_awaited)
            column_set(&table->reliable_from, row, process->reliable_from);
        else if (next_list < chrome->list_times.count) /* it had ended by then, so nothing more is missing */
            column_set(&table->reliable_from, row, chrome->list_times.items[next_list]);
    }
}

void chrome_processes_free(struct chrome_processes *chrome)
{
    vector_free(&chrome->by_upid);
    vector_free(&chrome->list_times);
}
