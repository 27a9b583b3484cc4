/* Calls as the function_graph tracer draws them, turned back into its entry and exit events:
 *
 *     tracefs     360.774522 |   1)   sh-4802   |   0.541 us    |    kfree();
 *     trace-cmd   sh-4802  [001]  360.774522: funcgraph_entry:   0.541 us   |    kfree();
 */
#pragma once

#include "importers/ftrace_text/events.h"

/* All zeros is a graph with no calls yet. */
struct graph {
    struct map cpu_times; /* the latest time given to an event of each CPU */
    struct buffer event;
};

/* Reads the columns that tracefs prints with the options funcgraph-abstime and funcgraph-proc. */
bool graph_line_parse(struct bytes text, struct event_line *line);
/* Whether the event of a line from `trace-cmd report` is such a drawing. */
bool graph_is_drawn_in(const struct event_line *line);
/* For the lines above. False if what they draw is not understood. */
bool graph_push(struct graph *graph, struct printed_events *events, struct event_line line);
/* The lines that only set off a change of task. */
bool graph_is_ornament(struct bytes text);
void graph_free(struct graph *graph);
