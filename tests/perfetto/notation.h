/* Protobuf messages from a short notation, so that a test shows its input:
 *
 *     packet{ts:100 seq:1 event{type:BEGIN name:'draw' 9000:[1 2]}}
 *
 * A field is a number or a word from notation.c. A value is a whole number, such a word, a real, #fixed64,
 * 'text', [packed values] or {a message}. */
#pragma once

#include "tests/support/query.h"
#include "tests/support/test.h"

__attribute__((format(printf, 2, 3))) void encode(struct buffer *out, const char *format, ...);
/* Loads `encoded`, and frees it. */
struct trace *load_encoded(struct buffer *encoded);
struct trace *load_notation(const char *notation);

/* The sum of a counter in `stats`. */
int64_t stat_value(const struct trace *trace, const char *name);

/* Thread 11 of process 10, as track 1. */
#define WORKER "packet{ts:0 seq:1 flags:CLEARED track{uuid:1 thread{pid:10 tid:11 thread_name:'worker'}}}"
#define SLICES "SELECT ts, dur, name FROM slice ORDER BY id"
#define SLICE_ARGS "SELECT key, display_value FROM slice s JOIN args USING (arg_set_id) ORDER BY s.id, key"
