#include "model/column.h"

enum {
    /* A code is read with one 8-byte load, which can start up to 7 bits before it. */
    WIDEST_SHIFTED_CODE = 56,
    /* Extra bits for a block that had to be repacked, as more large values are likely to follow. */
    REPACK_SLACK_BITS = 4,
};

/* What every block of zero-bit codes reads. Never written. */
static const uint8_t no_codes[sizeof(uint64_t)];

static const struct column_block null_block = {.codes = (uint8_t *)no_codes, .has_null = true};

/* Packing is a fifth of loading, and its loops need the 64-bit comparisons that plain x86-64 lacks. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default"), optimize("O3")))
#else
#define VECTORIZED
#endif

VECTORIZED static struct cell_range range_of(const int64_t cells[BLOCK_ROWS])
{
    /* Less one, CELL_NULL wraps round to the largest value, so it drops out of that minimum. */
    int64_t below_low = INT64_MAX;
    int64_t nulls = 0;
    int64_t high = INT64_MIN;

    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        const int64_t below = (int64_t)((uint64_t)cells[i] - 1);
        below_low = MIN_OF(below_low, below);
        nulls += cells[i] == CELL_NULL;
        high = MAX_OF(high, cells[i]);
    }
    return (struct cell_range){high == CELL_NULL ? INT64_MAX : below_low + 1, high, nulls > 0};
}

static inline void store_word(uint8_t *at, uint64_t word)
{
    word = htole64(word);
    memcpy(at, &word, sizeof word);
}

static inline uint64_t code_of(const struct column_block *block, int64_t cell)
{
    return cell == CELL_NULL ? block->mask : (uint64_t)cell - (uint64_t)block->base;
}

static inline void join_pairs(const uint64_t *restrict codes, uint64_t *restrict pairs, size_t count,
                              unsigned bits)
{
    for (size_t i = 0; i < count; i++)
        pairs[i] = codes[2 * i] | codes[2 * i + 1] << bits;
}

VECTORIZED static void write_codes(const struct column_block block, const int64_t cells[BLOCK_ROWS])
{
    uint64_t room[2 * BLOCK_ROWS];
    uint64_t *codes = room;
    size_t count = BLOCK_ROWS;
    unsigned bits = block.bits;

    for (size_t i = 0; i < BLOCK_ROWS; i++)
        codes[i] = code_of(&block, cells[i]);
    /* Neighbours are joined while they fit a word, which shortens the last loop, where each step needs the
     * one before. */
    for (; bits * 2 <= WIDEST_SHIFTED_CODE; codes += count, count /= 2, bits *= 2)
        join_pairs(codes, codes + count, count / 2, bits);

    uint8_t *out = block.codes;
    uint64_t pending = 0;
    unsigned pending_bits = 0;

    for (size_t i = 0; i < count; i++) {
        pending |= codes[i] << pending_bits;
        pending_bits += bits;
        store_word(out, pending);
        out += pending_bits / 8;
        pending = pending_bits < 64 ? pending >> (pending_bits & ~7U) : 0;
        pending_bits %= 8;
    }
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
        write_codes(block, cells);
    }
    return block;
}

static void free_block(struct column_block *block)
{
    if (block->bits)
        free(block->codes);
}

VECTORIZED static void unpack(const struct column_block *packed, int64_t cells[BLOCK_ROWS])
{
    const struct column_block block = *packed; /* a copy, which the stores to `cells` cannot alias */

    for (uint32_t i = 0; i < BLOCK_ROWS; i++)
        cells[i] = column_block_get(&block, i);
}

static void repack_with(struct column_block *block, uint32_t index, int64_t cell)
{
    int64_t cells[BLOCK_ROWS];

    unpack(block, cells);
    cells[index] = cell;
    const struct cell_range range = range_of(cells);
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

VECTORIZED static void clear_cells(int64_t cells[BLOCK_ROWS])
{
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        cells[i] = CELL_NULL;
}

static void pack_open_block(struct column *column)
{
    vector_push(&column->blocks, pack(plan_block(range_of(column->open), 0), column->open));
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
    clear_cells(column->open);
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
        emptied = pack(plan_block(range_of(cells), 0), cells);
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
        unpack(block < column->blocks.count ? &column->blocks.items[block] : &null_block, cells);
}

struct cell_range column_block_range(const struct column *column, uint32_t block)
{
    if (block == column->blocks.count && column->open)
        return range_of(column->open);
    const struct column_block *packed =
        block < column->blocks.count ? &column->blocks.items[block] : &null_block;
    int64_t high;

    if (packed->has_null && packed->bits == 0)
        return (struct cell_range){INT64_MAX, INT64_MIN, true};
    if (__builtin_add_overflow(packed->base, packed->mask - packed->has_null, &high))
        high = INT64_MAX;
    return (struct cell_range){packed->base, high, packed->has_null};
}
