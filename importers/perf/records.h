/* The records of a perf.data file. In its pipe form these also carry all that the file form has in its
 * header. */
#pragma once

#include "importers/common/decompressor.h"
#include "importers/common/tracefs/decoder.h"
#include "importers/perf/samples.h"
#include "importers/perf/tasks.h"

struct perf_reader {
    struct trace *trace;
    bool is_big_endian;
    struct attributes attributes;
    struct perf_tasks tasks;
    struct decoder decoder;

    uint64_t offset;          /* in the file, of the record being read */
    uint64_t skipping;        /* bytes that remain of a payload we do not read */
    bool is_lost;             /* a record's size was impossible, so the next cannot be found */
    uint64_t other_samples;   /* that are not of tracepoints */
    uint64_t untimed_samples; /* that lack a time or a CPU */
    struct decompressor *decompressor;
    struct buffer unpacked; /* the start of a record that the next compressed one completes */
};

/* Reads the whole records at the front of `data`, and returns their size. */
size_t perf_read_records(struct perf_reader *reader, struct bytes data);
/* One of the facts about the recording that perf calls features. */
void perf_read_feature(struct perf_reader *reader, uint64_t id, struct bytes content);
bool perf_wants_feature(uint64_t id);
