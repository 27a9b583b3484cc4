/* Draws the rows of sql/events/list.sql. */
#pragma once

#include "tui/app/rows.h"
#include "tui/terminal/canvas.h"

struct event_list {
    const struct rows *rows;
    size_t top, selected;
    int64_t trace_start, trace_end;
    int scrolled; /* columns of the details that are off to the left */
};

/* A line of headings, and then the rows. */
void event_list_draw(const struct event_list *list, struct area area, bool has_focus);
/* All that is known of the selected event, under a rule. */
void event_list_draw_selected(const struct event_list *list, struct area area);
/* The selected event as one line. */
void event_list_print_selected(const struct event_list *list, struct buffer *out);
