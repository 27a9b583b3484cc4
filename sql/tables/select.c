/* Applies filters to rows. The loops avoid branches that depend on a cell, as those would be guessed wrong.
 */
#include "sql/tables/filter.h"
#include "sql/tables/text_test.h"

static bool set_holds(const struct filter *filter, int64_t cell)
{
    const struct cell_set *set = filter->set;
    const int64_t *at = set->cells.items;

    if (set->members)
        return set->members[cell - filter->low];
    for (size_t count = set->cells.count; count > 1; count -= count / 2)
        at += at[count / 2] <= cell ? count / 2 : 0;
    return *at == cell;
}

static inline bool in_range(const struct filter *filter, int64_t cell)
{
    return (cell >= filter->low) & (cell <= filter->high);
}

static inline bool cell_passes(const struct filter *filter, enum filter_test test, int64_t cell)
{
    switch (test) {
    case TEST_NONE:
        return in_range(filter, cell);
    case TEST_EXCEPT:
        return (cell != filter->except) & (int)in_range(filter, cell);
    case TEST_SET:
        return in_range(filter, cell) && set_holds(filter, cell);
    case TEST_REAL:
        return cell != CELL_NULL && cell_to_real(cell) >= filter->real.low &&
               cell_to_real(cell) <= filter->real.high;
    default:
        return cell != CELL_NULL && text_test_passes(filter->text, cell_to_string(cell));
    }
}

bool filter_passes(const struct filter *filter, uint32_t row)
{
    return cell_passes(filter, filter->test, field_get(filter->field, row));
}

/* Inlined once for each kind of test, so that the choice between them is made outside the loop. */
static inline __attribute__((always_inline)) uint32_t keep_passing(const struct filter filter,
                                                                   enum filter_test test,
                                                                   const int64_t *cells, uint32_t *rows,
                                                                   uint32_t count)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < count; i++) {
        rows[kept] = rows[i];
        kept += cell_passes(&filter, test, cells[i]);
    }
    return kept;
}

static uint32_t keep_by_cells(const struct filter *filter, const int64_t *cells, uint32_t *rows,
                              uint32_t count)
{
    switch (filter->test) {
    case TEST_NONE:
        return keep_passing(*filter, TEST_NONE, cells, rows, count);
    case TEST_TEXT:
        return keep_passing(*filter, TEST_TEXT, cells, rows, count);
    default:
        return keep_passing(*filter, filter->test, cells, rows, count);
    }
}

uint32_t filter_keep(const struct filter *filter, uint32_t *rows, uint32_t count)
{
    int64_t cells[BLOCK_ROWS];

    field_gather(filter->field, rows, count, cells);
    return keep_by_cells(filter, cells, rows, count);
}

enum verdict filter_judge_block(const struct filter *filter, uint32_t block)
{
    const struct cell_range range = field_block_range(filter->field, block);
    const bool takes_null = filter->low == CELL_NULL;
    const bool takes_some = MAX_OF(range.low, filter->low) <= MIN_OF(range.high, filter->high);
    const bool takes_all = range.low > range.high || (range.low >= filter->low && range.high <= filter->high);

    if (!takes_some && !(takes_null && range.has_null))
        return NONE_PASS;
    return takes_all && (takes_null || !range.has_null) && filter->test == TEST_NONE ? ALL_PASS : SOME_PASS;
}

/* Compares the packed codes themselves with the range, which must meet the block's. */
static uint32_t select_codes(const struct filter *filter, uint32_t first, uint32_t end, uint32_t *rows)
{
    const struct column_block block = filter->field->cells->blocks.items[first >> BLOCK_SHIFT];
    uint64_t low = (uint64_t)MAX_OF(filter->low, block.base) - (uint64_t)block.base;
    uint64_t span = MIN_OF((uint64_t)filter->high - (uint64_t)block.base, block.mask - block.has_null) - low;
    uint32_t count = 0;

    /* NULL has the largest code, so a range that starts with it wraps round. */
    if (filter->low == CELL_NULL && block.has_null) {
        low = block.mask;
        span = filter->high < block.base ? 0 : span + 1;
    }
    for (uint32_t row = first, bit = first % BLOCK_ROWS * block.bits; row < end; row++, bit += block.bits) {
        uint64_t word;

        memcpy(&word, block.codes + bit / 8, sizeof word);
        rows[count] = row;
        count += (((le64toh(word) >> bit % 8) - low) & block.mask) <= span;
    }
    return count;
}

uint32_t filter_select(const struct filter *filter, uint32_t first, uint32_t end, uint32_t rows[BLOCK_ROWS])
{
    const struct field *field = filter->field;
    int64_t cells[BLOCK_ROWS];

    if (filter->test == TEST_NONE && field->cells && !field->addend)
        return select_codes(filter, first, end, rows);
    for (uint32_t row = first; row < end; row++)
        rows[row - first] = row;
    if (end - first < BLOCK_ROWS)
        return filter_keep(filter, rows, end - first);
    field_read_block(field, first >> BLOCK_SHIFT, cells);
    return keep_by_cells(filter, cells, rows, BLOCK_ROWS);
}
