/* The timeline's state, shared by the files of this folder only. */
#pragma once

#include "tui/app/app.h"
#include "tui/screens/timeline/tree.h"
#include "tui/screens/timeline/viewport.h"

/* What a line draws, in the terms of timeline_cells(). */
struct band {
    enum {
        BAND_NONE,
        BAND_LOAD,
        BAND_STATES,
        BAND_STAYS,
        BAND_SLICES,
        BAND_SAMPLES,
        BAND_REPORTED,
        BAND_KEPT
    } kind;
    const char *source;
    int64_t key;
    int line;
    bool is_frames; /* its slices are Android's frames, which may be janky */
};

/* The columns that every statement in cells.sql starts with. */
enum {
    CELL_INDEX,
    CELL_WIDTH,
    CELL_EXTRA,
    LOAD_BUSY = CELL_EXTRA
};

/* The queries of one line. They follow it as the tree scrolls, so only new lines ask anything. */
struct line_queries {
    struct band band;
    uint64_t last_frame;
    struct query *cells, *matches;
};

/* A row made from the result of a query. */
struct kept_span {
    const char *name;
    struct link link;
};

struct kept_row {
    struct arena texts;
    VECTOR(struct kept_span) spans;
};

struct search {
    char *text; /* NULL when there is no search */
    VECTOR(uint32_t) nodes;
    struct query *by_name, *by_args;
    int64_t current; /* among all the matches; -1 before the first jump */
};

struct timeline {
    struct app *app;
    struct selection *selection;
    struct tree tree;
    struct viewport view;
    bool is_loaded;
    int64_t cpu_count;
    int64_t busy_span; /* what the shares beside the names are shares of */

    struct scroll scroll; /* only its cursor is a place on the screen; the pinned lines do not scroll */
    size_t top, fixed_lines;
    bool picks_events; /* moving to another line selects what is under the cursor, not the line's owner */
    bool is_extending; /* moving the cursor changes the range */
    struct buffer range_utids, range_cpus, range_tracks;
    VECTOR(int64_t) marks; /* in time order */
    VECTOR(struct kept_row) kept;
    struct search search;
    char *former_filter;

    struct query *lookup, *follower, *overview, *warm_up;
    VECTOR(struct line_queries) line_queries;
    uint64_t frame;
    struct area overview_area, ruler_area, lines_area;
    int label_width;
    struct key press; /* where the mouse button went down */
};

static inline struct line timeline_line(const struct timeline *timeline)
{
    return timeline->tree.lines.items[timeline->scroll.cursor];
}

static inline struct node *timeline_node(const struct timeline *timeline)
{
    return tree_node(&timeline->tree, timeline_line(timeline).node);
}

/* load.c */
void timeline_load(struct timeline *timeline);

/* bands.c */
/* The line's own node, or the one inside it that it draws while it is folded. */
const struct node *node_drawn_on(const struct timeline *timeline, struct line line);
struct band band_of_line(const struct timeline *timeline, struct line line);
struct line_queries *queries_of_band(struct timeline *timeline, struct band band);
void ask_cells(struct query *query, struct band band, int64_t start, int64_t step, int cells);

/* paint.c */
void paint_line(struct timeline *timeline, struct area area, struct line line);
/* `full` is the busy time that fills a cell. */
void paint_load(struct area area, const struct rows *rows, double full, struct style style);
int64_t load_peak(const struct rows *rows);
void paint_legend(void *state, struct area area);

/* labels.c */
/* The column of the fold mark. */
int label_indent(const struct timeline *timeline, struct line line);
void draw_label(const struct timeline *timeline, struct area area, struct line line, bool is_first_shown);

/* ruler.c */
/* Asks for the load over the whole trace. */
void ask_overview(const struct timeline *timeline);
/* Returns how many lines it took. */
int draw_heading(struct timeline *timeline, struct area area);

/* draw.c */
void timeline_draw(void *state, struct area area, bool has_focus);
/* The part of a line's cells that the selection covers. */
struct area cells_of_item(const struct timeline *timeline, struct area area);
/* The place among the tree's lines of what is drawn on line `y` of `lines_area`. It may be past the last. */
size_t timeline_place_at(const struct timeline *timeline, int y);

/* select.c */
void timeline_set_line(struct timeline *timeline, size_t place);
/* Unfolds as far as it takes to show a line of a node, and puts the cursor there. */
void timeline_jump_to_line(struct timeline *timeline, uint32_t node, int line);
/* After the lines have changed: finds the cursor's line again, and selects anew if it has gone. */
void timeline_find_line(struct timeline *timeline);
/* Selects for the cursor's line and time, or extends the range to there. */
void timeline_select_here(struct timeline *timeline);
void timeline_step(void *state, int direction);
void timeline_reveal(void *state, struct link link);
void timeline_follow(void *state, int direction);
void timeline_enter(void *state);

/* range.c */
void range_begin(struct timeline *timeline);
void range_extend(struct timeline *timeline);
/* Lists what the range's lines hold. */
void range_gather(struct timeline *timeline);
void range_lines(const struct timeline *timeline, size_t *first, size_t *last);

/* finder.c */
void finder_init(struct timeline *timeline);
void finder_free(struct search *search);
void finder_open(void *state);
void finder_clear(struct timeline *timeline);
void finder_next(void *state, int direction);
/* Starts the slow part of a search once the quick part has ended. Returns the number of slices so far. */
int64_t finder_advance(struct timeline *timeline);

/* arrange.c */
void arrange_fold(void *state);
void arrange_fold_all(void *state);
void arrange_pin(void *state);
void arrange_sort(void *state);
void arrange_nest(void *state);
void arrange_open_filter(void *state);
void arrange_set_filter(void *state, const char *text);

/* kept.c */
void kept_add_row(void *state, const char *title, const struct rows *rows);
void kept_free(struct kept_row *row);

/* mouse.c */
void timeline_mouse(void *state, struct key key);
