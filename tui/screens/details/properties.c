#include "tui/screens/details/properties.h"

enum {
    MARGIN = 1,
    INDENT = 2,
    GAP = 2,
    ARROW = 2,
    DEEPEST_INDENT = 8,
    MOST_VALUE_LINES = 40,
    LONGEST_MEASURED = 400, /* bytes of a value */
};

static const char *const kind_names[] = {
    [LINK_SLICE] = "slice",   [LINK_THREAD_STATE] = "state", [LINK_SCHED] = "stay", [LINK_COUNTER] = "sample",
    [LINK_THREAD] = "thread", [LINK_PROCESS] = "process",    [LINK_CPU] = "cpu",    [LINK_TRACK] = "track",
};

/* A line of the tree: a value, or a branch that the row's key lies in. */
struct line {
    size_t row;
    struct bytes label;
    int indent;
    size_t branch_size; /* of the branch's path; 0 for a value */
    bool is_folded;
};

struct lines {
    VECTOR(struct line) all;
    int label_width;
};

void folds_toggle(struct folds *folds, struct bytes path)
{
    const string_id id = string_intern(&folds->paths, path);
    bool *const is_folded = vector_slot(&folds->is_folded, id);

    *is_folded = !*is_folded;
}

void folds_free(struct folds *folds)
{
    string_pool_free(&folds->paths);
    vector_free(&folds->is_folded);
}

static bool is_folded(const struct folds *folds, struct bytes path)
{
    const string_id id = string_find(&folds->paths, path);
    return id != STRING_NONE && folds->is_folded.items[id];
}

const char *properties_kind_name(enum link_kind kind)
{
    return (size_t)kind < COUNT_OF(kind_names) ? kind_names[kind] : NULL;
}

struct link properties_link(const struct rows *rows, size_t row)
{
    for (size_t kind = 0; kind < COUNT_OF(kind_names) && !rows_is_null(rows, row, PROPERTY_ID); kind++) {
        if (kind_names[kind] && strcmp(kind_names[kind], rows_text(rows, row, PROPERTY_LINK)) == 0)
            return (struct link){kind, rows_integer(rows, row, PROPERTY_ID),
                                 !rows_is_null(rows, row, PROPERTY_TS), rows_integer(rows, row, PROPERTY_TS),
                                 0};
    }
    return LINK_TO(LINK_NONE, 0);
}

static bool is_shown(const struct rows *rows, size_t row)
{
    return !rows_is_null(rows, row, PROPERTY_LABEL) && !rows_is_null(rows, row, PROPERTY_VALUE);
}

static struct bytes label_of(const struct rows *rows, size_t row)
{
    return text_of(rows_text(rows, row, PROPERTY_LABEL));
}

/* "a.b[2]" has the steps "a", "b" and "[2]". */
static bool step_ends_at(struct bytes key, size_t size)
{
    return size > 0 && size + 1 < key.size && (key.data[size] == '.' || key.data[size] == '[');
}

struct bytes properties_parent_path(struct bytes key)
{
    size_t size = key.size;

    while (size > 0 && !step_ends_at(key, size))
        size--;
    return bytes_take(key, size);
}

struct bytes properties_branch(const struct rows *rows, const struct sheet_item *item)
{
    return bytes_take(label_of(rows, item->row), item->part);
}

static void add_line(struct lines *lines, struct line line)
{
    line.indent = MIN_OF(line.indent, DEEPEST_INDENT) * INDENT;
    if (line.branch_size == 0)
        lines->label_width = MAX_OF(lines->label_width, line.indent + (int)text_width(line.label));
    vector_push(&lines->all, line);
}

/* Opens the branches that the key before did not lie in, and then adds the value, unless one is folded. */
static void add_arg(struct lines *lines, const struct properties *properties, size_t row)
{
    const struct bytes key = label_of(properties->rows, row);
    const struct bytes before = row ? label_of(properties->rows, row - 1) : bytes_of(NULL, 0);
    size_t start = 0;
    int depth = 0;

    for (size_t size = 1; size < key.size; size++) {
        if (!step_ends_at(key, size))
            continue;
        const struct bytes path = bytes_take(key, size);
        const bool is_closed = is_folded(properties->folds, path);

        if (!bytes_start_with(before, path) || !step_ends_at(before, size))
            add_line(lines, (struct line){row, bytes_drop(path, start), depth, size, is_closed});
        if (is_closed)
            return;
        start = size + (key.data[size] == '.');
        depth++;
    }
    add_line(lines, (struct line){row, bytes_drop(key, start), depth, 0, false});
}

