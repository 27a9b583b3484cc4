/* The rows of the track table that event tracks get: their hierarchy, merging and order. */
#include "importers/perfetto/track_event/event_tracks.h"

/* After the values of track_content. */
enum {
    HOLDS_MERGED_SLICES = HOLDS_STATES + 1
};

#define KINDS_OF(scope, who)                                                                        \
    {                                                                                               \
        [HOLDS_SLICES] = {.type = scope "_track_event", .owner = who},                              \
        [HOLDS_COUNTER] = {.type = scope "_counter_track_event", .owner = who, .is_counter = true}, \
        [HOLDS_STATES] = {.type = scope "_state_track_event", .owner = who},                        \
        [HOLDS_MERGED_SLICES] = {.type = scope "_merged_track_event", .owner = who},                \
    }

static const struct track_kind kinds[][HOLDS_MERGED_SLICES + 1] = {
    [TRACK_GLOBAL] = KINDS_OF("global", TRACK_GLOBAL),
    [TRACK_OF_THREAD] = KINDS_OF("thread", TRACK_OF_THREAD),
    [TRACK_OF_PROCESS] = KINDS_OF("process", TRACK_OF_PROCESS),
};

static void add_text_arg(struct event_tracks *tracks, const char *key, string_id value)
{
    if (value)
        args_add_string(&tracks->args, arg_key_of(tracks->import->trace, key), ARG_STRING, value);
}

static arg_set_id source_args(struct event_tracks *tracks, const struct event_track *track)
{
    static const char *const orderings[] = {
        [ORDER_BY_NAME] = "lexicographic", [ORDER_BY_TIME] = "chronological", [ORDER_BY_RANK] = "explicit"};
    struct trace *trace = tracks->import->trace;
    const struct track_description *description = event_track_description(track);

    add_text_arg(tracks, "source", string_intern_text(&trace->strings, "descriptor"));
    args_add_integer(&tracks->args, arg_key_of(trace, "trace_id"), ARG_INT, (int64_t)track->uuid);
    add_text_arg(tracks, "category", description->category);
    add_text_arg(tracks, "y_axis_share_key", description->axis_key);
    add_text_arg(tracks, "child_ordering",
                 string_intern_text(&trace->strings, orderings[description->child_ordering]));
    if (description->has_rank)
        args_add_integer(&tracks->args, arg_key_of(trace, "sibling_order_rank"), ARG_INT, description->rank);
    add_text_arg(tracks, "description", description->text);
    return args_store(trace, &tracks->args);
}

/* The track with uuid 0 orders those that have no parent. */
static enum child_ordering ordering_around(const struct event_tracks *tracks, const struct event_track *track)
{
    const uint64_t *top = map_find(&tracks->by_uuid, MAP_KEY(0, 0));

    if (track->parent != ROW_NONE)
        return event_track_description(&tracks->all.items[track->parent])->child_ordering;
    return top ? event_track_description(&tracks->all.items[*top - 1])->child_ordering : ORDER_NONE;
}

static void set_order(struct event_tracks *tracks, const struct event_track *track, int64_t ts)
{
    struct column *order = &tracks->import->trace->track.sort_order;
    const enum child_ordering ordering = ordering_around(tracks, track);

    if (ordering == ORDER_BY_RANK)
        column_set(order, track->row, event_track_description(track)->rank);
    else if (ordering == ORDER_BY_TIME)
        column_set(order, track->row, ts);
    else if (ordering == ORDER_BY_NAME)
        vector_push(&tracks->named_in_turn, track->row);
}

/* The children of a thread's or a process's track lie directly under that thread or process. */
static uint32_t parent_row(struct event_tracks *tracks, const struct event_track *track, int64_t ts)
{
    if (track->parent == ROW_NONE || event_track_description(track)->is_root_of != TRACK_GLOBAL)
        return ROW_NONE;
    struct event_track *parent = &tracks->all.items[track->parent];

    if (event_track_description(parent)->is_root_of != TRACK_GLOBAL)
        return ROW_NONE;
    if (parent->row == ROW_NONE)
        event_tracks_add_row(tracks, parent, ts, STRING_NONE);
    return parent->row;
}

