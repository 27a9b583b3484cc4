/* From a line of the tree to the statement that fills it. */
#include "sql/statements.h"
#include "tui/screens/timeline/state.h"

static struct band band_of_group(int64_t group)
{
    if (group == GROUP_CPUS || group == GROUP_KERNEL)
        return (struct band){BAND_LOAD, group == GROUP_CPUS ? "machine" : "kernel", 0, .line = 0};
    return (struct band){BAND_NONE, "", 0, .line = 0};
}

/* A folded node may draw its first child instead: a process whose one thread did all its work, as states say
 * more than a load; and a process, a track or a group of tracks that has nothing of its own to draw. NULL if
 * it does not. */
static const struct node *stand_in_for(const struct tree *tree, const struct node *node)
{
    if (node->first_child == NO_NODE)
        return NULL;

    const struct node *first = tree_node(tree, node->first_child);
    const bool is_alone =
        first->next_sibling == NO_NODE || tree_node(tree, first->next_sibling)->kind != NODE_THREAD;

    if (node->kind == NODE_GROUP)
        return node_is_group(node, GROUP_GLOBAL) || node_is_group(node, GROUP_MEMORY) ? first : NULL;
    if (node->kind == NODE_PROCESS)
        return node->busy == 0 || (first->has_states && is_alone) ? first : NULL;
    return node->kind == NODE_SLICES && node->levels == 0 ? first : NULL;
}

const struct node *node_drawn_on(const struct timeline *timeline, struct line line)
{
    const struct tree *tree = &timeline->tree;
    const struct node *node = tree_node(tree, line.node);

    if (tree_is_open(tree, node))
        return node;
    for (const struct node *other; (other = stand_in_for(tree, node)); node = other) {
        /* On a process's own line, a counter would pass for its load. */
        if (other->kind == NODE_COUNTER && tree_node(tree, line.node)->kind != NODE_GROUP)
            break;
    }
    return node;
}

struct band band_of_line(const struct timeline *timeline, struct line line)
{
    const struct node *node = node_drawn_on(timeline, line);

    switch (node->kind) {
    case NODE_GROUP:
        return band_of_group(node->id);
    case NODE_CPU:
        return (struct band){BAND_STAYS, "cpu", node->id, .line = 0};
    case NODE_PROCESS:
        return (struct band){BAND_LOAD, "process", node->id, .line = 0};
    case NODE_COUNTER:
        return (struct band){BAND_SAMPLES, "counter", node->id, .line = 0};
    case NODE_KEPT:
        return (struct band){BAND_KEPT, "kept", node->id, .line = line.index};
    default:
        if (node->has_states && line.index == 0)
            return (struct band){BAND_STATES, "state", node->id, .line = 0};
        if (node->is_reported)
            return (struct band){BAND_REPORTED, "reported", node->track, .line = 0};
        return (struct band){node->levels > 0 ? BAND_SLICES : BAND_NONE, "slice", node->track,
                             line.index - node->has_states, node->is_frames};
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

    QUERY_ASK(query, band.is_frames ? timeline_cells_frames_sql : statements[band.kind],
              BIND_TEXT(":source", band.source), BIND_INTEGER(":key", band.key),
              BIND_INTEGER(":line", band.line), BIND_INTEGER(":start", start), BIND_INTEGER(":step", step),
              BIND_INTEGER(":cells", cells));
}

struct line_queries *queries_of_band(struct timeline *timeline, struct band band)
{
    struct line_queries *spare = NULL;

    for (size_t i = 0; i < timeline->line_queries.count; i++) {
        struct line_queries *queries = &timeline->line_queries.items[i];

        if (queries->band.key == band.key && queries->band.line == band.line &&
            strcmp(queries->band.source, band.source) == 0) {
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
    spare->band = band;
    spare->last_frame = timeline->frame;
    return spare;
}
