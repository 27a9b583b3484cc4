/* Inside the sorter: a stream gathers records into chunks, each in time order, and links chunks into runs. */
#pragma once

#include "importers/common/sorter/sorter.h"
#include "model/buffer.h"

enum {
    CACHE_LINE_SIZE = 64,
    LONG_HEAD = 0xff,
    RECORD_PADDING = 32
};

/* A record is stored as a head and then its bytes. The head is one 32-bit word: the time less the previous
 * record's, above 8 bits of size. Where those do not fit, the word is LONG_HEAD, and the time and a 32-bit
 * size follow. Every buffer of records has RECORD_PADDING bytes to spare at its end, so that a small record
 * can be copied in one move of that size. */
struct chunk {
    struct chunk *next;
    int64_t first_ts;
    size_t size;
    uint8_t *records; /* the first one's time counts from 0; NULL while they are in the spill file */
    uint64_t spill_offset;
};

struct record {
    int64_t ts;
    struct bytes bytes;
};

/* Chunks that are in order from first to last. */
struct run {
    struct stream *stream;
    uint64_t order; /* breaks ties in time: lower comes first */
    size_t seat;    /* in the contest */
    bool from_first_phase;
    struct chunk *first, *last;
    struct record next; /* while merging, the earliest record left; without bytes until its chunk is opened */
};

/* On a cache line of its own, as the loading thread reads it while the merge thread pushes to the stream. */
struct record_sink {
    record_handler *handler;
    void (*pause)(void *context);
    void *context;
    uint8_t padding[CACHE_LINE_SIZE];
};

struct stream {
    uint8_t padding[CACHE_LINE_SIZE];
    struct record_sink sink;
    struct sorter *sorter;
    bool deferred, keeps_turn;
    uint32_t number;

    struct buffer gathered; /* records that are not in a chunk yet */
    size_t gather_size;     /* how much to gather, if it is out of order */
    uint32_t gathered_count;
    int64_t first_ts, last_ts; /* of those */
    bool in_order;
    bool listed; /* in the sorter's `gathering` */

    struct run *run; /* the latest, while later chunks may still join it */
    int64_t run_end_ts;
};

struct chores {
    chore_handler *handler;
    void *context;
    struct buffer added;
};

struct sorter {
    struct chores chores;
    uint8_t padding[CACHE_LINE_SIZE]; /* between what the two threads write */
    VECTOR(struct stream *) streams;
    VECTOR(struct stream *) gathering; /* streams with records or a run that are still open */
    VECTOR(struct run *) new_runs;     /* not yet seen by the merge */
    struct spill *spill;
    uint64_t run_count;
    uint64_t pushed, refused;
    uint64_t stored_size; /* of all chunks so far */
};

/* Reads the record at `at`, given the time of the one before it in the chunk. */
static inline struct record record_at(const uint8_t *at, int64_t previous_ts)
{
    uint32_t word;
    int64_t ts;

    memcpy(&word, at, sizeof word);
    at += sizeof word;
    if (word != LONG_HEAD)
        return (struct record){previous_ts + (word >> 8), {at, word & 0xff}};
    memcpy(&ts, at, sizeof ts);
    memcpy(&word, at + sizeof ts, sizeof word);
    return (struct record){ts, {at + sizeof ts + sizeof word, word}};
}

static inline const uint8_t *record_end(struct record record)
{
    return record.bytes.data + record.bytes.size;
}

/* Moves all that was pushed so far into finished runs, in `new_runs`. */
void sorter_close_runs(struct sorter *sorter);
void chunk_free(struct chunk *chunk);
void run_free(struct run *run);
