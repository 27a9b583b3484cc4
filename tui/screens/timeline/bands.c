/* From a line of the tree to the statement that fills it. */
#include "sql/statements.h"
#include "tui/screens/timeline/state.h"

static struct band band_of_group(int64_t group)
{
    if (group == GROUP_CPUS || group == GROUP_KERNEL)
        return (struct band){BAND_LOAD, group == GROUP_CPUS ? "machine" : "kernel", 0, 0};
    return (struct band){BAND_NONE, "", 0, 0};
}

/* Where one thread did all the work, its states say more than the load does. Threads come first, in any
 * order. */
static struct band band_of_process(const struct tree *tree, const struct node *node)
{
    const struct node *first = node->first_child != NO_NODE ? tree_node(tree, node->first_child) : NULL;
    const bool is_alone =
        first && first->has_states &&
        (first->next_sibling == NO_NODE || tree_node(tree, first->next_sibling)->kind != NODE_THREAD);

    if (is_alone && !tree_is_open(tree, node))
        return (struct band){BAND_STATES, "state", first->id, 0};
    return (struct band){BAND_LOAD, "process", node->id, 0};
}

struct band band_of_line(const struct timeline *timeline, struct line line)
{
    const struct node *node = tree_node(&timeline->tree, line.node);

    switch (node->kind) {
    case NODE_GROUP:
        return band_of_group(node->id);
    case NODE_CPU:
        return (struct band){BAND_STAYS, "cpu", node->id, 0};
    case NODE_PROCESS:
        return band_of_process(&timeline->tree, node);
    case NODE_COUNTER:
        return (struct band){BAND_SAMPLES, "counter", node->id, 0};
    case NODE_KEPT:
        return (struct band){BAND_KEPT, "kept", node->track, line.index};
    default:
        if (node->has_states && line.index == 0)
            return (struct band){BAND_STATES, "state", node->id, 0};
        if (node->is_reported)
            return (struct band){BAND_REPORTED, "reported", node->track, 0};
        return (struct band){node->levels > 0 ? BAND_SLICES : BAND_NONE, "slice", node->track,
                             line.index - node->has_states};
    }
}

void ask_cells(struct query *query, struct band band, int64_t start, int64_t step, int cells)
{
    static const char *const statements[] = {
        [BAND_LOAD] = timeline_cells_load_sql,         [BAND_STATES] = timeline_cells_states_sql,
        [BAND_STAYS] = timeline_cells_stays_sql,       [BAND_SLICES] = timeline_cells_slices_sql,
        [BAND_SAMPLES] = timeline_cells_samples_sql,   [BAND_KEPT] = timeline_cells_kept_sql,
        [BAND_REPORTED] = timeline_cells_reported_sql,
    };

    QUERY_ASK(query, statements[band.kind], BIND_TEXT(":source", band.source), BIND_INTEGER(":key", band.key),
              BIND_INTEGER(":line", band.line), BIND_INTEGER(":start", start), BIND_INTEGER(":step", step),
              BIND_INTEGER(":cells", cells));
}

struct line_queries *queries_of_line(struct timeline *timeline, struct line line)
{
    struct line_queries *spare = NULL;
    struct line_key key = tree_key_of(&timeline->tree, (struct line){.node = line.node});

    key.line =
        band_of_line(timeline, line).line + (band_of_line(timeline, line).kind == BAND_STATES ? -1 : 0);
    for (size_t i = 0; i < timeline->line_queries.count; i++) {
        struct line_queries *queries = &timeline->line_queries.items[i];

        if (queries->key.kind == key.kind && queries->key.id == key.id && queries->key.line == key.line) {
            queries->last_frame = timeline->frame;
            return queries;
        }
        /* One that was drawn in the last frame may yet be wanted in this one. */
        if (queries->last_frame + 1 < timeline->frame)
            spare = queries;
    }
    if (!spare) {
        vector_push(&timeline->line_queries,
                    (struct line_queries){.cells = query_new(timeline->app, LANE_FRAME),
                                          .matches = query_new(timeline->app, LANE_FRAME)});
        spare = vector_last(&timeline->line_queries);
    }
    query_forget(spare->cells);
    query_forget(spare->matches);
    spare->key = key;
    spare->last_frame = timeline->frame;
    return spare;
}