static struct lines lines_of(const struct properties *properties)
{
    struct lines lines = {0};

    for (size_t row = 0; row < properties->rows->count; row++) {
        if (properties->folds)
            add_arg(&lines, properties, row);
        else if (is_shown(properties->rows, row))
            add_line(&lines, (struct line){row, label_of(properties->rows, row), 0, 0, false});
    }
    return lines;
}

static struct bytes value_of(const struct rows *rows, size_t row, struct buffer *text)
{
    text->size = 0;
    datum_print(text, rows_datum(rows, row, PROPERTY_VALUE));
    return buffer_bytes(text);
}

int properties_width(const struct properties *properties)
{
    struct lines lines = lines_of(properties);
    struct buffer text = {0};
    int width = 0;

    for (size_t i = 0; i < lines.all.count; i++) {
        const struct line *line = &lines.all.items[i];
        const struct bytes value =
            line->branch_size ? line->label : value_of(properties->rows, line->row, &text);
        const int start = line->branch_size ? line->indent : lines.label_width;

        width = MAX_OF(width,
                       MARGIN + start + GAP + (int)text_width(bytes_take(value, LONGEST_MEASURED)) + ARROW);
    }
    buffer_free(&text);
    vector_free(&lines.all);
    return width;
}

static int paint_value(struct bytes value, bool is_link, struct area area, int y)
{
    const int width = MAX_OF(area.width - (is_link ? ARROW : 0), 1);
    const int last = y + (is_link ? 0 : MOST_VALUE_LINES - 1);
    const struct area room = area_part(area, 0, 0, width, area.height);
    int x = 0;

    do {
        const struct bytes part = y == last ? value : text_wrap(&value, (size_t)width);

        x = draw_bytes(room, 0, y, is_link ? STYLE_LINK : STYLE_PLAIN, part);
    } while (y++ < last && value.size > 0);
    if (is_link)
        draw_glyph(area, x + 1, y - 1, STYLE_LINK, U'▸');
    return y;
}

int properties_paint(const struct properties *properties, struct sheet *sheet, struct area area, int y)
{
    struct lines lines = lines_of(properties);
    const int label_width = MIN_OF(lines.label_width, area.width * 11 / 20);
    const struct area labels = area_part(area, MARGIN, 0, label_width, area.height);
    const struct area values = area_part(area, MARGIN + label_width + GAP, 0, area.width, area.height);
    struct buffer text = {0};

    for (size_t i = 0; i < lines.all.count; i++) {
        const struct line *line = &lines.all.items[i];
        int end = y + 1;

        if (line->branch_size) {
            draw_glyph(area, MARGIN + line->indent, y, STYLE_DIM, line->is_folded ? U'▸' : U'▾');
            draw_bytes(area, MARGIN + line->indent + INDENT, y, STYLE_HEADING, line->label);
        } else {
            draw_bytes(labels, line->indent, y, STYLE_DIM, line->label);
            end = paint_value(value_of(properties->rows, line->row, &text),
                              properties_link(properties->rows, line->row).kind != LINK_NONE, values, y);
        }
        /* Each line of a long value is an item, so that all of it can be scrolled to. */
        for (; y < end; y++)
            sheet_add_item(sheet, area,
                           (struct sheet_item){.y = y,
                                               .height = 1,
                                               .group = properties->group,
                                               .row = line->row,
                                               .part = line->branch_size});
    }
    buffer_free(&text);
    vector_free(&lines.all);
    return y;
}

void properties_copy(const struct rows *rows, struct buffer *out)
{
    for (size_t row = 0; row < rows->count; row++) {
        if (rows_is_null(rows, row, PROPERTY_VALUE))
            continue;
        if (is_shown(rows, row))
            buffer_printf(out, "%s\t", rows_text(rows, row, PROPERTY_LABEL));
        datum_print(out, rows_datum(rows, row, PROPERTY_VALUE));
        buffer_add_byte(out, '\n');
    }
}
