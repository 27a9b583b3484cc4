#include "sql/triage/functions.h"
#include "sql/triage/totals/block_scan.h"

struct counter_total {
    int64_t samples, dur;
    double first, last, least, most, area;
    uint32_t most_row;
};

static void add_sample(struct counter_total *total, uint32_t row, double value, int64_t dur)
{
    if (total->samples++ == 0)
        total->first = total->least = value;
    if (total->samples == 1 || value > total->most) {
        total->most = value;
        total->most_row = row;
    }
    total->least = MIN_OF(total->least, value);
    total->last = value;
    total->area += value * (double)dur;
    total->dur += dur;
}

static bool run(struct table_call *call, struct error *err)
{
    const struct counter_table *table = &call->trace->counter;
    const struct time_range range = range_of_arguments(call->arguments + 1);
    struct series samples =
        analysis_samples(analysis_of_call(call), row_of_value(call->arguments[0], call->trace->track.rows));
    const uint32_t begun = series_seek(&samples, range.from);
    struct counter_total total = {0};

    (void)err;
    for (uint32_t place = MAX_OF(begun, 1) - 1; place < samples.count && !call_is_cancelled(call); place++) {
        const uint32_t row = series_row(&samples, place);
        const uint32_t next = series_row(&samples, place + 1);
        const int64_t ts = column_get(&table->ts, row);
        const int64_t end = next == ROW_NONE ? call->trace->end_ts : column_get(&table->ts, next);
        const int64_t cell = column_get(&table->value, row);

        if (ts >= range.to)
            break;
        if (cell != CELL_NULL)
            add_sample(&total, row, cell_to_real(cell), MAX_OF(range_overlap(range, ts, end), 0));
    }
    if (total.samples > 0)
        CALL_ADD_ROW(call, sql_integer(total.samples), sql_real(total.first), sql_real(total.last),
                     sql_real(total.least),
                     sql_real(total.dur > 0 ? total.area / (double)total.dur : total.last),
                     sql_real(total.most), sql_row(total.most_row));
    return true;
}

const struct table_function counter_totals_function = {
    .name = "counter_totals",
    .description = "One row on a counter's values in a time range, or none if it has none",
    .arguments = SQL_COLUMNS({"track_id", SQL_INTEGER, "The counter's track"}, RANGE_ARGUMENTS),
    .optional_arguments = 2,
    .columns = SQL_COLUMNS(
        {"samples", SQL_INTEGER, "How many hold in the range, with the one at its start"},
        {"first_value", SQL_REAL, "The value at the start"}, {"last_value", SQL_REAL, "The value at the end"},
        {"min_value", SQL_REAL, "The least"}, {"mean_value", SQL_REAL, "The mean over time"},
        {"max_value", SQL_REAL, "The greatest"}, {"max_id", SQL_INTEGER, "The id of the greatest sample"}),
    .typical_rows = 1,
    .run = run,
};
