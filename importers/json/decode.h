/* From the fields of an event to records in the sorter. */
#pragma once

#include "importers/json/record.h"
#include "importers/json/writers.h"

struct json_decoder {
    struct trace *trace;
    struct writers *writers;
    struct stream *stream;
    struct json_fields fields; /* of the present event */
    uint64_t offset;           /* where it starts in the file */
    const char *first_lack;    /* what the first skipped event did not have, or NULL */
    struct buffer text, label, args;
    /* A begin waits for one more record, in case that is its end. */
    bool holds_begin;
    int64_t begin_ts;
    struct json_record begin;
};

void json_decode_event(struct json_decoder *decoder);
/* Call after the last event. */
void json_decoder_flush(struct json_decoder *decoder);
void json_decoder_free(struct json_decoder *decoder);
