/* Threads, processes and slices as they are named in sentences. */
#pragma once

#include "model/trace.h"

/* "journal 167". ROW_NONE, or a key that is not in the trace, adds nothing. */
void label_thread(struct buffer *out, const struct trace *trace, uint32_t utid);
/* "frameapp 152". A process with no name goes by its main thread's, and a path by its last part. */
void label_process(struct buffer *out, const struct trace *trace, uint32_t upid, uint32_t main_thread);
/* In double quotes, and cut short if it is very long. */
void label_quoted(struct buffer *out, struct bytes name);
