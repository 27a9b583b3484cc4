/* An answer in plain English. */
#pragma once

#include "sql/triage/why/question.h"

/* The name of a kind of part in SQL, such as "woken_by_thread". */
const char *part_kind_name(const struct trace *trace, const struct part *part);

/* One line of the tree, such as: journal 167 blocked (state D) in "write+fsync", woken by an interrupt */
void words_describe(struct buffer *out, const struct trace *trace, const struct answer *answer,
                    const struct part *part);

/* A few sentences that follow the largest parts to the cause. */
void words_tell_story(struct buffer *out, const struct trace *trace, const struct answer *answer);

/* What limits the answer, if anything does. */
void words_add_caveat(struct buffer *out, const struct trace *trace, const struct answer *answer);

/* What the story shares with the lines. */

/* "trace", or "window" if only that was loaded. */
const char *words_extent(const struct trace *trace);
/* "asleep", "blocked (state D)" or "stopped". */
void words_add_wait(struct buffer *out, const struct trace *trace, const struct part *wait);
/* The slice, kernel function and disk requests of a wait, after a space or a comma; nothing if it has none.
 */
void words_add_circumstances(struct buffer *out, const struct trace *trace, const struct part *wait);
/* "an interrupt", "interrupt virtio0" or "softirq NET_RX". */
void words_add_interrupt(struct buffer *out, const struct trace *trace, string_id slice_name);
/* The name of the part's slice, with its parent's if it is only a system call or a binder transaction. */
void words_add_slice(struct buffer *out, const struct trace *trace, const struct part *part);
/* The mean over a part's running time; 0 unless most of that time has a known frequency. */
double part_frequency_khz(const struct part *running);
