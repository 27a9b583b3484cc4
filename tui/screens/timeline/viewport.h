/* The stretch of time on the screen, and the cursor in it. Each cell covers the same whole number of
 * nanoseconds, so panning never changes what falls in a cell. */
#pragma once

#include "tui/app/selection.h"

struct viewport {
    struct selection *selection; /* holds `from`, `to` and `cursor` */
    int64_t trace_start, trace_end;
    int cells;
};

int64_t viewport_step(const struct viewport *view);
/* The step at which the whole trace fits. */
int64_t viewport_whole_step(const struct viewport *view);
/* -1 for any time before the first cell, and `cells` for any after the last. */
int viewport_cell_of(const struct viewport *view, int64_t ts);
int64_t viewport_time_of(const struct viewport *view, int cell);
int viewport_cursor_cell(const struct viewport *view);

/* Keeps the stretch of time, as nearly as the new number of cells allows. */
void viewport_resize(struct viewport *view, int cells);

/* These keep the view within the trace, and the cursor within the view. */
void viewport_show_all(struct viewport *view);
/* Halves the step `levels` times, or doubles it if negative. The cursor stays in its cell. */
void viewport_zoom(struct viewport *view, int levels);
/* The cursor stays in its cell. */
void viewport_pan(struct viewport *view, int cells);
/* Pans if the cursor would leave the screen. */
void viewport_move_cursor(struct viewport *view, int64_t ts);
/* Puts the span in the middle, taking `percent` of the width. */
void viewport_fit(struct viewport *view, int64_t ts, int64_t dur, int percent);
/* Puts the cursor on the span's start, and moves or zooms only as much as it takes to see it well. */
void viewport_bring_in(struct viewport *view, int64_t ts, int64_t dur);
