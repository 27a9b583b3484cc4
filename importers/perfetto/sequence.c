#include "importers/perfetto/sequence.h"

#include "importers/perfetto/fields.h"

enum {
    ENTRY_IID = 1,
    ENTRY_TEXT = 2
};

struct sequence *sequences_find(struct sequences *all, uint32_t id)
{
    uint64_t *address = map_slot(&all->by_id, MAP_KEY(id, 0));

    if (!*address) {
        struct sequence *added = arena_allocate(&all->arena, sizeof *added);

        *added = (struct sequence){.id = id, .index = all->count++};
        sequences_clear_state(all, added);
        *address = (uintptr_t)added;
    }
    all->latest = (struct sequence *)(uintptr_t)*address;
    return all->latest;
}

void sequences_clear_state(struct sequences *all, struct sequence *sequence)
{
    const uint32_t epoch = ++all->epoch_count;

    *sequence = (struct sequence){.all = all,
                                  .id = sequence->id,
                                  .index = sequence->index,
                                  .generation = epoch,
                                  .epoch = epoch,
                                  .revision = epoch};
}

void sequences_note_loss(struct sequences *all, struct sequence *sequence)
{
    sequence->epoch = ++all->epoch_count;
    sequence->state_lost = sequence->clock_lost = true;
}

static struct map_key key_of(const struct sequence *sequence, uint32_t field, uint64_t iid)
{
    return MAP_KEY((uint64_t)sequence->generation << 32 | field, iid);
}

bool sequences_intern(struct sequences *all, struct sequence *sequence, struct bytes interned_data)
{
    for (struct wire_field entry; wire_next(&interned_data, &entry);) {
        const uint64_t iid = wire_find(entry.bytes, ENTRY_IID).value;
        const string_id kept = string_intern(&all->kept, entry.bytes);
        uint64_t *meaning = map_slot(&all->interned, key_of(sequence, entry.number, iid));

        if (*meaning && *meaning != kept)
            sequence->revision = ++all->epoch_count;
        *meaning = kept;
    }
    return !interned_data.size;
}

struct bytes sequences_keep(struct sequences *all, struct bytes original)
{
    return string_get(&all->kept, string_intern(&all->kept, original));
}

void sequences_free(struct sequences *all)
{
    map_free(&all->by_id);
    map_free(&all->interned);
    string_pool_free(&all->kept);
    arena_free(&all->arena);
}

struct bytes sequence_interned(const struct sequence *sequence, uint32_t field, uint64_t iid)
{
    const uint64_t *id = map_find(&sequence->all->interned, key_of(sequence, field, iid));

    return string_get(&sequence->all->kept, id ? (string_id)*id : STRING_NONE);
}

struct bytes sequence_interned_text(const struct sequence *sequence, uint32_t field, uint64_t iid)
{
    const struct bytes entry = sequence_interned(sequence, field, iid);
    const struct bytes text = wire_find(entry, ENTRY_TEXT).bytes;

    return text.data ? text : bytes_take(entry, 0);
}
