/* The functions that look along one lane. */
#include "sql/timeline/functions.h"
#include "sql/timeline/summaries.h"

enum {
    MOST_CELLS = 1000000
};
enum {
    ARGUMENT_SOURCE,
    ARGUMENT_KEY,
    ARGUMENT_LINE,
    ARGUMENT_TIME
};
enum {
    CELL_COLUMN_ID = 2,
    CELL_COLUMN_EVENTS = 5
};

#define SOURCE_ARGUMENT                                                                                         \
    {                                                                                                           \
        "source", SQL_TEXT,                                                                                     \
            "'state', 'cpu', 'machine', 'process', 'kernel', 'slice', 'counter', 'reported', 'match' or 'kept'" \
    }
#define LANE_ARGUMENTS                                                                       \
    SOURCE_ARGUMENT,                                                                         \
        {"source_key", SQL_INTEGER,                                                          \
         "The utid, CPU, upid, track or track group; 0 for 'machine' and 'kernel'"},         \
    {                                                                                        \
        "line", SQL_INTEGER,                                                                 \
            "For slices, the depth, counted on through the tracks of the group; otherwise 0" \
    }
#define SPAN_COLUMNS                                                                         \
    {"id", SQL_INTEGER, "Its row in thread_state, sched, slice, counter or state"},          \
        {"ts", SQL_INTEGER, "Its start"},                                                    \
    {                                                                                        \
        "dur", SQL_INTEGER, "Its length; if that is unknown, the time until what follows it" \
    }

static bool read_source(const struct table_call *call, enum source *source, struct error *err)
{
    const struct bytes name = call->arguments[ARGUMENT_SOURCE].text;

    return source_named(name, source) || fail_with(err, ERROR_SQL, "%s: there is no source called '%.*s'",
                                                   call->function->name, BYTES_PRINTF(name));
}

static bool read_lane_name(const struct table_call *call, struct lane_name *name, struct error *err)
{
    name->key = call->arguments[ARGUMENT_KEY].integer;
    name->line = call->arguments[ARGUMENT_LINE].integer;
    return read_source(call, &name->source, err);
}

static void add_span(struct table_call *call, const struct spans *spans, uint32_t row)
{
    const struct span_time time = span_time_of(&spans->source, row);

    CALL_ADD_ROW(call, sql_integer(row), sql_integer(time.ts), sql_integer(time.dur));
}

static bool run_cells(struct table_call *call, struct error *err)
{
    const int64_t start = call->arguments[ARGUMENT_TIME].integer;
    const int64_t step = call->arguments[ARGUMENT_TIME + 1].integer;
    const int64_t count = call->arguments[ARGUMENT_TIME + 2].integer;
    struct lane_name name;
    uint32_t lane = 0;

    if (!read_lane_name(call, &name, err))
        return false;
    if (step <= 0 || count <= 0)
        return true;
    if (count > MOST_CELLS || time_multiply(step, count) == INT64_MAX ||
        time_add(start, step * count) == INT64_MAX)
        return fail_with(err, ERROR_SQL, "timeline_cells: at most %d cells, which must end within 64 bits",
                         MOST_CELLS);

    struct span_cell *cells = memory_allocate((size_t)count, sizeof *cells);
    const struct spans *spans = summaries_enter(call->state, name, &lane);
    const bool wants_span = call_uses_columns(call, CELL_COLUMN_ID, CELL_COLUMN_EVENTS);
    const struct cells_wanted wanted = {lane, start, step, (int)count, !wants_span};
    const size_t found = spans ? spans_cells(spans, &wanted, cells) : 0;

    vector_reserve(&call->values, found * sql_column_count(call->function->columns));
    for (const struct span_cell *cell = cells; cell < cells + found; cell++) {
        const struct span_time span =
            wants_span ? span_time_of(&spans->source, cell->row) : (struct span_time){0};

        CALL_ADD_ROW(call, sql_integer(cell->cell), sql_integer(cell->width), sql_integer(cell->row),
                     sql_integer(span.ts), sql_integer(span.dur), sql_integer(cell->events),
                     sql_integer(cell->time[SPAN_BUSY]), sql_integer(cell->time[SPAN_RUNNABLE]),
                     sql_integer(cell->time[SPAN_BLOCKED]), sql_integer(cell->time[SPAN_SLEEPING]));
    }
    summaries_leave(call->state, name.source);
    free(cells);
    return true;
}

