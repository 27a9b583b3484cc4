/* What most events do: begin or end a slice, or set a counter. A rule can name these as its `apply`.
 *
 * The track is of the rule's kind, or else the emitting thread's own. A track of a CPU belongs to the one in
 * the rule's field TRACK_KEY, or else to the event's. Global tracks of one name are told apart by that field.
 */
#pragma once

#include "importers/common/kernel/event.h"

/* Places in the rule's `fields`. */
enum {
    COUNTER_VALUE,
    TRACK_KEY
};

/* ROW_NONE, after counting it, if the event names an impossible CPU. */
uint32_t event_track(const struct event *event);
/* A slice on that track with the rule's name and category, and no args. */
struct slice_event event_slice(const struct event *event);

/* These give the slice the event's fields as args. */
void begin_slice(const struct event *event);
/* Does nothing if such a slice is open. */
void begin_slice_once(const struct event *event);
/* It ends the innermost slice that has the rule's name and category, where it has them. */
void end_slice(const struct event *event);
void mark_instant(const struct event *event);
/* Ends the track's open slice, if any: for tracks that show one state after another. */
void end_state_slice(const struct event *event);
void begin_state_slice(const struct event *event);

/* For operations that overlap: each gets a lane beside the rule's track, and is known by `cookie`. */
void begin_in_lane(const struct event *event, int64_t cookie);
void end_in_lane(const struct event *event, int64_t cookie);

void sample_counter(const struct event *event);
void sample_counter_with(const struct event *event, double value);

#define COUNTER_RULE(events, value_field, key_field, kind, pattern)                    \
    {                                                                                  \
        events, sample_counter, {value_field, key_field}, &kind, .track_name = pattern \
    }

/* A slice on the emitting thread, from one event to another. */
#define SPAN_RULES(begin_events, end_events, slice_name) \
    {begin_events, begin_slice, .name = slice_name},     \
    {                                                    \
        end_events, end_slice, .name = slice_name        \
    }
