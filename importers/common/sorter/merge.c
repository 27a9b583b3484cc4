#include "importers/common/sorter/merge.h"

enum {
    BATCH_SIZE = 128 * 1024
};

static void take_new_runs(struct merge *merge, bool from_first_phase)
{
    struct sorter *sorter = merge->sorter;

    sorter_close_runs(sorter);
    for (size_t i = 0; i < sorter->new_runs.count; i++) {
        struct run *run = sorter->new_runs.items[i];

        run->from_first_phase = from_first_phase;
        run->next = (struct record){.ts = run->first->first_ts};
        contest_add(&merge->contest, run);
    }
    sorter->new_runs.count = 0;
}

void merge_start(struct merge *merge, struct sorter *sorter)
{
    *merge = (struct merge){.sorter = sorter, .now = INT64_MIN};
    take_new_runs(merge, true);
    merge->total_size = sorter->stored_size;
    merge->spill = sorter->spill;
    sorter->spill = NULL;
    for (size_t i = 0; i < sorter->streams.count; i++)
        buffer_free(&sorter->streams.items[i]->gathered);
}

static void open_chunk(const struct merge *merge, struct run *run)
{
    struct chunk *chunk = run->first;

    if (!chunk->records) {
        chunk->records = memory_allocate(chunk->size + RECORD_PADDING, 1);
        spill_read(merge->spill, chunk->spill_offset, chunk->records, chunk->size);
    }
    run->next = record_at(chunk->records, 0);
}

/* Frees the run's used-up chunk. False if that was the end of the run. */
static bool next_chunk(struct merge *merge, struct run *run)
{
    struct chunk *used = run->first;

    if (run->from_first_phase)
        merge->done_size += used->size;
    run->first = used->next;
    chunk_free(used);
    if (!run->first)
        return false;
    run->next = (struct record){.ts = run->first->first_ts};
    return true;
}

/* False if that was the end of the run, which is then freed. */
__attribute__((always_inline)) static inline bool drop_record(struct merge *merge, struct run *run)
{
    const uint8_t *after = record_end(run->next);

    if (after < run->first->records + run->first->size) {
        run->next = record_at(after, run->next.ts);
        /* Hundreds of runs are more than the processor follows by itself. */
        __builtin_prefetch((const void *)((uintptr_t)after + 2 * CACHE_LINE_SIZE));
    } else if (!next_chunk(merge, run)) {
        contest_remove(&merge->contest, run);
        return false;
    }
    contest_update(&merge->contest, run);
    return true;
}

static void expand_record(struct merge *merge, struct run *run)
{
    const struct record_sink *sink = &run->stream->sink;
    const int64_t ts = run->next.ts;

    merge->expanded.size = 0;
    buffer_add(&merge->expanded, run->next.bytes);
    drop_record(merge, run);
    sink->handler(sink->context, ts, merge->expanded.data, merge->expanded.size);
    take_new_runs(merge, false);
}

/* The earliest run, or one that ties with it and whose stream has the turn. NULL at the end. */
static inline struct run *next_run(struct merge *merge)
{
    struct run *winner = contest_winner(&merge->contest);
    const struct run *last = merge->last_run;

    /* A stream's runs rarely overlap, so another of them is looked for only when the last one has ended. */
    if (!winner || (last && ((last == winner) | (last->next.ts != winner->next.ts))))
        return winner;
    if (!merge->last_stream || !merge->last_stream->keeps_turn || winner->stream->deferred)
        return winner;
    struct run *tied = contest_tied_run_of(&merge->contest, merge->last_stream);

    return tied ? tied : winner;
}

static inline void add_entry(struct buffer *batch, int64_t ts, const struct run *run)
{
    const struct bytes record = run->next.bytes;
    struct batch_entry *entry = (void *)buffer_room(batch, batch_entry_size(record.size) + RECORD_PADDING);

    *entry = (struct batch_entry){ts, &run->stream->sink, record.size};
    if (record.size <= RECORD_PADDING)
        memcpy(entry + 1, record.data, RECORD_PADDING);
    else
        memcpy(entry + 1, record.data, record.size);
    batch->size += batch_entry_size(record.size);
}

void merge_fill(struct merge *merge, struct buffer *batch)
{
    batch->size = 0;
    for (struct run *run; batch->size < BATCH_SIZE && (run = next_run(merge));) {
        if (!run->next.bytes.data)
            open_chunk(merge, run);
        if (run->stream->deferred) {
            expand_record(merge, run);
            continue;
        }
        /* Trackers rely on time never going back, even if a damaged batch held an event before its own time.
         */
        merge->now = MAX_OF(merge->now, run->next.ts);
        add_entry(batch, merge->now, run);
        merge->last_stream = run->stream;
        merge->last_run = drop_record(merge, run) ? run : NULL;
    }
}

void merge_free(struct merge *merge)
{
    contest_free(&merge->contest);
    buffer_free(&merge->expanded);
}
