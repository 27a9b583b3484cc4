/* A tree over an array of numbers that finds the greatest in any range in O(log n). */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    PEAKS_FAN = 8, /* the children of a node fill one cache line */
    PEAKS_MOST_LEVELS = 12
};

/* Level 0 holds the leaves. Node n of a level is the greatest of nodes PEAKS_FAN * n and up below it. */
struct peaks {
    int64_t *levels[PEAKS_MOST_LEVELS];
    size_t count; /* of leaves */
};

/* Every leaf starts at INT64_MIN. Raise them, then call peaks_finish() before asking anything. */
void peaks_init(struct peaks *peaks, uint32_t count);
void peaks_finish(struct peaks *peaks);
void peaks_free(struct peaks *peaks);

static inline void peaks_raise(struct peaks *peaks, size_t leaf, int64_t value)
{
    int64_t *node = &peaks->levels[0][leaf];

    *node = value > *node ? value : *node;
}

static inline int64_t peaks_leaf(const struct peaks *peaks, size_t leaf)
{
    return peaks->levels[0][leaf];
}

/* Starts to fetch what a range that ends at this leaf will read, short of the levels that stay cached. */
static inline void peaks_prefetch(const struct peaks *peaks, size_t leaf)
{
    for (int level = 0; level < 3 && peaks->levels[level]; level++, leaf /= PEAKS_FAN)
        __builtin_prefetch(&peaks->levels[level][leaf]);
    __asm__ volatile(""); /* or gcc takes the function to have no effect, and drops its calls */
}

/* The first of the greatest leaves in [from, to), which must not be empty. */
size_t peaks_highest(const struct peaks *peaks, size_t from, size_t to);

/* The first leaf in [from, to) that is greater than `floor`, or `to`. */
size_t peaks_first_above(const struct peaks *peaks, size_t from, size_t to, int64_t floor);
