#include "model/column.h"

#include "model/column_pack.h"

enum {
    /* Extra bits for a block that had to be repacked, as more large values are likely to follow. */
    REPACK_SLACK_BITS = 4,
};

/* What every block of zero-bit codes reads. Never written. */
static const uint8_t no_codes[sizeof(uint64_t)];

static const struct column_block null_block = {.codes = (uint8_t *)no_codes, .has_null = true};

static inline uint64_t code_of(const struct column_block *block, int64_t cell)
{
    return cell == CELL_NULL ? block->mask : (uint64_t)cell - (uint64_t)block->base;
}

/* A block without codes yet that can hold `range`, with `slack_bits` to spare. */
static struct column_block plan_block(struct cell_range range, unsigned slack_bits)
{
    if (range.low > range.high)
        return null_block;
    const uint64_t largest_code = (uint64_t)range.high - (uint64_t)range.low + range.has_null;
    unsigned bits = largest_code ? 64 - (unsigned)__builtin_clzll(largest_code) + slack_bits : 0;

    if (bits > WIDEST_SHIFTED_CODE)
        bits = 64;
    return (struct column_block){
        .codes = (uint8_t *)no_codes,
        .base = range.low,
        .mask = bits == 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1,
        .bits = (uint8_t)bits,
        .has_null = range.has_null,
    };
}

static struct column_block pack(struct column_block block, const int64_t cells[BLOCK_ROWS])
{
    if (block.bits) {
        const size_t size = (size_t)block.bits * BLOCK_ROWS / 8;
        block.codes = memory_allocate(1, size + sizeof(uint64_t));
        store_word(block.codes + size, 0);
        cells_pack(cells, &block);
    }
    return block;
}

static void free_block(struct column_block *block)
{
    if (block->bits)
        free(block->codes);
}

static void repack_with(struct column_block *block, uint32_t index, int64_t cell)
{
    int64_t cells[BLOCK_ROWS];

    cells_unpack(block, cells);
    cells[index] = cell;
    const struct cell_range range = cells_range(cells);
    struct column_block wider = plan_block(range, REPACK_SLACK_BITS);

    /* Values that grow downwards need the slack below them. */
    if (cell == range.low && wider.base > INT64_MIN + (int64_t)(wider.mask / 4) + 1 && wider.bits < 64)
        wider.base -= (int64_t)(wider.mask / 4);
    free_block(block);
    *block = pack(wider, cells);
}

static void set_packed(struct column_block *block, uint32_t index, int64_t cell)
{
    const uint64_t code = code_of(block, cell);
    const bool fits = cell == CELL_NULL ? block->has_null
                                        : cell >= block->base && (code < block->mask ||
                                                                  (code == block->mask && !block->has_null));
    if (!fits) {
        repack_with(block, index, cell);
    } else if (block->bits) {
        const uint32_t bit = index * block->bits;
        uint64_t word;

        memcpy(&word, block->codes + bit / 8, sizeof word);
        store_word(block->codes + bit / 8, (le64toh(word) & ~(block->mask << (bit % 8))) | code << (bit % 8));
    }
}

static void pack_open_block(struct column *column)
{
    vector_push(&column->blocks, pack(plan_block(cells_range(column->open), 0), column->open));
}

void column_set_outside_open_block(struct column *column, uint32_t row, int64_t cell)
{
    const uint32_t block = row >> BLOCK_SHIFT;

    if (block < column->blocks.count) {
        set_packed(&column->blocks.items[block], row % BLOCK_ROWS, cell);
        return;
    }
    if (cell == CELL_NULL)
        return;
    if (column->open)
        pack_open_block(column);
    else
        column->open = memory_allocate(BLOCK_ROWS, sizeof *column->open);
    while (column->blocks.count < block)
        vector_push(&column->blocks, null_block);
    cells_clear(column->open);
    column->open[row % BLOCK_ROWS] = cell;
    column->open_end = ((uint64_t)block + 1) * BLOCK_ROWS;
}

void column_freeze(struct column *column)
{
    if (column->open)
        pack_open_block(column);
    free(column->open);
    column->open = NULL;
    column->open_end = 0;
}

void column_keep_in_block(struct column *column, uint32_t block, const bool keep[BLOCK_ROWS])
{
    if (block >= column->blocks.count || !memchr(keep, false, BLOCK_ROWS))
        return;
    struct column_block *packed = &column->blocks.items[block];
    struct column_block emptied = null_block;
    int64_t cells[BLOCK_ROWS];

    if (memchr(keep, true, BLOCK_ROWS)) {
        for (uint32_t i = 0; i < BLOCK_ROWS; i++)
            cells[i] = keep[i] ? column_block_get(packed, i) : CELL_NULL;
        emptied = pack(plan_block(cells_range(cells), 0), cells);
    }
    free_block(packed);
    *packed = emptied;
}

void column_free(struct column *column)
{
    for (size_t i = 0; i < column->blocks.count; i++)
        free_block(&column->blocks.items[i]);
    vector_free(&column->blocks);
    free(column->open);
    *column = (struct column){0};
}

void column_read_block(const struct column *column, uint32_t block, int64_t cells[BLOCK_ROWS])
{
    if (block == column->blocks.count && column->open)
        memcpy(cells, column->open, BLOCK_ROWS * sizeof *cells);
    else
        cells_unpack(block < column->blocks.count ? &column->blocks.items[block] : &null_block, cells);
}

struct cell_range column_block_range(const struct column *column, uint32_t block)
{
    if (block == column->blocks.count && column->open)
        return cells_range(column->open);
    const struct column_block *packed =
        block < column->blocks.count ? &column->blocks.items[block] : &null_block;
    int64_t high;

    if (packed->has_null && packed->bits == 0)
        return (struct cell_range){INT64_MAX, INT64_MIN, true};
    if (__builtin_add_overflow(packed->base, packed->mask - packed->has_null, &high))
        high = INT64_MAX;
    return (struct cell_range){packed->base, high, packed->has_null};
}
