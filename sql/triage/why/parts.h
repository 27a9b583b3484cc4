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
    int64_t least_large_dur;
};

/* Adds a stretch to the part with this key, which is made if new, and returns that part's number. The first
 * call makes the root. */
uint32_t parts_add(struct parts *parts, struct part_key key, struct stretch stretch);

/* Links each part to its children, gathering the small ones in a PART_OTHERS. Nothing is added after this. */
void parts_arrange(struct parts *parts);
void parts_free(struct parts *parts);

/* These give NULL if there is none. */
const struct part *part_first_child(const struct parts *parts, const struct part *part);
const struct part *part_next_sibling(const struct parts *parts, const struct part *part);

/* The child that tells the rest of a state, if it has only one: the two are shown on one line. */
const struct part *part_only_detail(const struct parts *parts, const struct part *part);
