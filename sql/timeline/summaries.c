#include "sql/timeline/summaries.h"

struct summaries *summaries_new(const struct trace *trace)
{
    struct summaries *summaries = memory_zeroed(1, sizeof *summaries);

    summaries->trace = trace;
    pthread_mutex_init(&summaries->facts_lock, NULL);
    for (int source = 0; source < SOURCE_COUNT; source++)
        pthread_mutex_init(&summaries->locks[source], NULL);
    return summaries;
}

void summaries_free(struct summaries *summaries)
{
    for (size_t i = 0; i < summaries->kept.count; i++) {
        struct kept_spans *kept = summaries->kept.items[i];

        column_free(&kept->ts);
        column_free(&kept->dur);
        column_free(&kept->line);
        spans_free(kept->spans);
        free(kept);
    }
    for (int source = 0; source < SOURCE_COUNT; source++) {
        spans_free(summaries->spans[source]);
        pthread_mutex_destroy(&summaries->locks[source]);
    }
    vector_free(&summaries->kept);
    free(summaries->matches.text);
    vector_free(&summaries->matches.slices);
    map_free(&summaries->state_ends);
    free(summaries->state_classes);
    facts_free(&summaries->facts);
    pthread_mutex_destroy(&summaries->facts_lock);
    free(summaries);
}

const struct facts *summaries_facts(struct summaries *summaries)
{
    pthread_mutex_lock(&summaries->facts_lock);
    if (!summaries->facts.threads)
        facts_gather(&summaries->facts, summaries->trace);
    pthread_mutex_unlock(&summaries->facts_lock);
    return &summaries->facts;
}

bool source_named(struct bytes name, enum source *source)
{
    static const char *const names[SOURCE_COUNT] = {
        "state", "cpu", "machine", "process", "kernel", "slice", "counter", "reported", "match", "kept",
    };

    for (*source = 0; *source < SOURCE_COUNT; ++*source) {
        if (bytes_equal(name, bytes_of_text(names[*source])))
            return true;
    }
    return false;
}

static enum span_class class_of_state(struct bytes state)
{
    if (bytes_equal(state, BYTES_LITERAL("Running")))
        return SPAN_BUSY;
    if (state.size == 0)
        return SPAN_SLEEPING;
    if (state.data[0] == 'R')
        return SPAN_RUNNABLE;
    if (state.data[0] == 'D' && !memchr(state.data, 'N', state.size))
        return SPAN_BLOCKED;
    return strchr("XZx", state.data[0]) || bytes_equal(state, BYTES_LITERAL("Created")) ? SPAN_GONE
                                                                                        : SPAN_SLEEPING;
}

static struct spans *summarise_states(struct summaries *summaries)
{
    const struct trace *trace = summaries->trace;
    const struct thread_state_table *table = &trace->thread_state;
    const string_id string_limit = table->rows > 0 ? string_count(&trace->strings) : 0;

    summaries->state_classes = memory_allocate((size_t)string_limit + 1, 1);
    for (string_id id = 0; id <= string_limit; id++)
        summaries->state_classes[id] = (uint8_t)class_of_state(string_get(&trace->strings, id));
    find_open_ends(&summaries->state_ends, table->rows, &table->ts, &table->dur, &table->utid);
    return spans_build(&(struct span_source){table->rows, &table->ts, &table->dur, .state = &table->state,
                                             .classes = summaries->state_classes,
                                             .ends = &summaries->state_ends, .end_ts = trace->end_ts,
                                             .lane_count = trace->thread.rows, .key = &table->utid});
}

static struct span_source stays_of(struct summaries *summaries)
{
    const struct sched_table *table = &summaries->trace->sched;

    return (struct span_source){table->rows,
                                &table->ts,
                                &table->dur,
                                .label = &table->utid,
                                .ends = &summaries_facts(summaries)->stay_ends,
                                .end_ts = summaries->trace->end_ts,
                                .key = &table->utid};
}

static struct span_source slices_of(const struct trace *trace)
{
    return (struct span_source){trace->slice.rows,       &trace->slice.ts,
                                &trace->slice.dur,       .label = &trace->slice.name,
                                .end_ts = trace->end_ts, .key = &trace->slice.track_id};
}

/* The lane that a thread's time goes to. Each CPU's is found by adding the CPU to 0. */
static uint32_t lane_of_thread(struct summaries *summaries, enum source source, uint32_t utid)
{
    if (utid == ROW_NONE || summaries->facts.threads[utid].is_idle)
        return ROW_NONE;
    if (source == SOURCE_CPU)
        return summaries->trace->sched.rows > 0 ? 0 : ROW_NONE;
    if (source == SOURCE_PROCESS)
        return column_get_row(&summaries->trace->thread.upid, utid);
    return source != SOURCE_KERNEL || summaries->facts.threads[utid].is_kernel ? 0 : ROW_NONE;
}

static bool is_work(enum source source)
{
    return source >= SOURCE_CPU && source <= SOURCE_KERNEL;
}

