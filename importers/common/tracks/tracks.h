/* Makes and finds tracks. A track is a row number in the track table; set its other columns there. */
#pragma once

#include "model/trace.h"

struct tracks;

enum track_owner {
    TRACK_GLOBAL,
    TRACK_OF_THREAD,
    TRACK_OF_PROCESS,
    TRACK_OF_CPU
};

/* Declare a kind once, as a constant: it is known by its address. */
struct track_kind {
    const char *type; /* Perfetto's, where it has the same tracks */
    enum track_owner owner;
    bool is_counter;
    const char *unit; /* may be NULL */
};

struct tracks *tracks_new(struct trace *trace);
void tracks_free(struct tracks *tracks);

/* A new track. `owner` is a utid, upid or CPU, as the kind says; 0 for a global track. */
uint32_t tracks_add(struct tracks *tracks, const struct track_kind *kind, uint32_t owner, string_id name);
/* The one track with this kind, owner, name and `variant`, which tells apart tracks that are otherwise equal.
 * It is added if new; new tracks have the number that trace->track.rows had before the call. */
uint32_t tracks_intern(struct tracks *tracks, const struct track_kind *kind, uint32_t owner, string_id name,
                       int64_t variant);
/* The thread's own slice track, of type thread_execution. */
uint32_t tracks_of_thread(struct tracks *tracks, uint32_t utid);
/* A new track like `track`, in its track_group_id, for what cannot share a stack with it. */
uint32_t tracks_add_sibling(struct tracks *tracks, uint32_t track);
