/* Interned strings: equal bytes get equal ids. Ids are dense and start at 1. All zeros is an empty pool. */
#pragma once

#include "model/arena.h"
#include "model/memory.h"

typedef uint32_t string_id;

/* No string at all, which SQL shows as NULL. The empty string has an id of its own. */
#define STRING_NONE ((string_id)0)

/* 96 bits of hash stand for the text, as comparing it would mean two more waits for memory. Even a pool that
 * is full has a chance below 1 in 10^10 of two alike, and a seed that no file can know keeps it so. */
struct string_slot {
    uint64_t hash;
    uint32_t more_hash;
    string_id id;
};

struct string_pool {
    VECTOR(struct bytes) texts; /* by id - 1 */
    struct string_slot *slots;
    size_t slot_count;
    uint64_t seed;
    struct arena arena;
};

string_id string_intern(struct string_pool *pool, struct bytes text);
/* The same in two steps, so that the waits for memory of several texts can overlap. */
struct string_slot string_expect(struct string_pool *pool, struct bytes text);
string_id string_intern_expected(struct string_pool *pool, struct bytes text, struct string_slot expected);
/* STRING_NONE if `text` was never interned. */
string_id string_find(const struct string_pool *pool, struct bytes text);
void string_pool_free(struct string_pool *pool);

static inline string_id string_intern_text(struct string_pool *pool, const char *text)
{
    return text ? string_intern(pool, bytes_of_text(text)) : STRING_NONE;
}

/* The bytes are followed by a NUL and live as long as the pool. STRING_NONE gives NULL data. */
static inline struct bytes string_get(const struct string_pool *pool, string_id id)
{
    return id == STRING_NONE ? bytes_of(NULL, 0) : pool->texts.items[id - 1];
}

/* The highest id in use. */
static inline uint32_t string_count(const struct string_pool *pool)
{
    return (uint32_t)pool->texts.count;
}