static void add_own_row(struct event_tracks *tracks, struct event_track *track, int64_t ts, string_id name)
{
    struct track_table *table = &tracks->import->trace->track;
    const struct track_description *description = event_track_description(track);
    const unsigned content = track->uses_lanes ? (unsigned)HOLDS_MERGED_SLICES : description->content;
    const uint32_t parent = parent_row(tracks, track, ts);

    track->row = tracks_add(tracks->import->tracks, &kinds[track->owner_kind][content], track->owner, name);
    column_set_row(&table->parent_id, track->row, parent);
    column_set_string(&table->unit, track->row, description->unit);
    column_set_string(&table->description, track->row, description->text);
    column_set(&table->source_arg_set_id, track->row, source_args(tracks, track));
    if (description->is_root_of == TRACK_GLOBAL)
        set_order(tracks, track, ts);
}

static void join_siblings(struct event_tracks *tracks, struct event_track *track, int64_t ts, string_id name)
{
    const struct track_description *description = event_track_description(track);
    const string_id shared = description->merging == MERGE_BY_KEY ? description->merge_key : name;
    const struct map_key key = MAP_KEY(track->parent, (uint64_t)description->merging << 32 | shared);
    const uint64_t *group = map_find(&tracks->merged, key);

    track->uses_lanes = true;
    if (group) {
        track->row = (uint32_t)*group;
    } else {
        add_own_row(tracks, track, ts, name);
        *map_slot(&tracks->merged, key) = track->row;
    }
}

void event_tracks_add_row(struct event_tracks *tracks, struct event_track *track, int64_t ts,
                          string_id event_name)
{
    const struct track_description *description = event_track_description(track);
    const bool is_root = description->is_root_of != TRACK_GLOBAL;
    string_id name = description->name;

    if (description->is_root_of == TRACK_OF_THREAD && !description->apart_from_kernel) {
        track->row = tracks_of_thread(tracks->import->tracks, track->owner);
        return;
    }
    if (!name && !is_root)
        name =
            track->uuid ? event_name : string_intern_text(&tracks->import->trace->strings, "Default Track");
    if (is_root || description->content != HOLDS_SLICES || description->merging == MERGE_NEVER)
        add_own_row(tracks, track, ts, name);
    else
        join_siblings(tracks, track, ts, name);
}

struct named_row {
    const char *name;
    uint32_t row;
};

static int compare_names(const void *left, const void *right)
{
    const struct named_row *a = left;
    const struct named_row *b = right;
    const int order = strcmp(a->name, b->name);

    return order ? order : (a->row > b->row) - (a->row < b->row);
}

void event_tracks_finish(struct event_tracks *tracks)
{
    struct trace *trace = tracks->import->trace;
    struct track_table *table = &trace->track;
    const size_t count = tracks->named_in_turn.count;

    if (!count)
        return;
    struct named_row *sorted = memory_allocate(count, sizeof *sorted);

    for (size_t i = 0; i < count; i++) {
        const uint32_t row = tracks->named_in_turn.items[i];
        const struct bytes name = string_get(&trace->strings, column_get_string(&table->name, row));

        sorted[i] = (struct named_row){name.data ? (const char *)name.data : "", row};
    }
    qsort(sorted, count, sizeof *sorted, compare_names);
    for (size_t i = 0; i < count; i++)
        column_set(&table->sort_order, sorted[i].row, (int64_t)i);
    free(sorted);
    for (uint32_t row = 0; row < table->rows; row++)
        column_set(&table->sort_order, row,
                   column_get(&table->sort_order, column_get_row(&table->track_group_id, row)));
}
