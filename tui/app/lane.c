#include "tui/app/lane.h"

#include <pthread.h>
#include <stdatomic.h>

#include "tui/app/queries.h"

enum {
    MAX_KEPT_STATEMENTS = 256,
    MOST_WORKERS = 2,
    LONG_STRETCH_NS = 5000000 /* of work without a rest; a small trace never needs a second worker */
};

struct job {
    struct lane *lane;
    const char *sql;
    struct parameter *parameters;
    size_t parameter_count;
    atomic_bool is_cancelled;
    /* The worker's, once submitted. */
    struct arena arena;
    size_t bytes;
    struct error error;
    /* Under the lane's lock. */
    struct job *next;
    int owners;
    struct job_output output; /* holds only the rows that were not yet collected */
};

struct worker {
    struct lane *lane;
    pthread_t thread;
    struct string_pool kept_texts;
    VECTOR(sqlite3_stmt *) kept; /* by the id of their text */
    /* Written under the lane's lock. */
    struct database *database;
    struct job *current;
};

struct lane {
    struct database *parent;
    const struct doorbell *bell;
    bool is_users;
    struct worker workers[MOST_WORKERS];
    int most_workers;
    /* Under the lock. */
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    struct job *first, *last;
    int started; /* workers */
    bool is_closing;
};

static void drop_owner(struct job *job)
{
    if (--job->owners > 0)
        return;
    vector_free(&job->output.data);
    arena_free(&job->arena);
    free(job);
}

static const char *keep_text(struct job *job, const void *text, size_t size)
{
    job->bytes += size;
    return (const char *)arena_copy(&job->arena, bytes_of(text ? text : "", size)).data;
}

static const char *keep_string(struct job *job, const char *text)
{
    return keep_text(job, text, text ? strlen(text) : 0);
}

static void bind_parameters(const struct job *job, sqlite3_stmt *statement)
{
    for (size_t i = 0; i < job->parameter_count; i++) {
        const struct datum value = job->parameters[i].value;
        const int index = sqlite3_bind_parameter_index(statement, job->parameters[i].name);

        if (index > 0 && value.type == DATUM_INTEGER)
            sqlite3_bind_int64(statement, index, value.integer);
        else if (index > 0 && value.type == DATUM_REAL)
            sqlite3_bind_double(statement, index, value.real);
        else if (index > 0 && value.type == DATUM_TEXT)
            sqlite3_bind_text(statement, index, value.text, -1, SQLITE_STATIC);
        else if (index > 0 && value.type == DATUM_BLOB)
            sqlite3_bind_blob64(statement, index, value.text, value.size, SQLITE_STATIC);
    }
}

static void begin_output(struct job *job, sqlite3_stmt *statement)
{
    const int count = sqlite3_column_count(statement);
    const char **names = arena_allocate(&job->arena, (size_t)count * sizeof *names);
    char *const expanded = sqlite3_expanded_sql(statement);
    const char *const text = keep_string(job, expanded);

    sqlite3_free(expanded);
    for (int column = 0; column < count; column++)
        names[column] = keep_string(job, sqlite3_column_name(statement, column));
    pthread_mutex_lock(&job->lane->lock);
    job->output.statement++;
    job->output.text = text;
    job->output.names = names;
    job->output.column_count = count;
    job->output.data.count = 0;
    pthread_mutex_unlock(&job->lane->lock);
}

static struct datum read_datum(struct job *job, sqlite3_value *value)
{
    const int type = sqlite3_value_type(value);

    if (type == SQLITE_INTEGER)
        return (struct datum){DATUM_INTEGER, .integer = sqlite3_value_int64(value)};
    if (type == SQLITE_FLOAT)
        return (struct datum){DATUM_REAL, .real = sqlite3_value_double(value)};
    if (type == SQLITE_NULL)
        return (struct datum){.type = DATUM_NULL};

    const void *const data = sqlite3_value_blob(value);
    const uint32_t size = data ? (uint32_t)sqlite3_value_bytes(value) : 0;

    return (struct datum){type == SQLITE_TEXT ? DATUM_TEXT : DATUM_BLOB, size,
                          .text = keep_text(job, data, size)};
}

