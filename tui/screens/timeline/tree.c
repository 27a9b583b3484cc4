#include "tui/screens/timeline/tree.h"

#include <stdio.h>

#include "tui/text/text.h"

enum {
    PINNED_KEY = 1 << 8
};

void tree_init(struct tree *tree)
{
    tree_add(tree, NODE_GROUP, GROUP_ROOT, "", NO_NODE);
    tree_add(tree, NODE_GROUP, GROUP_NOTHING, "nothing to show", NO_NODE);
    tree_arrange(tree);
}

void tree_free(struct tree *tree)
{
    vector_free(&tree->nodes);
    map_free(&tree->by_key);
    arena_free(&tree->texts);
    vector_free(&tree->pins);
    vector_free(&tree->lines);
    free(tree->filter);
}

const char *tree_keep_text(struct tree *tree, const char *text)
{
    return (const char *)arena_copy(&tree->texts, text_of(text)).data;
}

void tree_alias(struct tree *tree, enum node_kind kind, int64_t id, uint32_t node)
{
    *map_slot(&tree->by_key, MAP_KEY(kind, id)) = node;
}

uint32_t tree_add(struct tree *tree, enum node_kind kind, int64_t id, const char *name, uint32_t owner)
{
    const uint32_t node = (uint32_t)tree->nodes.count;

    vector_push(&tree->nodes, (struct node){
                                  .kind = kind,
                                  .id = id,
                                  .name = tree_keep_text(tree, name),
                                  .number = "",
                                  .members = "",
                                  .sort_id = id,
                                  .sort_order = NO_ORDER,
                                  .owner = owner,
                                  .parent_process = NO_NODE,
                                  .parent = NO_NODE,
                                  .first_child = NO_NODE,
                                  .next_sibling = NO_NODE,
                              });
    tree_alias(tree, kind, id, node);
    return node;
}

uint32_t tree_find(const struct tree *tree, enum node_kind kind, int64_t id)
{
    const uint64_t *node = map_find(&tree->by_key, MAP_KEY(kind, id));

    return node ? (uint32_t)*node : NO_NODE;
}

uint32_t tree_next(const struct tree *tree, uint32_t top, uint32_t node, bool enters)
{
    if (enters && tree_node(tree, node)->first_child != NO_NODE)
        return tree_node(tree, node)->first_child;
    while (node != top && tree_node(tree, node)->next_sibling == NO_NODE)
        node = tree_node(tree, node)->parent;
    return node == top ? NO_NODE : tree_node(tree, node)->next_sibling;
}

bool node_matches(const struct node *node, const char *text)
{
    const bool has_id = node->kind == NODE_PROCESS || node->kind == NODE_THREAD;
    char label[256];

    if (text_contains(text_of(node->name), text_of(text)) || (has_id && strcmp(node->number, text) == 0))
        return true;
    /* The label as it is shown, such as "journal 167". */
    return has_id && strchr(text, ' ') &&
           snprintf(label, sizeof label, "%s %s", node->name, node->number) > 0 &&
           text_contains(text_of(label), text_of(text));
}

void tree_filter(struct tree *tree, const char *text)
{
    char *filter = text && *text ? memory_printf("%s", text) : NULL;

    free(tree->filter);
    tree->filter = filter;
    tree_node(tree, ROOT_NODE)->passes_filter = false;
    for (uint32_t id = ROOT_NODE; filter && (id = tree_next(tree, ROOT_NODE, id, true)) != NO_NODE;) {
        struct node *node = tree_node(tree, id);

        node->passes_filter = tree_node(tree, node->parent)->passes_filter || node_matches(node, filter);
        node->is_open_in_filter = node->passes_filter && node->is_open;
    }
    for (uint32_t id = ROOT_NODE; filter && (id = tree_next(tree, ROOT_NODE, id, true)) != NO_NODE;) {
        uint32_t above = tree_node(tree, id)->passes_filter ? tree_node(tree, id)->parent : NO_NODE;

        for (; above != NO_NODE && !tree_node(tree, above)->passes_filter;
             above = tree_node(tree, above)->parent)
            tree_node(tree, above)->passes_filter = tree_node(tree, above)->is_open_in_filter = true;
    }
    tree_flatten(tree);
}

bool node_can_fold(const struct node *node)
{
    return node->first_child != NO_NODE || node->levels + node->has_states > 1 || node->kind == NODE_COUNTER;
}

bool tree_is_open(const struct tree *tree, const struct node *node)
{
    return tree->filter && node->kind != NODE_KEPT ? node->is_open_in_filter : node->is_open;
}

