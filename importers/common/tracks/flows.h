/* Links between slices. A `slice` may be ROW_NONE, when no slice encloses the event; that is counted. */
#pragma once

#include "model/trace.h"

struct flows;

/* Legacy flow events are told apart by their category and name too, which the link then gets as args. */
struct flow_key {
    uint64_t id;
    string_id category, name;
};

struct flows *flows_new(struct trace *trace);
void flows_free(struct flows *flows);

/* A link that needs no id. Returns its row. */
uint32_t flows_link(struct flows *flows, uint32_t slice_out, uint32_t slice_in);

bool flows_is_active(const struct flows *flows, struct flow_key key);
/* An id that is in use starts a new flow. */
void flows_begin(struct flows *flows, struct flow_key key, uint32_t slice);
/* Links the flow's latest slice and this one, the earlier to the later, and goes on from this one. */
void flows_step(struct flows *flows, struct flow_key key, uint32_t slice);
/* Links as a step does, but the flow stays where it was, so that it can fan out until flows_forget(). */
void flows_end(struct flows *flows, struct flow_key key, uint32_t slice);
/* As flows_end(), at the next slice that starts on `track`. */
void flows_end_at_next_slice(struct flows *flows, struct flow_key key, uint32_t track);
void flows_forget(struct flows *flows, struct flow_key key);

/* For the slice tracker. */
void flows_slice_started(struct flows *flows, uint32_t track, uint32_t slice);
