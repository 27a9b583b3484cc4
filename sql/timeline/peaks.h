/* A tree over an array of numbers that finds the greatest in any range in O(log n). */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Node 1 is the root, node n has the children 2n and 2n + 1, and the leaves come last. */
struct peaks {
    int64_t *nodes;
    size_t count; /* of leaves */
};

/* Every leaf starts at INT64_MIN. Raise them, then call peaks_finish() before asking anything. */
void peaks_init(struct peaks *peaks, size_t count);
void peaks_finish(struct peaks *peaks);
void peaks_free(struct peaks *peaks);

static inline void peaks_raise(struct peaks *peaks, size_t leaf, int64_t value)
{
    int64_t *node = &peaks->nodes[peaks->count + leaf];

    *node = value > *node ? value : *node;
}

static inline int64_t peaks_leaf(const struct peaks *peaks, size_t leaf)
{
    return peaks->nodes[peaks->count + leaf];
}

/* The first of the greatest leaves in [from, to), which must not be empty. */
size_t peaks_highest(const struct peaks *peaks, size_t from, size_t to);

/* Calls `visit` for each leaf in [from, to) that is greater than `floor`, in order. */
void peaks_visit_above(const struct peaks *peaks, size_t from, size_t to, int64_t floor,
                       void (*visit)(void *context, size_t leaf), void *context);