/* False when no more rows fit. */
static bool add_row(struct job *job, sqlite3_stmt *statement)
{
    struct job_output *output = &job->output;
    const bool fits = job->bytes < QUERY_MAX_BYTES;

    pthread_mutex_lock(&job->lane->lock);
    for (int column = 0; fits && column < output->column_count; column++)
        vector_push(&output->data, read_datum(job, sqlite3_column_value(statement, column)));
    job->bytes += (size_t)output->column_count * sizeof(struct datum);
    output->is_cut_short = !fits;
    pthread_mutex_unlock(&job->lane->lock);
    return fits;
}

static bool run_statement(struct worker *worker, struct job *job, sqlite3_stmt *statement)
{
    int status = SQLITE_OK;

    bind_parameters(job, statement);
    if (sqlite3_column_count(statement) > 0)
        begin_output(job, statement);
    do
        status = sqlite3_step(statement);
    while (status == SQLITE_ROW && add_row(job, statement));
    return status == SQLITE_ROW || status == SQLITE_DONE || database_fail(worker->database, &job->error);
}

static bool run_script(struct worker *worker, struct job *job)
{
    for (const char *rest = job->sql; !job->is_cancelled;) {
        const int64_t start = rest - job->sql;
        sqlite3_stmt *statement = NULL;

        if (!database_prepare(worker->database, &rest, &statement, &job->error)) {
            job->error.offset += job->error.offset < 0 ? 0 : start;
            return false;
        }
        if (!statement)
            return true;

        const bool succeeded = run_statement(worker, job, statement);

        sqlite3_finalize(statement);
        if (!succeeded)
            return false;
    }
    return false;
}

static void forget_statements(struct worker *worker)
{
    for (size_t i = 0; i < worker->kept.count; i++)
        sqlite3_finalize(worker->kept.items[i]);
    vector_free(&worker->kept);
    string_pool_free(&worker->kept_texts);
    worker->kept_texts = (struct string_pool){0};
}

static bool run_kept_statement(struct worker *worker, struct job *job)
{
    if (worker->kept.count > MAX_KEPT_STATEMENTS)
        forget_statements(worker);

    const string_id id = string_intern_text(&worker->kept_texts, job->sql);
    sqlite3_stmt **const statement = vector_slot(&worker->kept, id);
    const char *rest = job->sql;

    if (!*statement && !database_prepare(worker->database, &rest, statement, &job->error))
        return false;

    const bool succeeded = run_statement(worker, job, *statement);

    sqlite3_reset(*statement);
    sqlite3_clear_bindings(*statement);
    return succeeded;
}

static bool open_database(struct worker *worker, struct error *err)
{
    struct database *database = database_open_sibling(worker->lane->parent, err);

    pthread_mutex_lock(&worker->lane->lock);
    worker->database = database;
    pthread_mutex_unlock(&worker->lane->lock);
    return database != NULL;
}

static enum query_state run_job(struct worker *worker, struct job *job)
{
    if (!worker->database && !open_database(worker, &job->error))
        return QUERY_FAILED;
    database_resume(worker->database);
    if (!job->is_cancelled &&
        (worker->lane->is_users ? run_script(worker, job) : run_kept_statement(worker, job)))
        return QUERY_DONE;
    return job->is_cancelled ? QUERY_CANCELLED : QUERY_FAILED;
}

static void *work(void *context);

/* With the lock held. */
static void start_worker(struct lane *lane)
{
    struct worker *worker = &lane->workers[lane->started++];

    worker->lane = lane;
    /* All that a new thread can lack is the memory for its stack. */
    if (pthread_create(&worker->thread, NULL, work, worker) != 0)
        memory_exhausted();
}

static void *work(void *context)
{
    struct worker *worker = context;
    struct lane *lane = worker->lane;
    struct error ignored; /* the first job tries again, and reports it */

    /* Meanwhile any other worker takes the jobs. */
    if (!worker->database)
        open_database(worker, &ignored);
    pthread_mutex_lock(&lane->lock);
    for (int64_t rested = clock_now(); lane->first || !lane->is_closing;) {
        struct job *job = lane->first;

        if (!job) {
            pthread_cond_wait(&lane->has_work, &lane->lock);
            rested = clock_now();
            continue;
        }
        if (lane->started < lane->most_workers && !lane->is_closing && clock_now() - rested > LONG_STRETCH_NS)
            start_worker(lane);
        lane->first = job->next;
        worker->current = job;
        pthread_mutex_unlock(&lane->lock);

        const enum query_state state = run_job(worker, job);

        pthread_mutex_lock(&lane->lock);
        worker->current = NULL;
        job->output.state = state;
        drop_owner(job);
        doorbell_ring(lane->bell, 1);
    }
    pthread_mutex_unlock(&lane->lock);
    forget_statements(worker);
    return NULL;
}

