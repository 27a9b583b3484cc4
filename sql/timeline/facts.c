#include "sql/timeline/facts.h"

#include <fnmatch.h>
#include <math.h>

#include "sql/timeline/spans.h"

enum {
    KTHREADD_PID = 2
};

void find_open_ends(struct map *ends, uint32_t rows, const struct column *ts, const struct column *dur,
                    const struct column *key)
{
    VECTOR(uint32_t) open_rows = {0}; /* by key; a row plus 1 */
    size_t open_count = 0;
    int64_t keys[BLOCK_ROWS];
    int64_t durations[BLOCK_ROWS];

    for (uint32_t block = 0; block < block_count(rows); block++) {
        const bool may_open = column_block_range(dur, block).low < 0;

        if (open_count == 0 && !may_open)
            continue;
        column_read_block(key, block, keys);
        column_read_block(dur, block, durations);
        for (uint32_t i = 0, row = block * BLOCK_ROWS; i < rows_in_block(rows, block); i++, row++) {
            uint32_t *open = keys[i] >= 0 ? vector_slot(&open_rows, keys[i]) : NULL;

            if (!open || (*open == 0 && durations[i] >= 0))
                continue;
            if (*open > 0)
                *map_slot(ends, MAP_KEY(*open - 1, 0)) = (uint64_t)column_get(ts, row);
            open_count = open_count - (*open > 0) + (durations[i] < 0);
            *open = durations[i] < 0 ? row + 1 : 0;
        }
    }
    vector_free(&open_rows);
}

static bool has_kernel_name(const struct trace *trace, uint32_t utid)
{
    static const char *const patterns[] = {
        "kworker/*", "ksoftirqd/*",   "migration/*", "rcu_*",      "rcuo?/*",    "cpuhp/*",
        "irq/*",     "watchdog/*",    "kswapd*",     "kcompactd*", "khugepaged", "jbd2/*",
        "kthreadd",  "idle_inject/*", "sugov:*",     "khungtaskd",
    };
    const struct bytes name = string_get(&trace->strings, column_get_string(&trace->thread.name, utid));

    for (size_t i = 0; name.data && i < COUNT_OF(patterns); i++) {
        if (name.data[0] == (uint8_t)patterns[i][0] && fnmatch(patterns[i], (const char *)name.data, 0) == 0)
            return true;
    }
    return false;
}

/* The kernel's threads are the children of kthreadd. Where parents were not recorded, their names tell. */
static bool is_kernel_thread(const struct trace *trace, uint32_t utid)
{
    const uint32_t upid = column_get_row(&trace->thread.upid, utid);
    const uint32_t parent = upid != ROW_NONE ? column_get_row(&trace->process.parent_upid, upid) : ROW_NONE;

    if (parent != ROW_NONE && column_get(&trace->process.pid, parent) == KTHREADD_PID) {
        const struct bytes name = string_get(&trace->strings, column_get_string(&trace->process.name, upid));

        /* It also starts helper programs, which are known by their paths. */
        return !bytes_start_with(name, BYTES_LITERAL("/"));
    }
    return (parent == ROW_NONE || column_get(&trace->process.pid, parent) == 0) &&
           has_kernel_name(trace, utid);
}

/* When only a window is loaded, a span may reach outside the trace's bounds. */
static int64_t dur_in_trace(const struct trace *trace, int64_t ts, int64_t dur)
{
    return MAX_OF(MIN_OF(time_add(ts, dur), trace->end_ts) - MAX_OF(ts, trace->start_ts), 0);
}

static void add_up_stays(struct facts *facts, const struct trace *trace)
{
    const struct sched_table *sched = &trace->sched;
    const struct span_source source = {.ts = &sched->ts, .ends = &facts->stay_ends, .end_ts = trace->end_ts};
    int64_t utids[BLOCK_ROWS];
    int64_t cpus[BLOCK_ROWS];
    int64_t starts[BLOCK_ROWS];
    int64_t durations[BLOCK_ROWS];

    find_open_ends(&facts->stay_ends, sched->rows, &sched->ts, &sched->dur, &sched->cpu);
    for (uint32_t block = 0; block < block_count(sched->rows); block++) {
        column_read_block(&sched->utid, block, utids);
        column_read_block(&sched->cpu, block, cpus);
        column_read_block(&sched->ts, block, starts);
        column_read_block(&sched->dur, block, durations);
        for (uint32_t i = 0; i < rows_in_block(sched->rows, block); i++) {
            struct thread_facts *thread = &facts->threads[utids[i]];
            struct cpu_facts *cpu = vector_slot(&facts->cpus, cpus[i]);
            const int64_t dur =
                thread->is_idle ? 0
                                : dur_in_trace(trace, starts[i],
                                               span_duration(&source, block * BLOCK_ROWS + i, durations[i]));

            thread->busy = time_add(thread->busy, dur);
            *cpu = (struct cpu_facts){time_add(cpu->busy, dur), true};
        }
    }
}

