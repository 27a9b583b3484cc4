#include "sql/tables/profile.h"

#include "model/map.h"

/* How many times wider than its cells a field's bounds usually are, at most. */
enum {
    LOOSEST_BOUNDS = 4
};

uint32_t sample_rows(uint32_t total, uint32_t rows[SAMPLE_ROWS])
{
    const uint32_t count = MIN_OF(total, (uint32_t)SAMPLE_ROWS);

    /* Traces repeat themselves, so an even stride could meet the same kind of row every time. */
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t jitter = (i * 2654435761U >> 8) % (total / count);
        rows[i] = (uint32_t)((uint64_t)i * total / count) + jitter;
    }
    return count;
}

static void find_bounds(const struct field *field, struct field_profile *profile)
{
    profile->low = INT64_MAX;
    profile->high = INT64_MIN;
    for (uint32_t block = 0; block < block_count(field->rows); block++) {
        const struct cell_range range = field_block_range(field, block);

        profile->low = MIN_OF(profile->low, range.low);
        profile->high = MAX_OF(profile->high, range.high);
    }
}

/* Chao's estimate: values that the sample holds once, against those it holds twice, tell how many it missed.
 */
static double estimate_distinct(const struct map *counts, double rows)
{
    const struct map_entry *entry;
    double once = 0;
    double twice = 0;

    for (size_t position = 0; (entry = map_next(counts, &position));) {
        once += entry->value == 1;
        twice += entry->value == 2;
    }
    if (once == (double)counts->count)
        return rows;
    return (double)counts->count + once * (once - 1) / (2 * (twice + 1));
}

static void estimate_values(const struct field *field, struct field_profile *profile)
{
    uint32_t rows[SAMPLE_ROWS];
    int64_t cells[SAMPLE_ROWS];
    const uint32_t count = sample_rows(field->rows, rows);
    struct map counts = {0};
    uint32_t present = 0;

    field_gather(field, rows, count, cells);
    for (uint32_t i = 0; i < count; i++) {
        if (cells[i] != CELL_NULL) {
            ++*map_slot(&counts, MAP_KEY(cells[i], 0));
            present++;
        }
    }
    const double present_rows = count ? (double)field->rows * present / count : 0;
    const double span = (double)profile->high - (double)profile->low + 1;
    double distinct = count == field->rows ? (double)counts.count : estimate_distinct(&counts, present_rows);

    /* Ids are dense, and a join asks for each of them, however rare: a sample would miss most. */
    if (field->kind == COLUMN_INTEGER && count < field->rows && span <= (double)field->rows * LOOSEST_BOUNDS)
        distinct = MAX_OF(distinct, MIN_OF(span / 2, present_rows));
    map_free(&counts);
    profile->values = MAX_OF(distinct, 1);
    profile->rows_per_value = field->kind == COLUMN_ROW ? 1 : MAX_OF(present_rows / profile->values, 1);
}

const struct field_profile *field_profile(struct field *field)
{
    struct field_profile *known = field->profile;

    if (known)
        return known;
    struct field_profile *profile = memory_allocate(1, sizeof *profile);

    find_bounds(field, profile);
    estimate_values(field, profile);
    if (atomic_compare_exchange_strong(&field->profile, &known, profile))
        return profile;
    free(profile);
    return known;
}

double estimate_groups(const struct sql_table *table, uint64_t fields)
{
    uint32_t rows[SAMPLE_ROWS];
    const uint32_t count = sample_rows(table->rows, rows);
    struct map counts = {0};
    double at_least = 1;

    for (uint32_t i = 0; i < count; i++) {
        uint64_t mixed = 0;

        for (uint64_t left = fields; left; left &= left - 1)
            mixed = mixed * 0x9E3779B97F4A7C15U +
                    (uint64_t)field_get(&table->fields[__builtin_ctzll(left)], rows[i]);
        ++*map_slot(&counts, MAP_KEY(mixed, 0));
    }
    for (; fields; fields &= fields - 1)
        at_least = MAX_OF(at_least, field_profile(&table->fields[__builtin_ctzll(fields)])->values);
    const double groups = estimate_distinct(&counts, table->rows);

    map_free(&counts);
    return MAX_OF(groups, at_least);
}
