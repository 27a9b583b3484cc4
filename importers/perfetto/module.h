/* A module reads some kinds of TracePacket. The reader calls it in the first phase, in file order; what must
 * happen in time order it pushes to a sorter stream of its own. A packet whose clock is not known yet comes
 * after all the others. */
#pragma once

#include "importers/common/clock/clocks.h"
#include "importers/common/import.h"
#include "importers/common/wire.h"
#include "importers/perfetto/sequence.h"

struct perfetto_reader;

struct packet {
    struct bytes bytes; /* the whole TracePacket */
    uint64_t offset;    /* in the input, for messages */
    bool has_ts;
    int64_t ts;      /* in the trace's clock; without `has_ts`, the latest time seen so far */
    int64_t reading; /* the timestamp as it was written */
    uint32_t sequence_id;
    int32_t trusted_pid; /* 0 if absent */
    struct sequence *sequence;
};

struct packet_module {
    const uint32_t *fields; /* the TracePacket fields that it reads, ending with 0; modules may share one */
    void *(*open)(struct import *import, struct perfetto_reader *reader);
    void (*read)(void *module, const struct packet *packet, const struct wire_field *field);
    void (*end_of_input)(void *module); /* before the second phase; may be NULL */
    void (*finish)(void *module);       /* after it; may be NULL */
    void (*close)(void *module);
};

/* Each of these folders gives its modules as a list that ends with NULL. They are opened in this order, which
 * is also the order of their records within one nanosecond. */
extern const struct packet_module *const system_modules[];
extern const struct packet_module *const android_modules[];
extern const struct packet_module *const track_event_modules[];
extern const struct packet_module *const ftrace_modules[];

/* From a reading of a built-in clock to the trace's time. False, after counting it, if that is not possible.
 */
bool perfetto_to_trace_time(struct perfetto_reader *reader, uint32_t clock_id, int64_t reading, int64_t *ts);
/* The kernel tracer's own clock, which has no built-in id. */
#define PERFETTO_CLOCK_FTRACE UINT32_MAX
/* Adds a snapshot of a clock and CLOCK_ID_BOOTTIME, unless it repeats the one before. */
void perfetto_relate_to_boot_time(struct perfetto_reader *reader, uint32_t clock_id, int64_t reading,
                                  int64_t boot_reading);
/* For readings that can do without a conversion. */
struct clocks *perfetto_clocks(struct perfetto_reader *reader);
/* Tells of a time inside a packet, so that later packets without a timestamp are not put before it. */
void perfetto_note_time(struct perfetto_reader *reader, int64_t ts);
/* Counts a packet whose content, in this TracePacket field, is damaged. */
void perfetto_count_damage(struct perfetto_reader *reader, const struct packet *packet, uint32_t field);
