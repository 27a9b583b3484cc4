#include "sql/shared_sets.h"

#include "model/hash.h"

enum {
    MOST_REMEMBERED = 1 << 20
};

/* The keys and texts of events are interned, so their addresses stand for them. */
static struct map_key hash_of_args(const struct arg_list *list, struct buffer *spelling)
{
    spelling->size = 0;
    for (size_t i = 0; i < list->args.count; i++) {
        const struct arg *arg = &list->args.items[i];
        const uint64_t parts[] = {(uintptr_t)arg->key.data, arg->kind,
                                  arg->kind == ARG_STRING ? (uintptr_t)arg->text.data
                                                          : (uint64_t)arg->integer};

        buffer_add(spelling, bytes_of(parts, sizeof parts));
    }

    const XXH128_hash_t hash = XXH3_128bits(spelling->data, spelling->size);

    return MAP_KEY(hash.low64, hash.high64);
}

uint32_t *find_shared_sets(const struct trace *trace)
{
    uint32_t *shared = memory_allocate(trace->ftrace_event.rows, sizeof *shared);
    struct map firsts = {0}; /* a row plus 1 */
    struct arg_list list = {0};
    struct buffer spelling = {0};

    for (uint32_t event = 0; event < trace->ftrace_event.rows; event++) {
        if (firsts.count == MOST_REMEMBERED)
            map_free(&firsts);
        args_read(trace, event, &list);

        uint64_t *first = map_slot(&firsts, hash_of_args(&list, &spelling));

        *first = *first ? *first : (uint64_t)event + 1;
        shared[event] = (uint32_t)(*first - 1);
    }
    map_free(&firsts);
    arg_list_free(&list);
    buffer_free(&spelling);
    return shared;
}
