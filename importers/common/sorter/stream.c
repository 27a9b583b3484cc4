#include "importers/common/sorter/stream.h"

#include "importers/common/sorter/sort.h"
#include "model/time.h"

enum {
    CHUNK_SIZE = 32 * 1024,
    LARGEST_GATHER = 2 * 1024 * 1024,
    /* A step back in time ends the chunk if it has this many records; fewer are cheaper to sort than to
     * merge. */
    SHORTEST_RUN = 48,
    /* A record this large is a chunk by itself, which saves a copy. */
    LARGE_RECORD = 2048,
    RUN_NUMBER_BITS = 36,
    LONG_HEAD_SIZE = 16,
};

struct sorter *sorter_new(struct spill *spill)
{
    struct sorter *sorter = memory_zeroed(1, sizeof *sorter);

    sorter->spill = spill;
    return sorter;
}

void chunk_free(struct chunk *chunk)
{
    free(chunk->records);
    free(chunk);
}

void run_free(struct run *run)
{
    while (run->first) {
        struct chunk *next = run->first->next;
        chunk_free(run->first);
        run->first = next;
    }
    free(run);
}

void sorter_free(struct sorter *sorter)
{
    for (size_t i = 0; i < sorter->new_runs.count; i++)
        run_free(sorter->new_runs.items[i]);
    for (size_t i = 0; i < sorter->streams.count; i++) {
        buffer_free(&sorter->streams.items[i]->gathered);
        free(sorter->streams.items[i]);
    }
    buffer_free(&sorter->chores.added);
    vector_free(&sorter->new_runs);
    vector_free(&sorter->gathering);
    vector_free(&sorter->streams);
    free(sorter);
}

struct stream *sorter_add_stream(struct sorter *sorter, record_handler *handler, void *context)
{
    struct stream *stream = memory_allocate(1, sizeof *stream);

    *stream = (struct stream){.sorter = sorter,
                              .gather_size = CHUNK_SIZE,
                              .in_order = true,
                              .sink = {.handler = handler, .context = context},
                              .number = (uint32_t)sorter->streams.count + 1};
    vector_push(&sorter->streams, stream);
    return stream;
}

struct stream *sorter_add_deferred_stream(struct sorter *sorter, record_handler *handler, void *context)
{
    struct stream *stream = sorter_add_stream(sorter, handler, context);

    stream->deferred = true;
    return stream;
}

void stream_on_pause(struct stream *stream, void (*pause)(void *context))
{
    stream->sink.pause = pause;
}

void stream_keep_turn(struct stream *stream)
{
    stream->keeps_turn = true;
}

struct buffer *sorter_set_chores(struct sorter *sorter, chore_handler *handler, void *context)
{
    sorter->chores.handler = handler;
    sorter->chores.context = context;
    return &sorter->chores.added;
}

uint64_t sorter_pushed(const struct sorter *sorter)
{
    return sorter->pushed;
}

uint64_t sorter_refused(const struct sorter *sorter)
{
    return sorter->refused;
}

static inline uint8_t *write_head(uint8_t *out, int64_t previous_ts, int64_t ts, size_t size)
{
    const uint64_t step = (uint64_t)(ts - previous_ts);
    const bool is_short = step < 1 << 24 && size < LONG_HEAD;
    const uint32_t word = is_short ? (uint32_t)(step << 8 | size) : LONG_HEAD;
    const uint32_t long_size = (uint32_t)size;

    memcpy(out, &word, sizeof word);
    if (is_short)
        return out + sizeof word;
    memcpy(out + sizeof word, &ts, sizeof ts);
    memcpy(out + sizeof word + sizeof ts, &long_size, sizeof long_size);
    return out + LONG_HEAD_SIZE;
}

/* Most records are of these sizes, where two moves that overlap beat a call. */
static inline uint8_t *write_part(uint8_t *out, struct bytes part)
{
    enum {
        HALF = RECORD_PADDING / 2
    };

    if (part.size >= HALF && part.size <= RECORD_PADDING) {
        memcpy(out, part.data, HALF);
        memcpy(out + part.size - HALF, part.data + part.size - HALF, HALF);
    } else if (part.size) {
        memcpy(out, part.data, part.size);
    }
    return out + part.size;
}

__attribute__((always_inline)) static inline uint8_t *
write_record(uint8_t *out, int64_t previous_ts, int64_t ts, struct bytes head, struct bytes tail)
{
    return write_part(write_part(write_head(out, previous_ts, ts, head.size + tail.size), head), tail);
}

