#include "importers/perfetto/sequence.h"

#include "importers/perfetto/fields.h"

enum {
    ENTRY_IID = 1,
    ENTRY_TEXT = 2
};

struct former_meaning {
    uint32_t until; /* the revision that replaced it */
    string_id entry;
};

/* What an iid meant before its writer defined it again without clearing its state, oldest first. */
struct former_meanings {
    VECTOR(struct former_meaning) all;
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

static void redefine(struct sequences *all, struct sequence *sequence, uint64_t *meaning, string_id entry)
{
    const uint64_t place = *meaning >> 32 ? *meaning >> 32 : all->redefined.count + 1;
    struct former_meanings *former = vector_slot(&all->redefined, place - 1);

    sequence->revision = ++all->epoch_count;
    vector_push(&former->all, (struct former_meaning){sequence->revision, (string_id)*meaning});
    *meaning = place << 32 | entry;
}

static string_id meaning_for(const struct sequence *sequence, uint64_t meaning)
{
    if (!(meaning >> 32))
        return (string_id)meaning;
    const struct former_meanings *former = &sequence->all->redefined.items[(meaning >> 32) - 1];
    size_t low = 0;

    for (size_t high = former->all.count; low < high;) {
        const size_t middle = low + (high - low) / 2;

        if (former->all.items[middle].until > sequence->revision)
            high = middle;
        else
            low = middle + 1;
    }
    return low < former->all.count ? former->all.items[low].entry : (string_id)meaning;
}

bool sequences_intern(struct sequences *all, struct sequence *sequence, struct bytes interned_data)
{
    for (struct wire_field entry; wire_next(&interned_data, &entry);) {
        const uint64_t iid = wire_find(entry.bytes, ENTRY_IID).value;
        const string_id kept = string_intern(&all->kept, entry.bytes);
        uint64_t *meaning = map_slot(&all->interned, key_of(sequence, entry.number, iid));

        if (!*meaning)
            *meaning = kept;
        else if ((string_id)*meaning != kept)
            redefine(all, sequence, meaning, kept);
    }
    return !interned_data.size;
}

struct bytes sequences_keep(struct sequences *all, struct bytes original)
{
    return string_get(&all->kept, string_intern(&all->kept, original));
}

void sequences_free(struct sequences *all)
{
    for (size_t i = 0; i < all->redefined.count; i++)
        vector_free(&all->redefined.items[i].all);
    vector_free(&all->redefined);
    map_free(&all->by_id);
    map_free(&all->interned);
    string_pool_free(&all->kept);
    arena_free(&all->arena);
}

struct bytes sequence_interned(const struct sequence *sequence, uint32_t field, uint64_t iid)
{
    const uint64_t *meaning = map_find(&sequence->all->interned, key_of(sequence, field, iid));

    return string_get(&sequence->all->kept, meaning ? meaning_for(sequence, *meaning) : STRING_NONE);
}

struct bytes sequence_interned_text(const struct sequence *sequence, uint32_t field, uint64_t iid)
{
    const struct bytes entry = sequence_interned(sequence, field, iid);
    const struct bytes text = wire_find(entry, ENTRY_TEXT).bytes;

    return text.data ? text : bytes_take(entry, 0);
}
