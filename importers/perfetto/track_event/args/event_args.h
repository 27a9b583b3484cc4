/* The args of track events. Most are written while the file is read. Those that need a descriptor that may
 * still come, or the process that holds a pid, wait as bytes for the second phase. */
#pragma once

#include "importers/perfetto/track_event/args/writer.h"
#include "importers/perfetto/track_event/chrome_processes.h"
#include "importers/perfetto/track_event/memo.h"

/* Small enough for a sorter record. 0 is no args. */
typedef uint64_t args_ticket;

struct waiting_args {
    struct bytes fields;
    uint32_t generation, revision;
    bool is_written;
    arg_set_id set;
};

struct event_args {
    struct arg_writer writer;
    struct chrome_processes *chrome_processes;
    const struct sequences *sequences;
    struct memo memo;
    VECTOR(struct waiting_args) waiting;
    struct arena waiting_bytes;
};

void event_args_init(struct event_args *args, struct import *import, struct chrome_processes *chrome);
void event_args_free(struct event_args *args);

/* The first phase. `fields` are those of a TrackEvent that do not say what, when or where it is. */
args_ticket event_args_read(struct event_args *args, const struct sequence *sequence, struct bytes fields);
/* The second phase. Also does what the fields tell of: log lines, and processes starting and ending. `utid`
 * may be ROW_NONE. */
arg_set_id event_args_redeem(struct event_args *args, args_ticket ticket, int64_t ts, uint32_t utid);

/* The text value of the first debug annotation in `fields`. */
struct bytes event_args_first_text(struct bytes fields);
