#include "tui/app/query.h"

#include <errno.h>
#include <time.h>

#include "tui/app/state.h"

struct query {
    struct app *app;
    enum query_lane lane;
    enum query_state state;
    struct buffer question; /* the statement and its parameters, to tell a repeat */
    struct job *running;
    struct job *answered; /* holds the text of `output`; in LANE_USER it is also the running one */
    struct job_output output;
    struct rows rows;
    bool has_changed;
    int64_t started, ended;
};

int64_t clock_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

bool queries_open(struct queries *queries, struct database *database, struct error *err)
{
    if (!doorbell_open(&queries->bell))
        return fail_with(err, ERROR_IO, "cannot make a pipe: %s", strerror(errno));
    for (int lane = 0; lane < LANE_COUNT; lane++)
        queries->lanes[lane] = lane_new(database, &queries->bell, (enum query_lane)lane);
    return true;
}

void queries_close(struct queries *queries)
{
    for (size_t i = 0; i < queries->all.count; i++) {
        query_forget(queries->all.items[i]);
        buffer_free(&queries->all.items[i]->question);
        free(queries->all.items[i]);
    }
    vector_free(&queries->all);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        lane_free(queries->lanes[lane]);
    doorbell_close(&queries->bell);
}

struct query *query_new(struct app *app, enum query_lane lane)
{
    struct query *query = memory_zeroed(1, sizeof *query);

    query->app = app;
    query->lane = lane;
    vector_push(&app->queries.all, query);
    return query;
}

static void publish_rows(struct query *query)
{
    const struct job_output *output = &query->output;
    const size_t count = output->column_count > 0 ? output->data.count / (size_t)output->column_count : 0;

    query->rows = (struct rows){count, output->column_count, output->names, output->data.items};
    query->has_changed = true;
}

static void drop_answer(struct query *query)
{
    job_release(query->answered);
    query->answered = NULL;
    vector_free(&query->output.data);
    query->output = (struct job_output){0};
    publish_rows(query);
}

static void stop_running(struct query *query, enum query_state state)
{
    if (query->running && query->running == query->answered)
        job_cancel(query->running);
    else
        job_release(query->running);
    query->running = NULL;
    query->state = state;
    query->ended = clock_now();
}

void query_cancel(struct query *query)
{
    if (!query->running)
        return;
    stop_running(query, QUERY_CANCELLED);
}

void query_forget(struct query *query)
{
    stop_running(query, QUERY_UNASKED);
    drop_answer(query);
    query->question.size = 0;
}

static void write_question(struct buffer *out, const char *sql, const struct parameter *parameters,
                           size_t count)
{
    buffer_add(out, bytes_of(sql, strlen(sql) + 1));
    for (size_t i = 0; i < count; i++) {
        const struct datum *value = &parameters[i].value;

        buffer_add_text(out, parameters[i].name);
        buffer_add_byte(out, (uint8_t)value->type);
        if (value->type == DATUM_TEXT && value->text)
            buffer_add(out, bytes_of(value->text, strlen(value->text) + 1));
        else if (value->type == DATUM_BLOB)
            buffer_add(out, bytes_of(value->text, value->size));
        else if (value->type == DATUM_INTEGER || value->type == DATUM_REAL)
            buffer_add(out, bytes_of(&value->integer, sizeof value->integer));
    }
}

void query_ask(struct query *query, const char *sql, const struct parameter *parameters, size_t count)
{
    struct buffer question = {0};

    write_question(&question, sql, parameters, count);
    if (bytes_equal(buffer_bytes(&question), buffer_bytes(&query->question))) {
        buffer_free(&question);
        return;
    }
    buffer_free(&query->question);
    query->question = question;
    stop_running(query, QUERY_RUNNING);
    query->started = clock_now();
    query->running = lane_submit(query->app->queries.lanes[query->lane], sql, parameters, count);
}

/* A new job's output takes the place of the old one's when it first has something to show. */
static bool collect(struct query *query)
{
    const bool streams = query->lane == LANE_USER;
    struct job_output fresh = {0};

    if (query->running == query->answered) {
        if (!job_collect(query->running, &query->output, streams))
            return false;
    } else {
        if (!job_collect(query->running, &fresh, streams))
            return false;
        drop_answer(query);
        query->answered = query->running;
        query->output = fresh;
    }
    if (query->output.state != QUERY_RUNNING)
        stop_running(query, query->output.state);
    if (query->state == QUERY_FAILED && !streams)
        query->output.data.count = 0;
    publish_rows(query);
    return true;
}

const struct error *queries_collect(struct queries *queries, bool *has_news)
{
    const struct error *failure = NULL;

    while (doorbell_next(&queries->bell) != 0)
        continue;
    for (size_t i = 0; i < queries->all.count; i++) {
        struct query *query = queries->all.items[i];

        if (!query->running || !collect(query))
            continue;
        *has_news = true;
        if (query->state == QUERY_FAILED && query->lane != LANE_USER)
            failure = query_error(query);
    }
    return failure;
}

struct query_activity queries_activity(const struct queries *queries)
{
    struct query_activity activity = {.youngest = INT64_MAX};
    const int64_t now = clock_now();

    for (size_t i = 0; i < queries->all.count; i++) {
        const struct query *query = queries->all.items[i];

        if (query->running && query->lane != LANE_IDLE)
            activity = (struct query_activity){true, activity.fills_frame || query->lane == LANE_FRAME,
                                               MIN_OF(activity.youngest, now - query->started),
                                               MAX_OF(activity.oldest, now - query->started)};
    }
    return activity;
}

bool queries_cancel(struct queries *queries, int64_t age)
{
    bool has_cancelled = false;

    for (size_t i = 0; i < queries->all.count; i++) {
        struct query *query = queries->all.items[i];

        if (query->running &&
            (query->lane == LANE_USER || (query->lane == LANE_PANE && query_elapsed_ns(query) >= age))) {
            query_cancel(query);
            has_cancelled = true;
        }
    }
    return has_cancelled;
}

const struct rows *query_wait(struct query *query)
{
    app_wait_for(query->app, query, query->lane != LANE_FRAME);
    /* The rows of an earlier question are no answer to this one, and it may be asked again. */
    if (query->state == QUERY_CANCELLED) {
        query_forget(query);
        query->state = QUERY_CANCELLED;
    }
    return &query->rows;
}

const struct rows *query_rows(const struct query *query)
{
    return &query->rows;
}

bool query_take_change(struct query *query)
{
    const bool has_changed = query->has_changed;

    query->has_changed = false;
    return has_changed;
}

enum query_state query_state(const struct query *query)
{
    return query->state;
}

const struct error *query_error(const struct query *query)
{
    static const struct error none = {.offset = -1};

    return query->state == QUERY_FAILED ? query->output.error : &none;
}

bool query_is_cut_short(const struct query *query)
{
    return query->output.is_cut_short;
}

int64_t query_elapsed_ns(const struct query *query)
{
    return query->state == QUERY_UNASKED ? 0 : (query->running ? clock_now() : query->ended) - query->started;
}

const char *query_text(const struct query *query)
{
    return query->output.text ? query->output.text : "";
}
