/* Numbering tracks, and finding whose they are. */
#include "importers/perfetto/track_event/event_tracks.h"

#include "importers/perfetto/track_event/memo.h"

static const struct stat_info bad_parent = {
    "track_hierarchy_invalid", STAT_INFO, STAT_FOUND_ON_LOADING,
    "Tracks whose parent is missing, is their own descendant or lies too deep are shown at the top level"};

const struct track_description *event_track_description(const struct event_track *track)
{
    static const struct track_description none;
    return track->description ? track->description : &none;
}

static uint32_t find_or_add(struct event_tracks *tracks, struct map *index, struct map_key key)
{
    uint64_t *place = map_slot(index, key);

    if (!*place) {
        vector_push(&tracks->all,
                    (struct event_track){.parent = ROW_NONE, .row = ROW_NONE, .open_state = ROW_NONE});
        *place = tracks->all.count;
    }
    return (uint32_t)(*place - 1);
}

uint32_t event_tracks_by_uuid(struct event_tracks *tracks, uint64_t uuid)
{
    const uint32_t place = find_or_add(tracks, &tracks->by_uuid, MAP_KEY(uuid, 0));

    tracks->all.items[place].uuid = uuid;
    return place;
}

uint32_t event_tracks_by_ids(struct event_tracks *tracks, const struct task_ids *ids)
{
    const int64_t parts[] = {ids->pid, ids->tid, ids->trusted_pid, ids->is_sandboxed};
    const uint32_t place =
        find_or_add(tracks, &tracks->by_ids, memo_key_of(bytes_of(parts, sizeof parts), 0));
    struct event_track *track = &tracks->all.items[place];

    if (!track->description) {
        track->is_implied = true;
        track->description = arena_allocate(&tracks->import->arena, sizeof *track->description);
        *track->description = (struct track_description){.is_root_of = TRACK_OF_THREAD, .ids = *ids};
    }
    return place;
}

static int64_t root_pid(const struct event_tracks *tracks, const struct task_ids *ids)
{
    return processes_root_id(tracks->import->processes, ids->trusted_pid, ids->pid);
}

static int64_t root_tid(const struct event_tracks *tracks, const struct task_ids *ids)
{
    const int64_t tid = processes_root_id(tracks->import->processes, ids->trusted_pid, ids->tid);

    /* When nothing says what the kernel calls it, the pid goes in the upper half to keep it unique. */
    if (ids->is_sandboxed && tid == ids->tid)
        return (int64_t)((uint64_t)ids->pid << 32 | (uint32_t)tid);
    return tid;
}

uint32_t event_tracks_thread(struct event_tracks *tracks, const struct task_ids *ids)
{
    return processes_thread_in(tracks->import->processes, root_tid(tracks, ids), root_pid(tracks, ids));
}

uint32_t event_tracks_process(struct event_tracks *tracks, const struct task_ids *ids)
{
    return processes_process(tracks->import->processes, root_pid(tracks, ids));
}

/* A thread or process has one track, so a second uuid for the same ids means that they were reused. */
static uint32_t claim_owner(struct event_tracks *tracks, enum track_owner kind, const struct task_ids *ids)
{
    struct processes *processes = tracks->import->processes;
    const bool is_thread = kind == TRACK_OF_THREAD;
    uint32_t owner = is_thread ? event_tracks_thread(tracks, ids) : event_tracks_process(tracks, ids);

    if (map_find(&tracks->roots, MAP_KEY(kind, owner))) {
        if (is_thread) {
            processes_start_thread(processes, START_UNKNOWN, root_tid(tracks, ids));
            owner = event_tracks_thread(tracks, ids);
        } else {
            owner = processes_start_process(processes, START_UNKNOWN, root_pid(tracks, ids));
        }
    }
    map_slot(&tracks->roots, MAP_KEY(kind, owner));
    return owner;
}

static struct event_track *find_track(const struct event_tracks *tracks, uint64_t uuid)
{
    const uint64_t *place = map_find(&tracks->by_uuid, MAP_KEY(uuid, 0));
    return place ? &tracks->all.items[*place - 1] : NULL;
}

static void rank_owner(struct event_tracks *tracks, const struct event_track *track)
{
    const struct event_track *top = find_track(tracks, 0);
    const struct track_description *own = track->description;

    if (!top || !top->description || !own->has_rank)
        return;
    if (track->owner_kind == TRACK_OF_THREAD && top->description->ranks_threads)
        processes_set_thread_int_arg(tracks->import->processes, track->owner, "thread_sort_index_hint",
                                     own->rank);
    if (track->owner_kind == TRACK_OF_PROCESS && top->description->ranks_processes)
        processes_set_int_arg(tracks->import->processes, track->owner, "process_sort_index_hint", own->rank);
}

static void place_track(struct event_tracks *tracks, struct event_track *track, unsigned descendants);

static void place_under_parent(struct event_tracks *tracks, struct event_track *track, unsigned descendants)
{
    struct event_track *parent = find_track(tracks, track->description->parent_uuid);

    if (parent && parent->progress == TRACK_UNPLACED && descendants < LIMIT_NESTING)
        place_track(tracks, parent, descendants + 1);
    if (!parent || parent->progress != TRACK_PLACED || parent->depth >= LIMIT_NESTING) {
        stats_add(tracks->import->trace, &bad_parent, 1);
        return;
    }
    track->parent = (uint32_t)(parent - tracks->all.items);
    track->depth = parent->depth + 1;
    track->owner_kind = parent->owner_kind;
    track->owner = parent->owner;
}

static void place_track(struct event_tracks *tracks, struct event_track *track, unsigned descendants)
{
    const struct track_description *description = event_track_description(track);

    track->progress = TRACK_BEING_PLACED;
    if (description->parent_uuid)
        place_under_parent(tracks, track, descendants);
    if (description->is_root_of != TRACK_GLOBAL) {
        track->owner_kind = description->is_root_of;
        track->owner = claim_owner(tracks, description->is_root_of, &description->ids);
        rank_owner(tracks, track);
    }
    track->progress = TRACK_PLACED;
}

void event_tracks_place(struct event_tracks *tracks, struct event_track *track)
{
    /* It follows its ids from one life to the next, so it is never placed for good. */
    if (track->is_implied) {
        track->owner_kind = TRACK_OF_THREAD;
        track->owner = event_tracks_thread(tracks, &track->description->ids);
        track->row = ROW_NONE;
    } else if (track->progress == TRACK_UNPLACED) {
        place_track(tracks, track, 0);
    }
}

void event_tracks_free(struct event_tracks *tracks)
{
    vector_free(&tracks->all);
    map_free(&tracks->by_uuid);
    map_free(&tracks->by_ids);
    map_free(&tracks->roots);
    map_free(&tracks->merged);
    vector_free(&tracks->named_in_turn);
    buffer_free(&tracks->args);
}