const struct table_function timeline_cells_function = {
    .name = "timeline_cells",
    .description =
        "One line of the timeline, cut into cells of equal length. Each cell comes with the span that has "
        "the most time in it, or the highest sample. Empty cells are left out. A cell costs O(log rows)",
    .arguments =
        SQL_COLUMNS(LANE_ARGUMENTS, {"start", SQL_INTEGER, "Where the first cell starts"},
                    {"step", SQL_INTEGER, "The length of a cell"}, {"cells", SQL_INTEGER, "How many"}),
    .columns =
        SQL_COLUMNS({"cell", SQL_INTEGER, "The cell's number, from 0"},
                    {"width", SQL_INTEGER, "How many cells from there are alike"}, SPAN_COLUMNS,
                    {"events", SQL_INTEGER, "How many spans or samples start in the cell"},
                    {"busy", SQL_INTEGER, "Time in the cell that spans cover; for 'state', time running"},
                    {"runnable", SQL_INTEGER, "For 'state', time waiting for a CPU"},
                    {"blocked", SQL_INTEGER, "For 'state', time in uninterruptible sleep"},
                    {"sleeping", SQL_INTEGER, "For 'state', time in any other sleep"}),
    .run = run_cells,
};

static bool run_next(struct table_call *call, struct error *err)
{
    const struct sql_value *from = &call->arguments[ARGUMENT_TIME];
    struct lane_name name;
    uint32_t lane = 0;

    if (!read_lane_name(call, &name, err))
        return false;

    const struct spans *spans = summaries_enter(call->state, name, &lane);
    const uint32_t row =
        spans ? spans_neighbour(spans, lane, from[0].integer, from[1].integer, from[2].integer < 0 ? -1 : 1)
              : ROW_NONE;

    if (row != ROW_NONE)
        add_span(call, spans, row);
    summaries_leave(call->state, name.source);
    return true;
}

const struct table_function timeline_next_function = {
    .name = "timeline_next",
    .description =
        "The span or sample after or before another on one line of the timeline, in the order of ts and id",
    .arguments = SQL_COLUMNS(LANE_ARGUMENTS, {"from_ts", SQL_INTEGER, "The time to go from"},
                             {"from_id", SQL_INTEGER, "The id to go from; -1 stands before all at that time"},
                             {"direction", SQL_INTEGER, "1 for the next, -1 for the one before"}),
    .columns = SQL_COLUMNS(SPAN_COLUMNS),
    .typical_rows = 1,
    .run = run_next,
};

static bool run_span(struct table_call *call, struct error *err)
{
    const int64_t row = call->arguments[1].integer;
    struct lane_name name = {0};
    uint32_t lane = 0;

    if (!read_source(call, &name.source, err))
        return false;

    const struct spans *spans = summaries_enter(call->state, name, &lane);

    if (spans && row >= 0 && row < spans->source.rows)
        add_span(call, spans, (uint32_t)row);
    summaries_leave(call->state, name.source);
    return true;
}

const struct table_function timeline_span_function = {
    .name = "timeline_span",
    .description = "One thread state ('state') or stay on a CPU ('cpu'), as the timeline draws it",
    .arguments = SQL_COLUMNS({"source", SQL_TEXT, "'state' or 'cpu'"}, {"span_id", SQL_INTEGER, "Its id"}),
    .columns = SQL_COLUMNS(SPAN_COLUMNS),
    .typical_rows = 1,
    .run = run_span,
};
