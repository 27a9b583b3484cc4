#include "sql/triage/series.h"

#include "sql/tables/index.h"

static int64_t start_at(const struct series *series, uint32_t place)
{
    return place < series->count ? column_get(series->ts, series_row(series, place)) : INT64_MAX;
}

uint32_t series_place_of(const struct series *series, uint32_t row)
{
    return row_list_count_below((struct row_list){series->rows, series->count}, row);
}

/* Widens `*low` and `*high`, by doubling steps, until the answer lies between them. */
static void bracket(const struct series *series, int64_t ts, uint32_t *low, uint32_t *high)
{
    for (uint64_t step = 1; *low > 0 && start_at(series, *low - 1) > ts; step *= 2) {
        *high = *low - 1;
        *low -= (uint32_t)MIN_OF(step, *low);
    }
    for (uint64_t step = 1; *high < series->count && start_at(series, *high) <= ts; step *= 2) {
        *low = *high + 1;
        *high += (uint32_t)MIN_OF(step, series->count - *high);
    }
}

static uint32_t search(const struct series *series, int64_t ts)
{
    uint32_t low = series->finger;
    uint32_t high = series->finger;

    for (bracket(series, ts, &low, &high); low < high;) {
        const uint32_t middle = low + (high - low) / 2;

        if (start_at(series, middle) <= ts)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t series_move_finger(struct series *series, int64_t ts)
{
    enum {
        NEAR_ROWS = 4
    };

    /* A walk through time mostly wants one of the next rows. */
    for (int step = 0; step < NEAR_ROWS && series->finger_from < series->finger_until &&
                       ts >= series->finger_until && series->finger < series->count;
         step++) {
        series->finger_from = series->finger_until;
        series->finger_until = start_at(series, ++series->finger);
        if (ts < series->finger_until)
            return series->finger;
    }
    series->finger = search(series, ts);
    series->finger_from = series->finger ? start_at(series, series->finger - 1) : INT64_MIN;
    series->finger_until = start_at(series, series->finger);
    return series->finger;
}

struct piece series_piece_at(struct series *series, int64_t ts)
{
    const uint32_t begun = series_seek(series, ts);
    const struct piece gap = {ROW_NONE, series->finger_until};

    if (begun == 0)
        return gap;
    const uint32_t row = series_row(series, begun - 1);
    if (!series->dur)
        return (struct piece){row, gap.until};
    const int64_t dur = column_get(series->dur, row);
    if (dur < 0)
        return begun == series->count ? (struct piece){row, INT64_MAX} : gap;
    const int64_t end = time_add(series->finger_from, dur);
    return end > ts ? (struct piece){row, MIN_OF(end, gap.until)} : gap;
}

int64_t slice_end(const struct slice_table *slices, uint32_t slice)
{
    const int64_t dur = column_get(&slices->dur, slice);
    return dur < 0 ? INT64_MAX : time_add(column_get(&slices->ts, slice), dur);
}

struct piece series_slice_at(struct series *series, const struct slice_table *slices, int64_t ts)
{
    const uint32_t begun = series_seek(series, ts);
    const int64_t next = series->finger_until;

    if (ts >= series->clear_from && ts < series->clear_until)
        return (struct piece){ROW_NONE, next};
    /* Whatever is open at `ts` is the last slice to have begun, or encloses it. */
    for (uint32_t slice = begun ? series_row(series, begun - 1) : ROW_NONE; slice != ROW_NONE;
         slice = column_get_row(&slices->parent_id, slice)) {
        const int64_t end = slice_end(slices, slice);

        if (end > ts)
            return (struct piece){slice, MIN_OF(end, next)};
    }
    series->clear_from = ts;
    series->clear_until = next;
    return (struct piece){ROW_NONE, next};
}
