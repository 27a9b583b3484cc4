/* A column of 64-bit cells, packed a block at a time to the bits that the block's values need.
 *
 * All zeros is an empty column, and a cell that was never set is CELL_NULL, so a sparse column costs little.
 * The newest block is a plain array; it is packed when a later one is written. Any cell can be set again,
 * at the cost of a few more instructions. Reading never changes a column, so many threads may read one. */
#pragma once

#include <endian.h>

#include "model/memory.h"
#include "model/string_pool.h"

#define CELL_NULL INT64_MIN
/* No row: an absent parent, thread, track or slice. */
#define ROW_NONE UINT32_MAX

enum {
    BLOCK_SHIFT = 10,
    BLOCK_ROWS = 1 << BLOCK_SHIFT
};

struct column_block {
    uint8_t *codes; /* BLOCK_ROWS codes of `bits` bits each; a cell is base + code */
    int64_t base;
    uint64_t mask; /* the largest code */
    uint8_t bits;
    bool has_null; /* then the largest code stands for CELL_NULL */
};

struct column {
    int64_t *open;     /* the cells of block number `blocks.count`, or NULL */
    uint64_t open_end; /* the row after the open block; 0 if there is none */
    VECTOR(struct column_block) blocks;
};

/* Bounds on the cells of one block that are not NULL. They need not be tight; low > high if there are none.
 */
struct cell_range {
    int64_t low, high;
    bool has_null;
};

void column_set_outside_open_block(struct column *column, uint32_t row, int64_t cell);
/* Packs the open block, when no more rows will come. */
void column_freeze(struct column *column);
/* Sets the other cells of a block to CELL_NULL, to free their memory. The open block is left as it is. */
void column_keep_in_block(struct column *column, uint32_t block, const bool keep[BLOCK_ROWS]);
void column_free(struct column *column);

/* Unpacks rows block * BLOCK_ROWS and up: the quick way to scan. */
void column_read_block(const struct column *column, uint32_t block, int64_t cells[BLOCK_ROWS]);
struct cell_range column_block_range(const struct column *column, uint32_t block);

static inline uint32_t block_count(uint32_t rows)
{
    return (uint32_t)(((uint64_t)rows + BLOCK_ROWS - 1) >> BLOCK_SHIFT);
}

/* How many of a table's `rows` lie in `block`. */
static inline uint32_t rows_in_block(uint32_t rows, uint32_t block)
{
    return MIN_OF(rows - block * BLOCK_ROWS, (uint32_t)BLOCK_ROWS);
}

static inline void column_set(struct column *column, uint32_t row, int64_t cell)
{
    if (__builtin_expect(column->open_end - row - 1 < BLOCK_ROWS, 1))
        column->open[row % BLOCK_ROWS] = cell;
    else
        column_set_outside_open_block(column, row, cell);
}

static inline int64_t column_block_get(const struct column_block *block, uint32_t index)
{
    const uint32_t bit = index * block->bits;
    uint64_t word;

    memcpy(&word, block->codes + bit / 8, sizeof word);
    const uint64_t code = (le64toh(word) >> (bit % 8)) & block->mask;
    return block->has_null && code == block->mask ? CELL_NULL : (int64_t)((uint64_t)block->base + code);
}

static inline int64_t column_get(const struct column *column, uint32_t row)
{
    const uint32_t block = row >> BLOCK_SHIFT;

    if (block < column->blocks.count)
        return column_block_get(&column->blocks.items[block], row % BLOCK_ROWS);
    return block == column->blocks.count && column->open ? column->open[row % BLOCK_ROWS] : CELL_NULL;
}

static inline void column_prefetch(const struct column *column, uint32_t row)
{
    if (row >> BLOCK_SHIFT < column->blocks.count) {
        const struct column_block *block = &column->blocks.items[row >> BLOCK_SHIFT];
        __builtin_prefetch(block->codes + row % BLOCK_ROWS * block->bits / 8);
        __asm__ volatile(""); /* or gcc takes the function to have no effect, and drops its calls */
    }
}

/* Columns of text hold string ids. */
static inline void column_set_string(struct column *column, uint32_t row, string_id id)
{
    column_set(column, row, id == STRING_NONE ? CELL_NULL : (int64_t)id);
}

static inline string_id cell_to_string(int64_t cell)
{
    return (string_id)cell; /* the low half of CELL_NULL is STRING_NONE */
}

static inline string_id column_get_string(const struct column *column, uint32_t row)
{
    return cell_to_string(column_get(column, row));
}

/* Columns that refer to a row of some table, such as utid, with ROW_NONE for NULL. */
static inline void column_set_row(struct column *column, uint32_t row, uint32_t other)
{
    column_set(column, row, other == ROW_NONE ? CELL_NULL : (int64_t)other);
}

static inline uint32_t column_get_row(const struct column *column, uint32_t row)
{
    const int64_t cell = column_get(column, row);
    return cell == CELL_NULL ? ROW_NONE : (uint32_t)cell;
}

/* Columns of reals hold the double's bits, except that whole numbers, which most counters are, move into the
 * bit patterns of negative NaNs, where near values stay near and so pack well. NaN is NULL, as in SQLite. */
#define REAL_WHOLE_LIMIT ((int64_t)1 << 51)

static inline int64_t cell_of_real(double real)
{
    int64_t cell;

    if (real > (double)-REAL_WHOLE_LIMIT && real < (double)REAL_WHOLE_LIMIT && real == (double)(int64_t)real)
        return (int64_t)real - REAL_WHOLE_LIMIT;
    memcpy(&cell, &real, sizeof cell);
    return __builtin_isnan(real) ? CELL_NULL : cell;
}

/* `cell` must not be CELL_NULL. */
static inline double cell_to_real(int64_t cell)
{
    double real;

    if (cell < 0 && cell > -2 * REAL_WHOLE_LIMIT)
        return (double)(cell + REAL_WHOLE_LIMIT);
    memcpy(&real, &cell, sizeof real);
    return real;
}
