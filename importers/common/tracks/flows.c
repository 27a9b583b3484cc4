#include "importers/common/tracks/flows.h"

static const struct stat_info no_enclosing_slice = {"flow_no_enclosing_slice", STAT_INFO,
                                                    STAT_FOUND_ON_LOADING,
                                                    "Flow events outside any slice were skipped"};
static const struct stat_info step_without_start = {
    "flow_step_without_start", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Steps of flows whose start is not in the trace were skipped"};
static const struct stat_info end_without_start = {
    "flow_end_without_start", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Ends of flows whose start is not in the trace were skipped"};

struct waiting_end {
    struct flow_key key;
    uint32_t slice_out;
};

typedef VECTOR(struct waiting_end) waiting_ends;

struct flows {
    struct trace *trace;
    struct map latest_slices;
    VECTOR(waiting_ends) waiting; /* by track */
    struct buffer args;
};

struct flows *flows_new(struct trace *trace)
{
    struct flows *flows = memory_zeroed(1, sizeof *flows);

    flows->trace = trace;
    return flows;
}

void flows_free(struct flows *flows)
{
    for (size_t i = 0; i < flows->waiting.count; i++)
        vector_free(&flows->waiting.items[i]);
    vector_free(&flows->waiting);
    map_free(&flows->latest_slices);
    buffer_free(&flows->args);
    free(flows);
}

static struct map_key as_map_key(struct flow_key key)
{
    return MAP_KEY(key.id, (uint64_t)key.category << 32 | key.name);
}

uint32_t flows_link(struct flows *flows, uint32_t slice_out, uint32_t slice_in)
{
    struct flow_table *table = &flows->trace->flow;
    const uint32_t row = row_add(&table->rows);

    column_set_row(&table->slice_out, row, slice_out);
    column_set_row(&table->slice_in, row, slice_in);
    return row;
}

static void link_in_time_order(struct flows *flows, struct flow_key key, uint32_t latest, uint32_t slice)
{
    struct trace *trace = flows->trace;
    const bool backwards = column_get(&trace->slice.ts, latest) > column_get(&trace->slice.ts, slice);
    const uint32_t row = flows_link(flows, backwards ? slice : latest, backwards ? latest : slice);

    column_set(&trace->flow.trace_id, row, (int64_t)key.id);
    if (key.name)
        args_add_string(&flows->args, arg_key_of(trace, "name"), ARG_STRING, key.name);
    if (key.category)
        args_add_string(&flows->args, arg_key_of(trace, "cat"), ARG_STRING, key.category);
    column_set(&trace->flow.arg_set_id, row, args_store(trace, &flows->args));
}

static bool is_in_slice(const struct flows *flows, uint32_t slice)
{
    if (slice == ROW_NONE)
        stats_add(flows->trace, &no_enclosing_slice, 1);
    return slice != ROW_NONE;
}

/* NULL, after raising `missing`, if the flow has not begun. */
static uint64_t *latest_slice(const struct flows *flows, struct flow_key key, const struct stat_info *missing)
{
    uint64_t *latest = map_find(&flows->latest_slices, as_map_key(key));

    if (!latest)
        stats_add(flows->trace, missing, 1);
    return latest;
}

bool flows_is_active(const struct flows *flows, struct flow_key key)
{
    return map_find(&flows->latest_slices, as_map_key(key)) != NULL;
}

void flows_begin(struct flows *flows, struct flow_key key, uint32_t slice)
{
    if (is_in_slice(flows, slice))
        *map_slot(&flows->latest_slices, as_map_key(key)) = slice;
    else
        flows_forget(flows, key);
}

void flows_step(struct flows *flows, struct flow_key key, uint32_t slice)
{
    uint64_t *latest = is_in_slice(flows, slice) ? latest_slice(flows, key, &step_without_start) : NULL;

    if (latest) {
        link_in_time_order(flows, key, (uint32_t)*latest, slice);
        *latest = slice;
    }
}

void flows_end(struct flows *flows, struct flow_key key, uint32_t slice)
{
    const uint64_t *latest = is_in_slice(flows, slice) ? latest_slice(flows, key, &end_without_start) : NULL;

    if (latest)
        link_in_time_order(flows, key, (uint32_t)*latest, slice);
}

void flows_end_at_next_slice(struct flows *flows, struct flow_key key, uint32_t track)
{
    const uint64_t *latest = latest_slice(flows, key, &end_without_start);

    if (latest) {
        waiting_ends *ends = vector_slot(&flows->waiting, track);
        vector_push(ends, (struct waiting_end){key, (uint32_t)*latest});
    }
}

void flows_forget(struct flows *flows, struct flow_key key)
{
    map_remove(&flows->latest_slices, as_map_key(key));
}

void flows_slice_started(struct flows *flows, uint32_t track, uint32_t slice)
{
    if (track >= flows->waiting.count)
        return;
    waiting_ends *ends = &flows->waiting.items[track];

    for (size_t i = 0; i < ends->count; i++)
        link_in_time_order(flows, ends->items[i].key, ends->items[i].slice_out, slice);
    ends->count = 0;
}
