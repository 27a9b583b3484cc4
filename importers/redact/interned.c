#include "importers/redact/interned.h"

#include "importers/allowed_track.pb-c.h"
#include "importers/redact/pass.h"

enum {
    ENTRY_IID = 1
};

bool interned_add(struct interned *interned, struct bytes interned_data, struct tally *tally)
{
    struct fields fields;

    for (struct wire_field entry; wire_next(&interned_data, &entry);) {
        tally->dropped++;
        if (entry.type != WIRE_BYTES ||
            !protobuf_c_message_descriptor_get_field(&allowed__interned_data__descriptor, entry.number))
            continue;
        if (!fields_read(&fields, entry.bytes))
            return false;
        *map_slot(&interned->places, MAP_KEY(entry.number, fields_number(&fields, ENTRY_IID))) =
            interned->entries.size + 1;
        wire_add_field(&interned->entries, &entry);
    }
    return !interned_data.size;
}

void interned_write_referred(struct interned *interned, struct filter *filter, struct tally *tally)
{
    size_t start = 0;

    for (size_t i = 0; i < filter->references.count; i++) {
        const struct reference reference = filter->references.items[i];
        uint64_t *place = map_find(&interned->places, MAP_KEY(reference.kind, reference.iid));
        struct wire_field entry;

        if (!place || !*place)
            continue;
        if (!start)
            start = wire_begin_message(&filter->out, PACKET_INTERNED_DATA);
        struct bytes stored = bytes_drop(buffer_bytes(&interned->entries), *place - 1);
        if (wire_next(&stored, &entry))
            filter_field(filter, &allowed__interned_data__descriptor, &entry);
        *place = 0;
        tally->dropped--;
        tally->kept++;
    }
    if (start)
        wire_end_message(&filter->out, start);
    filter->references.count = 0;
}

bool interned_has(const struct interned *interned, struct reference reference)
{
    return map_find(&interned->places, MAP_KEY(reference.kind, reference.iid));
}

void interned_free(struct interned *interned)
{
    map_free(&interned->places);
    buffer_free(&interned->entries);
    *interned = (struct interned){0};
}
