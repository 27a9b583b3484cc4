/* The slices above and below a slice, and the flows that lead to and from it. */
#include "sql/functions/functions.h"
#include "sql/tables/index.h"
#include "sql/tables/sort.h"

enum direction {
    FORWARDS,
    BACKWARDS
};

struct walk {
    struct table_call *call;
    enum direction direction;
    bool takes_relatives;    /* descendants when going forwards, ancestors when going backwards */
    struct row_vector queue; /* slices, each once */
    struct map queued;
    struct map *given; /* flows */
};

static bool read_slice_argument(const struct table_call *call, uint32_t *slice, struct error *err)
{
    const int64_t id = call->arguments[0].integer;

    *slice = (uint32_t)id;
    return (id >= 0 && id < call->trace->slice.rows) ||
           fail_with(err, ERROR_SQL, "%s(): there is no slice with id %lld", call->function->name,
                     (long long)id);
}

/* No rows if building the index was cancelled. */
static struct row_list rows_with(const struct table_call *call, const struct column *column, uint32_t key)
{
    const struct row_index *index = database_index(call->database, column);

    return index ? row_index_find(index, key) : (struct row_list){0};
}

static int compare_ids(const void *a, const void *b)
{
    return sql_value_compare(*(const struct sql_value *)a, *(const struct sql_value *)b);
}

static bool finish_in_order(struct table_call *call)
{
    if (call->values.count > 1)
        qsort(call->values.items, call->values.count, sizeof *call->values.items, compare_ids);
    return true;
}

static bool run_ancestors(struct table_call *call, struct error *err)
{
    uint32_t slice;

    if (!read_slice_argument(call, &slice, err))
        return false;
    while ((slice = column_get_row(&call->trace->slice.parent_id, slice)) != ROW_NONE)
        call_add(call, sql_integer(slice));
    return finish_in_order(call);
}

static bool run_descendants(struct table_call *call, struct error *err)
{
    const struct row_index *children;
    uint32_t slice;

    if (!read_slice_argument(call, &slice, err) ||
        !(children = database_index(call->database, &call->trace->slice.parent_id)))
        return false;
    for (size_t next = 0;; slice = (uint32_t)call->values.items[next++].integer) {
        const struct row_list found = row_index_find(children, slice);

        for (uint32_t i = 0; i < found.count; i++)
            call_add(call, sql_integer(found.rows[i]));
        if (next == call->values.count)
            return finish_in_order(call);
    }
}

static void enqueue(struct walk *walk, uint32_t slice)
{
    if (slice != ROW_NONE && !(*map_slot(&walk->queued, MAP_KEY(slice, 0)))++)
        vector_push(&walk->queue, slice);
}

static void visit(struct walk *walk, uint32_t slice)
{
    const struct trace *trace = walk->call->trace;
    const struct column *ends[] = {[FORWARDS] = &trace->flow.slice_out, [BACKWARDS] = &trace->flow.slice_in};
    const struct row_list flows = rows_with(walk->call, ends[walk->direction], slice);

    for (uint32_t i = 0; i < flows.count; i++) {
        if (!(*map_slot(walk->given, MAP_KEY(flows.rows[i], 0)))++)
            call_add(walk->call, sql_integer(flows.rows[i]));
        enqueue(walk, column_get_row(ends[!walk->direction], flows.rows[i]));
    }
    if (walk->takes_relatives && walk->direction == BACKWARDS)
        enqueue(walk, column_get_row(&trace->slice.parent_id, slice));
    if (walk->takes_relatives && walk->direction == FORWARDS) {
        const struct row_list children = rows_with(walk->call, &trace->slice.parent_id, slice);

        for (uint32_t i = 0; i < children.count; i++)
            enqueue(walk, children.rows[i]);
    }
}

static bool follow_flows(struct table_call *call, enum direction first, enum direction last,
                         struct error *err)
{
    struct map given = {0};
    uint32_t start;

    if (!read_slice_argument(call, &start, err))
        return false;
    for (enum direction direction = first; direction <= last; direction++) {
        struct walk walk = {
            .call = call, .direction = direction, .takes_relatives = first == last, .given = &given};

        enqueue(&walk, start);
        for (size_t i = 0; i < walk.queue.count && !call_is_cancelled(call); i++)
            visit(&walk, walk.queue.items[i]);
        vector_free(&walk.queue);
        map_free(&walk.queued);
    }
    map_free(&given);
    return true;
}

static bool run_connected(struct table_call *call, struct error *err)
{
    return follow_flows(call, FORWARDS, BACKWARDS, err);
}

static bool run_following(struct table_call *call, struct error *err)
{
    return follow_flows(call, FORWARDS, FORWARDS, err);
}

static bool run_preceding(struct table_call *call, struct error *err)
{
    return follow_flows(call, BACKWARDS, BACKWARDS, err);
}

static const struct sql_column slice_argument[] = {{"slice_id", SQL_INTEGER, "The slice to start from"}, {0}};

const struct table_function ancestor_slice_function = {"ancestor_slice", "The slices that enclose a slice",
                                                       slice_argument, .rows_of = "slice",
                                                       .run = run_ancestors};

const struct table_function descendant_slice_function = {"descendant_slice", "The slices inside a slice",
                                                         slice_argument, .rows_of = "slice",
                                                         .run = run_descendants};

const struct table_function directly_connected_flow_function = {
    "directly_connected_flow", "The chains of flows that start or end at a slice", slice_argument,
    .rows_of = "flow", .run = run_connected};

const struct table_function following_flow_function = {
    "following_flow", "The flows reached from a slice, also through the slices inside each one",
    slice_argument, .rows_of = "flow", .run = run_following};

const struct table_function preceding_flow_function = {
    "preceding_flow", "The flows that lead to a slice, also through the slices around each one",
    slice_argument, .rows_of = "flow", .run = run_preceding};
