#include "model/column_pack.h"

#define INLINE __attribute__((always_inline)) static inline

/* x86-64 can only compare 64-bit lanes with instructions that its baseline lacks, so there each pass is
 * compiled twice. */
#if defined(__x86_64__)
#define WIDE __attribute__((target("avx2,bmi2"))) static
#define HAS_WIDE_LANES() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#else
#define WIDE static
#define HAS_WIDE_LANES() true
#endif

enum {
    /* Independent running bounds, so that one comparison need not wait for the last. */
    STRANDS = 4,
    STRAND_ROWS = BLOCK_ROWS / STRANDS
};

struct bounds {
    int64_t below_low; /* less one, CELL_NULL wraps round to the largest value, and so drops out of this */
    int64_t high;
};

INLINE void include_cell(struct bounds *bounds, int64_t cell)
{
    const int64_t below = (int64_t)((uint64_t)cell - 1);

    bounds->below_low = MIN_OF(bounds->below_low, below);
    bounds->high = MAX_OF(bounds->high, cell);
}

INLINE struct cell_range range_of(const int64_t *cells)
{
    struct bounds a = {INT64_MAX, INT64_MIN};
    struct bounds b = a;
    struct bounds c = a;
    struct bounds d = a;
    int64_t nulls = 0;

    for (size_t i = 0; i < STRAND_ROWS; i++) {
        const int64_t *at = cells + i;

        include_cell(&a, at[0]);
        include_cell(&b, at[STRAND_ROWS]);
        include_cell(&c, at[2 * STRAND_ROWS]);
        include_cell(&d, at[3 * STRAND_ROWS]);
        nulls |= -(int64_t)(at[0] == CELL_NULL) | -(int64_t)(at[STRAND_ROWS] == CELL_NULL) |
                 -(int64_t)(at[2 * STRAND_ROWS] == CELL_NULL) | -(int64_t)(at[3 * STRAND_ROWS] == CELL_NULL);
    }
    const int64_t below_low = MIN_OF(MIN_OF(a.below_low, b.below_low), MIN_OF(c.below_low, d.below_low));
    const int64_t high = MAX_OF(MAX_OF(a.high, b.high), MAX_OF(c.high, d.high));

    return (struct cell_range){high == CELL_NULL ? INT64_MAX : below_low + 1, high, nulls != 0};
}

INLINE uint64_t code_of(int64_t cell, uint64_t base, uint64_t mask)
{
    return (((uint64_t)cell - base) | -(uint64_t)(cell == CELL_NULL)) & mask;
}

/* Eight words fill a whole number of bytes, so each eight start afresh. */
INLINE void write_words(uint8_t *restrict out, const uint64_t *restrict words, size_t count, size_t bits)
{
    if (bits % 8 == 0) {
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            store_word(out + i * (bits / 8), words[i]);
        return;
    }
    for (const uint64_t *end = words + count; words < end; words += 8, out += bits) {
        uint64_t pending = 0;

#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            const size_t start = i * bits % 8;

            pending |= words[i] << start;
            store_word(out + i * bits / 8, pending);
            pending >>= (start + bits) & ~(size_t)7;
        }
    }
}

INLINE void join_pairs(uint64_t *restrict joined, const uint64_t *restrict words, size_t count, size_t bits)
{
    for (size_t i = 0; i < count / 2; i++)
        joined[i] = words[2 * i] | words[2 * i + 1] << bits;
}

/* Neighbouring codes are joined for as long as they fit a word, as only the last step is serial. */
INLINE void pack(const int64_t *restrict cells, const struct column_block *block)
{
    const uint64_t base = (uint64_t)block->base;
    const uint64_t mask = block->mask;
    const size_t bits = block->bits;
    uint64_t first[BLOCK_ROWS];
    uint64_t second[BLOCK_ROWS / 4];

    if (2 * bits > WIDEST_SHIFTED_CODE) {
        for (size_t i = 0; i < BLOCK_ROWS; i++)
            first[i] = code_of(cells[i], base, mask);
        write_words(block->codes, first, BLOCK_ROWS, bits);
        return;
    }
    for (size_t i = 0; i < BLOCK_ROWS / 2; i++)
        first[i] = code_of(cells[2 * i], base, mask) | code_of(cells[2 * i + 1], base, mask) << bits;
    if (4 * bits > WIDEST_SHIFTED_CODE) {
        write_words(block->codes, first, BLOCK_ROWS / 2, 2 * bits);
        return;
    }
    join_pairs(second, first, BLOCK_ROWS / 2, 2 * bits);
    if (8 * bits > WIDEST_SHIFTED_CODE) {
        write_words(block->codes, second, BLOCK_ROWS / 4, 4 * bits);
        return;
    }
    join_pairs(first, second, BLOCK_ROWS / 4, 4 * bits);
    write_words(block->codes, first, BLOCK_ROWS / 8, 8 * bits);
}

/* Eight codes fill a whole number of bytes, so their shifts are the same in every eight. */
INLINE void unpack(const struct column_block *block, int64_t *restrict cells)
{
    const uint8_t *restrict codes = block->codes;
    const uint64_t base = (uint64_t)block->base;
    const uint64_t mask = block->mask;
    const size_t bits = block->bits;

    for (int64_t *at = cells; at < cells + BLOCK_ROWS; at += 8, codes += bits) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            uint64_t word;

            memcpy(&word, codes + i * bits / 8, sizeof word);
            at[i] = (int64_t)(le64toh(word) >> (i * bits % 8));
        }
    }
    const uint64_t nulls = -(uint64_t)block->has_null;

    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        const uint64_t code = (uint64_t)cells[i] & mask;
        const uint64_t is_null = -(uint64_t)(code == mask) & nulls;

        cells[i] = (int64_t)(((base + code) & ~is_null) | ((uint64_t)CELL_NULL & is_null));
    }
}

INLINE void clear(int64_t *cells)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < BLOCK_ROWS; i++)
        cells[i] = CELL_NULL;
}

WIDE struct cell_range wide_range_of(const int64_t *cells)
{
    return range_of(cells);
}

WIDE void wide_pack(const int64_t *cells, const struct column_block *block)
{
    pack(cells, block);
}

WIDE void wide_unpack(const struct column_block *block, int64_t *cells)
{
    unpack(block, cells);
}

WIDE void wide_clear(int64_t *cells)
{
    clear(cells);
}

struct cell_range cells_range(const int64_t cells[BLOCK_ROWS])
{
    return HAS_WIDE_LANES() ? wide_range_of(cells) : range_of(cells);
}

void cells_pack(const int64_t cells[BLOCK_ROWS], const struct column_block *block)
{
    if (HAS_WIDE_LANES())
        wide_pack(cells, block);
    else
        pack(cells, block);
}

void cells_unpack(const struct column_block *block, int64_t cells[BLOCK_ROWS])
{
    if (HAS_WIDE_LANES())
        wide_unpack(block, cells);
    else
        unpack(block, cells);
}

void cells_clear(int64_t cells[BLOCK_ROWS])
{
    if (HAS_WIDE_LANES())
        wide_clear(cells);
    else
        clear(cells);
}
