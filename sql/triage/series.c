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

uint32_t series_seek(struct series *series, int64_t ts)
{
    uint32_t low = series->finger;
    uint32_t high = series->finger;

    for (uint64_t step = 1; low > 0 && start_at(series, low - 1) > ts; step *= 2) {
        high = low - 1;
        low -= (uint32_t)MIN_OF(step, low);
    }
    for (uint64_t step = 1; high < series->count && start_at(series, high) <= ts; step *= 2) {
        low = high + 1;
        high += (uint32_t)MIN_OF(step, series->count - high);
    }
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;

        if (start_at(series, middle) <= ts)
            low = middle + 1;
        else
            high = middle;
    }
    return series->finger = low;
}

struct piece series_piece_at(struct series *series, int64_t ts)
{
    const uint32_t begun = series_seek(series, ts);
    const struct piece gap = {ROW_NONE, start_at(series, begun)};

    if (begun == 0)
        return gap;
    const uint32_t row = series_row(series, begun - 1);
    if (!series->dur)
        return (struct piece){row, gap.until};
    const int64_t dur = column_get(series->dur, row);
    if (dur < 0)
        return begun == series->count ? (struct piece){row, INT64_MAX} : gap;
    const int64_t end = time_add(column_get(series->ts, row), dur);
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
    const int64_t next = start_at(series, begun);

    /* Whatever is open at `ts` is the last slice to have begun, or encloses it. */
    for (uint32_t slice = begun ? series_row(series, begun - 1) : ROW_NONE; slice != ROW_NONE;
         slice = column_get_row(&slices->parent_id, slice)) {
        const int64_t end = slice_end(slices, slice);

        if (end > ts)
            return (struct piece){slice, MIN_OF(end, next)};
    }
    return (struct piece){ROW_NONE, next};
}
