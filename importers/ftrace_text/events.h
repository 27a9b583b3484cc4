/* Turns the text of an event into the record that its binary form would give. */
#pragma once

#include "importers/common/tracefs/event_sink.h"
#include "importers/ftrace_text/line.h"

struct printed_events {
    struct event_sink sink;
    struct string_pool names;          /* of events */
    VECTOR(struct printed_type) types; /* by the id of the name, less 1 */
    struct buffer text, rewritten;
    struct memo *memo;
};

enum printed_result {
    PRINTED_EVENT,
    PRINTED_STACK,        /* the frames are on the lines that follow; nothing is pushed yet */
    PRINTED_OTHER_SAMPLE, /* from perf, but not a tracepoint */
    PRINTED_NOTHING_KNOWN,
};

void printed_events_init(struct printed_events *events, struct import *import);
/* A line that `may_be_cut` is only taken if, where we know its event's forms, it has one of them. */
enum printed_result printed_events_push(struct printed_events *events, const struct event_line *line,
                                        bool may_be_cut);
/* For a line that gave PRINTED_STACK, or an event from perf that frames follow. */
void printed_events_push_stack(struct printed_events *events, const struct event_line *line,
                               struct bytes frames);
void printed_events_free(struct printed_events *events);
