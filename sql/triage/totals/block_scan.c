#include "sql/triage/totals/block_scan.h"

static bool may_overlap(const struct block_scan *scan, uint32_t block)
{
    const struct cell_range starts = column_block_range(scan->ts_column, block);
    const struct cell_range durs = column_block_range(scan->dur_column, block);

    return starts.low < scan->range.to &&
           (durs.low < 0 || time_add(starts.high, durs.high) >= scan->range.from);
}

bool block_scan_next(struct block_scan *scan)
{
    while (scan->next_block < block_count(scan->rows)) {
        const uint32_t block = scan->next_block++;

        if (may_overlap(scan, block)) {
            scan->first = block * BLOCK_ROWS;
            scan->count = rows_in_block(scan->rows, block);
            block_scan_read(scan, scan->ts_column, scan->ts);
            block_scan_read(scan, scan->dur_column, scan->dur);
            return true;
        }
    }
    return false;
}
