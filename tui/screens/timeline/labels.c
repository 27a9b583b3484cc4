/* The left column: names, fold marks and shares of CPU time. */
#include "model/format.h"
#include "tui/screens/timeline/state.h"

enum {
    NARROW_LABELS = 28,
    SHORTEST_NAME = 8
};

/* A program's path says little, and would push its name out of sight. */
static const char *short_name(const struct node *node)
{
    const bool is_path = node->kind == NODE_PROCESS && node->name[0] == '/';
    const char *slash = is_path ? memrchr(node->name, '/', strcspn(node->name, " ")) : NULL;

    return slash && slash[1] ? slash + 1 : node->name;
}

static struct style style_of_name(const struct timeline *timeline, const struct node *node)
{
    if (timeline->search.text && node->kind != NODE_GROUP && node_matches(node, timeline->search.text))
        return STYLE_MATCH;
    if (node_is_aside(node))
        return STYLE_DIM;
    return node->kind == NODE_GROUP || node->kind == NODE_PROCESS ? STYLE_HEADING : STYLE_PLAIN;
}

/* Returns what is left of the area. */
static struct area draw_share(const struct timeline *timeline, struct area area, const struct node *node)
{
    const struct formatted share = format_percent(node->busy, timeline->busy_span);

    if (node->busy == 0 || share.text[0] == '<')
        return area;
    return area_part(area, 0, 0, draw_right(area, 0, STYLE_DIM, share.text) - 1, 1);
}

/* The name is cut sooner than the number, which is often all that tells two rows apart. */
static void draw_name(const struct timeline *timeline, struct area area, const struct node *node,
                      const char *number)
{
    const int width = (int)text_width(text_of(number));
    const bool has_room =
        width > 0 && area.width - width > MIN_OF((int)strlen(short_name(node)),
                                                 node->kind == NODE_GROUP ? area.width : SHORTEST_NAME);
    const int end = draw_text(area_part(area, 0, 0, area.width - (has_room ? width + 1 : 0), 1), 0, 0,
                              style_of_name(timeline, node), short_name(node));

    if (has_room)
        draw_text(area, end + 1, 0, STYLE_DIM, number);
}

static void draw_title(const struct timeline *timeline, struct area area, struct line line)
{
    const struct tree *tree = &timeline->tree;
    const struct node *node = tree_node(tree, line.node);
    const bool is_open = tree_is_open(tree, node);
    const bool is_tall = node->kind == NODE_COUNTER && is_open;
    const bool is_counted =
        node->child_count > 0 && (node->kind == NODE_GROUP || (node->kind == NODE_SLICES && !is_open));
    char *count = memory_printf("(%s)", format_count(node->child_count).text);

    if (line.is_pinned)
        draw_glyph(area, 0, 0, STYLE_OF(COLOUR_MARK), U'•');
    else if (node_can_fold(node) && (node->kind != NODE_COUNTER || is_tall))
        draw_glyph(area, 0, 0, STYLE_DIM, is_open ? U'▾' : U'▸');
    draw_name(timeline, draw_share(timeline, area_part(area, 2, 0, area.width, 1), node), node,
              is_counted ? count
              : is_tall  ? ""
                         : node->number);
    free(count);
}

/* The lines under a title tell a tall counter's scale, or how much of a stack is folded away. */
static void draw_note(const struct timeline *timeline, struct area area, struct line line)
{
    const struct node *node = tree_node(&timeline->tree, line.node);
    const bool is_last = line.index == tree_line_count(&timeline->tree, node) - 1;
    const bool has_cursor =
        timeline_line(timeline).node == line.node && timeline_line(timeline).index == line.index;

    if (node->kind == NODE_COUNTER)
        draw_right(area, 0, STYLE_DIM, is_last ? node->number : "");
    else if (!is_last || node->levels <= SHALLOW_LEVELS)
        draw_format(area_lines(area, 0, has_cursor), 2, 0, STYLE_DIM, "level %d",
                    line.index - node->has_states);
    else if (node->is_deep)
        draw_text(area, 2, 0, STYLE_DIM, "▴ fewer");
    else
        draw_format(area, 2, 0, STYLE_DIM, "▸ %d more", node->levels - SHALLOW_LEVELS);
}

int label_indent(const struct timeline *timeline, struct line line)
{
    return 1 +
           MIN_OF(line.indent * (timeline->label_width < NARROW_LABELS ? 1 : 2), timeline->label_width / 2);
}

void draw_label(const struct timeline *timeline, struct area area, struct line line, bool is_first_shown)
{
    const struct area rest = area_part(area, label_indent(timeline, line), 0, area.width, 1);

    if (line.index == 0 || is_first_shown)
        draw_title(timeline, rest, line);
    else
        draw_note(timeline, rest, line);
}
