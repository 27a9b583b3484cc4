/* A module reads some kinds of TracePacket. The reader calls it in the first phase, in file order; what must
 * happen in time order it pushes to a sorter stream of its own. */
#pragma once

#include "importers/common/import.h"
#include "importers/common/wire.h"

struct perfetto_reader;

struct packet {
    struct bytes bytes; /* the whole TracePacket */
    uint64_t offset;    /* in the input, for messages */
    bool has_ts;
    int64_t ts; /* in the trace's clock */
    uint32_t sequence_id;
    int32_t trusted_pid; /* 0 if absent */
    struct sequence *sequence;
};

struct packet_module {
    const uint32_t *fields; /* the TracePacket fields that it reads, ending with 0 */
    void *(*open)(struct import *import, struct perfetto_reader *reader);
    void (*read)(void *module, const struct packet *packet, const struct wire_field *field);
    void (*end_of_input)(void *module); /* before the second phase; may be NULL */
    void (*finish)(void *module);       /* after it; may be NULL */
    void (*close)(void *module);
};

/* Each of these folders gives its modules as a list that ends with NULL. */
extern const struct packet_module *const ftrace_modules[];
extern const struct packet_module *const system_modules[];
extern const struct packet_module *const android_modules[];

/* The encoded entry with this iid in a field of the sequence's InternedData; NULL data if there is none. */
struct bytes sequence_interned(const struct sequence *sequence, uint32_t field, uint64_t iid);
/* From a reading of a built-in clock to the trace's time. False, after counting it, if that is not possible.
 */
bool perfetto_to_trace_time(struct perfetto_reader *reader, uint32_t clock_id, int64_t reading, int64_t *ts);
