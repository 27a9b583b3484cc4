/* Where an event's fields lie, by the `format` file that the kernel has for it. */
#pragma once

#include "model/error.h"
#include "model/memory.h"

enum field_place {
    FIELD_IN_PLACE, /* a size of 0 reaches to the end of the event */
    FIELD_LOCATED,  /* the field holds the offset and size of its data */
    FIELD_RELATIVE, /* the same, with an offset from the end of the field */
};

struct format_field {
    struct bytes name;
    uint32_t offset, size;
    uint32_t count; /* of a fixed array's elements, or 0 */
    enum field_place place;
    bool is_common; /* every event has it */
    bool is_signed, is_array, is_pointer, is_of_chars;
};

struct format {
    struct bytes name;
    struct bytes print; /* the C expression that prints the event */
    VECTOR(struct format_field) fields;
    uint32_t unread_fields;   /* lines that describe no field we can make out */
    struct tep_handle *owner; /* of the fields' names */
};

/* False, with an error that names `file_kind`, in a build without libtraceevent. */
bool format_check_support(const char *file_kind, struct error *err);
/* The cheap part of parsing. False if `text` does not start like a format. */
bool format_read_id(struct bytes text, uint64_t *id);
/* Takes any text that has an id, and borrows it. */
void format_parse(struct format *format, struct bytes text);
void format_free(struct format *format);
