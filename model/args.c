#include "model/args.h"

#include "model/hash.h"
#include "model/trace.h"
#include "model/varint.h"

/* An entry is a varint of (key << TAG_BITS | tag), then its value. The first tags are the values of arg_kind.
 */
enum entry_tag {
    TAG_INLINE_STRING = ARG_JSON + 1,
    TAG_INLINE_JSON,
    TAG_DEFERRED, /* the key is the decoder's number */
    TAG_SET,
};

enum {
    TAG_BITS = 4,
    ARG_PAGE_SIZE = 64 * 1024,
    RECENT_SETS = 1 << 14
};

struct recent_set {
    uint32_t hash;
    uint32_t number; /* plus 1 */
};

arg_key arg_key_intern(struct trace *trace, struct bytes key)
{
    return string_intern(&trace->args.keys, key);
}

arg_key arg_key_of(struct trace *trace, const char *key)
{
    return arg_key_intern(trace, bytes_of_text(key));
}

static void add_entry(struct buffer *set, uint64_t key, unsigned tag, uint64_t value)
{
    uint8_t *out = buffer_room(set, 2 * (size_t)VARINT_MAX_SIZE);

    out = varint_write(varint_write(out, key << TAG_BITS | tag), value);
    set->size = (size_t)(out - set->data);
}

void args_add_null(struct buffer *set, arg_key key)
{
    add_entry(set, key, ARG_NULL, 0);
}

void args_add_integer(struct buffer *set, arg_key key, enum arg_kind kind, int64_t value)
{
    add_entry(set, key, kind, zigzag_encode(value));
}

void args_add_real(struct buffer *set, arg_key key, double value)
{
    uint64_t bits;

    /* A round number's low bits are zero; swapped to the top they take no room. */
    memcpy(&bits, &value, sizeof bits);
    add_entry(set, key, ARG_REAL, __builtin_bswap64(bits));
}

void args_add_string(struct buffer *set, arg_key key, enum arg_kind kind, string_id value)
{
    add_entry(set, key, value == STRING_NONE ? ARG_NULL : kind, value);
}

void args_add_text(struct buffer *set, arg_key key, enum arg_kind kind, struct bytes value)
{
    add_entry(set, key, kind == ARG_JSON ? TAG_INLINE_JSON : TAG_INLINE_STRING, value.size);
    buffer_add(set, value);
}

void args_add_deferred(struct trace *trace, struct buffer *set, arg_decoder *decoder, struct bytes encoded)
{
    struct arg_store *store = &trace->args;
    size_t number = 0;

    while (number < store->decoders.count && store->decoders.items[number] != decoder)
        number++;
    *vector_slot(&store->decoders, number) = decoder;
    add_entry(set, number, TAG_DEFERRED, encoded.size);
    buffer_add(set, encoded);
}

void args_add_set(struct buffer *set, arg_set_id other)
{
    if (other != ARG_SET_NONE)
        add_entry(set, other < ARG_SET_FIRST_STORED, TAG_SET, (uint64_t)(other % ARG_SET_FIRST_STORED));
}

/* A spilled set is read into `arena`, or has no entries if that is NULL. */
static struct bytes stored_entries(const struct arg_store *store, uint32_t number, struct arena *arena)
{
    const uint64_t place = (uint64_t)column_get(&store->places, number);
    const struct arg_page *page = &store->pages.items[place / ARG_PAGE_SIZE];
    const size_t offset = place % ARG_PAGE_SIZE;
    uint8_t head[VARINT_MAX_SIZE] = {0};
    const uint8_t *at = page->sets.data ? page->sets.data + offset : head;

    if (!page->sets.data && arena)
        spill_read(store->spill, page->spill_offset + offset, head,
                   MIN_OF(sizeof head, page->sets.size - offset));
    const size_t size = varint_read(&at);

    if (page->sets.data || !arena)
        return bytes_of(at, size);
    void *copy = arena_allocate(arena, size);

    spill_read(store->spill, page->spill_offset + offset + (size_t)(at - head), copy, size);
    return bytes_of(copy, size);
}

static void start_page(struct arg_store *store, size_t size)
{
    struct arg_page fresh = {0};

    if (store->spill && store->pages.count) {
        struct arg_page *full = vector_last(&store->pages);

        full->spill_offset = spill_write(store->spill, buffer_bytes(&full->sets));
        free(full->sets.data);
        full->sets.data = NULL;
    }
    buffer_room(&fresh.sets, size);
    vector_push(&store->pages, fresh);
}

static uint32_t append_set(struct arg_store *store, struct bytes entries)
{
    const size_t needed = entries.size + VARINT_MAX_SIZE + 1;

    if (!store->pages.count || vector_last(&store->pages)->sets.size + needed >= ARG_PAGE_SIZE)
        start_page(store, MAX_OF(needed, (size_t)ARG_PAGE_SIZE));
    struct buffer *page = &vector_last(&store->pages)->sets;
    const uint32_t number = row_add(&store->set_count);

    column_set(&store->places, number, (int64_t)((store->pages.count - 1) * ARG_PAGE_SIZE + page->size));
    buffer_add_varint(page, entries.size);
    buffer_add(page, entries);
    return number;
}