/* Takes over `records`. */
static void add_chunk(struct stream *stream, uint8_t *records, size_t size, int64_t first_ts, int64_t last_ts)
{
    struct sorter *sorter = stream->sorter;
    struct chunk *chunk = memory_allocate(1, sizeof *chunk);

    *chunk = (struct chunk){.first_ts = first_ts, .size = size, .records = records};
    if (sorter->spill) {
        chunk->spill_offset = spill_write(sorter->spill, bytes_of(records, size));
        chunk->records = NULL;
        free(records);
    }
    if (stream->run && first_ts >= stream->run_end_ts) {
        stream->run->last->next = chunk;
    } else {
        /* A batch comes before all else of its time, since its events may have that time too. */
        const uint64_t rank = stream->deferred ? 0 : stream->number;

        stream->run = memory_allocate(1, sizeof *stream->run);
        *stream->run = (struct run){
            .stream = stream, .order = rank << RUN_NUMBER_BITS | sorter->run_count++, .first = chunk};
        vector_push(&sorter->new_runs, stream->run);
    }
    stream->run->last = chunk;
    stream->run_end_ts = last_ts;
    sorter->stored_size += chunk->size;
}

/* Makes a chunk of what `records` holds, and empties it. */
static void add_copy(struct stream *stream, struct buffer *records, int64_t first_ts, int64_t last_ts)
{
    const size_t size = records->size;

    add_chunk(stream, memcpy(memory_allocate(size + RECORD_PADDING, 1), records->data, size), size, first_ts,
              last_ts);
    records->size = 0;
}

static void add_sorted(struct stream *stream)
{
    const size_t count = stream->gathered_count;
    size_t late_count;
    struct record *records = records_in_order(buffer_bytes(&stream->gathered), count, &late_count);
    /* Each chunk of a shuffled stream would be a run of its own, and thousands of runs merge slowly. */
    const bool is_shuffled = late_count > count / 2 && stream->run && records[0].ts < stream->run_end_ts;
    struct buffer chunk = {0};

    stream->gather_size = is_shuffled ? MIN_OF(2 * stream->gather_size, (size_t)LARGEST_GATHER) : CHUNK_SIZE;
    for (size_t i = 0, first = 0; i < count; i++) {
        const struct record *record = &records[i];
        uint8_t *out = buffer_room(&chunk, LONG_HEAD_SIZE + record->bytes.size);

        out = write_record(out, i == first ? 0 : record[-1].ts, record->ts, record->bytes, bytes_of(NULL, 0));
        chunk.size = (size_t)(out - chunk.data);
        if (chunk.size >= CHUNK_SIZE || i + 1 == count) {
            add_copy(stream, &chunk, records[first].ts, record->ts);
            first = i + 1;
        }
    }
    buffer_free(&chunk);
    free(records);
}

static void close_chunk(struct stream *stream)
{
    if (!stream->gathered_count)
        return;
    if (stream->in_order)
        add_copy(stream, &stream->gathered, stream->first_ts, stream->last_ts);
    else
        add_sorted(stream);
    stream->gathered.size = stream->gathered_count = 0;
    stream->in_order = true;
}

void sorter_close_runs(struct sorter *sorter)
{
    for (size_t i = 0; i < sorter->gathering.count; i++) {
        struct stream *stream = sorter->gathering.items[i];

        close_chunk(stream);
        stream->run = NULL;
        stream->listed = false;
    }
    sorter->gathering.count = 0;
}

static void push_large(struct stream *stream, int64_t ts, struct bytes head, struct bytes tail)
{
    uint8_t *records = memory_allocate(LONG_HEAD_SIZE + head.size + tail.size + RECORD_PADDING, 1);

    close_chunk(stream);
    add_chunk(stream, records, (size_t)(write_record(records, 0, ts, head, tail) - records), ts, ts);
}

__attribute__((always_inline)) static inline void push(struct stream *stream, int64_t ts, struct bytes head,
                                                       struct bytes tail)
{
    struct buffer *gathered = &stream->gathered;

    if (!time_is_valid(ts)) {
        stream->sorter->refused++;
        return;
    }
    stream->sorter->pushed++;
    if (!stream->listed) {
        stream->listed = true;
        vector_push(&stream->sorter->gathering, stream);
    }
    if (head.size + tail.size >= LARGE_RECORD &&
        (stream->in_order || head.size + tail.size >= stream->gather_size)) {
        push_large(stream, ts, head, tail);
        return;
    }
    if (gathered->size >= (stream->in_order ? CHUNK_SIZE : stream->gather_size) ||
        (ts < stream->last_ts && stream->in_order && stream->gathered_count >= SHORTEST_RUN))
        close_chunk(stream);
    if (stream->gathered_count++ == 0) {
        stream->first_ts = ts;
        stream->last_ts = 0;
    } else if (ts < stream->last_ts) {
        stream->in_order = false;
    }
    uint8_t *out = buffer_room(gathered, LONG_HEAD_SIZE + head.size + tail.size);

    gathered->size = (size_t)(write_record(out, stream->last_ts, ts, head, tail) - gathered->data);
    stream->last_ts = ts;
}

void stream_push_parts(struct stream *stream, int64_t ts, struct bytes head, struct bytes tail)
{
    push(stream, ts, head, tail);
}

void stream_push(struct stream *stream, int64_t ts, const void *record, size_t size)
{
    push(stream, ts, bytes_of(record, size), bytes_of(NULL, 0));
}
