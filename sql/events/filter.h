/* Decides which events pass a filter. What repeats, such as a name or a set of args, is judged once. */
#pragma once

#include "sql/events/source.h"

struct event_filter;

/* Borrows `text`. */
struct event_filter *event_filter_new(const struct trace *trace, struct bytes text);
void event_filter_free(struct event_filter *filter);
bool event_filter_passes(struct event_filter *filter, struct event event);
