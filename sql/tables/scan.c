#include "sql/tables/scan.h"

#include "sql/tables/sort.h"

enum {
    FIRST_BATCH = 8,
    BATCH_GROWTH = 4,
    WORK_TO_JUDGE_BLOCK = 16
};

void scan_init(struct scan *scan, const struct database *database, uint32_t rows)
{
    scan->database = database;
    scan->list = NULL;
    scan->first = 0;
    scan->end = rows;
    scan->backwards = false;
    scan->batch_size = FIRST_BATCH;
    scan->work = 0;
    scan->filter_count = 0;
}

static uint32_t keep_passing(const struct filter *const *filters, size_t filter_count, uint32_t *rows,
                             uint32_t count)
{
    for (size_t i = 0; i < filter_count && count; i++)
        count = filter_keep(filters[i], rows, count);
    return count;
}

static uint32_t select_from_list(struct scan *scan, uint32_t first, uint32_t end, uint32_t *rows)
{
    scan->work += end - first;
    memcpy(rows, scan->list + first, (end - first) * sizeof *rows);
    return keep_passing(scan->filters, scan->filter_count, rows, end - first);
}

static uint32_t select_from_block(struct scan *scan, uint32_t first, uint32_t end, uint32_t *rows)
{
    const struct filter *undecided[SCAN_MAX_FILTERS];
    size_t undecided_count = 0;

    scan->work += WORK_TO_JUDGE_BLOCK;
    for (size_t i = 0; i < scan->filter_count; i++) {
        const enum verdict verdict = filter_judge_block(scan->filters[i], first >> BLOCK_SHIFT);

        if (verdict == NONE_PASS)
            return 0;
        if (verdict == SOME_PASS)
            undecided[undecided_count++] = scan->filters[i];
    }
    scan->work += end - first;
    if (undecided_count)
        return keep_passing(undecided + 1, undecided_count - 1, rows,
                            filter_select(undecided[0], first, end, rows));
    for (uint32_t row = first; row < end; row++)
        rows[row - first] = row;
    return end - first;
}

static void reverse(uint32_t *rows, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        const uint32_t row = rows[i];

        rows[i] = rows[count - 1 - i];
        rows[count - 1 - i] = row;
    }
}

uint32_t scan_next(struct scan *scan, uint32_t rows[BLOCK_ROWS])
{
    uint32_t count = 0;

    while (!count && scan->first < scan->end && !database_is_cancelled(scan->database)) {
        const uint32_t left_in_block =
            scan->backwards ? (scan->end - 1) % BLOCK_ROWS + 1 : BLOCK_ROWS - scan->first % BLOCK_ROWS;
        const uint32_t size = MIN_OF(MIN_OF(scan->batch_size, left_in_block), scan->end - scan->first);
        const uint32_t first = scan->backwards ? scan->end - size : scan->first;

        if (scan->backwards)
            scan->end -= size;
        else
            scan->first += size;
        scan->batch_size = MIN_OF(scan->batch_size * BATCH_GROWTH, (uint32_t)BLOCK_ROWS);
        count = (scan->list ? select_from_list : select_from_block)(scan, first, first + size, rows);
    }
    if (scan->backwards)
        reverse(rows, count);
    return count;
}

bool scan_append(struct scan *scan, struct row_vector *rows)
{
    vector_reserve(rows, rows->count + BLOCK_ROWS);
    const uint32_t count = scan_next(scan, rows->items + rows->count);

    rows->count += count;
    return count > 0;
}
