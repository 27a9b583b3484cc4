#include "sql/triage/analysis.h"

#include "sql/tables/index.h"

/* Tracks are held plus 1, so that all zeros means none. */
struct thread_facts {
    struct thread_series *series; /* NULL until needed */
    bool has_series;
    uint32_t tracks[MOST_STACKS];
};

struct cpu_facts {
    struct cpu_series series;
    bool has_series;
    uint32_t interrupt_track, softirq_track, frequency_track;
};

struct kept_rows {
    const struct table_function *function;
    struct sql_value *values;
    size_t count;
};

void *analysis_open(const struct trace *trace)
{
    struct analysis *analysis = memory_zeroed(1, sizeof *analysis);

    analysis->trace = trace;
    return analysis;
}

void analysis_close(void *state)
{
    struct analysis *analysis = state;

    for (size_t i = 0; i < analysis->kept.count; i++)
        free(analysis->kept.items[i].values);
    vector_free(&analysis->kept);
    vector_free(&analysis->cpus);
    column_free(&analysis->latest_completions);
    free(analysis->state_classes);
    free(analysis->main_threads);
    free(analysis->threads);
    arena_free(&analysis->arena);
    free(analysis);
}

static bool has_type(const struct trace *trace, uint32_t track, const char *type)
{
    return bytes_equal(string_get(&trace->strings, column_get_string(&trace->track.type, track)),
                       bytes_of_text(type));
}

/* A thread's own tracks have no name. A named one, which may hold overlapping tasks, serves if there is no
 * other. */
static void note_thread_track(const struct trace *trace, uint32_t track, struct thread_facts *thread)
{
    const bool is_own = column_get(&trace->track.name, track) == CELL_NULL;
    size_t place = 0;

    if (column_get(&trace->track.max_depth, track) == CELL_NULL || (!is_own && thread->tracks[0]))
        return;
    while (place < MOST_STACKS && thread->tracks[place] &&
           column_get(&trace->track.name, thread->tracks[place] - 1) == CELL_NULL)
        place++;
    if (place < MOST_STACKS)
        thread->tracks[place] = track + 1;
}

static void note_cpu_track(struct analysis *analysis, uint32_t track, struct cpu_facts *cpu)
{
    const struct trace *trace = analysis->trace;

    if (has_type(trace, track, "cpu_irq") && !cpu->interrupt_track) {
        cpu->interrupt_track = track + 1;
        analysis->has_interrupts = true;
    } else if (has_type(trace, track, "cpu_softirq") && !cpu->softirq_track) {
        cpu->softirq_track = track + 1;
    } else if (has_type(trace, track, "cpu_frequency") && !cpu->frequency_track) {
        cpu->frequency_track = track + 1;
    }
}

static void note_tracks(struct analysis *analysis)
{
    const struct trace *trace = analysis->trace;

    for (uint32_t track = 0; track < trace->track.rows; track++) {
        const uint32_t utid = column_get_row(&trace->track.utid, track);
        const uint32_t cpu = column_get_row(&trace->track.cpu, track);

        if (utid < trace->thread.rows)
            note_thread_track(trace, track, &analysis->threads[utid]);
        else if (cpu < analysis->cpus.count)
            note_cpu_track(analysis, track, &analysis->cpus.items[cpu]);
    }
}

static void note_main_threads(struct analysis *analysis)
{
    const struct trace *trace = analysis->trace;

    analysis->main_threads = memory_allocate((size_t)trace->process.rows + 1, sizeof *analysis->main_threads);
    for (uint32_t upid = 0; upid < trace->process.rows; upid++)
        analysis->main_threads[upid] = ROW_NONE;
    for (uint32_t utid = 0; utid < trace->thread.rows; utid++) {
        const uint32_t upid = column_get_row(&trace->thread.upid, utid);

        if (upid < trace->process.rows && column_get(&trace->thread.is_main_thread, utid) == 1)
            analysis->main_threads[upid] = utid;
    }
}

static struct analysis *prepare(struct analysis *analysis, struct database *database)
{
    const struct trace *trace = analysis->trace;
    const struct ftrace_event_table *events = &trace->ftrace_event;

    if (analysis->database)
        return analysis;
    analysis->database = database;
    analysis->threads = memory_zeroed((size_t)trace->thread.rows + 1, sizeof *analysis->threads);
    analysis->state_classes = memory_zeroed((size_t)string_count(&trace->strings) + 1, 1);
    if (trace->cpu.rows > 0)
        (void)vector_slot(&analysis->cpus, trace->cpu.rows - 1);
    analysis->events = (struct series){.ts = &events->ts, .count = events->rows};
    note_tracks(analysis);
    note_main_threads(analysis);
    return analysis;
}

struct analysis *analysis_of_call(const struct table_call *call)
{
    return prepare(call->state, call->database);
}

struct analysis *analysis_of_function(sqlite3_context *context)
{
    const struct sql_context *sql = sqlite3_user_data(context);
    return prepare(sql->state, sql->database);
}

/* The trackers add the rows of one thread, CPU or track in time order. ROW_NONE has none. */
static struct series series_of(struct analysis *analysis, const struct column *keys, uint32_t key,
                               const struct column *ts, const struct column *dur)
{
    const struct row_index *index = key == ROW_NONE ? NULL : database_index(analysis->database, keys);
    const struct row_list list = index ? row_index_find(index, key) : (struct row_list){0};

    return (struct series){.ts = ts, .dur = dur, .rows = list.rows, .count = list.count};
}

