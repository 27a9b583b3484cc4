#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "model/bytes.h"

static inline uint64_t hash_bytes(struct bytes hashed)
{
    return XXH3_64bits(hashed.data, hashed.size);
}
