#include "importers/json/ties.h"

enum rank {
    RANK_BEFORE_STARTS,
    RANK_START,
    RANK_FILE_ORDER,
    RANK_LAST,
};

enum {
    NO_PLACE = -1,
    /* How far to look for the begin of an end that was written before it. */
    LOOKAHEAD = 32,
    SHORT_SORT = 16,
};

struct tie_place {
    int64_t length; /* of a start */
    uint32_t index; /* in `held` */
    uint32_t rank;
    int64_t outer_begin; /* for a begin: the thread's open begin before it */
};

/* What one thread does at this time. */
struct tie_thread {
    uint64_t round;   /* all else is stale unless this is the present one */
    bool has_lengths; /* to order its starts by: a complete event, or two begins of known length */
    bool has_measured_begin;
    int64_t open_begin; /* the place of its innermost begin that has not ended */
};

static struct tie_thread *thread_of(struct ties *ties, const struct json_record *record)
{
    struct tie_thread *thread = vector_slot(&ties->threads, record->writer);

    if (thread->round != ties->round)
        *thread = (struct tie_thread){.round = ties->round, .open_begin = NO_PLACE};
    return thread;
}

/* The begin of this name that comes shortly after the end at `index`, if any. */
static bool begin_follows(const struct ties *ties, size_t index)
{
    const struct json_record *end = &ties->held.items[index];

    for (size_t i = index + 1; i < MIN_OF(ties->held.count, index + LOOKAHEAD); i++) {
        const struct json_record *later = &ties->held.items[i];

        if (later->kind == RECORD_BEGIN && later->writer == end->writer && later->name == end->name)
            return true;
    }
    return false;
}

static enum rank rank_end(struct ties *ties, size_t index, struct tie_thread *thread)
{
    const struct json_record *end = &ties->held.items[index];
    const bool has_begin = thread->open_begin != NO_PLACE;
    const struct json_record *latest = has_begin ? &ties->held.items[thread->open_begin] : NULL;
    const bool names_begin = latest && latest->dur <= 0 && (!end->name || latest->name == end->name);

    if (!names_begin && json_end_matches_by_name(ties->applier, ties->ts, end))
        return has_begin || thread->has_lengths ? RANK_BEFORE_STARTS : RANK_FILE_ORDER;
    if (!names_begin && begin_follows(ties, index))
        return RANK_LAST;
    if (!has_begin)
        return thread->has_lengths ? RANK_BEFORE_STARTS : RANK_FILE_ORDER;
    /* The slice has no length, and both its events stay where they are. */
    struct tie_place *begin = &ties->places.items[thread->open_begin];

    *begin =
        (struct tie_place){.index = begin->index, .rank = RANK_FILE_ORDER, .outer_begin = begin->outer_begin};
    thread->open_begin = begin->outer_begin;
    return RANK_FILE_ORDER;
}

static struct tie_place place_of(struct ties *ties, uint32_t index)
{
    const struct json_record *record = &ties->held.items[index];
    struct tie_thread *thread = thread_of(ties, record);
    struct tie_place place = {.index = index, .rank = RANK_FILE_ORDER};

    if (record->kind == RECORD_COMPLETE) {
        place.rank = RANK_START;
        place.length = record->dur;
    } else if (record->kind == RECORD_BEGIN) {
        /* One of unknown length is taken for the longest, so that a wrong parent never cuts it short. */
        if (thread->has_lengths)
            place = (struct tie_place){
                .length = record->dur > 0 ? record->dur : INT64_MAX, .index = index, .rank = RANK_START};
        place.outer_begin = thread->open_begin;
        thread->open_begin = index;
    } else if (record->kind == RECORD_END) {
        place.rank = rank_end(ties, index, thread);
    } else if (record->kind == RECORD_FLOW_END_AT_NEXT_SLICE && thread->has_lengths) {
        place.rank = RANK_BEFORE_STARTS;
    }
    return place;
}

static int compare_places(const void *left, const void *right)
{
    const struct tie_place *a = left;
    const struct tie_place *b = right;

    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->length != b->length)
        return a->length > b->length ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Most times have two or three events, for which a call to qsort() costs more than all else. */
static void sort_places(struct tie_place *places, size_t count)
{
    if (count > SHORT_SORT) {
        qsort(places, count, sizeof *places, compare_places);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const struct tie_place moved = places[i];
        size_t to = i;

        for (; to > 0 && compare_places(&moved, &places[to - 1]) < 0; to--)
            places[to] = places[to - 1];
        places[to] = moved;
    }
}

static void note_length(struct ties *ties, const struct json_record *record)
{
    if (record->kind == RECORD_COMPLETE) {
        thread_of(ties, record)->has_lengths = true;
    } else if (record->kind == RECORD_BEGIN && record->dur > 0) {
        struct tie_thread *thread = thread_of(ties, record);

        thread->has_lengths |= thread->has_measured_begin;
        thread->has_measured_begin = true;
    }
}

static void apply_in_order(struct ties *ties)
{
    const uint32_t count = (uint32_t)ties->held.count;

    ties->round++;
    for (uint32_t i = 0; i < count; i++)
        note_length(ties, &ties->held.items[i]);
    vector_reserve(&ties->places, count);
    for (uint32_t i = 0; i < count; i++)
        ties->places.items[i] = place_of(ties, i);
    sort_places(ties->places.items, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct json_record *record = &ties->held.items[ties->places.items[i].index];

        if (i + 1 < count && json_apply_async_with_flow(ties->applier, ties->ts, record,
                                                        &ties->held.items[ties->places.items[i + 1].index]))
            i++;
        else
            json_apply(ties->applier, ties->ts, record);
    }
}

void ties_flush(void *context)
{
    struct ties *ties = context;

    if (ties->held.count == 1)
        json_apply(ties->applier, ties->ts, ties->held.items);
    else
        apply_in_order(ties);
    ties->held.count = 0;
}

void ties_add(void *context, int64_t ts, const void *record, size_t size)
{
    struct ties *ties = context;

    if (ts != ties->ts)
        ties_flush(ties);
    ties->ts = ts;
    vector_reserve(&ties->held, ties->held.count + 1);
    json_record_load(&ties->held.items[ties->held.count++], record, size);
}

void ties_free(struct ties *ties)
{
    vector_free(&ties->held);
    vector_free(&ties->places);
    vector_free(&ties->threads);
}
