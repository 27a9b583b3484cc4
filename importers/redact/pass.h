/* One reading of the input: each packet in turn, with its writer and its time. Times count from boot, as
 * those of kernel events do. */
#pragma once

#include "importers/perfetto/reader.h"
#include "importers/redact/fields.h"

/* Beyond those of reader.h, the fields of TracePacket that redaction treats in ways of their own. */
enum {
    PACKET_FTRACE_EVENTS = 1,
    PACKET_PROCESS_TREE = 2,
    PACKET_PROCESS_STATS = 9,
    PACKET_ANDROID_LOG = 39,
    PACKET_PROCESS_DESCRIPTOR = 43,
    PACKET_THREAD_DESCRIPTOR = 44,
    PACKET_PACKAGES_LIST = 47,
    PACKET_TRACK_DESCRIPTOR = 60,
    PACKET_GPU_MEMORY = 71,
    PACKET_FRAME_TIMELINE = 76,
};

struct raw_packet {
    struct bytes bytes;
    uint32_t sequence;   /* dense, and the same in every pass */
    int32_t trusted_pid; /* 0 if absent */
    int64_t trusted_uid; /* -1 if absent */
    bool has_ts;         /* false too if its clock cannot be related to the boot clock */
    int64_t ts;
    int64_t reading;        /* the timestamp as it was written */
    uint64_t default_track; /* of its sequence's track events; 0 if there is none */
    bool clears_state;
    bool changes_state; /* it clears, or has defaults, or tells of lost packets */
    bool steps_clock;   /* later times on the sequence count from this one */
    bool of_other_machine;
};

/* When the scan of /proc in a packet ended, given that end as it was written; 0 if it was not. */
static inline int64_t raw_packet_scan_end(const struct raw_packet *packet, uint64_t reading)
{
    return time_add(packet->ts, MAX_OF(time_subtract((int64_t)reading, packet->reading), 0));
}

struct sequence_defaults {
    uint32_t clock_id;
    uint64_t track;
};

/* All zeros is a pass that has not begun. */
struct pass {
    uint64_t packet_count, byte_count;
    bool was_cut_off;

    struct trace *clock_trace; /* the clock tracker needs one */
    struct clocks *clocks;
    struct map sequence_places;
    VECTOR(struct sequence_defaults) defaults;
    int64_t kernel_clock_offset;
};

enum visit_result {
    VISIT_DONE,
    VISIT_DAMAGED, /* the packet cannot be parsed */
    VISIT_FAILED,  /* `err` says why */
};

typedef enum visit_result packet_visitor(void *context, const struct raw_packet *packet, struct error *err);

/* Visits at most `limit` packets. Any damage but a cut-off end is a failure. */
bool pass_run(struct pass *pass, struct input *input, uint64_t limit, packet_visitor *visit, void *context,
              struct error *err);
/* False if no snapshot so far relates the clock to the boot clock. */
bool pass_to_boot_time(struct pass *pass, uint32_t clock_id, int64_t reading, int64_t *ts);
/* What to add to the times in this bundle of kernel events. Call it for every bundle. */
int64_t pass_kernel_offset(struct pass *pass, const struct fields *bundle);
void pass_free(struct pass *pass);
