/* Turns events, as the kernel lays them out in its trace buffer, into records for the sorter. */
#pragma once

#include "importers/common/tracefs/description.h"
#include "importers/common/tracefs/event_sink.h"

struct decoder {
    struct event_sink sink;
    struct description description; /* the importer fills this before the first event */
    bool is_big_endian;
    size_t long_size;
    VECTOR(struct layout *) layouts; /* by the 16-bit id of an event */
    struct buffer text;
};

/* Raise this, with stats_note(), for a part of a binary file that is skipped. */
extern const struct stat_info stat_kernel_data_damaged;

void decoder_init(struct decoder *decoder, struct import *import);
/* Call once the description is filled. */
void decoder_set_machine(struct decoder *decoder, bool is_big_endian, size_t recorder_long_size);
/* The event stays in the sink until the caller pushes it. NULL if `data` is too short for its format. */
struct kernel_event *decoder_decode(struct decoder *decoder, uint32_t cpu, struct bytes data);
/* From the importer's finish(). */
void decoder_finish(struct decoder *decoder);
void decoder_free(struct decoder *decoder);
