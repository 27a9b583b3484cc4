#include "model/string_pool.h"

#include <sys/random.h>

#include "model/hash.h"

static inline struct string_slot fingerprint(const struct string_pool *pool, struct bytes text)
{
    const XXH128_hash_t hash = XXH3_128bits_withSeed(text.data, text.size, pool->seed);

    return (struct string_slot){hash.low64, (uint32_t)hash.high64, STRING_NONE};
}

/* The slot that holds the same text as `wanted`, or the free one where it belongs. */
static inline struct string_slot *probe(const struct string_pool *pool, struct string_slot wanted)
{
    for (uint64_t i = wanted.hash;; i++) {
        struct string_slot *slot = &pool->slots[i & (pool->slot_count - 1)];
        if (slot->id == STRING_NONE || (slot->hash == wanted.hash && slot->more_hash == wanted.more_hash))
            return slot;
    }
}

static void grow(struct string_pool *pool)
{
    struct string_slot *old = pool->slots;
    const size_t old_count = old ? pool->slot_count : 0;

    if (!old && getrandom(&pool->seed, sizeof pool->seed, GRND_NONBLOCK) < 0)
        pool->seed = (uintptr_t)pool;
    pool->slot_count = old ? old_count * 2 : 64;
    pool->slots = memory_zeroed(pool->slot_count, sizeof *pool->slots);
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].id != STRING_NONE)
            *probe(pool, old[i]) = old[i];
    }
    free(old);
}

struct string_slot string_expect(struct string_pool *pool, struct bytes text)
{
    if (!pool->slots)
        grow(pool);
    const struct string_slot wanted = fingerprint(pool, text);

    __builtin_prefetch(&pool->slots[wanted.hash & (pool->slot_count - 1)]);
    return wanted;
}

string_id string_intern_expected(struct string_pool *pool, struct bytes text, struct string_slot expected)
{
    struct string_slot *slot = probe(pool, expected);

    if (slot->id != STRING_NONE)
        return slot->id;
    if (pool->texts.count == INT32_MAX)
        memory_exhausted();
    vector_push(&pool->texts, arena_copy(&pool->arena, text));
    *slot = (struct string_slot){expected.hash, expected.more_hash, string_count(pool)};
    if (pool->texts.count >= pool->slot_count / 8 * 5)
        grow(pool);
    return string_count(pool);
}

string_id string_intern(struct string_pool *pool, struct bytes text)
{
    return string_intern_expected(pool, text, string_expect(pool, text));
}

string_id string_find(const struct string_pool *pool, struct bytes text)
{
    return pool->slot_count ? probe(pool, fingerprint(pool, text))->id : STRING_NONE;
}

void string_pool_free(struct string_pool *pool)
{
    vector_free(&pool->texts);
    free(pool->slots);
    arena_free(&pool->arena);
    *pool = (struct string_pool){0};
}
