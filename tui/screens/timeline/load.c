/* Builds the tree from the statements in tree.sql. */
#include "model/format.h"
#include "model/time.h"
#include "sql/statements.h"
#include "tui/screens/timeline/state.h"

enum {
    CPU_NUMBER,
    CPU_BUSY
};
enum {
    PROCESS_UPID,
    PROCESS_NAME,
    PROCESS_PID,
    PROCESS_ORDER,
    PROCESS_PARENT
};
enum {
    THREAD_UTID,
    THREAD_NAME,
    THREAD_TID,
    THREAD_ORDER,
    THREAD_UPID,
    THREAD_IS_KERNEL,
    THREAD_BUSY
};
enum {
    TRACK_ID,
    TRACK_NAME,
    TRACK_ORDER,
    TRACK_PARENT,
    TRACK_UTID,
    TRACK_UPID,
    TRACK_CPU,
    TRACK_IS_OWN,
    TRACK_MEMBERS,
    TRACK_LEVELS,
    TRACK_IS_REPORTED,
    TRACK_LOWEST,
    TRACK_HIGHEST,
    TRACK_SCALE,
    TRACK_IS_MEMORY,
    TRACK_IS_CLOCK,
    TRACK_IS_FRAMES,
};

enum {
    MOST_CPUS_UNFOLDED = 8,
    UNFOLDED_STACKS = 3,
    UNFOLDED_LINES = 32
};

/* Its answer is waited for later, so that all the statements run while the tree is built. */
static struct query *ask_ahead(const struct timeline *timeline, const char *sql)
{
    struct query *query = query_new(timeline->app, LANE_FRAME);

    query_ask(query, sql, NULL, 0);
    return query;
}

static uint32_t group(const struct tree *tree, enum group id)
{
    return tree_find(tree, NODE_GROUP, id);
}

static uint32_t group_in(struct tree *tree, uint32_t owner, enum group kind, const char *name)
{
    const int64_t id = (int64_t)owner * GROUP_KINDS + kind;
    const uint32_t known = tree_find(tree, NODE_GROUP, id);

    return known != NO_NODE ? known : tree_add(tree, NODE_GROUP, id, name, owner);
}

/* The node that a column refers to, or NO_NODE. */
static uint32_t referred(const struct tree *tree, enum node_kind kind, const struct rows *rows, size_t row,
                         int column)
{
    return rows_is_null(rows, row, column) ? NO_NODE : tree_find(tree, kind, rows_integer(rows, row, column));
}

static int64_t order_in(const struct rows *rows, size_t row, int column)
{
    return rows_is_null(rows, row, column) ? NO_ORDER : rows_integer(rows, row, column);
}

static void add_cpus(struct timeline *timeline, const struct rows *rows)
{
    struct tree *tree = &timeline->tree;

    for (size_t row = 0; row < rows->count; row++) {
        const int64_t cpu = rows_integer(rows, row, CPU_NUMBER);
        char *name = memory_printf("cpu %lld", (long long)cpu);
        struct node *node = tree_node(tree, tree_add(tree, NODE_CPU, cpu, name, group(tree, GROUP_CPUS)));

        node->busy = rows_integer(rows, row, CPU_BUSY);
        timeline->cpu_count += !rows_is_null(rows, row, CPU_BUSY);
        free(name);
    }
}

/* Processes and threads start with the same four columns. */
static struct node *add_task(struct tree *tree, enum node_kind kind, const struct rows *rows, size_t row,
                             uint32_t owner)
{
    const uint32_t id = tree_add(tree, kind, rows_integer(rows, row, PROCESS_UPID),
                                 rows_text(rows, row, PROCESS_NAME), owner);
    struct node *node = tree_node(tree, id);

    node->number = tree_keep_text(tree, rows_text(rows, row, PROCESS_PID));
    node->sort_id = strtoll(node->number, NULL, 10);
    node->sort_order = order_in(rows, row, PROCESS_ORDER);
    return node;
}

