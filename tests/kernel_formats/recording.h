/* Small recordings in each format, and what every format must make of them. */
#pragma once

#include "tests/kernel_formats/writers/perf_writer.h"
#include "tests/kernel_formats/writers/tracecmd_writer.h"
#include "tests/support/query.h"
#include "tests/support/test.h"

struct recording {
    VECTOR(struct machine_event) events;
};

/* One event of each kind. */
struct recording recording_of_every_kind(void);
void assert_shows_every_kind(const struct trace *trace);
/* Threads that wake one another and switch, at whole microseconds. */
struct recording recording_of_scheduling(uint64_t seed, uint32_t cpus, size_t count);

/* Free these. */
struct buffer recording_as_tracecmd(const struct recording *recording, const struct tracecmd_style *style);
struct buffer recording_as_perf(const struct recording *recording, const struct perf_style *style);
struct buffer recording_as_text(const struct recording *recording);
/* These also free the writer. */
struct buffer finish_tracecmd(struct tracecmd_writer *writer);
struct buffer finish_perf(struct perf_writer *writer);

/* Loads and frees `file`. */
struct trace *load_buffer(struct buffer file);
/* Loads `file` as from a pipe, where it cannot be sought in. */
struct trace *load_through_pipe(struct bytes file);
/* Replaces the first `old` in `file` with as many other bytes. */
void overwrite(struct buffer *file, const char *old, const char *replacement);

/* Each event as "name: key=value ...", without the resolved ids. */
#define EVENTS_SQL                                                                                                     \
    "SELECT name || ':' || coalesce((SELECT group_concat(' ' || key || '=' || coalesce(int_value, string_value), '') " \
    "FROM (SELECT * FROM args a WHERE a.arg_set_id = e.arg_set_id AND key NOT GLOB '*u[pt]id' ORDER BY key)), '') "    \
    "FROM ftrace_event e ORDER BY ts, id"
#define WARNINGS_SQL \
    "SELECT name, value, detail FROM stats WHERE value > 0 AND severity != 'info' ORDER BY name, idx"
#define STATES_SQL \
    "SELECT ts, dur, tid, state FROM thread_state JOIN thread USING (utid) ORDER BY ts, tid, state"
