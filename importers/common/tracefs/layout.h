/* A plan for turning one kind of binary event into values, made once from its format. */
#pragma once

#include "importers/common/tracefs/event_sink.h"
#include "importers/common/tracefs/format.h"

enum reading {
    READ_UNSIGNED,
    READ_SIGNED,
    READ_TEXT,
    READ_MESSAGE,  /* text, less the newline that ends it */
    READ_BYTES,    /* shown in hexadecimal */
    READ_FUNCTION, /* the address of code */
    READ_STRING,   /* the address of constant text */
    READ_STACK,    /* addresses of code */
    READ_PRINTK,   /* the address of a format, and then its arguments */
};

struct layout_field {
    uint32_t offset, size;
    enum field_place place_in_event;
    enum reading reading;
    uint16_t place; /* among the values */
};

struct layout {
    uint32_t type;
    uint32_t least_size; /* which holds every field that is a number */
    uint32_t tid_offset, flags_offset;
    VECTOR(struct layout_field) fields;
};

/* `format_text` is empty for an event that the file does not describe, which is then named by its `id`.
 * NULL if there are too many types. */
struct layout *layout_new(struct event_sink *sink, uint64_t id, struct bytes format_text);
/* Takes NULL too. */
void layout_free(struct layout *layout);
