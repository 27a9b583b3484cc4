/* The rows of the timeline: a tree of nodes, flattened to the lines that can be seen. */
#pragma once

#include "model/arena.h"
#include "model/map.h"
#include "tui/app/selection.h"

#define NO_NODE UINT32_MAX
#define NO_ORDER INT64_MAX

enum {
    ROOT_NODE = 0,
    SHALLOW_LEVELS = 6, /* of a stack that has not been unfolded to its full depth */
    TALL_COUNTER_LINES = 4,
};

enum node_kind {
    NODE_GROUP,
    NODE_CPU,
    NODE_PROCESS,
    NODE_THREAD,
    NODE_SLICES,
    NODE_COUNTER,
    NODE_KEPT
};

/* A group's id is its kind plus GROUP_KINDS times the node that it lies in. */
enum group {
    GROUP_ROOT,
    GROUP_NOTHING,
    GROUP_CPUS,
    GROUP_GLOBAL,
    GROUP_KERNEL,
    GROUP_MEMORY,
    GROUP_CLOCKS,
    GROUP_IDLE,
    GROUP_KINDS
};

enum tree_order {
    ORDER_BUSY,
    ORDER_NAME,
    ORDER_ID,
    ORDER_COUNT
};

struct node {
    enum node_kind kind;
    int64_t id; /* the group, CPU, upid, utid or track, or the place among kept rows */
    const char *name;
    const char *number; /* the pid or tid, or a counter's scale; may be "" */
    int64_t sort_id, sort_order, busy;
    uint32_t owner;          /* the node that it lies in */
    uint32_t parent_process; /* where it lies instead when processes are nested, or NO_NODE */

    bool has_states;
    bool is_reported;    /* its one level is of states that the program reported, not of slices */
    bool is_frames;      /* an Android frame timeline */
    int levels;          /* lines of slices */
    int64_t track;       /* where those slices are */
    const char *members; /* the ids of the tracks that it draws, between commas; may be "" */
    double lowest, highest;

    bool is_open, is_open_in_filter, is_deep, is_pinned, is_wanted, passes_filter;
    uint32_t parent, first_child, next_sibling, child_count;
};

struct line {
    uint32_t node;
    int index; /* among the node's lines */
    int indent;
    bool is_pinned;
};

struct tree {
    VECTOR(struct node) nodes;
    struct map by_key; /* from (kind, id) to the node */
    struct arena texts;
    VECTOR(uint32_t) pins;
    VECTOR(struct line) lines; /* never empty; the pinned ones come first */
    size_t pinned_lines;
    enum tree_order order;
    bool nests_processes;
    char *filter; /* or NULL */
};

void tree_init(struct tree *tree);
void tree_free(struct tree *tree);

/* The name is copied. A node that has no `owner` is seen only when it is pinned. */
uint32_t tree_add(struct tree *tree, enum node_kind kind, int64_t id, const char *name, uint32_t owner);
const char *tree_keep_text(struct tree *tree, const char *text);
/* Makes tree_find() give `node` for another key too. */
void tree_alias(struct tree *tree, enum node_kind kind, int64_t id, uint32_t node);
/* NO_NODE if there is none. */
uint32_t tree_find(const struct tree *tree, enum node_kind kind, int64_t id);

static inline struct node *tree_node(const struct tree *tree, uint32_t node)
{
    return &tree->nodes.items[node];
}

static inline bool node_is_group(const struct node *node, enum group kind)
{
    return node->kind == NODE_GROUP && node->id % GROUP_KINDS == kind;
}

/* Whether it is a group of what is seldom wanted. */
static inline bool node_is_aside(const struct node *node)
{
    return node->kind == NODE_GROUP && node->id % GROUP_KINDS >= GROUP_MEMORY;
}

/* The node after `node` in a walk of all that lies in `top`, or NO_NODE. Without `enters`, it skips what
 * lies in `node`. */
uint32_t tree_next(const struct tree *tree, uint32_t top, uint32_t node, bool enters);

/* Links children to parents in the chosen order. This and tree_filter() end by calling tree_flatten(). */
void tree_arrange(struct tree *tree);
/* Keeps the nodes whose label holds `text`, with all above and below them. NULL or "" keeps everything. */
void tree_filter(struct tree *tree, const char *text);
/* Call after folding or pinning. */
void tree_flatten(struct tree *tree);

bool node_matches(const struct node *node, const char *text);
bool node_can_fold(const struct node *node);
bool tree_is_open(const struct tree *tree, const struct node *node);
void tree_set_open(const struct tree *tree, struct node *node, bool is_open);
int tree_line_count(const struct tree *tree, const struct node *node);
void tree_set_pinned(struct tree *tree, uint32_t node, bool is_pinned);

/* Unfolds, and drops the filter, as far as it takes to show a line of a node. Returns its place. */
size_t tree_expose(struct tree *tree, uint32_t id, int index);

struct line_key tree_key_of(const struct tree *tree, struct line line);
uint32_t tree_node_of(const struct tree *tree, struct line_key key);
/* The place of that line, or else of the nearest thing above it that can be seen. */
size_t tree_place_of(const struct tree *tree, struct line_key key);
