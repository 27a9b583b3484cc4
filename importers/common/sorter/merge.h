/* Inside the sorter: merges runs into batches of records in time order. */
#pragma once

#include "importers/common/sorter/contest.h"

/* In a batch, each record follows one of these and is padded to 8 bytes. */
struct batch_entry {
    int64_t ts;
    const struct record_sink *sink;
    size_t size;
};

static inline size_t batch_entry_size(size_t record_size)
{
    return sizeof(struct batch_entry) + ((record_size + 7) & ~(size_t)7);
}

struct merge {
    struct sorter *sorter;
    const struct spill *spill;
    struct contest contest;
    struct buffer expanded;           /* the deferred record being handled */
    const struct stream *last_stream; /* of the last record given out */
    const struct run *last_run;       /* likewise; NULL if that ended it */
    int64_t now;                      /* the time of the last record given out */
    uint64_t done_size, total_size;   /* of the first phase's chunks */
};

void merge_start(struct merge *merge, struct sorter *sorter);
/* Replaces the contents of `batch` with the next records. It is left empty only when there are no more. */
void merge_fill(struct merge *merge, struct buffer *batch);
void merge_free(struct merge *merge);
