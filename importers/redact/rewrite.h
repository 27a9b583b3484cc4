/* The second pass: writes what is allowed of each packet. */
#pragma once

#include "importers/redact/interned.h"
#include "importers/redact/ownership.h"

enum {
    COMPACT_FIELDS = 13
};

struct sequence_rewrite {
    struct interned interned;
    int32_t thread_pid; /* of its latest thread descriptor, for events that name no track */
};

struct rewrite {
    const struct redact_io *io;
    const struct survey *survey;
    const struct target *target;
    const struct ownership *ownership;
    struct redact_report *report;

    struct pass pass;
    struct filter filter; /* holds the output that is not written yet */
    const struct raw_packet *packet;
    struct sequence_rewrite *sequence; /* of that packet */
    VECTOR(struct sequence_rewrite) sequences;
    struct map open_frames; /* the target's, by cookie */

    /* Scratch space for one CompactSched. */
    struct buffer columns[COMPACT_FIELDS];
    VECTOR(struct compact_name) names;
};

/* Fill in the first five members, and leave the rest as zeros. */
bool rewrite_run(struct rewrite *rewrite, struct input *input, struct error *err);
void rewrite_free(struct rewrite *rewrite);

/* Each adds to the output what may stay of one field of the present packet, and says whether anything did.
 * They report damage in filter.met_damage. */
typedef bool content_rewriter(struct rewrite *rewrite, const struct wire_field *field);

content_rewriter rewrite_kernel_events;
content_rewriter rewrite_process_tree, rewrite_process_stats, rewrite_packages, rewrite_log, rewrite_frame,
    rewrite_gpu_memory;
content_rewriter rewrite_descriptor, rewrite_track_event;
void rewrite_compact_sched(struct rewrite *rewrite, const struct wire_field *field, int64_t clock_offset);

/* The process that wrote the present packet, as far as is known; 0 if it is not. */
int32_t rewrite_writer(const struct rewrite *rewrite);

/* As fields_read(), noting any damage. */
static inline bool rewrite_read(struct rewrite *rewrite, struct fields *fields, struct bytes message)
{
    const bool is_sound = fields_read(fields, message);

    rewrite->filter.met_damage |= !is_sound;
    return is_sound;
}
