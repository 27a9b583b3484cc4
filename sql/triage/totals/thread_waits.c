#include "sql/triage/functions.h"
#include "sql/triage/totals/block_scan.h"
#include "sql/triage/totals/tally.h"

enum {
    WAIT_RUNNABLE,
    WAIT_BLOCKED,
    WAIT_KINDS
};

/* A thread that is still blocked at the end may be the very one that hangs, so that wait counts. */
static int64_t open_wait(struct analysis *analysis, uint32_t state, uint32_t utid, int64_t ts)
{
    const struct series *states = &analysis_thread(analysis, utid)->states;
    return series_row(states, states->count - 1) == state ? analysis->trace->scheduling_end - ts : -1;
}

static bool add_waits(struct table_call *call, struct tally *tallies)
{
    struct analysis *analysis = analysis_of_call(call);
    const struct thread_state_table *table = &call->trace->thread_state;
    struct block_scan scan = BLOCK_SCAN_OF(table, ALL_TIME);
    int64_t utids[BLOCK_ROWS];
    int64_t states[BLOCK_ROWS];

    while (!call_is_cancelled(call) && block_scan_next(&scan)) {
        block_scan_read(&scan, &table->utid, utids);
        block_scan_read(&scan, &table->state, states);
        for (uint32_t i = 0; i < scan.count; i++) {
            const enum state_class class = analysis_state_class(analysis, cell_to_string(states[i]));
            int64_t dur = scan.dur[i];

            if (class != STATE_RUNNABLE && class != STATE_BLOCKED)
                continue;
            if (dur < 0 && class == STATE_BLOCKED)
                dur = open_wait(analysis, scan.first + i, (uint32_t)utids[i], scan.ts[i]);
            if (dur >= 0)
                tally_add(&tallies[utids[i] * WAIT_KINDS + (class == STATE_BLOCKED)], scan.first + i, dur);
        }
    }
    return !call_is_cancelled(call);
}

static void add_rows(struct table_call *call)
{
    const size_t count = (size_t)call->trace->thread.rows * WAIT_KINDS;
    struct tally *tallies = memory_zeroed(count + 1, sizeof *tallies);
    int64_t *const samples = add_waits(call, tallies) ? tallies_start_sampling(tallies, count) : NULL;

    if (samples && add_waits(call, tallies)) {
        tallies_rank(tallies, count);
        for (size_t i = 0; i < count; i++) {
            if (tallies[i].count == 0)
                continue;
            call_add(call, sql_integer((int64_t)(i / WAIT_KINDS)));
            call_add(call, sql_text(bytes_of_text(i % WAIT_KINDS == WAIT_BLOCKED ? "blocked" : "runnable")));
            tally_add_values(&tallies[i], call);
        }
    }
    free(samples);
    free(tallies);
}

static bool run(struct table_call *call, struct error *err)
{
    (void)err;
    return analysis_keep_rows(call, add_rows);
}

const struct table_function thread_waits_function = {
    .name = "thread_waits",
    .description = "Each thread's waits for a CPU, and its uninterruptible waits",
    .columns = SQL_COLUMNS({"utid", SQL_INTEGER, "The thread"},
                           {"kind", SQL_TEXT, "'runnable' for states R and R+, or 'blocked' for state D"},
                           TALLY_COLUMNS("state")),
    .typical_rows = 1000,
    .run = run,
};
