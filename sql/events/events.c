/* events_around(): a page of the merged list of events. Its cost follows the page, not the trace. */
#include "sql/events/filter.h"
#include "sql/table_function.h"

enum argument {
    ARGUMENT_TS,
    ARGUMENT_PLACE,
    ARGUMENT_BEFORE,
    ARGUMENT_AFTER,
    ARGUMENT_FILTER
};

enum {
    ROW_BITS = 32,
    EVENTS_BETWEEN_CANCEL_CHECKS = 4096
};

struct events_state {
    bool is_ready;
    struct event_source sources[EVENT_KIND_COUNT];
};

/* Goes through one source in one direction, stopping at the events that pass the filter. */
struct walker {
    const struct event_source *source;
    enum event_kind kind;
    int64_t index;
    bool is_tested; /* the event at `index` has passed */
};

struct walk {
    struct table_call *call;
    struct event_filter *filter;
    int direction;
    struct walker walkers[EVENT_KIND_COUNT];
};

typedef VECTOR(struct event) event_list;

static bool has_event(const struct walker *walker)
{
    return walker->index >= 0 && walker->index < walker->source->count;
}

static struct event event_at(const struct walker *walker)
{
    return (struct event){walker->kind, event_source_row(walker->source, (uint32_t)walker->index)};
}

static int64_t time_at(const struct walker *walker)
{
    return event_source_time(walker->source, (uint32_t)walker->index);
}

/* The walker whose event comes next, or NULL. */
static struct walker *foremost(struct walk *walk)
{
    struct walker *first = NULL;

    for (struct walker *walker = walk->walkers; walker < walk->walkers + EVENT_KIND_COUNT; walker++) {
        if (has_event(walker) && (!first || (time_at(walker) < time_at(first)) == (walk->direction > 0)))
            first = walker;
    }
    return first;
}

/* A source in which nothing passes is searched only a stretch ahead of the others. */
static void search_stretch(const struct walk *walk, struct walker *walker)
{
    for (int tried = 0; tried < EVENTS_BETWEEN_CANCEL_CHECKS && has_event(walker); tried++) {
        walker->is_tested = event_filter_passes(walk->filter, event_at(walker));
        if (walker->is_tested)
            return;
        walker->index += walk->direction;
    }
}

static void gather(struct walk *walk, int64_t wanted, event_list *found)
{
    for (struct walker *walker; wanted > 0 && (walker = foremost(walk)) && !call_is_cancelled(walk->call);) {
        if (!walker->is_tested) {
            search_stretch(walk, walker);
            continue;
        }
        vector_push(found, event_at(walker));
        walker->index += walk->direction;
        walker->is_tested = false;
        wanted--;
    }
}

static struct walk start_walk(struct table_call *call, struct event_filter *filter, int direction)
{
    const struct events_state *state = call->state;
    const int64_t place = MAX_OF(call->arguments[ARGUMENT_PLACE].integer, 0);
    struct walk walk = {.call = call, .filter = filter, .direction = direction};

    for (int kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        const int64_t before = event_source_count_before(
            &state->sources[kind], call->arguments[ARGUMENT_TS].integer, place - ((int64_t)kind << ROW_BITS));

        walk.walkers[kind] = (struct walker){&state->sources[kind], kind, before - (direction < 0), false};
    }
    return walk;
}

static void add_rows(struct table_call *call, const event_list *events)
{
    const struct trace *trace = call->trace;
    const struct events_state *state = call->state;
    struct arg_list args = {0};
    struct buffer details = {0};

    for (size_t i = 0; i < events->count && !call_is_cancelled(call); i++) {
        const struct event event = events->items[i];

        details.size = 0;
        event_describe(trace, event, &args, &details);
        CALL_ADD_ROW(
            call, sql_integer(column_get(state->sources[event.kind].ts, event.row)),
            sql_integer((int64_t)event.kind << ROW_BITS | event.row),
            sql_text(bytes_of_text(event_kind_name(event.kind))), sql_integer(event.row),
            sql_cell(event.kind == EVENT_SLICE ? column_get(&trace->slice.dur, event.row) : CELL_NULL),
            sql_row(event_cpu(trace, event)), sql_row(event_thread(trace, event)),
            sql_text(string_get(&trace->strings, event_name(trace, event))),
            call_copy_text(call, bytes_of(buffer_text(&details), details.size)));
    }
    arg_list_free(&args);
    buffer_free(&details);
}

static void reverse(event_list *events)
{
    for (size_t low = 0, high = events->count; low + 1 < high; low++, high--) {
        const struct event swapped = events->items[low];

        events->items[low] = events->items[high - 1];
        events->items[high - 1] = swapped;
    }
}

static bool run_events_around(struct table_call *call, struct error *err)
{
    struct events_state *state = call->state;
    const struct sql_value text = call->arguments[ARGUMENT_FILTER];
    struct event_filter *filter =
        event_filter_new(call->trace, text.type == SQLITE_TEXT ? text.text : BYTES_LITERAL(""));
    event_list events = {0};

    (void)err;
    for (int kind = 0; kind < EVENT_KIND_COUNT && !state->is_ready; kind++)
        state->sources[kind] = event_source_open(call->trace, kind);
    state->is_ready = true;

    struct walk back = start_walk(call, filter, -1);
    struct walk onward = start_walk(call, filter, 1);

    gather(&back, call->arguments[ARGUMENT_BEFORE].integer, &events);
    reverse(&events);
    gather(&onward, call->arguments[ARGUMENT_AFTER].integer, &events);
    add_rows(call, &events);
    vector_free(&events);
    event_filter_free(filter);
    return true;
}

static const struct table_function events_around = {
    .name = "events_around",
    .description = "Kernel events, slices and log lines on both sides of a moment, in time order",
    .arguments =
        SQL_COLUMNS({"at_ts", SQL_INTEGER, "The moment"},
                    {"at_place", SQL_INTEGER, "A place among the events of that time; 0 is before them all"},
                    {"count_before", SQL_INTEGER, "How many events to give from before it"},
                    {"count_after", SQL_INTEGER, "How many to give from it onwards"},
                    {"filter_text", SQL_TEXT, "As typed on the Events screen, such as 'cpu:2 name:sched'"}),
    .optional_arguments = 1,
    .columns = SQL_COLUMNS(
        {"ts", SQL_INTEGER, "Time in nanoseconds"}, {"place", SQL_INTEGER, "Orders the events of one time"},
        {"kind", SQL_TEXT, "'kernel', 'slice' or 'log'"},
        {"id", SQL_INTEGER, "Its key in ftrace_event, slice or android_logs"},
        {"dur", SQL_INTEGER, "A slice's length"}, {"cpu", SQL_INTEGER, "The CPU, if known"},
        {"utid", SQL_INTEGER, "The thread, if it has one"},
        {"name", SQL_TEXT, "Its name, or a log line's tag"},
        {"details", SQL_TEXT, "Its args as key=value, or a log line's level and text"}),
    .typical_rows = 200,
    .run = run_events_around,
};

static void *open_state(const struct trace *trace)
{
    (void)trace;
    return memory_zeroed(1, sizeof(struct events_state));
}

static void close_state(void *opened)
{
    struct events_state *state = opened;

    for (int kind = 0; kind < EVENT_KIND_COUNT; kind++)
        event_source_close(&state->sources[kind]);
    free(state);
}

const struct sql_package events_package = {
    .table_functions = (const struct table_function *const[]){&events_around, NULL},
    .open = open_state,
    .close = close_state,
};
