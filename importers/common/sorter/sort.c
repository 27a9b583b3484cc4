#include "importers/common/sorter/sort.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS
};

static inline size_t digit_of(int64_t ts, int64_t earliest, unsigned shift)
{
    return ((uint64_t)(ts - earliest) >> shift) % DIGITS;
}

/* A radix sort, which is stable. Returns whichever of the two arrays holds the result. */
static const struct record *sort_by_time(struct record *records, struct record *spare, size_t count)
{
    int64_t earliest = INT64_MAX;
    uint64_t varying = 0;

    for (size_t i = 0; i < count; i++)
        earliest = MIN_OF(earliest, records[i].ts);
    for (size_t i = 0; i < count; i++)
        varying |= (uint64_t)(records[i].ts - earliest);
    while (varying) {
        const unsigned shift = (unsigned)__builtin_ctzll(varying);
        struct record *sorted = spare;
        uint32_t places[DIGITS + 1] = {0};

        for (size_t i = 0; i < count; i++)
            places[digit_of(records[i].ts, earliest, shift) + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            places[digit] += places[digit - 1];
        for (size_t i = 0; i < count; i++)
            sorted[places[digit_of(records[i].ts, earliest, shift)]++] = records[i];
        spare = records;
        records = sorted;
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
    }
    return records;
}

/* Most records are usually in order already, so only those that came late are sorted, and then merged in. */
struct record *records_in_order(struct bytes gathered, size_t count, size_t *late_count)
{
    struct record *records = memory_allocate(count, sizeof *records);
    struct record *late = memory_allocate(2 * count, sizeof *late);
    struct record record = {0, {gathered.data, 0}};
    size_t rising = 0;
    size_t left = 0;

    for (size_t i = 0; i < count; i++) {
        record = record_at(record_end(record), record.ts);
        if (!rising || record.ts >= records[rising - 1].ts)
            records[rising++] = record;
        else
            late[left++] = record;
    }
    *late_count = left;
    /* From the back. A late record was pushed after every rising one of its time. */
    for (const struct record *sorted = sort_by_time(late, late + left, left); left;) {
        struct record *out = &records[rising + left - 1];

        *out = rising && records[rising - 1].ts > sorted[left - 1].ts ? records[--rising] : sorted[--left];
    }
    free(late);
    return records;
}