void tree_set_open(const struct tree *tree, struct node *node, bool is_open)
{
    node->is_open_in_filter = is_open;
    if (!tree->filter || node->kind == NODE_KEPT)
        node->is_open = is_open;
}

int tree_line_count(const struct tree *tree, const struct node *node)
{
    const int levels = node->is_deep ? node->levels : MIN_OF(node->levels, (int)SHALLOW_LEVELS);

    if (!tree_is_open(tree, node))
        return 1;
    return node->kind == NODE_COUNTER ? TALL_COUNTER_LINES : MAX_OF(levels + node->has_states, 1);
}

static void add_lines(struct tree *tree, uint32_t node, int indent, bool is_pinned)
{
    const int count = tree_line_count(tree, tree_node(tree, node));

    for (int index = 0; index < count; index++)
        vector_push(&tree->lines, (struct line){node, index, indent, is_pinned});
}

void tree_flatten(struct tree *tree)
{
    VECTOR(uint32_t) path = {0};

    tree->lines.count = 0;
    for (size_t i = 0; i < tree->pins.count; i++)
        add_lines(tree, tree->pins.items[i], 0, true);
    tree->pinned_lines = tree->lines.count;
    for (uint32_t id = tree_node(tree, ROOT_NODE)->first_child; id != NO_NODE;) {
        const struct node *node = tree_node(tree, id);
        const bool is_shown = !tree->filter || node->passes_filter;

        while (path.count > 0 && *vector_last(&path) != node->parent)
            path.count--;
        if (is_shown)
            add_lines(tree, id, (int)path.count, false);
        vector_push(&path, id);
        id = tree_next(tree, ROOT_NODE, id, is_shown && tree_is_open(tree, node));
    }
    vector_free(&path);
    if (tree->lines.count == tree->pinned_lines)
        add_lines(tree, tree_find(tree, NODE_GROUP, GROUP_NOTHING), 0, false);
}

void tree_set_pinned(struct tree *tree, uint32_t node, bool is_pinned)
{
    size_t kept = 0;

    for (size_t i = 0; i < tree->pins.count; i++) {
        if (tree->pins.items[i] != node)
            tree->pins.items[kept++] = tree->pins.items[i];
    }
    tree->pins.count = kept;
    if (is_pinned)
        vector_push(&tree->pins, node);
    tree_node(tree, node)->is_pinned = is_pinned;
    tree_flatten(tree);
}

/* True if it was folded. */
static bool unfold(const struct tree *tree, struct node *node)
{
    const bool was_open = tree_is_open(tree, node);

    tree_set_open(tree, node, true);
    return !was_open;
}

size_t tree_expose(struct tree *tree, uint32_t id, int index)
{
    struct node *node = tree_node(tree, id);

    if (tree->filter && !node->passes_filter && !node->is_pinned)
        tree_filter(tree, NULL);

    bool has_changed = index > 0 && unfold(tree, node);

    if (index >= tree_line_count(tree, node))
        has_changed = node->is_deep = true;
    for (uint32_t above = node->parent; above != NO_NODE && !node->is_pinned;
         above = tree_node(tree, above)->parent)
        has_changed |= unfold(tree, tree_node(tree, above));
    if (has_changed)
        tree_flatten(tree);
    return tree_place_of(tree, tree_key_of(tree, (struct line){id, index, .is_pinned = node->is_pinned}));
}

struct line_key tree_key_of(const struct tree *tree, struct line line)
{
    const struct node *node = tree_node(tree, line.node);

    return (struct line_key){(int)node->kind | (line.is_pinned ? PINNED_KEY : 0), node->id, line.index};
}

uint32_t tree_node_of(const struct tree *tree, struct line_key key)
{
    return tree_find(tree, key.kind & ~PINNED_KEY, key.id);
}

/* SIZE_MAX if the node is not among those lines. */
static size_t find_line(const struct tree *tree, size_t from, size_t to, uint32_t node, int index)
{
    for (size_t place = from; place < to; place++) {
        if (tree->lines.items[place].node == node)
            return place + (size_t)MIN_OF(index, tree_line_count(tree, tree_node(tree, node)) - 1);
    }
    return SIZE_MAX;
}

size_t tree_place_of(const struct tree *tree, struct line_key key)
{
    uint32_t node = tree_node_of(tree, key);
    size_t place = key.kind & PINNED_KEY ? find_line(tree, 0, tree->pinned_lines, node, key.line) : SIZE_MAX;

    for (; place == SIZE_MAX && node != NO_NODE; node = tree_node(tree, node)->parent) {
        place = find_line(tree, tree->pinned_lines, tree->lines.count, node, key.line);
        key.line = 0;
    }
    return place == SIZE_MAX ? tree->pinned_lines : place;
}
