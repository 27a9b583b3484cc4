/* The compact form of switches and wake-ups: a column for each field, and a table of names. The table is
 * built anew from the names that the target bears. */
#include "importers/redact/raw_event.h"
#include "importers/redact/rewrite.h"

enum {
    COMPACT_NAME_TABLE = 5,
    COMPACT_WAKING_FLAGS = 12,
    MOST_PLAIN_COLUMNS = 3
};

struct compact_name {
    struct bytes text;
    uint32_t new_index; /* 0, which is the empty name, until the target is seen to bear it */
};

/* The field numbers of one kind of event's columns. */
static const struct compact_layout {
    uint32_t event;
    uint32_t times, tids, names;
    uint32_t plain[MOST_PLAIN_COLUMNS]; /* copied as they are; 0 if there are fewer */
} layouts[] = {
    {EVENT_SCHED_SWITCH, 1, 3, 6, {2, 4}},
    {EVENT_SCHED_WAKING, 7, 8, 11, {9, 10, COMPACT_WAKING_FLAGS}},
};

/* A column may come in several parts, or a value at a time. */
static void gather(struct rewrite *rewrite, struct bytes compact)
{
    rewrite->names.count = 0;
    for (size_t i = 0; i < COMPACT_FIELDS; i++)
        rewrite->columns[i].size = 0;
    for (struct wire_field field; wire_next(&compact, &field);) {
        if (field.number == COMPACT_NAME_TABLE)
            vector_push(&rewrite->names, (struct compact_name){field.bytes, 0});
        else if (field.number < COMPACT_FIELDS && field.type == WIRE_BYTES)
            buffer_add(&rewrite->columns[field.number], field.bytes);
        else if (field.number < COMPACT_FIELDS && field.type == WIRE_VARINT)
            buffer_add_varint(&rewrite->columns[field.number], field.value);
        else
            rewrite->filter.unlisted++;
    }
    rewrite->filter.met_damage |= compact.size != 0;
}

/* A column is copied only if it holds just one number for each event, so nothing else can ride along. */
static void copy_column(struct rewrite *rewrite, uint32_t field, size_t event_count)
{
    const struct bytes column = buffer_bytes(&rewrite->columns[field]);
    size_t count = 0;

    /* Older recorders leave out the flags. */
    if (!column.size && (!event_count || field == COMPACT_WAKING_FLAGS))
        return;
    for (size_t i = 0; i < column.size; i++)
        count += column.data[i] < 0x80;
    rewrite->filter.met_damage |= count != event_count || column.data[column.size - 1] >= 0x80;
    wire_add_bytes(&rewrite->filter.out, field, column);
}

/* Writes the new column of name indexes, and each name when it is first needed. Returns the number of events.
 */
static size_t renumber_names(struct rewrite *rewrite, const struct compact_layout *layout, int64_t ts,
                             uint32_t *name_count)
{
    struct bytes steps = buffer_bytes(&rewrite->columns[layout->times]);
    struct bytes tids = buffer_bytes(&rewrite->columns[layout->tids]);
    struct bytes indexes = buffer_bytes(&rewrite->columns[layout->names]);
    struct buffer *renumbered = &rewrite->columns[0]; /* no field has that number */
    struct tally *tally = &rewrite->report->records[RECORD_TASK_NAME];
    size_t count = 0;

    renumbered->size = 0;
    for (uint64_t step, tid, index;
         varint_take(&steps, &step) && varint_take(&tids, &tid) && varint_take(&indexes, &index); count++) {
        ts = time_add(ts, (int64_t)step);
        if (!tally_add(tally, index < rewrite->names.count &&
                                  ownership_has_name(rewrite->ownership, (int32_t)tid, ts))) {
            buffer_add_byte(renumbered, 0);
            continue;
        }
        struct compact_name *name = &rewrite->names.items[index];
        if (!name->new_index) {
            name->new_index = (*name_count)++;
            wire_add_bytes(&rewrite->filter.out, COMPACT_NAME_TABLE, name->text);
        }
        buffer_add_varint(renumbered, name->new_index);
    }
    if (count)
        wire_add_bytes(&rewrite->filter.out, layout->names, buffer_bytes(renumbered));
    return count;
}

void rewrite_compact_sched(struct rewrite *rewrite, const struct wire_field *field, int64_t clock_offset)
{
    const size_t start = wire_begin_message(&rewrite->filter.out, field->number);
    uint32_t name_count = 1;

    gather(rewrite, field->bytes);
    wire_add_text(&rewrite->filter.out, COMPACT_NAME_TABLE, "");
    for (const struct compact_layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        const size_t count = renumber_names(rewrite, layout, clock_offset, &name_count);

        copy_column(rewrite, layout->times, count);
        copy_column(rewrite, layout->tids, count);
        for (size_t i = 0; i < MOST_PLAIN_COLUMNS && layout->plain[i]; i++)
            copy_column(rewrite, layout->plain[i], count);
        rewrite->report->kernel_events[layout->event].kept += count;
    }
    wire_end_message(&rewrite->filter.out, start);
}
