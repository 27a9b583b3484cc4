#include "importers/common/tracks/slices.h"

#include "model/limits.h"

static const struct stat_info end_without_begin = {
    "slice_end_without_begin", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Ends of slices whose start is not in the trace were skipped"};
static const struct stat_info outlived_parent = {
    "misplaced_end_event", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "Slices that were still open when their parent ended were ended with it"};
/* Chrome ends only the outermost of some async slices, so off a thread's track this is ordinary. */
static const struct stat_info ended_with_parent = {
    "async_slice_ended_with_parent", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Async slices with no end of their own were ended with their parent"};
static const struct stat_info bad_duration = {"slice_negative_duration", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                              "Slices with a negative or impossible duration were skipped"};
static const struct stat_info too_deep = {"slice_max_depth_exceeded", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
                                          "Slices nested more than 16,384 deep were skipped"};
static const struct stat_info overlapping = {
    "slice_spill_overlapping_complete_event", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Slices that overlap without nesting were moved to a track beside their own"};

#define STILL_OPEN INT64_MAX

/* How many siblings are tried from the first, and then from where the last search stopped. Trying them all
 * would be quadratic when thousands of slices overlap. */
enum {
    SIBLINGS_TRIED = 32
};

struct stacked_slice {
    int64_t ts, end;
    int64_t limit; /* the earliest end among this slice and those that enclose it */
    arg_set_id args;
    uint32_t row;
    string_id category, name;
};

struct stack {
    VECTOR(struct stacked_slice) slices;
    uint32_t deepest;      /* the most slices it has held */
    uint32_t skipped_open; /* begins past the depth limit, whose ends must be skipped too */
    VECTOR(uint32_t) siblings;
    size_t next_sibling;
};

struct slices {
    struct trace *trace;
    struct tracks *tracks;
    struct flows *flows;
    VECTOR(struct stack) stacks; /* by track */
};

struct slices *slices_new(struct trace *trace, struct tracks *tracks, struct flows *flows)
{
    struct slices *slices = memory_allocate(1, sizeof *slices);

    *slices = (struct slices){.trace = trace, .tracks = tracks, .flows = flows};
    return slices;
}

void slices_finish(struct slices *slices)
{
    for (uint32_t track = 0; track < slices->stacks.count; track++)
        if (slices->stacks.items[track].deepest)
            column_set(&slices->trace->track.max_depth, track, slices->stacks.items[track].deepest - 1);
}

void slices_free(struct slices *slices)
{
    for (size_t i = 0; i < slices->stacks.count; i++) {
        vector_free(&slices->stacks.items[i].slices);
        vector_free(&slices->stacks.items[i].siblings);
    }
    vector_free(&slices->stacks);
    free(slices);
}

/* Drops the slices that are over when one of length `dur` starts at `ts`. */
static inline struct stack *stack_at(struct slices *slices, uint32_t track, int64_t ts, int64_t dur)
{
    struct stack *stack = vector_slot(&slices->stacks, track);

    for (; stack->slices.count; stack->slices.count--) {
        const struct stacked_slice *top = vector_last(&stack->slices);

        if (top->limit > ts)
            break;
        if (top->end != STILL_OPEN) {
            if (top->ts == ts && top->end == ts && dur == 0)
                break; /* instants of one time nest */
        } else if (top->limit == ts) {
            break; /* its own end may be the next event */
        } else {
            column_set(&slices->trace->slice.dur, top->row, MAX_OF(top->limit - top->ts, 0));
            stats_add(slices->trace,
                      column_get(&slices->trace->track.utid, track) == CELL_NULL ? &ended_with_parent
                                                                                 : &outlived_parent,
                      1);
        }
    }
    return stack;
}

static void add_args(struct slices *slices, struct stacked_slice *slice, arg_set_id args)
{
    if (args < ARG_SET_FIRST_STORED)
        return;
    slice->args = args_merge(slices->trace, slice->args, args);
    column_set(&slices->trace->slice.arg_set_id, slice->row, slice->args);
}

static uint32_t push(struct slices *slices, uint32_t track, const struct slice_event *event, int64_t dur)
{
    struct stack *stack = &slices->stacks.items[track];
    struct slice_table *table = &slices->trace->slice;
    const size_t depth = stack->slices.count;

    if (depth >= LIMIT_SLICE_DEPTH) {
        stack->skipped_open += dur == DURATION_UNKNOWN;
        stats_add(slices->trace, &too_deep, 1);
        return ROW_NONE;
    }
    const uint32_t row = row_add(&table->rows);
    const int64_t end = dur == DURATION_UNKNOWN ? STILL_OPEN : event->ts + dur;
    struct stacked_slice slice = {event->ts, end, end, ARG_SET_NONE, row, event->category, event->name};

    column_set(&table->ts, row, event->ts);
    column_set(&table->dur, row, dur);
    column_set(&table->track_id, row, track);
    column_set_string(&table->category, row, event->category);
    column_set_string(&table->name, row, event->name);
    column_set(&table->depth, row, (int64_t)depth);
    if (depth) {
        column_set(&table->parent_id, row, vector_last(&stack->slices)->row);
        slice.limit = MIN_OF(end, vector_last(&stack->slices)->limit);
    }
    add_args(slices, &slice, event->args);
    vector_push(&stack->slices, slice);
    stack->deepest = MAX_OF(stack->deepest, (uint32_t)depth + 1);
    flows_slice_started(slices->flows, event->track, row);
    return row;
}

uint32_t slices_begin(struct slices *slices, const struct slice_event *event)
{
    stack_at(slices, event->track, event->ts, DURATION_UNKNOWN);
    return push(slices, event->track, event, DURATION_UNKNOWN);
}

static struct stacked_slice *find_open(const struct stack *stack, const struct slice_event *event)
{
    for (size_t depth = stack->slices.count; depth-- > 0;) {
        struct stacked_slice *slice = &stack->slices.items[depth];

        if (slice->end == STILL_OPEN && slice->limit >= event->ts &&
            (!event->category || event->category == slice->category) &&
            (!event->name || !slice->name || event->name == slice->name))
            return slice;
    }
    return NULL;
}

uint32_t slices_find_open(const struct slices *slices, const struct slice_event *event)
{
    const struct stacked_slice *slice =
        event->track < slices->stacks.count ? find_open(&slices->stacks.items[event->track], event) : NULL;
    return slice ? slice->row : ROW_NONE;
}

uint32_t slices_add_args(struct slices *slices, const struct slice_event *event)
{
    struct stacked_slice *slice =
        event->track < slices->stacks.count ? find_open(&slices->stacks.items[event->track], event) : NULL;

    if (!slice)
        return ROW_NONE;
    add_args(slices, slice, event->args);
    return slice->row;
}

uint32_t slices_end(struct slices *slices, const struct slice_event *event)
{
    struct stack *stack =
        event->track == ROW_NONE ? NULL : stack_at(slices, event->track, event->ts, DURATION_UNKNOWN);

    if (stack && stack->skipped_open) {
        stack->skipped_open--;
        return ROW_NONE;
    }
    struct stacked_slice *slice = stack ? find_open(stack, event) : NULL;

    if (!slice) {
        stats_add(slices->trace, &end_without_begin, 1);
        return ROW_NONE;
    }
    column_set(&slices->trace->slice.dur, slice->row, MAX_OF(event->ts - slice->ts, 0));
    add_args(slices, slice, event->args);
    slice->end = event->ts;
    if (slice == vector_last(&stack->slices))
        stack->slices.count--;
    for (struct stacked_slice *inner = slice; inner < stack->slices.items + stack->slices.count; inner++)
        inner->limit = MIN_OF(inner->limit, event->ts);
    return slice->row;
}

enum nesting {
    MAY_NEST,
    STAYS_APART
};

static bool fits(struct slices *slices, uint32_t track, int64_t ts, int64_t dur, enum nesting nesting)
{
    const struct stack *stack = stack_at(slices, track, ts, nesting == MAY_NEST ? dur : DURATION_UNKNOWN);

    if (!stack->slices.count)
        return true;
    const int64_t limit = vector_last(&stack->slices)->limit;
    return nesting == MAY_NEST && (ts + dur <= limit || ts >= limit);
}

static uint32_t sibling_that_fits(struct slices *slices, const struct slice_event *event, int64_t dur,
                                  enum nesting nesting)
{
    const size_t count = slices->stacks.items[event->track].siblings.count;

    for (size_t tried = 0; tried < MIN_OF(count, 2 * (size_t)SIBLINGS_TRIED); tried++) {
        struct stack *own = &slices->stacks.items[event->track];
        const size_t place =
            tried < SIBLINGS_TRIED ? tried : SIBLINGS_TRIED + own->next_sibling++ % (count - SIBLINGS_TRIED);
        const uint32_t sibling = own->siblings.items[place];

        if (fits(slices, sibling, event->ts, dur, nesting))
            return sibling;
    }
    const uint32_t added = tracks_add_sibling(slices->tracks, event->track);

    stack_at(slices, added, event->ts, dur);
    vector_push(&slices->stacks.items[event->track].siblings, added);
    return added;
}

static uint32_t add_complete(struct slices *slices, const struct slice_event *event, int64_t dur,
                             enum nesting nesting)
{
    if (dur == DURATION_UNKNOWN)
        return slices_begin(slices, event);
    if (dur < 0 || !time_is_valid(dur) || !time_is_valid(time_add(event->ts, dur))) {
        stats_add(slices->trace, &bad_duration, 1);
        return ROW_NONE;
    }
    if (fits(slices, event->track, event->ts, dur, nesting))
        return push(slices, event->track, event, dur);
    if (nesting == MAY_NEST)
        stats_add(slices->trace, &overlapping, 1);
    return push(slices, sibling_that_fits(slices, event, dur, nesting), event, dur);
}

uint32_t slices_complete(struct slices *slices, const struct slice_event *event, int64_t dur)
{
    return add_complete(slices, event, dur, MAY_NEST);
}

uint32_t slices_complete_apart(struct slices *slices, const struct slice_event *event, int64_t dur)
{
    return add_complete(slices, event, dur, STAYS_APART);
}

uint32_t slices_enclosing(const struct slices *slices, uint32_t track, int64_t ts)
{
    const struct stack *stack = track < slices->stacks.count ? &slices->stacks.items[track] : NULL;

    for (size_t depth = stack ? stack->slices.count : 0; depth-- > 0;)
        if (stack->slices.items[depth].limit >= ts)
            return stack->slices.items[depth].row;
    return ROW_NONE;
}
