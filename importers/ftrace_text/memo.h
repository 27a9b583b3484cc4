/* Remembers what recent event texts gave. Most lines of a trace repeat an earlier one but for their time,
 * such as a switch between the same two threads, and looking one up is several times cheaper than reading it
 * again. */
#pragma once

#include "importers/common/kernel/kernel.h"
#include "model/hash.h"

enum {
    MEMO_ENTRIES = 8192,
    MEMO_TEXT_SIZE = 176,
    MEMO_VALUES = 9
};

struct memo_entry {
    uint32_t type;
    uint16_t text_size; /* 0 in an unused entry */
    uint8_t value_count;
    bool is_from_perf;
    uint8_t text[MEMO_TEXT_SIZE];
    int64_t values[MEMO_VALUES];
};

/* All zeros is an empty memo. */
struct memo {
    uint16_t tags[MEMO_ENTRIES]; /* of the text that last asked for each entry */
    struct memo_entry entries[MEMO_ENTRIES];
};

/* The one entry that can hold `text`. NULL the first time, so that texts that never repeat cost only a tag.
 */
static inline struct memo_entry *memo_entry_for(struct memo *memo, struct bytes text)
{
    const uint64_t hash = hash_bytes(text);
    const size_t place = hash % MEMO_ENTRIES;
    const uint16_t tag = (uint16_t)(hash >> 32);

    if (memo->tags[place] == tag)
        return &memo->entries[place];
    memo->tags[place] = tag;
    return NULL;
}

static inline bool memo_holds(const struct memo_entry *entry, struct bytes text, bool is_from_perf)
{
    return entry->is_from_perf == is_from_perf && bytes_equal(bytes_of(entry->text, entry->text_size), text);
}

/* Does nothing if the event is too large. */
static inline void memo_keep(struct memo_entry *entry, struct bytes text, bool is_from_perf,
                             const struct kernel_event *event)
{
    if (text.size > MEMO_TEXT_SIZE || event->value_count > MEMO_VALUES)
        return;
    entry->type = event->type;
    entry->text_size = (uint16_t)text.size;
    entry->value_count = (uint8_t)event->value_count;
    entry->is_from_perf = is_from_perf;
    memcpy(entry->text, text.data, text.size);
    memcpy(entry->values, event->values, event->value_count * sizeof(int64_t));
}
