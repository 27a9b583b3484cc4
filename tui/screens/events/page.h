/* A cursor in the list of events. Only a page of rows around it is ever fetched, so the list may be of any
 * length. The cursor names an event rather than a row, and so stays put when the filter changes. */
#pragma once

#include "tui/app/query.h"

/* As in sql/events/list.sql. */
enum event_column {
    EVENT_COLUMN_TS,
    EVENT_COLUMN_PLACE,
    EVENT_COLUMN_KIND,
    EVENT_COLUMN_CPU,
    EVENT_COLUMN_THREAD,
    EVENT_COLUMN_TID,
    EVENT_COLUMN_NAME,
    EVENT_COLUMN_DUR,
    EVENT_COLUMN_DETAILS,
    EVENT_COLUMN_SLICE_ID,
};

struct event_position {
    int64_t ts, place;
};

struct event_page {
    struct query *query;
    struct buffer filter;
    struct event_position cursor;
    struct event_position centre; /* of the page that was asked for */
    size_t height;                /* of the list on the screen; 0 until it is drawn */
    size_t reach;                 /* rows asked for on each side of the centre */
};

/* The page's rows, which may be those of the last page while the next is on its way. */
const struct rows *event_page_rows(struct event_page *page);
/* For key handlers. */
const struct rows *event_page_wait(struct event_page *page);

/* The row of the first event at or after the cursor, or else the last. SIZE_MAX if there are no rows. */
size_t event_page_selected(const struct event_page *page);

void event_page_select(struct event_page *page, size_t row);
void event_page_jump(struct event_page *page, struct event_position position);
void event_page_set_filter(struct event_page *page, const char *filter);
