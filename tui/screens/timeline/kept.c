/* Rows made from the result of a query. Their times go to SQL, which stacks and summarises them like any
 * others; their labels and links stay here. */
#include "model/format.h"
#include "model/time.h"
#include "sql/statements.h"
#include "tui/screens/timeline/state.h"

void kept_free(struct kept_row *row)
{
    arena_free(&row->texts);
    vector_free(&row->spans);
}

/* Fills `times` with pairs of ts and dur. A dur of -1 lasts to the end of the trace. */
static struct kept_row copy_spans(const struct rows *rows, struct buffer *times)
{
    const int name_column = rows_column(rows, "name");
    const int dur_column = rows_column(rows, "dur");
    struct kept_row kept = {0};
    struct buffer name = {0};

    for (size_t row = 0; row < rows->count; row++) {
        const struct link link = link_of_row(rows, row);
        const int64_t pair[] = {link.ts, rows_integer(rows, row, dur_column) < 0 ? -1 : link.dur};

        if (!link.has_time)
            continue;
        name.size = 0;
        datum_print(&name, rows_datum(rows, row, name_column));
        vector_push(&kept.spans,
                    (struct kept_span){
                        (const char *)arena_copy(&kept.texts, text_of(buffer_text(&name))).data, link});
        buffer_add(times, bytes_of(pair, sizeof pair));
    }
    buffer_free(&name);
    return kept;
}

static void remove_namesake(struct timeline *timeline, const char *title)
{
    for (size_t id = 0; id < timeline->kept.count; id++) {
        const uint32_t node = tree_find(&timeline->tree, NODE_KEPT, (int64_t)id);

        if (strcmp(tree_node(&timeline->tree, node)->name, title) == 0) {
            tree_set_pinned(&timeline->tree, node, false);
            kept_free(&timeline->kept.items[id]);
            timeline->kept.items[id] = (struct kept_row){0};
        }
    }
}

enum {
    KEPT_LINES,
    KEPT_START,
    KEPT_END
};

void kept_add_row(void *state, const char *title, const struct rows *rows)
{
    struct timeline *timeline = state;
    struct tree *tree = &timeline->tree;
    const int64_t id = (int64_t)timeline->kept.count;
    const size_t row_count = rows->count;
    struct buffer times = {0};
    const struct kept_row kept = copy_spans(rows, &times);

    remove_namesake(timeline, title);
    vector_push(&timeline->kept, kept);

    const uint32_t node = tree_add(tree, NODE_KEPT, id, title, NO_NODE);

    QUERY_ASK(timeline->lookup, timeline_find_keep_sql, BIND_INTEGER(":key", id),
              {":times", {DATUM_BLOB, (uint32_t)times.size, .text = buffer_text(&times)}});
    buffer_free(&times);

    const struct rows *answer = query_wait(timeline->lookup);
    const int64_t start = rows_integer(answer, 0, KEPT_START);

    tree_node(tree, node)->levels = (int)rows_integer(answer, 0, KEPT_LINES);
    tree_node(tree, node)->is_open = true;
    if (kept.spans.count > 0)
        viewport_bring_in(&timeline->view, start, time_subtract(rows_integer(answer, 0, KEPT_END), start));
    tree_set_pinned(tree, node, true);
    timeline_find_line(timeline);
    app_say(timeline->app, "Pinned %s of %s rows above the timeline; p on that row removes it",
            format_count((int64_t)kept.spans.count).text, format_count((int64_t)row_count).text);
}
