/* A pane's standing question. Its statement runs off the drawing thread, and the screen is drawn again
 * when rows arrive. Asking the same thing again costs nothing, so the usual way is to ask in draw():
 *
 *     QUERY_ASK(pane->query, thread_sql, BIND_INTEGER(":utid", utid));
 *     const struct rows *rows = query_rows(pane->query);
 *
 * A key handler that needs the answer calls query_wait() in between. The app shows progress, reports a
 * failure of our own SQL, and cancels on Esc or Ctrl-C. Only the drawing thread calls these functions. */
#pragma once

#include "model/error.h"
#include "tui/app/rows.h"

struct app;
struct query;

/* Each lane has connections and threads of its own, so a slow statement holds up only its own lane. */
enum query_lane {
    LANE_FRAME, /* the timeline's look-ups, which are always quick */
    LANE_PANE,  /* all our other statements */
    LANE_IDLE,  /* work that nobody waits for: it shows no progress, and Esc leaves it running */
    LANE_USER,  /* what the user typed: may be several statements; the last one's rows stream in */
    LANE_COUNT,
};

enum query_state {
    QUERY_UNASKED,
    QUERY_RUNNING,
    QUERY_DONE,
    QUERY_FAILED,
    QUERY_CANCELLED
};

/* A statement stops here, so that a runaway result cannot use up the machine's memory. */
#define QUERY_MAX_BYTES ((size_t)512 << 20)

struct parameter {
    const char *name; /* with its colon; one that the statement lacks is ignored */
    struct datum value;
};

#define BIND_INTEGER(name, number) ((struct parameter){name, {.type = DATUM_INTEGER, .integer = (number)}})
/* A NULL string binds NULL. */
#define BIND_TEXT(name, string) ((struct parameter){name, {.type = DATUM_TEXT, .text = (string)}})
#define BIND_NULL(name) ((struct parameter){name, {.type = DATUM_NULL}})

/* The app frees it, after closing every view. */
struct query *query_new(struct app *app, enum query_lane lane);

/* Starts the statement, cancelling the one before, unless it and its parameters are what was last asked.
 * Everything is copied. */
void query_ask(struct query *query, const char *sql, const struct parameter *parameters, size_t count);
#define QUERY_ASK(query, sql, ...)                                 \
    query_ask(query, sql, (const struct parameter[]){__VA_ARGS__}, \
              sizeof((const struct parameter[]){__VA_ARGS__}) / sizeof(struct parameter))

/* Holds back later keys until the statement ends, and gives its rows: none if it failed or was cancelled.
 * For key handlers, never for draw(). Other queries' rows may change meanwhile. */
const struct rows *query_wait(struct query *query);

/* Never NULL, and at one address for the query's life. While a statement runs these are the rows of the
 * one before, so that nothing flickers; in LANE_USER they are its rows so far. They change only between
 * calls of a view's functions, in query_wait() and in query_forget(). */
const struct rows *query_rows(const struct query *query);

/* True once after each change of the rows: the time to rebuild what was derived from them. */
bool query_take_change(struct query *query);

enum query_state query_state(const struct query *query);
/* Why it failed. The offset counts from the start of the SQL. */
const struct error *query_error(const struct query *query);
/* Whether the rows stopped at QUERY_MAX_BYTES. */
bool query_is_cut_short(const struct query *query);
/* How long it has run, or ran. */
int64_t query_elapsed_ns(const struct query *query);
/* The statement behind the rows, with the parameters' values written in; "" if there is none yet. */
const char *query_text(const struct query *query);

/* It stays cancelled until something else is asked, or until query_forget(). */
void query_cancel(struct query *query);
/* Cancels, drops the rows, and lets the same question be asked again. */
void query_forget(struct query *query);
