/* The user's query and its rows. */
#pragma once

#include "tui/app/app.h"
#include "tui/widgets/grid.h"

enum id_kind {
    ID_OF_THREAD,
    ID_OF_PROCESS,
    ID_KIND_COUNT,
    ID_NONE = ID_KIND_COUNT
};

struct results {
    struct app *app;
    struct query *query;
    struct query *names[ID_KIND_COUNT]; /* a row for each utid, and for each upid */
    struct query *slice_check;
    struct grid grid;
};

/* The struct must not move afterwards. */
void results_open(struct results *results, struct app *app);
void results_close(struct results *results);

void results_run(struct results *results, const char *sql);
/* Takes in the rows that have come. Call it before anything reads the grid. */
void results_update(struct results *results);

void results_draw(struct results *results, struct area area, bool has_focus);
/* Such as "12 rows in 3 ms". */
void results_print_status(const struct results *results, struct buffer *out);

/* Where the selected row leads. It may wait. */
struct link results_selected_link(struct results *results);
