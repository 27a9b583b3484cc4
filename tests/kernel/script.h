/* Perfetto traces of kernel events, from a script with one event a line:
 *
 *     TIME CPU TID NAME field=12 other='text'
 *
 * A line that starts with "packet" is in the notation of tests/perfetto/notation.h instead. */
#pragma once

#include "tests/perfetto/notation.h"

void script_encode(struct buffer *out, const char *script);
struct trace *script_load(const char *script);

#define assert_script(script, sql, expected)              \
    do {                                                  \
        struct trace *const trace_ = script_load(script); \
        assert_query(trace_, sql, expected);              \
        trace_free(trace_);                               \
    } while (0)

#define MACHINE(release, machine) "packet{45{1{1:'Linux' 3:'" release "' 4:'" machine "'}}}\n"
#define STATES "SELECT s.ts, s.dur, tid, state FROM thread_state s JOIN thread USING (utid) ORDER BY s.id"
#define TRACK_SLICES \
    "SELECT s.ts, s.dur, s.name, t.name FROM slice s JOIN track t ON t.id = s.track_id ORDER BY s.id"
#define SAMPLES \
    "SELECT c.ts, t.name, CAST(c.value AS INT) FROM counter c JOIN track t ON t.id = c.track_id ORDER BY c.id"
#define EVENT_ARGS \
    "SELECT e.name, key, display_value FROM ftrace_event e JOIN args USING (arg_set_id) ORDER BY e.id, key"
