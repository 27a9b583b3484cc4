#include "sql/triage/totals/tally.h"

#include "model/hash.h"

int64_t *tallies_start_sampling(struct tally *tallies, size_t count)
{
    size_t size = 1;

    for (size_t i = 0; i < count; i++)
        size += (size_t)tallies[i].count;

    int64_t *const samples = memory_allocate(size, sizeof *samples);
    int64_t *next = samples;
    for (size_t i = 0; i < count; next += tallies[i++].count)
        tallies[i].next_sample = next;
    return samples;
}

/* Moves the values under `limit` to the front and returns how many they are. It does not branch on them. */
static size_t partition(int64_t *values, size_t count, uint64_t limit)
{
    size_t under = 0;

    for (size_t i = 0; i < count; i++) {
        const int64_t value = values[i];

        values[i] = values[under];
        values[under] = value;
        under += (uint64_t)value < limit;
    }
    return under;
}

/* Puts the value of this rank in its place, with no larger one before it and no smaller one after. */
static int64_t select_rank(int64_t *values, size_t count, size_t rank)
{
    for (;;) {
        const int64_t pivot = values[hash_bytes(bytes_of(&count, sizeof count)) % count];
        size_t settled = partition(values, count, (uint64_t)pivot);

        if (rank < settled) {
            count = settled;
            continue;
        }
        if (settled == 0) {
            settled = partition(values, count, (uint64_t)pivot + 1);
            if (rank < settled)
                return pivot;
        }
        values += settled;
        count -= settled;
        rank -= settled;
    }
}

static void rank_samples(struct tally *tally)
{
    const size_t count = (size_t)tally->count;
    int64_t *const samples = tally->next_sample - count;
    const struct {
        size_t percent;
        int64_t *value;
    } wanted[] = {{50, &tally->median}, {90, &tally->p90}, {99, &tally->p99}};
    size_t done = 0;

    for (size_t i = 0; i < COUNT_OF(wanted) && count > 0; i++) {
        const size_t rank = (count * wanted[i].percent + 99) / 100 - 1;

        *wanted[i].value = select_rank(samples + done, count - done, rank - done);
        done = rank;
    }
    tally->next_sample = NULL;
}

void tallies_rank(struct tally *tallies, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rank_samples(&tallies[i]);
}

void tally_add_values(const struct tally *tally, struct table_call *call)
{
    CALL_ADD_ROW(call, sql_integer(tally->count), sql_integer(tally->total), sql_integer(tally->median),
                 sql_integer(tally->p90), sql_integer(tally->p99), sql_integer(tally->longest),
                 sql_row(tally->longest_row));
}
