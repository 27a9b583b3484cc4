/* Remembers recent results, since writers repeat the same few names and args. All zeros is an empty memo. */
#pragma once

#include "model/hash.h"
#include "model/map.h"
#include "model/memory.h"

enum {
    MEMO_BITS = 12
};

struct memo_entry {
    struct map_key key;
    uint64_t value;
};

struct memo {
    struct memo_entry *entries;
};

/* 128 bits of hash stand for the bytes themselves. */
static inline struct map_key memo_key_of(struct bytes content, uint64_t seed)
{
    const XXH128_hash_t hash = XXH3_128bits_withSeed(content.data, content.size, seed);
    return MAP_KEY(hash.low64, hash.high64);
}

/* The one entry that may hold `key`, which must not be all zeros. Overwrite it to remember a result. */
static inline struct memo_entry *memo_entry(struct memo *memo, struct map_key key)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);

    if (!memo->entries)
        memo->entries = memory_zeroed((size_t)1 << MEMO_BITS, sizeof *memo->entries);
    return &memo->entries[(key.first ^ key.second) * golden_ratio >> (64 - MEMO_BITS)];
}

static inline bool memo_holds(const struct memo_entry *entry, struct map_key key)
{
    return entry->key.first == key.first && entry->key.second == key.second;
}

static inline void memo_free(struct memo *memo)
{
    free(memo->entries);
}