static void add_processes(struct tree *tree, const struct rows *rows)
{
    const size_t first = tree->nodes.count;

    for (size_t row = 0; row < rows->count; row++)
        add_task(tree, NODE_PROCESS, rows, row, ROOT_NODE);
    for (size_t row = 0; row < rows->count; row++)
        tree->nodes.items[first + row].parent_process =
            referred(tree, NODE_PROCESS, rows, row, PROCESS_PARENT);
}

static void add_threads(struct timeline *timeline, const struct rows *rows)
{
    struct tree *tree = &timeline->tree;

    for (size_t row = 0; row < rows->count; row++) {
        const bool is_kernel = rows_integer(rows, row, THREAD_IS_KERNEL);
        const uint32_t process = referred(tree, NODE_PROCESS, rows, row, THREAD_UPID);
        const uint32_t owner = is_kernel            ? group(tree, GROUP_KERNEL)
                               : process != NO_NODE ? process
                                                    : ROOT_NODE;
        struct node *node = add_task(tree, NODE_THREAD, rows, row, owner);

        node->busy = rows_integer(rows, row, THREAD_BUSY);
        node->has_states = timeline->cpu_count > 0;
        tree_node(tree, owner)->busy = time_add(tree_node(tree, owner)->busy, node->busy);
        /* A kernel thread stands for its process. */
        if (process == NO_NODE && !rows_is_null(rows, row, THREAD_UPID))
            tree_alias(tree, NODE_PROCESS, rows_integer(rows, row, THREAD_UPID),
                       (uint32_t)tree->nodes.count - 1);
    }
}

static uint32_t owner_of_track(const struct tree *tree, const struct rows *rows, size_t row)
{
    const uint32_t candidates[] = {
        referred(tree, NODE_THREAD, rows, row, TRACK_UTID),
        referred(tree, NODE_PROCESS, rows, row, TRACK_UPID),
        referred(tree, NODE_CPU, rows, row, TRACK_CPU),
    };

    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (candidates[i] != NO_NODE)
            return candidates[i];
    }
    return group(tree, GROUP_GLOBAL);
}

static const char *scale_of(struct tree *tree, const struct node *node)
{
    char *text = node->lowest == node->highest ? memory_printf("%s", format_quantity(node->lowest).text)
                                               : memory_printf("%s..%s", format_quantity(node->lowest).text,
                                                               format_quantity(node->highest).text);
    const char *kept = tree_keep_text(tree, text);

    free(text);
    return kept;
}

/* A thread's own slices are drawn right under its states, in its own node. */
static void add_track(struct tree *tree, const struct rows *rows, size_t row)
{
    const int64_t track = rows_integer(rows, row, TRACK_ID);
    const int levels = (int)rows_integer(rows, row, TRACK_LEVELS);
    const bool is_counter = !rows_is_null(rows, row, TRACK_LOWEST);
    uint32_t id = owner_of_track(tree, rows, row);
    const struct node *owner = tree_node(tree, id);
    const bool is_own = rows_integer(rows, row, TRACK_IS_OWN) && !is_counter &&
                        (levels == 0 || (owner->kind == NODE_THREAD && owner->levels == 0));

    if (rows_integer(rows, row, TRACK_IS_MEMORY))
        id = group_in(tree, id, GROUP_MEMORY, "memory");
    if (rows_integer(rows, row, TRACK_IS_CLOCK))
        id = group_in(tree, id, GROUP_CLOCKS, "thread_time");
    if (!is_own) {
        id = tree_add(tree, is_counter ? NODE_COUNTER : NODE_SLICES, track, rows_text(rows, row, TRACK_NAME),
                      id);
        tree_node(tree, id)->sort_order = order_in(rows, row, TRACK_ORDER);
        tree_node(tree, id)->is_frames = rows_integer(rows, row, TRACK_IS_FRAMES);
    }
    tree_alias(tree, NODE_SLICES, track, id);
    if (is_own && levels == 0)
        return;

    struct node *node = tree_node(tree, id);

    node->track = track;
    node->levels = levels;
    node->is_reported = rows_integer(rows, row, TRACK_IS_REPORTED);
    node->members = tree_keep_text(tree, rows_text(rows, row, TRACK_MEMBERS));
    node->lowest = rows_real(rows, row, TRACK_LOWEST);
    node->highest = rows_real(rows, row, TRACK_HIGHEST);
    if (is_counter)
        node->number = rows_is_null(rows, row, TRACK_SCALE)
                           ? scale_of(tree, node)
                           : tree_keep_text(tree, rows_text(rows, row, TRACK_SCALE));
}

