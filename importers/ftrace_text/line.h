/* The columns that every printed kernel event starts with:
 *
 *     tracefs     kworker/0:1-45   (   45) [002] d.h1.  316.196720: sched_waking: comm=...
 *     trace-cmd   kworker/0:1-45   [002]   316.196720: sched_waking:     comm=...
 *     latency     kworker/-45      2d.h1.  316.196720: sched_waking:     comm=...
 *     perf        kworker/0:1   45/45 [002]   316.196720: sched:sched_waking: comm=...
 *
 * A task name may hold anything, so a line is read outwards from its CPU column. */
#pragma once

#include "model/bytes.h"

enum {
    LINE_ID_UNKNOWN = -1
};

struct event_line {
    struct bytes task; /* empty where the kernel had forgotten the name */
    int32_t tid, tgid; /* or LINE_ID_UNKNOWN */
    uint32_t cpu;
    int64_t ts;
    struct bytes flags; /* empty if the column is not there */
    struct bytes event; /* all that follows the time */
    bool is_from_perf;
};

/* False if `text` is not an event, or its CPU or time is out of range. */
bool event_line_parse(struct bytes text, struct event_line *line);

/* Parts of the above, for columns that come in another order. */

/* "name-tid", with any padding. */
bool event_line_parse_task(struct bytes text, struct event_line *line);
/* "14.237" or "14" of a unit that is `unit_ns` long, which is a power of ten up to a second. */
bool event_line_scan_decimal(struct bytes *rest, int64_t unit_ns, int64_t *ns);