arg_set_id args_store(struct trace *trace, struct buffer *set)
{
    struct arg_store *store = &trace->args;
    const struct bytes entries = buffer_bytes(set);

    if (!entries.size)
        return ARG_SET_NONE;
    if (!store->recent)
        store->recent = memory_zeroed(RECENT_SETS, sizeof *store->recent);
    const uint64_t hash = hash_bytes(entries);
    struct recent_set *recent = &store->recent[(hash >> 32) % RECENT_SETS];

    if (!recent->number || recent->hash != (uint32_t)hash ||
        !bytes_equal(stored_entries(store, recent->number - 1, NULL), entries))
        *recent = (struct recent_set){(uint32_t)hash, append_set(store, entries) + 1};
    set->size = 0;
    return ARG_SET_FIRST_STORED + recent->number - 1;
}

arg_set_id args_merge(struct trace *trace, arg_set_id earlier, arg_set_id later)
{
    uint8_t room[8 * VARINT_MAX_SIZE];
    struct buffer both = {room, 0, sizeof room};

    if (earlier == ARG_SET_NONE)
        return later;
    if (later == ARG_SET_NONE)
        return earlier;
    args_add_set(&both, earlier);
    args_add_set(&both, later);
    return args_store(trace, &both);
}

void args_annotate(struct trace *trace, struct bytes flat_key, enum arg_annotation annotation)
{
    struct arg_annotation_table *table = &trace->arg_annotation;
    const string_id key = string_intern(&trace->strings, flat_key);
    uint64_t *recorded = map_slot(&trace->args.annotated, MAP_KEY(key, annotation));

    if (*recorded)
        return;
    *recorded = true;
    const uint32_t row = row_add(&table->rows);
    column_set_string(&table->key, row, key);
    column_set_string(&table->annotation, row,
                      string_intern_text(&trace->strings, annotation == ANNOTATION_UPID ? "upid" : "utid"));
}

/* Adds the first of `entries` to `list` and drops it. If it refers to a set, returns that instead. */
static arg_set_id read_entry(const struct trace *trace, struct bytes *entries, struct arg_list *list)
{
    const uint8_t *at = entries->data;
    const uint64_t head = varint_read(&at);
    const uint64_t value = varint_read(&at);
    const unsigned tag = head % (1U << TAG_BITS);
    const arg_key key = (arg_key)(head >> TAG_BITS);
    const bool has_bytes = tag == TAG_INLINE_STRING || tag == TAG_INLINE_JSON || tag == TAG_DEFERRED;
    const struct bytes following = bytes_of(at, has_bytes ? value : 0);

    *entries = bytes_drop(*entries, (size_t)(at - entries->data) + following.size);
    if (tag == TAG_SET)
        return (arg_set_id)value + (key ? -(arg_set_id)trace->dropped_events : ARG_SET_FIRST_STORED);
    if (tag == TAG_DEFERRED) {
        trace->args.decoders.items[key](trace, following, list);
        return ARG_SET_NONE;
    }
    struct arg arg = {.key = string_get(&trace->args.keys, key), .kind = (enum arg_kind)tag};

    if (has_bytes) {
        arg.kind = tag == TAG_INLINE_JSON ? ARG_JSON : ARG_STRING;
        arg.text = following;
    } else if (tag == ARG_STRING || tag == ARG_JSON) {
        arg.text = string_get(&trace->strings, (string_id)value);
    } else if (tag == ARG_REAL) {
        const uint64_t bits = __builtin_bswap64(value);
        memcpy(&arg.real, &bits, sizeof bits);
    } else {
        arg.integer = zigzag_decode(value);
    }
    arg_list_add(list, arg);
    return ARG_SET_NONE;
}

void args_read(const struct trace *trace, arg_set_id id, struct arg_list *list)
{
    /* What is left of the sets that refer to the one being read. Merges chain too deeply for recursion. */
    VECTOR(struct bytes) outer = {0};
    struct bytes entries = {0};
    struct array_lengths arrays = {0};
    size_t set_start = 0; /* where in `list` the latest set's args begin */

    arg_list_clear(list);
    for (arg_set_id next = id;; next = read_entry(trace, &entries, list)) {
        if (next != ARG_SET_NONE) {
            arg_list_continue_arrays(list, set_start, &arrays);
            set_start = list->args.count;
        }
        if (next >= 0 && next < trace->ftrace_event.rows) {
            event_fields_read(trace, (uint32_t)next, STRING_NONE, list);
        } else if (next >= ARG_SET_FIRST_STORED && next - ARG_SET_FIRST_STORED < trace->args.set_count) {
            if (entries.size)
                vector_push(&outer, entries);
            entries = stored_entries(&trace->args, (uint32_t)(next - ARG_SET_FIRST_STORED), &list->arena);
        }
        if (!entries.size && !outer.count)
            break;
        if (!entries.size)
            entries = outer.items[--outer.count];
    }
    vector_free(&outer);
    if (set_start) {
        arg_list_continue_arrays(list, set_start, &arrays);
        array_lengths_free(&arrays);
    }
    if (id >= ARG_SET_FIRST_STORED)
        arg_list_merge_repeats(list);
}

void arg_store_freeze(struct arg_store *store)
{
    column_freeze(&store->places);
    free(store->recent);
    store->recent = NULL;
}

void arg_store_free(struct arg_store *store)
{
    for (size_t i = 0; i < store->pages.count; i++)
        buffer_free(&store->pages.items[i].sets);
    spill_close(store->spill);
    vector_free(&store->pages);
    vector_free(&store->decoders);
    column_free(&store->places);
    string_pool_free(&store->keys);
    map_free(&store->annotated);
    free(store->recent);
}
