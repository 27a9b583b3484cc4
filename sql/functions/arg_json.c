#include "sql/functions/arg_json.h"

#include <inttypes.h>

#include "model/hash.h"
#include "model/limits.h"
#include "model/map.h"
#include "sql/json_text.h"

/* Missing items of an array are written as null, so an index must not be far past the one before it. */
enum {
    LARGEST_GAP = 64,
    LONGEST_INDEX = 9
};

enum node_kind {
    LEAF,
    OBJECT,
    ARRAY
};

/* One part of a key: ".name" or "[index]". */
struct step {
    struct bytes name;
    uint32_t index;
    bool is_index;
    struct bytes rest;
};

struct node {
    enum node_kind kind;
    struct bytes name;                 /* in an object */
    uint32_t first, last, next_member; /* an object's members and its own successor; 0, the root, is none */
    uint32_t length;                   /* of an array */
    const struct arg *arg;
};

struct tree {
    VECTOR(struct node) nodes;
    struct map children; /* (parent, index or hash of the name) to node */
};

static bool read_index(struct bytes key, struct step *step)
{
    size_t size = 1;

    *step = (struct step){.is_index = true};
    if (!bytes_start_with(key, BYTES_LITERAL("[")))
        return false;
    for (; size < key.size && size <= LONGEST_INDEX && key.data[size] >= '0' && key.data[size] <= '9'; size++)
        step->index = step->index * 10 + (key.data[size] - '0');
    step->rest = bytes_drop(key, size + 1);
    return size > 1 && size < key.size && key.data[size] == ']' &&
           (!step->rest.size || step->rest.data[0] == '.' || step->rest.data[0] == '[');
}

static struct step read_name(struct bytes key)
{
    struct step ignored;
    size_t size = 0;

    while (size < key.size && key.data[size] != '.' && !read_index(bytes_drop(key, size), &ignored))
        size++;
    return (struct step){.name = bytes_take(key, size), .rest = bytes_drop(key, size)};
}

static struct step read_step(struct bytes rest)
{
    struct step step;

    return read_index(rest, &step) ? step : read_name(bytes_drop(rest, rest.data[0] == '.'));
}

static struct map_key child_key(uint32_t parent, const struct step *step)
{
    return MAP_KEY(parent, step->is_index ? step->index : hash_bytes(step->name));
}

static uint32_t find_child(const struct tree *tree, uint32_t parent, const struct step *step)
{
    const uint64_t *child = map_find(&tree->children, child_key(parent, step));

    return child ? (uint32_t)*child : 0;
}

static uint32_t add_child(struct tree *tree, uint32_t parent, const struct step *step, enum node_kind kind)
{
    const uint32_t child = (uint32_t)tree->nodes.count;

    vector_push(&tree->nodes, (struct node){.kind = kind, .name = step->name});
    *map_slot(&tree->children, child_key(parent, step)) = child;
    struct node *owner = &tree->nodes.items[parent];

    if (step->is_index)
        owner->length = MAX_OF(owner->length, step->index + 1);
    else if (owner->last)
        tree->nodes.items[owner->last].next_member = child;
    else
        owner->first = child;
    owner->last = child;
    return child;
}

/* The node for `step` under `parent`, made if need be, that `next` can go under; 0 if there can be none. */
static uint32_t descend(struct tree *tree, uint32_t parent, const struct step *step, const struct step *next)
{
    const enum node_kind kind = next->is_index ? ARRAY : OBJECT;
    const uint32_t child = find_child(tree, parent, step);
    const uint32_t length = child ? tree->nodes.items[child].length : 0;

    if ((child && tree->nodes.items[child].kind != kind) ||
        (next->is_index && next->index > length + LARGEST_GAP))
        return 0;
    return child ? child : add_child(tree, parent, step, kind);
}

static void add_arg(struct tree *tree, const struct arg *arg)
{
    struct step step = read_name(arg->key);
    struct step literal = {.name = arg->key}; /* the key from the deepest object on */
    uint32_t object = 0;
    uint32_t parent = 0;

    for (unsigned depth = 1; step.rest.size && depth < LIMIT_NESTING; depth++) {
        const struct step next = read_step(step.rest);

        if (!(parent = descend(tree, parent, &step, &next)))
            break;
        step = next;
        if (!step.is_index) {
            object = parent;
            literal.name = bytes_of(step.name.data, step.name.size + step.rest.size);
        }
    }
    const uint32_t taken = step.rest.size ? 0 : find_child(tree, parent, &step);

    /* "a" after "a.b" becomes a member of a with an empty name, as JSON readers drop one of two equal names.
     */
    if (taken && tree->nodes.items[taken].kind == OBJECT) {
        object = taken;
        literal.name = BYTES_LITERAL("");
    }
    const bool fits = !step.rest.size && !taken;
    const uint32_t leaf =
        fits ? add_child(tree, parent, &step, LEAF) : add_child(tree, object, &literal, LEAF);

    tree->nodes.items[leaf].arg = arg;
}

static void write_leaf(struct buffer *json, const struct arg *arg)
{
    const bool is_empty_container = arg->kind == ARG_JSON && (bytes_equal(arg->text, BYTES_LITERAL("{}")) ||
                                                              bytes_equal(arg->text, BYTES_LITERAL("[]")));

    if (arg->kind == ARG_BOOL)
        buffer_add_text(json, arg->integer ? "true" : "false");
    else if (arg->kind == ARG_UINT)
        buffer_printf(json, "%" PRIu64, (uint64_t)arg->integer);
    else if (arg->kind == ARG_POINTER)
        buffer_printf(json, "\"0x%" PRIx64 "\"", (uint64_t)arg->integer);
    else if (is_empty_container)
        buffer_add(json, arg->text);
    else
        json_add_value(json, sql_value_of_arg(arg));
}

static void write_node(struct buffer *json, const struct tree *tree, uint32_t number)
{
    const struct node *node = &tree->nodes.items[number];

    if (node->kind == LEAF) {
        write_leaf(json, node->arg);
        return;
    }
    buffer_add_byte(json, node->kind == ARRAY ? '[' : '{');
    for (uint32_t member = node->first; member; member = tree->nodes.items[member].next_member) {
        buffer_add_text(json, member == node->first ? "" : ",");
        json_add_string(json, tree->nodes.items[member].name);
        buffer_add_byte(json, ':');
        write_node(json, tree, member);
    }
    for (uint32_t index = 0; index < node->length; index++) {
        const uint32_t item = find_child(tree, number, &(struct step){.is_index = true, .index = index});

        buffer_add_text(json, index ? "," : "");
        if (item)
            write_node(json, tree, item);
        else
            buffer_add_text(json, "null");
    }
    buffer_add_byte(json, node->kind == ARRAY ? ']' : '}');
}

void json_add_args(struct buffer *json, const struct arg_list *list)
{
    struct tree tree = {0};

    vector_push(&tree.nodes, (struct node){.kind = OBJECT});
    for (size_t i = 0; i < list->args.count; i++)
        add_arg(&tree, &list->args.items[i]);
    write_node(json, &tree, 0);
    vector_free(&tree.nodes);
    map_free(&tree.children);
}
