/* The answer to "why did this take so long": a tree in which each part's children add up to it. Stretches of
 * time that are alike, such as all the sleeps of one thread in one slice, are gathered in one part. */
#pragma once

#include "model/trace.h"

enum part_kind {
    PART_WHOLE,
    /* What a thread was doing. */
    PART_RUNNING,
    PART_RUNNABLE,
    PART_WAITING,   /* asleep, blocked or stopped */
    PART_UNSTARTED, /* before it was created */
    PART_EXITED,
    PART_UNKNOWN,
    /* Within running time, or within a slice when there is no scheduling data. */
    PART_SLICE,
    PART_SELF, /* in no child slice */
    PART_INTERRUPT,
    /* Within runnable time. */
    PART_CPU_HELD,
    PART_CPU_IDLE,
    PART_CPU_UNKNOWN,
    /* Within a wait, by what ended it. Under the first are the states of the waker. */
    PART_WOKEN_BY_THREAD,
    PART_WOKEN_BY_INTERRUPT,
    PART_WAKER_UNKNOWN,
    PART_NEVER_WOKEN,
    /* The siblings that are too small to list. */
    PART_OTHERS,
};

/* What makes stretches alike. It is hashed as bytes, so it has no padding. */
struct part_key {
    uint32_t parent;
    uint32_t kind;
    uint32_t utid;             /* whose time it is; for a waker or a CPU's holder, that thread */
    string_id name;            /* of the slice or interrupt */
    string_id outer_name;      /* of a wait's enclosing slice, where the innermost says little */
    string_id state, function; /* of a wait */
    uint32_t is_uncertain;     /* the waker may only have been interrupted */
};

/* One stretch of time, and the slice or interrupt that it lay in. */
struct stretch {
    int64_t from, to;
    uint32_t slice;
};

struct part {
    struct part_key key;
    int64_t dur, count;
    struct stretch longest;
    uint32_t first_child, next_sibling; /* 0 for none; longest first after parts_arrange() */

    double cycles; /* kHz times ns, over `clocked_dur` of running time */
    int64_t clocked_dur;
    int64_t disk_requests, disk_bytes;
    uint32_t next_disk_request; /* those before it are counted already */
};

enum {
    PART_ROOT = 0
};

struct parts {
    VECTOR(struct part) all;
    struct string_pool keys;
    uint32_t recent[1024]; /* parts, by a cheap hash of their keys */
    int64_t least_large_dur;
};

/* The number of the part with this key, which is made if new. The first call makes the root. */
uint32_t parts_find(struct parts *parts, struct part_key key);

static inline bool part_keys_equal(const struct part_key *a, const struct part_key *b)
{
    return a->parent == b->parent && a->kind == b->kind && a->utid == b->utid && a->name == b->name &&
           a->outer_name == b->outer_name && a->state == b->state && a->function == b->function &&
           a->is_uncertain == b->is_uncertain;
}

/* Adds a stretch to the part with this key, and returns its number. A long walk comes back to the same few
 * parts millions of times, so this is inline and tries the recent ones first. */
__attribute__((always_inline)) static inline uint32_t parts_add(struct parts *parts, struct part_key key,
                                                                struct stretch stretch)
{
    uint32_t *const recent =
        &parts
             ->recent[(key.parent * 97 + key.kind * 13 + key.utid * 31 + key.name) % COUNT_OF(parts->recent)];
    const int64_t dur = stretch.to - stretch.from;

    if (*recent >= parts->all.count || !part_keys_equal(&parts->all.items[*recent].key, &key))
        *recent = parts_find(parts, key);

    struct part *part = &parts->all.items[*recent];
    if (part->count++ == 0 || dur > part->longest.to - part->longest.from)
        part->longest = stretch;
    part->dur += dur;
    return *recent;
}

/* Links each part to its children, gathering the small ones in a PART_OTHERS. Nothing is added after this. */
void parts_arrange(struct parts *parts);
void parts_free(struct parts *parts);

/* These give NULL if there is none. */
const struct part *part_first_child(const struct parts *parts, const struct part *part);
const struct part *part_next_sibling(const struct parts *parts, const struct part *part);

/* The child that tells the rest of a state, if it has only one: the two are shown on one line. */
const struct part *part_only_detail(const struct parts *parts, const struct part *part);
