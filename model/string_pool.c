#include "model/string_pool.h"

#include "model/hash.h"

struct string_slot {
    uint32_t hash;
    string_id id;
};

/* The slot that holds `text`, or the free one where it belongs. */
static struct string_slot *probe(const struct string_pool *pool, struct bytes text, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct string_slot *slot = &pool->slots[i & (pool->slot_count - 1)];
        if (slot->id == STRING_NONE || (slot->hash == hash && bytes_equal(string_get(pool, slot->id), text)))
            return slot;
    }
}

static void grow(struct string_pool *pool)
{
    const size_t count = pool->slot_count ? pool->slot_count * 2 : 64;
    struct string_slot *slots = memory_zeroed(count, sizeof *slots);

    for (size_t old = 0; old < pool->slot_count; old++) {
        if (pool->slots[old].id == STRING_NONE)
            continue;
        size_t i = pool->slots[old].hash & (count - 1);
        while (slots[i].id != STRING_NONE)
            i = (i + 1) & (count - 1);
        slots[i] = pool->slots[old];
    }
    free(pool->slots);
    pool->slots = slots;
    pool->slot_count = count;
}

string_id string_intern(struct string_pool *pool, struct bytes text)
{
    if (pool->texts.count * 2 >= pool->slot_count)
        grow(pool);
    const uint32_t hash = (uint32_t)hash_bytes(text);
    struct string_slot *slot = probe(pool, text, hash);

    if (slot->id == STRING_NONE) {
        if (pool->texts.count == INT32_MAX)
            memory_exhausted();
        vector_push(&pool->texts, arena_copy(&pool->arena, text));
        *slot = (struct string_slot){hash, string_count(pool)};
    }
    return slot->id;
}

string_id string_find(const struct string_pool *pool, struct bytes text)
{
    return pool->slot_count ? probe(pool, text, (uint32_t)hash_bytes(text))->id : STRING_NONE;
}

void string_pool_free(struct string_pool *pool)
{
    vector_free(&pool->texts);
    free(pool->slots);
    arena_free(&pool->arena);
    *pool = (struct string_pool){0};
}
