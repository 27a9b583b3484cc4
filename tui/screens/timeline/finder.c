/* Search as you type. The matches are the rows whose label holds the text, then the slices whose name does,
 * then those with such an arg. Each part is slower to find than the one before, and only adds to it. */
#include "model/format.h"
#include "sql/statements.h"
#include "tui/screens/timeline/state.h"

enum {
    FOUND_COUNT,
    FOUND_EXACT
};

void finder_init(struct timeline *timeline)
{
    timeline->search.by_name = query_new(timeline->app, LANE_PANE);
    timeline->search.by_args = query_new(timeline->app, LANE_PANE);
}

void finder_free(struct search *search)
{
    free(search->text);
    search->text = NULL;
    vector_free(&search->nodes);
}

void finder_clear(struct timeline *timeline)
{
    finder_free(&timeline->search);
    query_forget(timeline->search.by_name);
    query_forget(timeline->search.by_args);
}

static void ask_count(const struct search *search, struct query *query)
{
    QUERY_ASK(query, timeline_find_count_sql, BIND_TEXT(":text", search->text),
              BIND_INTEGER(":in_args", query == search->by_args));
}

static bool has_args(const struct search *search)
{
    return query_state(search->by_args) == QUERY_DONE;
}

static int64_t slice_count(const struct search *search)
{
    return rows_integer(query_rows(has_args(search) ? search->by_args : search->by_name), 0, FOUND_COUNT);
}

static int64_t match_count(const struct search *search)
{
    return (int64_t)search->nodes.count + slice_count(search);
}

int64_t finder_advance(struct timeline *timeline)
{
    const struct search *search = &timeline->search;

    if (query_state(search->by_name) == QUERY_DONE)
        ask_count(search, search->by_args);
    return slice_count(search);
}

static void change_text(void *state, const char *text)
{
    struct timeline *timeline = state;
    const struct tree *tree = &timeline->tree;
    struct search *search = &timeline->search;

    finder_clear(timeline);
    if (!*text)
        return;
    search->text = memory_printf("%s", text);
    search->current = -1;
    ask_count(search, search->by_name);
    for (uint32_t id = ROOT_NODE; (id = tree_next(tree, ROOT_NODE, id, true)) != NO_NODE;) {
        if (tree_node(tree, id)->kind != NODE_GROUP && node_matches(tree_node(tree, id), text))
            vector_push(&search->nodes, id);
    }
}

static void describe_count(void *state, struct buffer *out)
{
    const struct search *search = &((const struct timeline *)state)->search;
    const int64_t count = match_count(search);

    if (!search->text)
        buffer_add_text(out, "slice, thread or process name, id, or arg value");
    else if (count == 0)
        buffer_add_text(out, has_args(search) ? "no match" : "searching…");
    else
        buffer_printf(out, "%s%s match%s", format_count(count).text, has_args(search) ? "" : "+",
                      count == 1 ? "" : "es");
}

static void go_to_match(struct timeline *timeline, int64_t index)
{
    struct search *search = &timeline->search;
    struct buffer count = {0};

    search->current = index;
    if (index < (int64_t)search->nodes.count) {
        timeline_jump_to_line(timeline, search->nodes.items[index], 0);
        timeline->is_extending = timeline->picks_events = false;
        timeline_select_here(timeline);
    } else {
        QUERY_ASK(timeline->lookup, timeline_find_match_sql, BIND_TEXT(":text", search->text),
                  BIND_INTEGER(":number", index - (int64_t)search->nodes.count));
        timeline_reveal(timeline, LINK_TO(LINK_SLICE, rows_integer(query_wait(timeline->lookup), 0, 0)));
    }
    describe_count(timeline, &count);
    app_say(timeline->app, "%s of %s for '%s'   n next  N previous  Esc clear", format_count(index + 1).text,
            buffer_text(&count), search->text);
    buffer_free(&count);
}

/* Waits only as long as it takes to know that there is a match. False, having said so, if there is none. */
static bool await_matches(struct timeline *timeline)
{
    struct search *search = &timeline->search;

    ask_count(search, search->by_name);
    query_wait(search->by_name);
    if (finder_advance(timeline) + (int64_t)search->nodes.count == 0 &&
        query_state(search->by_name) == QUERY_DONE)
        query_wait(search->by_args);
    if (match_count(search) == 0 && has_args(search))
        app_warn(timeline->app, "Nothing matches '%s'", search->text);
    return match_count(search) > 0;
}

/* What is called exactly so goes before what only holds the text, and anything before a row that is empty. */
static int64_t best_match(const struct timeline *timeline)
{
    const struct search *search = &timeline->search;
    const struct rows *found = query_rows(search->by_name);
    const int64_t node_count = (int64_t)search->nodes.count;
    int64_t first_active = node_count;

    for (int64_t i = 0; i < node_count; i++) {
        const struct node *node = tree_node(&timeline->tree, search->nodes.items[i]);

        if (strcasecmp(node->name, search->text) == 0 || strcmp(node->number, search->text) == 0)
            return i;
        if (node->busy > 0 || node->levels > 0)
            first_active = MIN_OF(first_active, i);
    }
    if (!rows_is_null(found, 0, FOUND_EXACT))
        return node_count + rows_integer(found, 0, FOUND_EXACT);
    return first_active % match_count(search);
}

void finder_next(void *state, int direction)
{
    struct timeline *timeline = state;
    const struct search *search = &timeline->search;

    if (!search->text) {
        app_say(timeline->app, "There is no search yet: / starts one");
    } else if (await_matches(timeline)) {
        const int64_t count = match_count(search);

        if (search->current < 0)
            app_remember(timeline->app);
        go_to_match(timeline, search->current < 0 ? best_match(timeline)
                                                  : (search->current + direction + count) % count);
    }
}

static void accept(void *state, const char *text)
{
    if (*text)
        finder_next(state, 1);
}

static void cancel(void *state)
{
    finder_clear(state);
}

void finder_open(void *state)
{
    struct timeline *timeline = state;

    finder_clear(timeline);
    app_prompt(timeline->app,
               (struct prompt){"/", NULL, timeline, accept, change_text, cancel, describe_count});
}
