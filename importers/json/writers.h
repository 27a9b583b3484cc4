/* The pairs of pid and tid that events name, numbered densely. Their rows are looked up when first needed,
 * which is in time order. */
#pragma once

#include "importers/common/import.h"
#include "importers/json/fields.h"

struct writer {
    int64_t pid, tid;
    uint32_t utid, upid, track; /* or ROW_NONE */
};

struct writers {
    struct import *import;
    VECTOR(struct writer) all;
    struct map numbers; /* (pid, tid) to a place in `all`, plus 1 */
    uint32_t latest;
    struct buffer scratch;
};

/* The number of the event's writer. An event without a tid belongs to the main thread. */
uint32_t writers_intern(struct writers *writers, const struct json_fields *fields);

uint32_t writer_process(struct writers *writers, uint32_t number);
uint32_t writer_thread(struct writers *writers, uint32_t number);

static inline uint32_t writer_track(struct writers *writers, uint32_t number)
{
    struct writer *writer = &writers->all.items[number];

    if (writer->track == ROW_NONE)
        writer->track = tracks_of_thread(writers->import->tracks, writer_thread(writers, number));
    return writer->track;
}

/* Gives a row to each thread and process that was only mentioned. */
void writers_finish(struct writers *writers);
void writers_free(struct writers *writers);
