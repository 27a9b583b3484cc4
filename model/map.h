/* A hash map from a pair of 64-bit ids to a 64-bit value. All zeros is an empty map.
 * For longer keys, intern their bytes in a string_pool and index a vector by the id. */
#pragma once

#include "model/bytes.h"

struct map_key {
    uint64_t first, second;
};

#define MAP_KEY(first, second) ((struct map_key){(uint64_t)(first), (uint64_t)(second)})

struct map_entry {
    struct map_key key;
    uint64_t value;
    bool used;
};

struct map {
    struct map_entry *entries;
    size_t count, capacity; /* the capacity is 0 or a power of two */
};

/* The value's place, or NULL. It is valid until the next insertion or removal. */
uint64_t *map_find(const struct map *map, struct map_key key);
/* The value's place; a new key starts with the value 0. */
__attribute__((returns_nonnull)) uint64_t *map_slot(struct map *map, struct map_key key);
void map_remove(struct map *map, struct map_key key);
/* Walks the entries in no useful order: start `*position` at 0. NULL after the last. */
const struct map_entry *map_next(const struct map *map, size_t *position);
void map_free(struct map *map);
