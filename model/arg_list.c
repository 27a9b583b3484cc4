#include "model/arg_list.h"

#include <inttypes.h>

#include "model/buffer.h"

/* Up to this many args, comparing every pair is quicker than hashing. */
enum {
    SHORT_LIST = 24
};

/* A key split at its first "[index]". */
struct indexed_key {
    struct bytes array, rest;
    uint64_t index;
};

static bool split_at_index(struct bytes key, struct indexed_key *split)
{
    for (size_t open = 0; open < key.size; open++) {
        if (key.data[open] != '[')
            continue;
        size_t close = open + 1;
        uint64_t index = 0;

        while (close < key.size && key.data[close] >= '0' && key.data[close] <= '9')
            index = index * 10 + (uint64_t)(key.data[close++] - '0');
        if (close > open + 1 && close < key.size && key.data[close] == ']') {
            *split = (struct indexed_key){bytes_take(key, open), bytes_drop(key, close + 1), index};
            return true;
        }
    }
    return false;
}

static struct bytes without_indexes(struct arena *arena, struct bytes key)
{
    struct indexed_key split;

    if (!split_at_index(key, &split))
        return key;
    struct buffer flat = {arena_allocate(arena, key.size), 0, key.size};

    do
        buffer_add(&flat, split.array);
    while (split_at_index(split.rest, &split));
    buffer_add(&flat, split.rest);
    return buffer_bytes(&flat);
}

static uint64_t *length_of(struct array_lengths *known, struct bytes array)
{
    const string_id id = string_intern(&known->arrays, array);
    return vector_slot(&known->lengths, id);
}

void arg_list_continue_arrays(struct arg_list *list, size_t first, struct array_lengths *known)
{
    struct buffer key = {0};
    struct indexed_key split;

    for (; known->counted < first; known->counted++) {
        if (split_at_index(list->args.items[known->counted].key, &split)) {
            uint64_t *length = length_of(known, split.array);
            *length = MAX_OF(*length, split.index + 1);
        }
    }
    for (size_t i = first; known->lengths.count && i < list->args.count; i++) {
        if (!split_at_index(list->args.items[i].key, &split))
            continue;
        key.size = 0;
        buffer_add(&key, split.array);
        buffer_printf(&key, "[%" PRIu64 "]", *length_of(known, split.array) + split.index);
        buffer_add(&key, split.rest);
        list->args.items[i].key = arena_copy(&list->arena, buffer_bytes(&key));
    }
    buffer_free(&key);
}

void array_lengths_free(struct array_lengths *known)
{
    string_pool_free(&known->arrays);
    vector_free(&known->lengths);
}

void arg_list_add(struct arg_list *list, struct arg arg)
{
    if (!arg.flat_key.data)
        arg.flat_key = without_indexes(&list->arena, arg.key);
    vector_push(&list->args, arg);
}

static size_t place_of(const struct arg *args, size_t count, struct bytes key)
{
    size_t place = 0;

    while (place < count && !bytes_equal(args[place].key, key))
        place++;
    return place;
}

void arg_list_merge_repeats(struct arg_list *list)
{
    struct arg *args = list->args.items;
    struct string_pool seen = {0};
    size_t kept = 0;

    for (size_t i = 0; i < list->args.count; i++) {
        const size_t place = list->args.count <= SHORT_LIST ? place_of(args, kept, args[i].key)
                                                            : string_intern(&seen, args[i].key) - 1;
        args[place] = args[i];
        kept += place == kept;
    }
    list->args.count = kept;
    string_pool_free(&seen);
}

const struct arg *arg_list_find(const struct arg_list *list, struct bytes key)
{
    const size_t place = place_of(list->args.items, list->args.count, key);
    return place < list->args.count ? &list->args.items[place] : NULL;
}

void arg_list_clear(struct arg_list *list)
{
    list->args.count = 0;
    arena_reset(&list->arena);
}

void arg_list_free(struct arg_list *list)
{
    vector_free(&list->args);
    arena_free(&list->arena);
}
