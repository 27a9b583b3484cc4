#include "sql/timeline/peaks.h"

#include "model/memory.h"

static size_t parents_of(size_t nodes)
{
    return (nodes + PEAKS_FAN - 1) / PEAKS_FAN;
}

/* Whole families, and one to spare, so that a scan never has to look for the end. */
static int64_t *new_level(size_t nodes)
{
    const size_t padded = (parents_of(nodes) + 1) * PEAKS_FAN;
    int64_t *level = memory_checked(aligned_alloc(PEAKS_FAN * sizeof *level, padded * sizeof *level));

    for (size_t node = 0; node < padded; node++)
        level[node] = INT64_MIN;
    return level;
}

void peaks_init(struct peaks *peaks, uint32_t count)
{
    *peaks = (struct peaks){{new_level(count)}, count};
}

void peaks_finish(struct peaks *peaks)
{
    for (size_t level = 1, below = peaks->count; below > 1; level++, below = parents_of(below)) {
        int64_t *parents = peaks->levels[level] = new_level(parents_of(below));

        for (size_t node = 0; node < below; node++)
            parents[node / PEAKS_FAN] = MAX_OF(parents[node / PEAKS_FAN], peaks->levels[level - 1][node]);
    }
}

void peaks_free(struct peaks *peaks)
{
    for (size_t level = 0; level < PEAKS_MOST_LEVELS; level++)
        free(peaks->levels[level]);
    *peaks = (struct peaks){0};
}

/* The first leaf under a node that is at least `least`, as the node itself must be. */
static size_t descend(const struct peaks *peaks, size_t level, size_t node, int64_t least)
{
    while (level-- > 0) {
        for (node *= PEAKS_FAN; peaks->levels[level][node] < least;)
            node++;
    }
    return node;
}

/* The first leaf from `node` on that is at least `least`. Once it is sure that none comes before `to`, it
 * gives up and returns that. */
static size_t first_at_least(const struct peaks *peaks, size_t node, size_t to, int64_t least)
{
    for (size_t level = 0, end = to; node < end; level++, end = parents_of(end)) {
        for (const size_t family_end = (node / PEAKS_FAN + 1) * PEAKS_FAN; node < family_end; node++) {
            if (peaks->levels[level][node] >= least)
                return node < end ? MIN_OF(descend(peaks, level, node, least), to) : to;
        }
        node /= PEAKS_FAN;
    }
    return to;
}

static int64_t greatest(const int64_t *nodes, size_t from, size_t to, int64_t so_far)
{
    for (size_t node = from; node < to; node++)
        so_far = MAX_OF(so_far, nodes[node]);
    return so_far;
}

size_t peaks_highest(const struct peaks *peaks, size_t from, size_t to)
{
    int64_t highest = INT64_MIN;
    size_t level = 0;
    size_t low = from;
    size_t high = to;

    for (; parents_of(low) < high / PEAKS_FAN; level++, low = parents_of(low), high /= PEAKS_FAN) {
        highest = greatest(peaks->levels[level], low, parents_of(low) * PEAKS_FAN, highest);
        highest = greatest(peaks->levels[level], high / PEAKS_FAN * PEAKS_FAN, high, highest);
    }
    return first_at_least(peaks, from, to, greatest(peaks->levels[level], low, high, highest));
}

size_t peaks_first_above(const struct peaks *peaks, size_t from, size_t to, int64_t floor)
{
    return floor < INT64_MAX ? first_at_least(peaks, from, to, floor + 1) : to;
}
