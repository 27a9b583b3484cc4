/* Turns the nested values of one event into a set of args. */
#pragma once

#include "importers/perfetto/fields.h"
#include "importers/perfetto/module.h"
#include "importers/perfetto/track_event/args/schema.h"

/* Fields of InternedData. */
enum interned_field {
    INTERNED_CATEGORY = 1,
    INTERNED_EVENT_NAME = 2,
    INTERNED_ANNOTATION_NAME = 3,
    INTERNED_SOURCE_LOCATION = 4,
    INTERNED_FUNCTION_NAME = 5,
    INTERNED_FRAME = 6,
    INTERNED_CALLSTACK = 7,
    INTERNED_LOG_BODY = 20,
    INTERNED_HISTOGRAM_NAME = 25,
    INTERNED_TYPE_NAME = 27,
    INTERNED_STRING_VALUE = 29,
    INTERNED_CORRELATION_ID = 43,
    INTERNED_JOB_NAME = 44,
};

enum arg_fault {
    ARG_FAULT_DAMAGED = 1,
    ARG_FAULT_TOO_DEEP = 2,
    ARG_FAULT_UNKNOWN_IID = 4,
    ARG_FAULT_UNKNOWN_FIELD = 8,
};

/* An event's texts are interned together at its end. */
struct waiting_text {
    size_t place, size; /* in `set`; of its bytes */
    arg_key key;
    struct string_slot expected;
};

struct arg_writer {
    struct import *import;
    struct schema schema;
    struct buffer set; /* a byte there holds the place of each waiting text */
    VECTOR(struct waiting_text) waiting;
    struct buffer waiting_bytes;
    struct buffer path; /* the key of the value being written */
    struct buffer scratch;
    VECTOR(struct repeat) repeats;
    size_t long_key_bytes; /* in all the different long keys so far */

    /* Of the event. */
    const struct sequence *sequence;
    bool in_time_order;   /* the second phase: all descriptors are known, and so is who holds an id */
    bool must_wait;       /* it cannot be written before then */
    bool depends_on_time; /* the same bytes may give other args at another time */
    unsigned faults;
    unsigned depth;
};

/* How often a repeated field has come so far in one message. */
struct repeat {
    uint32_t number, count;
};

struct source_location {
    struct bytes file, function;
    bool has_line;
    uint32_t line;
};

void writer_begin_set(struct arg_writer *writer);
arg_set_id writer_store_set(struct arg_writer *writer);
void writer_free(struct arg_writer *writer);

/* These lengthen the path, and return its former size for path_leave(). */
size_t path_enter(struct arg_writer *writer, struct bytes name);
size_t path_enter_index(struct arg_writer *writer, size_t index);
/* For a name from a program, where dots and brackets are not structure. */
size_t path_enter_label(struct arg_writer *writer, struct bytes label);

static inline void path_leave(struct arg_writer *writer, size_t former_size)
{
    writer->path.size = former_size;
}

/* Call before reading a nested value and, if it gives true, writer_ascend() after. */
bool writer_descend(struct arg_writer *writer);
/* `rest` is what could not be read of the value. */
void writer_ascend(struct arg_writer *writer, struct bytes rest);
/* True if what depends on the moment can be written now. */
bool writer_needs_time_order(struct arg_writer *writer);

/* Each writes one arg at the path. */
void write_null(struct arg_writer *writer);
void write_integer(struct arg_writer *writer, enum arg_kind kind, int64_t value);
void write_real(struct arg_writer *writer, double value);
void write_text(struct arg_writer *writer, struct bytes text);
void write_base64(struct arg_writer *writer, struct bytes binary);
/* Writes one arg at the path followed by `name`. */
void write_text_as(struct arg_writer *writer, const char *name, struct bytes text);

/* NULL data, after noting the fault, if there is no such entry. */
struct bytes writer_interned_text(struct arg_writer *writer, enum interned_field field, uint64_t iid);
/* Writes file_name, function_name and line_number under the path. False if the iid is not known. */
bool write_source_location(struct arg_writer *writer, uint64_t iid, struct source_location *location);

/* A DebugAnnotation, under the path and its own name. */
void write_annotation(struct arg_writer *writer, struct bytes annotation);
/* The fields of a message, under the path. */
void write_message(struct arg_writer *writer, schema_type type, struct bytes message);
/* One field of a message whose entries in `repeats` begin at `first_repeat`. */
void write_field(struct arg_writer *writer, schema_type type, const struct wire_field *field,
                 size_t first_repeat);
