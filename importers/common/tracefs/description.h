/* How a recording describes the kernel that made it. trace.dat and perf.data hold the same parts. */
#pragma once

#include "importers/common/process/processes.h"
#include "importers/common/tracefs/addresses.h"
#include "importers/common/tracefs/binary.h"

#define TRACING_MAGIC BYTES_LITERAL("\x17\x08\x44tracing")

/* In the order that they follow the signature, except in version 7 of trace.dat. */
enum description_part {
    DESCRIPTION_HEADERS,
    DESCRIPTION_FTRACE_FORMATS,
    DESCRIPTION_EVENT_FORMATS,
    DESCRIPTION_SYMBOLS,
    DESCRIPTION_STRINGS,
    DESCRIPTION_TASK_NAMES,
    DESCRIPTION_PART_COUNT,
};

struct signature {
    struct bytes version;
    size_t long_size; /* of the recording program: 4 or 8 */
    uint32_t page_size;
};

/* All zeros describes nothing. */
struct description {
    size_t kernel_long_size; /* 4 or 8; 0 if not stated */
    VECTOR(struct bytes) formats;
    struct map format_of_id; /* to a place in `formats` */
    struct addresses addresses;
    struct buffer task_names;
    struct buffer parts[DESCRIPTION_SYMBOLS]; /* which `formats` point into */
};

/* Also sets the byte order of `in`. */
bool description_take_signature(struct binary *in, struct signature *signature);
/* The bytes of one part. If it is cut off, all that there is. */
struct bytes description_take_part(struct binary *in, enum description_part part);
/* Takes over `content`, and empties it. Only the first content of each part counts. */
void description_add(struct description *description, enum description_part part, struct buffer *content,
                     bool is_big_endian);
/* Adds the parts before `end`, which follow one another in `in`. */
void description_add_all(struct description *description, struct binary *in, enum description_part end);
/* The text of a format; empty if there is none. */
struct bytes description_format(const struct description *description, uint64_t id);
/* Gives the names that the kernel remembered to threads that no event named. */
void description_name_threads(const struct description *description, struct processes *processes,
                              struct string_pool *pool);
void description_free(struct description *description);