struct series analysis_slices(struct analysis *analysis, uint32_t track)
{
    const struct slice_table *slices = &analysis->trace->slice;
    return series_of(analysis, &slices->track_id, track, &slices->ts, &slices->dur);
}

struct series analysis_samples(struct analysis *analysis, uint32_t track)
{
    const struct counter_table *samples = &analysis->trace->counter;
    return series_of(analysis, &samples->track_id, track, &samples->ts, NULL);
}

static struct stacks stacks_of(struct analysis *analysis, const struct thread_facts *thread)
{
    struct stacks stacks = {0};

    for (; stacks.count < MOST_STACKS && thread->tracks[stacks.count]; stacks.count++) {
        const struct series track = analysis_slices(analysis, thread->tracks[stacks.count] - 1);
        const size_t place = track.count > stacks.tracks[0].count ? 0 : stacks.count;

        stacks.tracks[stacks.count] = stacks.tracks[place];
        stacks.tracks[place] = track;
    }
    return stacks;
}

struct piece stacks_slice_at(struct stacks *stacks, const struct slice_table *slices, int64_t ts)
{
    struct piece found = {ROW_NONE, INT64_MAX};

    for (size_t i = 0; i < stacks->count; i++) {
        const struct piece piece = series_slice_at(&stacks->tracks[i], slices, ts);

        found.until = MIN_OF(found.until, piece.until);
        if (piece.row != ROW_NONE && (found.row == ROW_NONE || column_get(&slices->ts, piece.row) >
                                                                   column_get(&slices->ts, found.row)))
            found.row = piece.row;
    }
    return found;
}

struct thread_series *analysis_thread(struct analysis *analysis, uint32_t utid)
{
    const struct thread_state_table *states = &analysis->trace->thread_state;
    struct thread_facts *thread = &analysis->threads[utid];

    if (!thread->has_series) {
        if (!thread->series)
            thread->series = arena_allocate(&analysis->arena, sizeof *thread->series);
        thread->series->states = series_of(analysis, &states->utid, utid, &states->ts, &states->dur);
        thread->series->stacks = stacks_of(analysis, thread);
        thread->has_series = !database_is_cancelled(analysis->database);
    }
    return thread->series;
}

struct cpu_series *analysis_cpu(struct analysis *analysis, int64_t cpu)
{
    const struct sched_table *stays = &analysis->trace->sched;

    if (cpu < 0 || (uint64_t)cpu >= analysis->cpus.count)
        return NULL;

    struct cpu_facts *facts = &analysis->cpus.items[cpu];
    if (!facts->has_series) {
        facts->series.stays = series_of(analysis, &stays->cpu, (uint32_t)cpu, &stays->ts, &stays->dur);
        facts->series.interrupts = analysis_slices(analysis, facts->interrupt_track - 1);
        facts->series.softirqs = analysis_slices(analysis, facts->softirq_track - 1);
        facts->series.frequency = analysis_samples(analysis, facts->frequency_track - 1);
        facts->has_series = !database_is_cancelled(analysis->database);
    }
    return &facts->series;
}

uint32_t analysis_first_request_after(struct analysis *analysis, int64_t ts)
{
    const struct block_request_table *requests = &analysis->trace->block_request;
    int64_t latest = -TIME_MAX;

    for (uint32_t row = analysis->completions.count; row < requests->rows; row++) {
        const int64_t dur = column_get(&requests->dur, row);

        if (dur >= 0)
            latest = MAX_OF(latest, time_add(column_get(&requests->ts, row), dur));
        column_set(&analysis->latest_completions, row, latest);
    }
    analysis->completions.ts = &analysis->latest_completions;
    analysis->completions.count = requests->rows;
    return series_seek(&analysis->completions, ts);
}

enum state_class analysis_classify(struct analysis *analysis, string_id state)
{
    const enum state_class class = state_class_of(string_get(&analysis->trace->strings, state));

    analysis->state_classes[state] = (uint8_t)(class + 1);
    return class;
}

static bool has_arguments(const struct table_call *call)
{
    for (size_t i = 0; i < sql_column_count(call->function->arguments); i++) {
        if (call->arguments[i].type != SQLITE_NULL)
            return true;
    }
    return false;
}

bool analysis_keep_rows(struct table_call *call, void (*add_rows)(struct table_call *call))
{
    struct analysis *analysis = analysis_of_call(call);
    const bool is_kept = !has_arguments(call);

    for (size_t i = 0; is_kept && i < analysis->kept.count; i++) {
        const struct kept_rows *kept = &analysis->kept.items[i];

        if (kept->function == call->function) {
            call->result = (struct value_span){kept->values, kept->count};
            return true;
        }
    }
    add_rows(call);
    if (is_kept && call->values.count > 0 && !call_is_cancelled(call)) {
        vector_push(&analysis->kept,
                    (struct kept_rows){call->function, call->values.items, call->values.count});
        call->result = (struct value_span){call->values.items, call->values.count};
        memset(&call->values, 0, sizeof call->values);
    }
    return true;
}
