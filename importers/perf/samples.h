/* The events that perf was asked to record ("attributes"), which say what each sample holds. */
#pragma once

#include "importers/common/tracefs/binary.h"
#include "model/map.h"
#include "model/memory.h"

struct attribute {
    bool is_tracepoint;
    uint64_t config; /* a tracepoint's id */
    uint64_t sample_type, read_format;
    bool ends_records_with_id; /* records that are not samples end with a sample's place and time */
};

/* All zeros is an empty list. */
struct attributes {
    VECTOR(struct attribute) all;
    struct map place_of_id;
};

struct sample {
    bool has_time;
    int64_t ts;
    int32_t pid, tid; /* in perf's own pid namespace; -1 if unknown */
    bool has_cpu;
    uint32_t cpu;
    struct bytes raw; /* empty unless it is a tracepoint's */
};

/* Takes a perf_event_attr from the front of `in`. */
struct attribute attribute_take(struct binary *in);
/* `ids` lists those that its samples carry. */
void attributes_add(struct attributes *attributes, struct attribute attribute, struct binary ids);
void attributes_free(struct attributes *attributes);

/* False if the sample is damaged. */
bool sample_parse(const struct attributes *attributes, struct binary body, struct sample *sample);
/* The place and time that end any other record, as far as the file has them. */
struct sample sample_parse_trailer(const struct attributes *attributes, struct binary body);
