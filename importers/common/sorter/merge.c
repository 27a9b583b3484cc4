#include "importers/common/sorter/merge.h"

enum {
    BATCH_SIZE = 128 * 1024
};

struct heap_entry {
    int64_t ts;
    uint64_t order;
    struct run *run;
};

static inline bool comes_before(const struct heap_entry *a, const struct heap_entry *b)
{
    /* Ties are rare, so this leaves one comparison, whose result needs no branch. */
    return __builtin_expect(a->ts == b->ts, 0) ? a->order < b->order : a->ts < b->ts;
}

static inline void heap_replace_first(struct merge *merge, struct heap_entry entry)
{
    struct heap_entry *heap = merge->heap.items;
    const size_t count = merge->heap.count;
    size_t place = 0;

    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += comes_before(&heap[MIN_OF(child + 1, count - 1)], &heap[child]);
        if (!comes_before(&heap[child], &entry))
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = entry;
}

static void heap_raise(struct merge *merge, size_t place, struct heap_entry entry)
{
    for (; place && comes_before(&entry, &merge->heap.items[(place - 1) / 2]); place = (place - 1) / 2)
        merge->heap.items[place] = merge->heap.items[(place - 1) / 2];
    merge->heap.items[place] = entry;
}

static void heap_add(struct merge *merge, struct heap_entry entry)
{
    vector_push(&merge->heap, entry);
    heap_raise(merge, merge->heap.count - 1, entry);
}

/* The place of the earliest run of `stream` that ties with the heap's first, from `place` down; 0 if none. */
static size_t find_tied_run(const struct merge *merge, const struct stream *stream, size_t place)
{
    const struct heap_entry *heap = merge->heap.items;

    if (place >= merge->heap.count || heap[place].ts != heap[0].ts)
        return 0;
    if (heap[place].run->stream == stream)
        return place;
    const size_t left = find_tied_run(merge, stream, 2 * place + 1);
    const size_t right = find_tied_run(merge, stream, 2 * place + 2);

    return left && (!right || heap[left].order < heap[right].order) ? left : right;
}

/* Brings first a run of the stream that has the turn, if one ties with the first. */
static inline void honour_turn(struct merge *merge)
{
    const struct heap_entry *heap = merge->heap.items;
    const size_t last = merge->heap.count - 1;

    if ((heap[MIN_OF(last, 1)].ts != heap[0].ts && heap[MIN_OF(last, 2)].ts != heap[0].ts) || !merge->turn ||
        !merge->turn->keeps_turn || heap[0].run->stream->deferred)
        return;
    const size_t place = find_tied_run(merge, merge->turn, 0);

    if (place)
        heap_raise(merge, place, (struct heap_entry){heap[place].ts, 0, heap[place].run});
}

static void take_new_runs(struct merge *merge, bool from_first_phase)
{
    struct sorter *sorter = merge->sorter;

    sorter_close_runs(sorter);
    for (size_t i = 0; i < sorter->new_runs.count; i++) {
        struct run *run = sorter->new_runs.items[i];

        run->from_first_phase = from_first_phase;
        run->next = (struct record){.ts = run->first->first_ts};
        heap_add(merge, (struct heap_entry){run->next.ts, run->order, run});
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

/* Frees the earliest run's used-up chunk. False if that was the end of the run. */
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

__attribute__((always_inline)) static inline void drop_earliest_record(struct merge *merge)
{
    struct run *run = merge->heap.items[0].run;
    const uint8_t *after = record_end(run->next);

    if (after < run->first->records + run->first->size) {
        run->next = record_at(after, run->next.ts);
    } else if (!next_chunk(merge, run)) {
        run_free(run);
        heap_replace_first(merge, merge->heap.items[--merge->heap.count]);
        return;
    }
    heap_replace_first(merge, (struct heap_entry){run->next.ts, run->order, run});
}

static void expand_earliest_record(struct merge *merge)
{
    const struct run *run = merge->heap.items[0].run;
    const struct record_sink *sink = &run->stream->sink;
    const int64_t ts = run->next.ts;

    merge->expanded.size = 0;
    buffer_add(&merge->expanded, run->next.bytes);
    drop_earliest_record(merge);
    sink->handler(sink->context, ts, merge->expanded.data, merge->expanded.size);
    take_new_runs(merge, false);
}

void merge_fill(struct merge *merge, struct buffer *batch)
{
    batch->size = 0;
    while (merge->heap.count && batch->size < BATCH_SIZE) {
        honour_turn(merge);
        struct run *run = merge->heap.items[0].run;

        if (!run->next.bytes.data)
            open_chunk(merge, run);
        if (run->stream->deferred) {
            expand_earliest_record(merge);
            continue;
        }
        const struct bytes record = run->next.bytes;
        struct batch_entry *entry =
            (void *)buffer_room(batch, batch_entry_size(record.size) + RECORD_PADDING);

        /* Trackers rely on time never going back, even if a damaged batch held an event before its own time.
         */
        merge->now = MAX_OF(merge->now, run->next.ts);
        *entry = (struct batch_entry){merge->now, &run->stream->sink, record.size};
        if (record.size <= RECORD_PADDING)
            memcpy(entry + 1, record.data, RECORD_PADDING);
        else
            memcpy(entry + 1, record.data, record.size);
        merge->turn = run->stream;
        batch->size += batch_entry_size(record.size);
        drop_earliest_record(merge);
    }
}

void merge_free(struct merge *merge)
{
    for (size_t i = 0; i < merge->heap.count; i++)
        run_free(merge->heap.items[i].run);
    vector_free(&merge->heap);
    buffer_free(&merge->expanded);
}