/* The summaries of work are all wanted at once, and read the same columns. */
static void summarise_work(struct summaries *summaries)
{
    enum {
        COUNT = SOURCE_KERNEL - SOURCE_CPU + 1
    };
    const struct trace *trace = summaries->trace;
    const struct facts *facts = summaries_facts(summaries);
    const bool by_slices = trace->sched.rows == 0;
    const uint32_t key_count = by_slices ? trace->track.rows : trace->thread.rows;
    uint32_t *lanes = memory_allocate((size_t)key_count * COUNT, sizeof *lanes);
    struct span_source inputs[COUNT];

    for (enum source source = SOURCE_CPU; source <= SOURCE_KERNEL; source++) {
        struct span_source *input = &inputs[source - SOURCE_CPU];
        uint32_t *lane_of_key = lanes + (size_t)key_count * (source - SOURCE_CPU);

        for (uint32_t key = 0; key < key_count; key++)
            lane_of_key[key] =
                lane_of_thread(summaries, source, by_slices ? thread_of_main_track(trace, key) : key);
        *input = by_slices ? slices_of(trace) : stays_of(summaries);
        input->lane_of_key = lane_of_key;
        input->lane_count = source == SOURCE_PROCESS ? trace->process.rows : 1;
        input->is_wanted = facts->is_work;
    }
    inputs[0].offset = by_slices ? NULL : &trace->sched.cpu;
    inputs[0].lane_count = (uint32_t)facts->cpus.count;
    spans_build_all(inputs, COUNT, &summaries->spans[SOURCE_CPU]);
    free(lanes);
}

struct spans *summarise_slices(struct summaries *summaries, const bool *is_wanted)
{
    const struct trace *trace = summaries->trace;
    const struct facts *facts = summaries_facts(summaries);
    uint32_t *lanes = memory_allocate(trace->track.rows, sizeof *lanes);
    struct span_source input = slices_of(trace);

    for (uint32_t track = 0; track < trace->track.rows; track++)
        lanes[track] = facts->tracks[track].first_lane;
    input.lane_of_key = lanes;
    input.offset = &trace->slice.depth;
    input.lane_count = facts->slice_lanes;
    input.is_wanted = is_wanted;

    struct spans *spans = spans_build(&input);

    free(lanes);
    return spans;
}

/* NULL for the sources that are made by a call of their own. */
static struct spans *summarise(struct summaries *summaries, enum source source)
{
    const struct trace *trace = summaries->trace;

    switch (source) {
    case SOURCE_STATE:
        return summarise_states(summaries);
    case SOURCE_SLICE:
        return summarise_slices(summaries, NULL);
    case SOURCE_COUNTER:
        return spans_build(
            &(struct span_source){trace->counter.rows, &trace->counter.ts, .value = &trace->counter.value,
                                  .lane_count = trace->track.rows, .key = &trace->counter.track_id});
    case SOURCE_REPORTED:
        return spans_build(&(struct span_source){trace->state.rows, &trace->state.ts, &trace->state.dur,
                                                 .end_ts = trace->end_ts, .lane_count = trace->track.rows,
                                                 .key = &trace->state.track_id});
    case SOURCE_MATCH:
    case SOURCE_KEPT:
        return NULL;
    default:
        summarise_work(summaries);
        return summaries->spans[source];
    }
}

/* Negative if there is none. */
static int64_t lane_of_line(struct summaries *summaries, struct lane_name name)
{
    if (name.key < 0 || name.key >= summaries->trace->track.rows)
        return -1;

    const struct track_facts *group = &summaries_facts(summaries)->tracks[name.key];

    return name.line >= 0 && name.line < group->group_lines ? group->group_lane + name.line : -1;
}

void summaries_lock(struct summaries *summaries, enum source source)
{
    pthread_mutex_lock(&summaries->locks[is_work(source) ? SOURCE_CPU : source]);
}

void summaries_unlock(struct summaries *summaries, enum source source)
{
    pthread_mutex_unlock(&summaries->locks[is_work(source) ? SOURCE_CPU : source]);
}

/* The others never change once they are built. */
static bool may_change(enum source source)
{
    return source == SOURCE_MATCH || source == SOURCE_KEPT;
}

const struct spans *summaries_enter(struct summaries *summaries, struct lane_name name, uint32_t *lane)
{
    int64_t number = name.key;

    summaries_lock(summaries, name.source);
    if (!summaries->spans[name.source])
        summaries->spans[name.source] = summarise(summaries, name.source);

    const struct spans *spans = summaries->spans[name.source];

    if (name.source == SOURCE_SLICE || name.source == SOURCE_MATCH)
        number = lane_of_line(summaries, name);
    for (size_t i = 0; name.source == SOURCE_KEPT && i < summaries->kept.count; i++) {
        if (summaries->kept.items[i]->key == name.key) {
            spans = summaries->kept.items[i]->spans;
            number = name.line;
        }
    }
    if (!may_change(name.source))
        summaries_unlock(summaries, name.source);
    *lane = (uint32_t)number;
    return spans && number >= 0 && number < spans->source.lane_count ? spans : NULL;
}

void summaries_leave(struct summaries *summaries, enum source source)
{
    if (may_change(source))
        summaries_unlock(summaries, source);
}
