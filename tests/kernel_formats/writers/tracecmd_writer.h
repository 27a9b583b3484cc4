/* Writes trace.dat files of any size in little memory. It keeps a temporary file open for each CPU. */
#pragma once

#include "tests/kernel_formats/writers/machine.h"

struct tracecmd_style {
    struct machine machine;
    int version;             /* 6 or 7 */
    const char *compression; /* version 7: "zstd", "zlib" or NULL */
    const char *instance;    /* the buffer that holds the events, or NULL for the top one */
    const char *time_offset; /* the text of a --ts-offset option, or NULL */
    uint32_t
        tsc_multiplier; /* 0 unless times are in cycles, which are worth this many halves of a nanosecond */
};

struct tracecmd_writer;

struct tracecmd_writer *tracecmd_writer_new(const struct tracecmd_style *style);
/* Each CPU's events come in time order. An event is smaller than a page. */
void tracecmd_writer_add(struct tracecmd_writer *writer, const struct machine_event *event);
/* The kernel dropped `count` events before the CPU's next one. */
void tracecmd_writer_lose(struct tracecmd_writer *writer, uint32_t cpu, uint64_t count);
/* Writes the file, without seeking in it, and frees the writer. */
void tracecmd_writer_finish(struct tracecmd_writer *writer, FILE *out);
