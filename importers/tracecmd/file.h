/* A trace.dat file being read. */
#pragma once

#include "importers/common/decompressor.h"
#include "importers/common/tracefs/decoder.h"
#include "importers/common/tracefs/stored_file.h"
#include "importers/tracecmd/twins.h"

/* Where one CPU's pages of one trace buffer lie. */
struct cpu_extent {
    uint32_t cpu, page_size;
    uint64_t offset, size;
    bool is_compressed;
};

/* How the recording's clock turns into nanoseconds. */
struct time_scale {
    uint32_t multiplier, shift; /* a multiplier of 0 leaves times as they are */
    int64_t offset;
};

struct tracecmd_file {
    struct trace *trace;
    struct stored_file stored;
    struct decoder decoder;
    struct decompressor *decompressor; /* NULL if the file names no compression */

    bool is_big_endian;
    uint32_t page_size;
    struct time_scale time_scale;
    VECTOR(struct cpu_extent) extents;
    VECTOR(uint32_t) busy_cpus; /* those that gave the recorder any events */
    struct twins twins;
    bool is_cut_off;
};

/* Reads at most `size` bytes. Valid until the file is read again. */
static inline struct binary tracecmd_at(struct tracecmd_file *file, uint64_t offset, uint64_t size)
{
    return (struct binary){stored_file_read(&file->stored, offset, size), file->is_big_endian, false};
}

/* Replaces `out` with the compressed block at `*offset`, and moves past it. On failure `out` holds what came
 * before the damage, which is counted. */
bool tracecmd_unpack(struct tracecmd_file *file, uint64_t *offset, struct buffer *out);
/* Counts damage to `what`. */
void tracecmd_note_damage(struct tracecmd_file *file, const char *what, uint64_t offset);
