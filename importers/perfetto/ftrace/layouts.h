/* For each event number of Perfetto's format: its type in the model, and where each of its fields goes.
 * Layouts are made in the first phase; after it any thread may read them. */
#pragma once

#include "importers/common/kernel/kernel.h"

enum {
    /* The most values in one event, and the highest field number that a layout can name. */
    LAYOUT_PLACES = 255,
    SYSCALL_ARGUMENTS = 6
};

union event_room {
    struct kernel_event event;
    uint8_t room[sizeof(struct kernel_event) + LAYOUT_PLACES * sizeof(int64_t)];
};

enum field_form {
    FORM_UNKNOWN,
    FORM_NUMBER,
    FORM_INT32,
    FORM_TEXT,
    FORM_SYMBOL, /* an interned kernel symbol: text at `other_place` if the trace has it, else a number */
    FORM_ARRAY,  /* numbers at SYSCALL_ARGUMENTS places in a row */
};

struct field_layout {
    uint8_t form;
    uint8_t place, other_place;
};

struct place_name {
    struct bytes name;
    enum arg_kind kind;
};

struct layout {
    uint32_t type;
    uint16_t place_count;
    struct bytes name;
    VECTOR(struct field_layout) fields; /* by number */
    VECTOR(struct place_name) places;
};

/* All zeros is an empty set. */
struct layouts {
    VECTOR(struct layout) all;
    VECTOR(uint32_t) by_fixed_number; /* a place in `all`, plus 1 */
    struct map by_given_number;       /* likewise, for those that the trace describes */
};

void layouts_add_families(struct layouts *layouts, struct trace *trace);
/* Takes an encoded EventDescription. False if it is damaged. */
bool layouts_add_described(struct layouts *layouts, struct trace *trace, struct bytes description);
void layouts_free(struct layouts *layouts);

/* NULL if the number is not known. */
static inline const struct layout *layouts_find(const struct layouts *layouts, uint32_t number)
{
    if (number < layouts->by_fixed_number.count && layouts->by_fixed_number.items[number])
        return &layouts->all.items[layouts->by_fixed_number.items[number] - 1];
    const uint64_t *known = map_find(&layouts->by_given_number, MAP_KEY(number, 0));
    return known ? &layouts->all.items[*known - 1] : NULL;
}
