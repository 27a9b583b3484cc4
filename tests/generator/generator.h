/* Seeded, made-up traces of any size and shape, for the benchmark, the fuzzers and tests. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "model/buffer.h"

struct trace_shape {
    uint64_t seed;
    uint64_t events;
    uint64_t cpus; /* kernel formats only */
    uint64_t threads;
    uint64_t depth;    /* of the deepest stack of slices */
    uint64_t names;    /* how many distinct slice names */
    uint64_t args;     /* on each slice; application formats only */
    uint64_t shuffled; /* 1 to write the slices of JSON in no order at all */
};

#define SMALL_SHAPE        \
    ((struct trace_shape){ \
        .seed = 1, .events = 400, .cpus = 2, .threads = 6, .depth = 3, .names = 5, .args = 3})

/* The kernel formats hold the same recording: scheduling, and slices from markers. */
void generate_kernel_proto(const struct trace_shape *shape, FILE *out);
void generate_kernel_text(const struct trace_shape *shape, FILE *out);
void generate_tracecmd(const struct trace_shape *shape, FILE *out);
void generate_perf(const struct trace_shape *shape, FILE *out);
/* The application formats hold the same slices. */
void generate_track_events(const struct trace_shape *shape, FILE *out);
void generate_json(const struct trace_shape *shape, FILE *out);

struct generator {
    const char *name;
    void (*generate)(const struct trace_shape *shape, FILE *out);
};

/* Ends with a NULL name. */
extern const struct generator generators[];

/* The whole trace. Free the result. */
struct buffer generate_in_memory(const struct generator *generator, const struct trace_shape *shape);
