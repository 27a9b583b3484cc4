#include "importers/redact/tree_walk.h"

static bool walk_entries(struct bytes tree, uint32_t field, struct tree_entry *entry,
                         void (*handle)(void *, const struct tree_entry *), void *context)
{
    while (wire_next(&tree, &entry->encoded)) {
        if (entry->encoded.number != field || entry->encoded.type != WIRE_BYTES)
            continue;
        if (!fields_read(&entry->fields, entry->encoded.bytes))
            return false;
        handle(context, entry);
    }
    return true;
}

bool tree_walk(const struct raw_packet *packet, struct bytes tree, const struct tree_handlers *handlers,
               void *context)
{
    struct tree_entry entry = {.has_ts = packet->has_ts, .from = packet->ts};

    if (!fields_read(&entry.fields, tree))
        return false;
    entry.until = raw_packet_scan_end(packet, fields_number(&entry.fields, TREE_COLLECTION_END));
    return walk_entries(tree, TREE_PROCESSES, &entry, handlers->process, context) &&
           walk_entries(tree, TREE_THREADS, &entry, handlers->thread, context);
}
