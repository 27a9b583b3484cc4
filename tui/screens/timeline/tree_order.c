/* Who lies in whom, and in what order. */
#include "tui/screens/timeline/tree.h"

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

/* Within one parent: the machine first, then what was busy, and what is rarely wanted last. */
static int band_of(const struct node *node, const struct node *parent)
{
    enum {
        CPUS,
        FRAMES,
        THREADS,
        TRACKS,
        COUNTERS,
        ASIDE,
        CHILD_PROCESSES,
        GLOBAL,
        KERNEL,
        IDLE
    };
    static const int group_bands[GROUP_KINDS] = {
        [GROUP_CPUS] = CPUS,    [GROUP_GLOBAL] = GLOBAL, [GROUP_KERNEL] = KERNEL,
        [GROUP_MEMORY] = ASIDE, [GROUP_CLOCKS] = ASIDE,  [GROUP_IDLE] = IDLE};

    if (node->is_frames)
        return FRAMES;
    switch (node->kind) {
    case NODE_GROUP:
        return group_bands[node->id % GROUP_KINDS];
    case NODE_PROCESS:
        return parent->kind == NODE_PROCESS ? CHILD_PROCESSES : THREADS;
    case NODE_THREAD:
        return THREADS;
    case NODE_CPU:
        return CPUS;
    default:
        return node->kind == NODE_COUNTER && node->sort_order == NO_ORDER ? COUNTERS : TRACKS;
    }
}

static int compare_in_band(const struct tree *tree, const struct node *a, const struct node *b)
{
    const bool is_task = a->kind == NODE_PROCESS || a->kind == NODE_THREAD;

    if (a->kind == NODE_CPU || (is_task && tree->order == ORDER_ID))
        return 0;
    if (is_task && tree->order == ORDER_NAME)
        return strcasecmp(a->name, b->name);
    if (a->sort_order != b->sort_order)
        return ORDER_OF(a->sort_order, b->sort_order);
    return is_task ? ORDER_OF(b->busy, a->busy) : strcasecmp(a->name, b->name);
}

static int compare_nodes(const void *left, const void *right, void *context)
{
    const struct tree *tree = context;
    const struct node *a = tree_node(tree, *(const uint32_t *)left);
    const struct node *b = tree_node(tree, *(const uint32_t *)right);

    if (a->parent != b->parent)
        return ORDER_OF(a->parent, b->parent);

    const struct node *parent = tree_node(tree, a->parent);
    int order = band_of(a, parent) - band_of(b, parent);

    if (order == 0)
        order = compare_in_band(tree, a, b);
    if (order == 0)
        order = ORDER_OF(a->sort_id, b->sort_id);
    return order != 0 ? order : ORDER_OF(a, b);
}

/* A damaged trace can make a process or a track its own ancestor. Such a ring is hung from the root. */
static void break_rings(struct tree *tree)
{
    uint32_t *first_visitor = memory_zeroed(tree->nodes.count, sizeof *first_visitor);

    for (uint32_t start = 1; start < tree->nodes.count; start++) {
        uint32_t id = start;

        for (; id != NO_NODE && first_visitor[id] == 0; id = tree_node(tree, id)->parent)
            first_visitor[id] = start;
        if (id != NO_NODE && first_visitor[id] == start)
            tree_node(tree, id)->parent = ROOT_NODE;
    }
    free(first_visitor);
}

static void choose_parents(struct tree *tree)
{
    for (size_t id = 0; id < tree->nodes.count; id++) {
        struct node *node = &tree->nodes.items[id];

        node->parent = node->owner;
        node->first_child = node->next_sibling = NO_NODE;
        node->child_count = 0;
        node->is_wanted = false;
        if (tree->nests_processes && node->kind == NODE_PROCESS)
            node->parent = node->parent_process != NO_NODE ? node->parent_process : ROOT_NODE;
    }
    break_rings(tree);
}

/* Groups, and tracks that only hold other tracks, are left out when nothing is in them. */
static void mark_wanted(struct tree *tree)
{
    for (uint32_t start = 0; start < tree->nodes.count; start++) {
        const struct node *node = tree_node(tree, start);

        if (node->kind == NODE_GROUP || (node->kind == NODE_SLICES && node->levels == 0))
            continue;
        for (uint32_t id = start; id != NO_NODE && !tree_node(tree, id)->is_wanted;
             id = tree_node(tree, id)->parent)
            tree_node(tree, id)->is_wanted = true;
    }
}

void tree_arrange(struct tree *tree)
{
    VECTOR(uint32_t) sorted = {0};

    choose_parents(tree);
    mark_wanted(tree);
    vector_reserve(&sorted, tree->nodes.count);
    for (uint32_t id = 0; id < tree->nodes.count; id++) {
        if (tree_node(tree, id)->parent != NO_NODE && tree_node(tree, id)->is_wanted)
            vector_push(&sorted, id);
    }
    if (sorted.count > 0)
        qsort_r(sorted.items, sorted.count, sizeof *sorted.items, compare_nodes, tree);
    for (size_t i = sorted.count; i-- > 0;) {
        struct node *node = tree_node(tree, sorted.items[i]);
        struct node *parent = tree_node(tree, node->parent);

        node->next_sibling = parent->first_child;
        parent->first_child = sorted.items[i];
        parent->child_count++;
    }
    vector_free(&sorted);
    tree_filter(tree, tree->filter);
}
