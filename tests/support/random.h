/* Repeatable random numbers: the state is the seed. */
#pragma once

#include "model/hash.h"

static inline uint64_t random_next(uint64_t *state)
{
    const uint64_t step = (*state)++;
    return hash_bytes(bytes_of(&step, sizeof step));
}

static inline uint64_t random_below(uint64_t *state, uint64_t limit)
{
    return random_next(state) % limit;
}
