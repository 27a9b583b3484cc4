#include "tui/screens/why/tree.h"

#include "model/format.h"

enum {
    DURATION_END = 11,
    SHARE_END = 17,
    TREE_START = 19,
    INDENT = 3,
    NARROWEST_TEXT = 30, /* a deep tree stops indenting to leave this much */
    WIDEST_STORY = 120,
};

static bool is_kind(const struct rows *rows, size_t row, const char *kind)
{
    return strcmp(rows_text(rows, row, rows_column(rows, "kind")), kind) == 0;
}

/* As on the timeline. */
static void draw_state(const struct rows *rows, size_t row, struct area area, int y)
{
    static const struct {
        const char *kind;
        enum colour colour;
        uint32_t glyph;
    } states[] = {
        {"running", COLOUR_RUNNING, U'█'},
        {"runnable", COLOUR_RUNNABLE, U'░'},
        {"blocked", COLOUR_BLOCKED, U'▒'},
        {"asleep", COLOUR_DEFAULT, U'·'},
    };

    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (is_kind(rows, row, states[i].kind))
            draw_glyph(area, 0, y, STYLE_OF(states[i].colour), states[i].glyph);
    }
}

static int64_t depth_of(const struct rows *rows, size_t row)
{
    return rows_integer(rows, row, rows_column(rows, "depth"));
}

/* Whether another part of this depth follows under the same parent. */
static bool goes_on(const struct rows *rows, size_t row, int64_t depth)
{
    while (++row < rows->count && depth_of(rows, row) > depth)
        continue;
    return row < rows->count && depth_of(rows, row) == depth;
}

static void draw_branches(const struct rows *rows, size_t row, struct area area, int y, int end)
{
    const int64_t depth = depth_of(rows, row);

    for (int64_t level = 2; level <= depth; level++) {
        const int x = (int)(level - 2) * INDENT;
        const bool continues = goes_on(rows, row, level);

        draw_fill(area_part(area, x, y, continues, end - y), STYLE_DIM, U'│');
        if (level == depth)
            draw_text(area_part(area, x, y, INDENT, 1), 0, 0, STYLE_DIM, continues ? "├─" : "└─");
    }
}

static int paint_part(const struct rows *rows, size_t row, struct area area, int y)
{
    const int dur = rows_column(rows, "dur");
    const int64_t depth = depth_of(rows, row);
    const int indent = MAX_OF(MIN_OF((int)(depth - 1) * INDENT, area.width - TREE_START - NARROWEST_TEXT), 0);
    const struct area text = area_part(area, TREE_START + indent, 0, area.width, area.height);
    const bool is_vague = is_kind(rows, row, "unknown") || is_kind(rows, row, "others");
    const struct style numbers = depth == 1 ? STYLE_HEADING : STYLE_PLAIN;
    const int end = draw_wrapped(text, y, is_vague ? STYLE_DIM : STYLE_PLAIN,
                                 rows_text(rows, row, rows_column(rows, "description")));

    draw_right(area_part(area, 0, 0, DURATION_END, area.height), y, numbers,
               format_duration(rows_integer(rows, row, dur)).text);
    draw_right(area_part(area, 0, 0, SHARE_END, area.height), y, numbers,
               format_percent(rows_integer(rows, row, dur), rows_integer(rows, 0, dur)).text);
    draw_branches(rows, row, area_part(area, TREE_START, 0, indent, area.height), y, end);
    return end;
}

int why_tree_paint(void *context, struct sheet *sheet, struct area area)
{
    const struct why_tree *tree = context;
    const struct rows *rows = tree->rows;
    const struct area story = area_part(area, 1, 0, MIN_OF(area.width - 1, WIDEST_STORY), area.height);
    int y = 0;

    if (tree->stands_alone)
        y = draw_wrapped(story, y, STYLE_HEADING, rows_text(rows, 0, rows_column(rows, "description"))) + 1;
    y = draw_wrapped(story, y, STYLE_PLAIN, rows_text(rows, 0, rows_column(rows, "story")));
    y = draw_wrapped(story, y, STYLE_DIM, rows_text(rows, 0, rows_column(rows, "caveat")));
    y += tree->stands_alone && rows->count > 1;
    for (size_t row = 1; row < rows->count; row++) {
        const int end = paint_part(rows, row, area, y);

        if (!tree->stands_alone)
            draw_state(rows, row, story, y);
        sheet_add_item(sheet, area, (struct sheet_item){.y = y, .height = end - y, .row = row});
        y = end;
    }
    return y;
}
