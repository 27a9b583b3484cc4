/* The rows of a table, dealt into lanes and summarised so that a question about any stretch of time in a
 * lane costs O(log rows).
 *
 * The lanes lie one after another in one array of row numbers, each in time order; a place is an index in
 * that array. Every CHUNK places share a sampled start time, running totals of their durations, and a leaf
 * in a tree of ranks. A question reads whole chunks from those, and its ragged ends from the columns. */
#pragma once

#include "model/column.h"
#include "model/map.h"
#include "sql/timeline/peaks.h"

enum {
    CHUNK = 16
};

/* How time in a span counts. Only thread states have any class but the first. */
enum span_class {
    SPAN_BUSY,
    SPAN_RUNNABLE,
    SPAN_BLOCKED,
    SPAN_SLEEPING,
    SPAN_CLASS_COUNT,
    SPAN_GONE = SPAN_CLASS_COUNT
};

struct span_source {
    uint32_t rows;
    const struct column *ts;
    const struct column *dur;   /* NULL for samples, which last until the next */
    const struct column *value; /* of samples; NULL for spans */
    const struct column *label; /* if not NULL, what callers look up next about a cell's row */
    /* For thread states: the state's text, and its class by string id. A thread's states never overlap. */
    const struct column *state;
    const uint8_t *classes;
    /* Where a span of unknown length ends: by row in `ends`, which may be NULL, or else at `end_ts`. */
    const struct map *ends;
    int64_t end_ts;

    uint32_t lane_count;
    /* A row's lane is its key, or `lane_of_key` of that, plus its `offset`. It is left out if that is
     * ROW_NONE, or if it is not wanted. All but the key may be NULL, and none is used once the spans
     * are built. */
    const struct column *key;
    const uint32_t *lane_of_key;
    const struct column *offset;
    const bool *is_wanted; /* by row */
};

struct spans {
    struct span_source source;
    uint32_t *lane_starts; /* the first place of each lane, and then the end of the last */
    uint32_t *rows;
    int64_t *chunk_starts;
    /* The sum of the durations before each chunk, by class. Sums may wrap; their differences are right. */
    uint64_t *totals;
    unsigned class_count;
    struct peaks ranks;
    uint8_t *best_in_chunk; /* where in each chunk its highest rank first occurs */
    /* Only if some lane's spans overlap: which lanes, and the latest end in each chunk. */
    bool *lane_overlaps;
    struct peaks ends;
};

/* `count` cells of `step` nanoseconds from `start`, which must end by INT64_MAX. */
struct cells_wanted {
    uint32_t lane;
    int64_t start, step;
    int count;
    bool without_rows; /* which is quicker: each cell's `row` then means nothing */
};

/* `width` neighbouring cells that are all alike. */
struct span_cell {
    int cell, width;
    uint32_t events; /* how many spans or samples start in the cell */
    int64_t time[SPAN_CLASS_COUNT];
    /* What stands for the cell: the span with the most time in it, where any other state goes before sleep;
     * or the highest sample that holds in it. Of equals, the first. */
    uint32_t row;
};

/* A span as it is drawn. A sample has no length. */
struct span_time {
    int64_t ts, dur;
};

struct spans *spans_build(const struct span_source *source);
/* Several summaries of one table, for little more than the cost of one. */
void spans_build_all(const struct span_source *sources, size_t count, struct spans **out);
/* NULL is allowed. */
void spans_free(struct spans *spans);

static inline const struct column *span_amounts(const struct span_source *source)
{
    return source->dur ? source->dur : source->value;
}

/* Never negative: a span of unknown length has the length that it is drawn with. */
static inline int64_t span_duration(const struct span_source *source, uint32_t row, int64_t dur)
{
    if (dur >= 0)
        return dur;

    const uint64_t *end = source->ends ? map_find(source->ends, MAP_KEY(row, 0)) : NULL;

    return MAX_OF((end ? (int64_t)*end : source->end_ts) - column_get(source->ts, row), 0);
}

static inline struct span_time span_time_of(const struct span_source *source, uint32_t row)
{
    return (struct span_time){column_get(source->ts, row),
                              source->dur ? span_duration(source, row, column_get(source->dur, row)) : 0};
}

static inline enum span_class span_class_of(const struct span_source *source, int64_t state)
{
    return source->state ? source->classes[cell_to_string(state)] : SPAN_BUSY;
}

static inline int64_t span_rank(enum span_class class, int64_t time)
{
    return class == SPAN_GONE ? INT64_MIN : time - INT64_MAX * (class == SPAN_SLEEPING);
}

/* An integer that orders as the sample's value does. */
static inline int64_t sample_rank(int64_t cell)
{
    const double value = cell == CELL_NULL ? -__builtin_inf() : cell_to_real(cell);
    int64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

/* Describes the cells in `out`, which needs room for them all, and returns how many it wrote. Empty cells are
 * left out. */
size_t spans_cells(const struct spans *spans, const struct cells_wanted *wanted, struct span_cell *out);

/* The row that follows (`direction` 1) or comes before (-1) the one with this time and number, which need
 * not exist. ROW_NONE at the end of the lane. */
uint32_t spans_neighbour(const struct spans *spans, uint32_t lane, int64_t ts, int64_t row, int direction);
