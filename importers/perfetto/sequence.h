/* A sequence is the packets of one writer. They share interned data and defaults until the writer clears
 * them, which starts a new generation. */
#pragma once

#include "model/map.h"
#include "model/string_pool.h"

/* A value: a copy goes on describing the sequence as it was, for as long as the reader is open. In the second
 * phase nothing changes, so any thread may look up interned data through a copy. */
struct sequence {
    const struct sequences *all;
    uint32_t id;
    uint32_t index;      /* dense, for modules that keep something for each sequence */
    uint32_t generation; /* unique among all sequences, and never 0 */
    uint32_t epoch;      /* changes with the generation, and when packets were lost */
    uint32_t revision;   /* changes with the generation, and when an iid is given another meaning */
    bool state_lost;     /* packets were lost in this generation */
    bool clock_lost;     /* and no clock snapshot has come since */

    struct clock *default_clock; /* NULL if there is none */
    struct bytes track_event_defaults;
};

/* All zeros is an empty set. */
struct sequences {
    struct map by_id;
    struct sequence *latest;
    struct arena arena;
    uint32_t count, epoch_count;

    /* Writers repeat their entries in each generation, so all generations cost little more than one. */
    struct string_pool kept;
    /* (generation and field, iid) to an id in `kept`, and in the high half a place in `redefined` plus 1. */
    struct map interned;
    VECTOR(struct former_meanings) redefined;
};

struct sequence *sequences_find(struct sequences *all, uint32_t id);

static inline struct sequence *sequences_get(struct sequences *all, uint32_t id)
{
    return all->latest && all->latest->id == id ? all->latest : sequences_find(all, id);
}

void sequences_clear_state(struct sequences *all, struct sequence *sequence);
void sequences_note_loss(struct sequences *all, struct sequence *sequence);
/* False if the InternedData message is damaged; the entries before the damage are kept. */
bool sequences_intern(struct sequences *all, struct sequence *sequence, struct bytes interned_data);
/* A copy that lives as long as the sequences do. */
struct bytes sequences_keep(struct sequences *all, struct bytes original);
void sequences_free(struct sequences *all);

/* The encoded entry with this iid in a field of the sequence's InternedData; NULL data if there is none. */
struct bytes sequence_interned(const struct sequence *sequence, uint32_t field, uint64_t iid);
/* The text of an entry that is only an iid and a name; NULL data if there is no such entry. */
struct bytes sequence_interned_text(const struct sequence *sequence, uint32_t field, uint64_t iid);
