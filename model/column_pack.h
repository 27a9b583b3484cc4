/* The passes that turn a block of cells into packed codes and back. Loading a large trace spends a good part
 * of its time here, so they are shaped for the compiler to vectorise. */
#pragma once

#include "model/column.h"

/* A code is read with one 8-byte load, which can start up to 7 bits before it. */
#define WIDEST_SHIFTED_CODE 56

static inline void store_word(uint8_t *at, uint64_t word)
{
    word = htole64(word);
    memcpy(at, &word, sizeof word);
}

/* These bounds are tight. */
struct cell_range cells_range(const int64_t cells[BLOCK_ROWS]);
/* Fills the block's codes, and may write 8 bytes past them. Every cell must fit, and `bits` is not 0. */
void cells_pack(const int64_t cells[BLOCK_ROWS], const struct column_block *block);
void cells_unpack(const struct column_block *block, int64_t cells[BLOCK_ROWS]);
void cells_clear(int64_t cells[BLOCK_ROWS]);