/* A slice that never ended is nearly always an event loop, so it is those inside it that count. */
static void add_up_slices(struct facts *facts, const struct trace *trace)
{
    const struct slice_table *slice = &trace->slice;

    facts->is_work = memory_zeroed(slice->rows, sizeof *facts->is_work);
    for (uint32_t row = 0; row < slice->rows; row++) {
        const uint32_t parent = column_get_row(&slice->parent_id, row);

        if (parent != ROW_NONE && column_get(&slice->dur, parent) >= 0)
            continue;

        const uint32_t utid = thread_of_main_track(trace, column_get_row(&slice->track_id, row));
        const int64_t dur = column_get(&slice->dur, row);

        facts->is_work[row] = utid != ROW_NONE && dur > 0;
        if (facts->is_work[row])
            facts->threads[utid].busy =
                time_add(facts->threads[utid].busy, dur_in_trace(trace, column_get(&slice->ts, row), dur));
    }
}

static uint32_t group_of(const struct trace *trace, uint32_t track)
{
    const uint32_t group = column_get_row(&trace->track.track_group_id, track);

    return group == ROW_NONE ? track : group;
}

uint32_t thread_of_main_track(const struct trace *trace, uint32_t track)
{
    const bool is_main =
        group_of(trace, track) == track && column_get(&trace->track.name, track) == CELL_NULL;

    return is_main ? column_get_row(&trace->track.utid, track) : ROW_NONE;
}

static void stack_tracks(struct facts *facts, const struct trace *trace)
{
    for (uint32_t track = 0; track < trace->track.rows; track++) {
        const int64_t deepest = column_get(&trace->track.max_depth, track);
        struct track_facts *group = &facts->tracks[group_of(trace, track)];

        facts->tracks[track].first_line = group->group_lines;
        group->group_lines += deepest == CELL_NULL ? 0 : (uint32_t)deepest + 1;
    }
    for (uint32_t track = 0; track < trace->track.rows; track++) {
        facts->tracks[track].group_lane = facts->slice_lanes;
        facts->slice_lanes += facts->tracks[track].group_lines;
    }
    for (uint32_t track = 0; track < trace->track.rows; track++)
        facts->tracks[track].first_lane =
            facts->tracks[group_of(trace, track)].group_lane + facts->tracks[track].first_line;
}

static void measure_counters(struct facts *facts, const struct trace *trace)
{
    int64_t tracks[BLOCK_ROWS];
    int64_t values[BLOCK_ROWS];

    for (uint32_t track = 0; track < trace->track.rows; track++) {
        facts->tracks[track].lowest = INFINITY;
        facts->tracks[track].highest = -INFINITY;
    }
    for (uint32_t block = 0; block < block_count(trace->counter.rows); block++) {
        column_read_block(&trace->counter.track_id, block, tracks);
        column_read_block(&trace->counter.value, block, values);
        for (uint32_t i = 0; i < rows_in_block(trace->counter.rows, block); i++) {
            struct track_facts *track = &facts->tracks[tracks[i]];
            const double value = values[i] == CELL_NULL ? NAN : cell_to_real(values[i]);

            if (isfinite(value)) {
                track->lowest = MIN_OF(track->lowest, value);
                track->highest = MAX_OF(track->highest, value);
            }
        }
    }
}

void facts_gather(struct facts *facts, const struct trace *trace)
{
    facts->threads = memory_zeroed(trace->thread.rows, sizeof *facts->threads);
    facts->tracks = memory_zeroed(trace->track.rows, sizeof *facts->tracks);
    for (uint32_t utid = 0; utid < trace->thread.rows; utid++) {
        facts->threads[utid].is_idle = column_get(&trace->thread.is_idle, utid) == 1;
        facts->threads[utid].is_kernel = trace->sched.rows > 0 && is_kernel_thread(trace, utid);
    }
    if (trace->sched.rows > 0)
        add_up_stays(facts, trace);
    else
        add_up_slices(facts, trace);
    stack_tracks(facts, trace);
    measure_counters(facts, trace);
    for (uint32_t row = 0; row < trace->state.rows; row++)
        facts->tracks[column_get_row(&trace->state.track_id, row)].has_states = true;
}

void facts_free(struct facts *facts)
{
    free(facts->threads);
    vector_free(&facts->cpus);
    free(facts->tracks);
    free(facts->is_work);
    map_free(&facts->stay_ends);
}
