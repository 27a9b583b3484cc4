/* The actions that change which rows are seen, and in what order. */
#include "tui/screens/timeline/state.h"

/* Keeps the cursor's line where it is on the screen, though lines come and go above it. */
static void follow_line(struct timeline *timeline)
{
    const size_t lines_above = timeline->scroll.cursor - MIN_OF(timeline->scroll.cursor, timeline->top);

    timeline_find_line(timeline);
    if (!timeline_line(timeline).is_pinned)
        timeline->top = timeline->scroll.cursor - MIN_OF(timeline->scroll.cursor, lines_above);
}

void arrange_fold(void *state)
{
    struct timeline *timeline = state;
    struct tree *tree = &timeline->tree;
    const struct line line = timeline_line(timeline);
    struct node *node = timeline_node(timeline);

    if (node->levels > SHALLOW_LEVELS && line.index > 0 && line.index == tree_line_count(tree, node) - 1)
        node->is_deep = !node->is_deep;
    else if (node_can_fold(node))
        tree_set_open(tree, node, !tree_is_open(tree, node));
    else if (node->parent != ROOT_NODE && node->parent != NO_NODE && !line.is_pinned)
        tree_set_open(tree, tree_node(tree, node->parent), false);
    tree_flatten(tree);
    follow_line(timeline);
}

/* Counters, and what was idle, would only get in the way. */
static bool is_worth_unfolding(const struct node *node)
{
    return node->kind != NODE_COUNTER && !node_is_aside(node);
}

void arrange_fold_all(void *state)
{
    struct timeline *timeline = state;
    struct tree *tree = &timeline->tree;
    bool unfolds = false;

    for (size_t place = tree->pinned_lines; place < tree->lines.count; place++) {
        const struct node *node = tree_node(tree, tree->lines.items[place].node);

        unfolds |= node_can_fold(node) && is_worth_unfolding(node) && !tree_is_open(tree, node);
    }
    for (struct node *node = tree->nodes.items; node < tree->nodes.items + tree->nodes.count; node++) {
        if (node->parent != NO_NODE)
            tree_set_open(tree, node, unfolds && is_worth_unfolding(node));
    }
    tree_flatten(tree);
    follow_line(timeline);
}

void arrange_pin(void *state)
{
    struct timeline *timeline = state;

    if (node_is_group(timeline_node(timeline), GROUP_NOTHING))
        return;
    tree_set_pinned(&timeline->tree, timeline_line(timeline).node, !timeline_node(timeline)->is_pinned);
    follow_line(timeline);
}

void arrange_sort(void *state)
{
    static const char *const names[ORDER_COUNT] = {"CPU time", "name", "id"};
    struct timeline *timeline = state;
    struct tree *tree = &timeline->tree;

    tree->order = (tree->order + 1) % ORDER_COUNT;
    tree_arrange(tree);
    follow_line(timeline);
    app_say(timeline->app, "Sorted by %s",
            tree->order == ORDER_BUSY && timeline->cpu_count == 0 ? "time in slices" : names[tree->order]);
}

void arrange_nest(void *state)
{
    struct timeline *timeline = state;
    struct tree *tree = &timeline->tree;

    tree->nests_processes = !tree->nests_processes;
    for (size_t id = 0; id < tree->nodes.count && tree->nests_processes; id++) {
        if (tree->nodes.items[id].parent_process != NO_NODE)
            tree_node(tree, tree->nodes.items[id].parent_process)->is_open = true;
    }
    tree_arrange(tree);
    follow_line(timeline);
    app_say(timeline->app,
            tree->nests_processes ? "Processes are under their parents" : "Processes are in one list");
}

void arrange_set_filter(void *state, const char *text)
{
    struct timeline *timeline = state;

    tree_filter(&timeline->tree, text);
    follow_line(timeline);
}

static void restore_filter(void *state)
{
    arrange_set_filter(state, ((const struct timeline *)state)->former_filter);
}

static void describe_filter(void *state, struct buffer *out)
{
    (void)state;
    buffer_add_text(out, "name or id of a process, thread or track");
}

void arrange_open_filter(void *state)
{
    struct timeline *timeline = state;

    free(timeline->former_filter);
    timeline->former_filter = memory_copy_text(text_of(timeline->tree.filter));
    app_prompt(timeline->app,
               (struct prompt){"Show only: ", timeline->former_filter, timeline, arrange_set_filter,
                               arrange_set_filter, restore_filter, describe_filter});
}
