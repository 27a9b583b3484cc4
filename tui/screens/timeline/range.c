/* A stretch of time over some lines, from an anchor to the cursor. */
#include "tui/screens/timeline/state.h"

void range_lines(const struct timeline *timeline, size_t *first, size_t *last)
{
    const size_t anchor = tree_place_of(&timeline->tree, timeline->selection->anchor_line);

    *first = MIN_OF(anchor, timeline->scroll.cursor);
    *last = MAX_OF(anchor, timeline->scroll.cursor);
}

static void start_item(struct buffer *list)
{
    if (list->size > 1)
        buffer_add_byte(list, ',');
}

static void list_node(struct timeline *timeline, const struct node *node)
{
    if (node->kind == NODE_THREAD || node->kind == NODE_CPU) {
        struct buffer *list = node->kind == NODE_THREAD ? &timeline->range_utids : &timeline->range_cpus;

        start_item(list);
        buffer_printf(list, "%lld", (long long)node->id);
    }
    if (*node->members) {
        start_item(&timeline->range_tracks);
        buffer_add_text(&timeline->range_tracks, node->members);
    }
}

/* A heading stands for all that is under it, since that is what its line draws. */
static void mark_line(const struct tree *tree, uint32_t top, bool *is_in_range)
{
    const struct node *node = tree_node(tree, top);
    const bool takes_all =
        node->kind == NODE_GROUP || node->kind == NODE_PROCESS || !tree_is_open(tree, node);

    if (is_in_range[top])
        return;
    for (uint32_t id = top; id != NO_NODE; id = tree_next(tree, top, id, takes_all))
        is_in_range[id] = true;
}

void range_gather(struct timeline *timeline)
{
    const struct tree *tree = &timeline->tree;
    struct buffer *const lists[] = {&timeline->range_utids, &timeline->range_cpus, &timeline->range_tracks};
    bool *is_in_range = memory_zeroed(tree->nodes.count, sizeof *is_in_range);
    size_t first = 0;
    size_t last = 0;

    range_lines(timeline, &first, &last);
    for (size_t place = first; place <= last; place++)
        mark_line(tree, tree->lines.items[place].node, is_in_range);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        lists[i]->size = 0;
        buffer_add_byte(lists[i], '[');
    }
    for (uint32_t id = 0; id < tree->nodes.count; id++) {
        if (is_in_range[id])
            list_node(timeline, tree_node(tree, id));
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        buffer_add_byte(lists[i], ']');
    free(is_in_range);
    timeline->selection->utids = buffer_text(&timeline->range_utids);
    timeline->selection->cpus = buffer_text(&timeline->range_cpus);
    timeline->selection->track_ids = buffer_text(&timeline->range_tracks);
}

static int64_t thread_at_cursor(const struct timeline *timeline)
{
    const struct band band = band_of_line(timeline, timeline_line(timeline));

    if (band.kind == BAND_STATES)
        return band.key;
    return timeline_node(timeline)->kind == NODE_THREAD ? timeline_node(timeline)->id : -1;
}

/* The range takes in the whole of the cursor's cell. */
void range_extend(struct timeline *timeline)
{
    const struct viewport *view = &timeline->view;
    const int cell = viewport_cursor_cell(view);
    const int64_t from = MIN_OF(timeline->selection->anchor, viewport_time_of(view, cell));
    const int64_t to = MAX_OF(timeline->selection->anchor, viewport_time_of(view, cell + 1));

    app_pick(timeline->app, LINK_AT(LINK_RANGE, thread_at_cursor(timeline), from, to - from));
    range_gather(timeline);
}

void range_begin(struct timeline *timeline)
{
    timeline->is_extending = true;
    timeline->selection->anchor = viewport_time_of(&timeline->view, viewport_cursor_cell(&timeline->view));
    timeline->selection->anchor_line = timeline->selection->line;
    range_extend(timeline);
}
