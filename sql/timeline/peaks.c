#include "sql/timeline/peaks.h"

#include <limits.h>

#include "model/memory.h"

void peaks_init(struct peaks *peaks, size_t count)
{
    *peaks = (struct peaks){memory_allocate(2 * count, sizeof *peaks->nodes), count};
    for (size_t leaf = 0; leaf < count; leaf++)
        peaks->nodes[count + leaf] = INT64_MIN;
}

void peaks_finish(struct peaks *peaks)
{
    for (size_t node = peaks->count; node-- > 1;)
        peaks->nodes[node] = MAX_OF(peaks->nodes[2 * node], peaks->nodes[2 * node + 1]);
}

void peaks_free(struct peaks *peaks)
{
    free(peaks->nodes);
    *peaks = (struct peaks){0};
}

size_t peaks_highest(const struct peaks *peaks, size_t from, size_t to)
{
    const int64_t *nodes = peaks->nodes;
    size_t left = from + peaks->count;
    size_t right = to + peaks->count - 1;

    /* The climb meets nodes from both ends inwards, so a tie goes to the older on the left side and to the
     * newer on the right. */
    for (size_t low = left, high = right + 1; low < high; low /= 2, high /= 2) {
        if (low % 2 && nodes[low++] > nodes[left])
            left = low - 1;
        if (high % 2 && nodes[--high] >= nodes[right])
            right = high;
    }

    size_t best = nodes[right] > nodes[left] ? right : left;

    while (best < peaks->count)
        best = 2 * best + (nodes[2 * best] != nodes[best]);
    return best - peaks->count;
}

static void visit_subtree(const struct peaks *peaks, size_t node, int64_t floor,
                          void (*visit)(void *context, size_t leaf), void *context)
{
    if (peaks->nodes[node] <= floor)
        return;
    if (node >= peaks->count) {
        visit(context, node - peaks->count);
        return;
    }
    visit_subtree(peaks, 2 * node, floor, visit, context);
    visit_subtree(peaks, 2 * node + 1, floor, visit, context);
}

void peaks_visit_above(const struct peaks *peaks, size_t from, size_t to, int64_t floor,
                       void (*visit)(void *context, size_t leaf), void *context)
{
    size_t right_nodes[sizeof(size_t) * CHAR_BIT];
    size_t right_count = 0;

    for (size_t low = from + peaks->count, high = to + peaks->count; low < high; low /= 2, high /= 2) {
        if (low % 2)
            visit_subtree(peaks, low++, floor, visit, context);
        if (high % 2)
            right_nodes[right_count++] = --high;
    }
    while (right_count > 0)
        visit_subtree(peaks, right_nodes[--right_count], floor, visit, context);
}