static void add_tracks(struct tree *tree, const struct rows *rows)
{
    for (size_t row = 0; row < rows->count; row++)
        add_track(tree, rows, row);
    for (size_t row = 0; row < rows->count; row++) {
        struct node *node = tree_node(tree, referred(tree, NODE_SLICES, rows, row, TRACK_ID));
        const uint32_t parent = referred(tree, NODE_SLICES, rows, row, TRACK_PARENT);
        const bool is_track = node->kind == NODE_SLICES || node->kind == NODE_COUNTER;

        if (is_track && parent != NO_NODE)
            node->owner = parent;
    }
}

/* For each node: how many lines it would take if unfolded, and whether there are slices in it. Where no
 * scheduling was recorded, counters count as slices do. */
struct contents {
    size_t lines;
    bool has_events;
};

static struct contents *measure(const struct timeline *timeline)
{
    const struct tree *tree = &timeline->tree;
    struct contents *contents = memory_zeroed(tree->nodes.count, sizeof *contents);
    VECTOR(uint32_t) walk = {0};

    for (uint32_t id = ROOT_NODE; (id = tree_next(tree, ROOT_NODE, id, true)) != NO_NODE;)
        vector_push(&walk, id);
    while (walk.count > 0) {
        const uint32_t id = walk.items[--walk.count];
        const struct node *node = tree_node(tree, id);

        contents[id].has_events |=
            node->levels > 0 || (node->kind == NODE_COUNTER && timeline->cpu_count == 0);
        contents[id].lines += (size_t)MAX_OF(MIN_OF(node->levels, (int)SHALLOW_LEVELS) + node->has_states, 1);
        contents[node->parent].has_events |= contents[id].has_events;
        contents[node->parent].lines += node->kind == NODE_GROUP ? 1 : contents[id].lines;
    }
    vector_free(&walk);
    return contents;
}

static void set_idle_aside(struct timeline *timeline)
{
    struct tree *tree = &timeline->tree;
    const size_t count = tree->nodes.count;
    struct contents *contents = measure(timeline);

    for (uint32_t id = 0; id < count; id++) {
        const struct node node = *tree_node(tree, id);

        if (node.kind == NODE_THREAD && node.busy == 0 && node.levels > 0)
            tree_node(tree, id)->has_states = false;
        if ((node.kind != NODE_THREAD && node.kind != NODE_PROCESS) || node.busy > 0 ||
            contents[id].has_events)
            continue;

        const struct node *owner = tree_node(tree, node.owner);

        if (node.owner == ROOT_NODE ||
            (owner->kind == NODE_PROCESS && (owner->busy > 0 || contents[node.owner].has_events))) {
            const uint32_t idle =
                group_in(tree, node.owner, GROUP_IDLE, node.owner == ROOT_NODE ? "idle" : "idle threads");

            tree_node(tree, id)->owner = idle;
        }
    }
    free(contents);
}

/* In each process, the first few threads and tracks that have slices show them. */
static void unfold_first_stacks(struct tree *tree, const struct contents *contents, uint32_t parent)
{
    int count = 0;

    for (uint32_t id = tree_node(tree, parent)->first_child; id != NO_NODE;
         id = tree_node(tree, id)->next_sibling) {
        struct node *node = tree_node(tree, id);
        const bool is_stack = node->kind == NODE_THREAD || node->kind == NODE_SLICES;

        node->is_open = is_stack && !node->is_frames && contents[id].has_events && count++ < UNFOLDED_STACKS;
    }
}