struct lane *lane_new(struct database *parent, const struct doorbell *bell, enum query_lane kind)
{
    struct lane *lane = memory_zeroed(1, sizeof *lane);

    lane->parent = parent;
    lane->bell = bell;
    lane->is_users = kind == LANE_USER;
    lane->workers[0].database = lane->is_users ? parent : NULL;
    lane->most_workers = kind == LANE_FRAME ? MOST_WORKERS : 1;
    pthread_mutex_init(&lane->lock, NULL);
    pthread_cond_init(&lane->has_work, NULL);
    return lane;
}

void lane_free(struct lane *lane)
{
    pthread_mutex_lock(&lane->lock);
    lane->is_closing = true;
    pthread_cond_broadcast(&lane->has_work);
    pthread_mutex_unlock(&lane->lock);
    for (struct worker *worker = lane->workers; worker < lane->workers + lane->started; worker++) {
        pthread_join(worker->thread, NULL);
        if (!lane->is_users)
            database_close(worker->database);
    }
    pthread_cond_destroy(&lane->has_work);
    pthread_mutex_destroy(&lane->lock);
    free(lane);
}

static struct job *new_job(struct lane *lane, const char *sql, const struct parameter *parameters,
                           size_t count)
{
    struct job *job = memory_zeroed(1, sizeof *job);

    job->lane = lane;
    job->owners = 2;
    job->output = (struct job_output){.state = QUERY_RUNNING, .error = &job->error};
    job->sql = keep_string(job, sql);
    job->parameters = arena_allocate(&job->arena, count * sizeof *parameters);
    job->parameter_count = count;
    for (size_t i = 0; i < count; i++) {
        job->parameters[i] = (struct parameter){keep_string(job, parameters[i].name), parameters[i].value};
        if (parameters[i].value.type == DATUM_TEXT && parameters[i].value.text)
            job->parameters[i].value.text = keep_string(job, parameters[i].value.text);
        if (parameters[i].value.type == DATUM_BLOB)
            job->parameters[i].value.text =
                keep_text(job, parameters[i].value.text, parameters[i].value.size);
    }
    return job;
}

struct job *lane_submit(struct lane *lane, const char *sql, const struct parameter *parameters, size_t count)
{
    struct job *job = new_job(lane, sql, parameters, count);

    pthread_mutex_lock(&lane->lock);
    *(lane->first ? &lane->last->next : &lane->first) = job;
    lane->last = job;
    if (lane->started == 0)
        start_worker(lane);
    pthread_mutex_unlock(&lane->lock);
    pthread_cond_signal(&lane->has_work);
    return job;
}

static void move_rows(struct job_output *from, struct job_output *to)
{
    struct job_output merged = *from;

    if (from->statement == to->statement && to->data.count > 0) {
        for (size_t i = 0; i < from->data.count; i++)
            vector_push(&to->data, from->data.items[i]);
        merged.data = to->data;
        from->data.count = 0;
    } else {
        to->data.count = 0;
        from->data = to->data;
    }
    *to = merged;
}

bool job_collect(struct job *job, struct job_output *output, bool wants_part)
{
    pthread_mutex_lock(&job->lane->lock);

    const bool has_part = job->output.data.count > 0 || job->output.statement != output->statement;
    const bool has_news = job->output.state != QUERY_RUNNING || (wants_part && has_part);

    if (has_news)
        move_rows(&job->output, output);
    pthread_mutex_unlock(&job->lane->lock);
    return has_news;
}

void job_cancel(struct job *job)
{
    struct lane *lane = job->lane;

    job->is_cancelled = true;
    pthread_mutex_lock(&lane->lock);
    for (const struct worker *worker = lane->workers; worker < lane->workers + lane->started; worker++) {
        if (worker->current == job && worker->database)
            database_cancel(worker->database);
    }
    pthread_mutex_unlock(&lane->lock);
}

void job_release(struct job *job)
{
    if (!job)
        return;

    struct lane *lane = job->lane;

    job_cancel(job);
    pthread_mutex_lock(&lane->lock);
    drop_owner(job);
    pthread_mutex_unlock(&lane->lock);
}
