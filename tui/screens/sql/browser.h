/* The schema browser: tables and functions on the left, and the selected one's columns on the right. */
#pragma once

#include "tui/app/rows.h"
#include "tui/terminal/key.h"
#include "tui/widgets/scroll.h"

/* All zeros is ready for browser_set_catalogue(). */
struct browser {
    const struct rows *catalogue;
    struct buffer filter;
    VECTOR(size_t) objects; /* the rows of those that pass the filter */
    struct scroll list, details;
    bool is_in_details; /* then the keys scroll the right side */
    struct area list_area;
};

/* Call whenever the rows have changed. */
void browser_set_catalogue(struct browser *browser, const struct rows *catalogue);
/* Keeps the objects that have `text` in their name, their description or a column's name. */
void browser_set_filter(struct browser *browser, const char *text);
/* Selects the last table that `sql` reads from, if it names one. */
void browser_follow_query(struct browser *browser, struct bytes sql);
void browser_free(struct browser *browser);

void browser_draw(struct browser *browser, struct area area, bool has_focus);
void browser_move(struct browser *browser, enum move move);
/* True if the click was on the object that was selected already. */
bool browser_click(struct browser *browser, struct key key);

/* Adds a query that uses the selected object. False if it has arguments, which the user must fill in. */
bool browser_print_example(const struct browser *browser, struct buffer *out);
