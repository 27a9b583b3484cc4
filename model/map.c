#include "model/map.h"

#include "model/hash.h"
#include "model/memory.h"

static size_t home_of(const struct map *map, struct map_key key)
{
    return hash_bytes(bytes_of(&key, sizeof key)) & (map->capacity - 1);
}

/* The entry that holds `key`, or the free one where it belongs. */
static struct map_entry *probe(const struct map *map, struct map_key key)
{
    for (size_t i = home_of(map, key);; i = (i + 1) & (map->capacity - 1)) {
        struct map_entry *entry = &map->entries[i];
        if (!entry->used || (entry->key.first == key.first && entry->key.second == key.second))
            return entry;
    }
}

uint64_t *map_find(const struct map *map, struct map_key key)
{
    struct map_entry *entry = map->count ? probe(map, key) : NULL;
    return entry && entry->used ? &entry->value : NULL;
}

static void grow(struct map *map)
{
    struct map larger = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 8};
    size_t position = 0;

    larger.entries = memory_zeroed(larger.capacity, sizeof *larger.entries);
    for (const struct map_entry *entry; (entry = map_next(map, &position));)
        *probe(&larger, entry->key) = *entry;
    free(map->entries);
    *map = larger;
}

uint64_t *map_slot(struct map *map, struct map_key key)
{
    if (map->count * 3 >= map->capacity * 2)
        grow(map);
    struct map_entry *entry = probe(map, key);

    if (!entry->used) {
        *entry = (struct map_entry){.key = key, .used = true};
        map->count++;
    }
    return &entry->value;
}

void map_remove(struct map *map, struct map_key key)
{
    if (!map->count)
        return;
    const size_t mask = map->capacity - 1;
    size_t gap = (size_t)(probe(map, key) - map->entries);

    if (!map->entries[gap].used)
        return;
    /* Later entries whose probe passed through the gap move into it, so no tombstones are needed. */
    for (size_t i = (gap + 1) & mask; map->entries[i].used; i = (i + 1) & mask) {
        if (((i - home_of(map, map->entries[i].key)) & mask) >= ((i - gap) & mask)) {
            map->entries[gap] = map->entries[i];
            gap = i;
        }
    }
    map->entries[gap].used = false;
    map->count--;
}

const struct map_entry *map_next(const struct map *map, size_t *position)
{
    while (*position < map->capacity) {
        const struct map_entry *entry = &map->entries[(*position)++];
        if (entry->used)
            return entry;
    }
    return NULL;
}

void map_free(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}
