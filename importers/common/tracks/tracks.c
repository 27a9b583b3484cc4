#include "importers/common/tracks/tracks.h"

struct tracks {
    struct trace *trace;
    struct string_pool keys;    /* the bytes of each struct track_key */
    VECTOR(uint32_t) by_key;    /* tracks, plus 1 */
    VECTOR(uint32_t) by_thread; /* likewise */
};

struct track_key {
    uint64_t kind;
    int64_t variant;
    uint32_t owner;
    string_id name;
};

struct tracks *tracks_new(struct trace *trace)
{
    struct tracks *tracks = memory_zeroed(1, sizeof *tracks);

    tracks->trace = trace;
    return tracks;
}

void tracks_free(struct tracks *tracks)
{
    string_pool_free(&tracks->keys);
    vector_free(&tracks->by_key);
    vector_free(&tracks->by_thread);
    free(tracks);
}

static void set_owner(struct trace *trace, uint32_t track, enum track_owner kind, uint32_t owner)
{
    static const char *const keys[] = {
        [TRACK_OF_THREAD] = "utid", [TRACK_OF_PROCESS] = "upid", [TRACK_OF_CPU] = "cpu"};
    struct track_table *table = &trace->track;
    struct column *const columns[] = {
        [TRACK_OF_THREAD] = &table->utid, [TRACK_OF_PROCESS] = &table->upid, [TRACK_OF_CPU] = &table->cpu};
    struct buffer dimensions = {0};

    column_set(columns[kind], track, owner);
    args_add_integer(&dimensions, arg_key_of(trace, keys[kind]), ARG_INT, owner);
    column_set(&table->dimension_arg_set_id, track, args_store(trace, &dimensions));
    buffer_free(&dimensions);
}

uint32_t tracks_add(struct tracks *tracks, const struct track_kind *kind, uint32_t owner, string_id name)
{
    struct trace *trace = tracks->trace;
    struct track_table *table = &trace->track;
    const uint32_t track = row_add(&table->rows);

    column_set_string(&table->name, track, name);
    column_set_string(&table->type, track, string_intern_text(&trace->strings, kind->type));
    column_set_string(&table->unit, track, string_intern_text(&trace->strings, kind->unit));
    column_set(&table->is_counter, track, kind->is_counter);
    column_set(&table->track_group_id, track, track);
    if (kind->owner != TRACK_GLOBAL)
        set_owner(trace, track, kind->owner, owner);
    return track;
}

uint32_t tracks_intern(struct tracks *tracks, const struct track_kind *kind, uint32_t owner, string_id name,
                       int64_t variant)
{
    const struct track_key key = {(uintptr_t)kind, variant, owner, name};
    const string_id number = string_intern(&tracks->keys, bytes_of(&key, sizeof key));
    uint32_t *known = vector_slot(&tracks->by_key, number);

    if (!*known)
        *known = tracks_add(tracks, kind, owner, name) + 1;
    return *known - 1;
}

uint32_t tracks_of_thread(struct tracks *tracks, uint32_t utid)
{
    static const struct track_kind thread_execution = {.type = "thread_execution", .owner = TRACK_OF_THREAD};
    uint32_t *known = vector_slot(&tracks->by_thread, utid);

    if (!*known)
        *known = tracks_add(tracks, &thread_execution, utid, STRING_NONE) + 1;
    return *known - 1;
}

uint32_t tracks_add_sibling(struct tracks *tracks, uint32_t track)
{
    struct track_table *table = &tracks->trace->track;
    const uint32_t sibling = row_add(&table->rows);

#define COPY_CELL(name, kind, flags, description) \
    column_set(&table->name, sibling, column_get(&table->name, track));
    TRACK_COLUMNS(COPY_CELL, AS_NO_MEMBER)
    return sibling;
}