/* With scheduling, the first screen is a list of who was busy, like top's. Without, it is slices. */
static void choose_folds(struct timeline *timeline)
{
    struct tree *tree = &timeline->tree;
    struct contents *contents = measure(timeline);
    const bool is_small = contents[ROOT_NODE].lines <= UNFOLDED_LINES;
    struct node *cpus = tree_node(tree, group(tree, GROUP_CPUS));
    bool is_first = true;

    for (uint32_t id = ROOT_NODE; (id = tree_next(tree, ROOT_NODE, id, true)) != NO_NODE;) {
        struct node *node = tree_node(tree, id);
        const bool is_short = contents[id].lines <= UNFOLDED_LINES;

        node->is_deep = is_small;
        if (node->kind != NODE_CPU && (node->kind != NODE_GROUP || node->id == GROUP_GLOBAL))
            unfold_first_stacks(tree, contents, id);
        if (node->parent != ROOT_NODE ||
            (node->kind == NODE_GROUP && (node->id != GROUP_GLOBAL || timeline->cpu_count > 0)))
            continue;
        node->is_open =
            contents[id].has_events && (is_small || (is_first && (is_short || timeline->cpu_count == 0)));
        is_first = false;
    }
    cpus->is_open = cpus->child_count <= MOST_CPUS_UNFOLDED;
    free(contents);
}

/* Zooming closes in on the cursor, so it starts where half of the work has been done. */
static void place_cursor(struct timeline *timeline)
{
    const int64_t step = viewport_whole_step(&timeline->view);
    const struct rows *rows = query_wait(timeline->overview);
    double balance = 0;

    for (size_t row = 0; row < rows->count; row++)
        balance -= rows_real(rows, row, LOAD_BUSY) * rows_real(rows, row, CELL_WIDTH) / 2;
    for (size_t row = 0; row < rows->count && balance < 0; row++) {
        for (int64_t i = 0; i < rows_integer(rows, row, CELL_WIDTH) && balance < 0; i++) {
            balance += rows_real(rows, row, LOAD_BUSY);
            viewport_move_cursor(&timeline->view, timeline->view.trace_start +
                                                      (rows_integer(rows, row, CELL_INDEX) + i) * step +
                                                      step / 2);
        }
    }
}

/* A log or a ring buffer often reaches back far before the scheduling does. */
static void skip_unscheduled_start(struct timeline *timeline)
{
    struct viewport *view = &timeline->view;

    if (timeline->busy_span > 0 && timeline->busy_span < (view->trace_end - view->trace_start) / 2)
        viewport_fit(view, view->trace_end - timeline->busy_span, timeline->busy_span, 100);
}

static void add_nodes(struct timeline *timeline)
{
    struct tree *tree = &timeline->tree;
    struct query *tracks = ask_ahead(timeline, timeline_tree_tracks_sql); /* the slowest */
    struct query *span = ask_ahead(timeline, timeline_tree_span_sql);
    struct query *cpus = ask_ahead(timeline, timeline_tree_cpus_sql);
    struct query *processes = ask_ahead(timeline, timeline_tree_processes_sql);
    struct query *threads = ask_ahead(timeline, timeline_tree_threads_sql);
    struct query *const all[] = {tracks, span, cpus, processes, threads};

    ask_overview(timeline);
    tree_add(tree, NODE_GROUP, GROUP_CPUS, "CPUs", ROOT_NODE);
    tree_add(tree, NODE_GROUP, GROUP_GLOBAL, "global tracks", ROOT_NODE);
    tree_add(tree, NODE_GROUP, GROUP_KERNEL, "kernel threads", ROOT_NODE);
    timeline->busy_span = rows_integer(query_wait(span), 0, 0);
    add_cpus(timeline, query_wait(cpus));
    add_processes(tree, query_wait(processes));
    add_threads(timeline, query_wait(threads));
    add_tracks(tree, query_wait(tracks));
    for (size_t i = 0; i < COUNT_OF(all); i++)
        query_forget(all[i]);
}

void timeline_load(struct timeline *timeline)
{
    struct tree *tree = &timeline->tree;

    if (timeline->is_loaded)
        return;
    timeline->is_loaded = true;
    query_ask(timeline->warm_up, timeline_tree_warm_up_sql, NULL, 0);
    add_nodes(timeline);
    tree_arrange(tree);
    set_idle_aside(timeline);
    tree_arrange(tree);
    choose_folds(timeline);
    tree_flatten(tree);
    place_cursor(timeline);
    skip_unscheduled_start(timeline);
    timeline_set_line(timeline, 0);
    timeline_select_here(timeline);
}
