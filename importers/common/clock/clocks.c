#include "importers/common/clock/clocks.h"

#include "model/metadata.h"

static const struct stat_info bad_snapshot = {
    "invalid_clock_snapshots", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Clock snapshots with repeated clocks or impossible readings were skipped"};

enum {
    LONGEST_ROUTE = 8,
    NO_ROUTE = LONGEST_ROUTE + 1,
    /* A first guess, and what the trace then states. */
    MOST_CHOICES = 2,
};

struct sync_point {
    int64_t ns;
    int64_t offset; /* from this clock to the other */
};

struct link {
    struct clock *to;
    struct link *back;
    VECTOR(struct sync_point) points; /* rising */
};

/* Readings from `from` up to `until` all move by `offset`, while there have been `snapshot_count` snapshots.
 */
struct stretch {
    int64_t from, until, offset;
    uint64_t snapshot_count;
};

struct clock {
    struct stretch stretch;
    int64_t unit_ns, last_ns;
    bool is_incremental;
    uint32_t id, scope;
    unsigned distance;  /* in links, to the trace's clock */
    struct link *route; /* the first of them */
    VECTOR(struct link *) links;
};

struct clocks {
    struct trace *trace;
    struct arena arena;
    struct map by_id;
    struct map links; /* by the two clocks */
    VECTOR(struct clock *) all;
    struct clock *own, *first_read;
    uint64_t snapshot_count;
    unsigned choices;
    bool in_use;
};

struct clocks *clocks_new(struct trace *trace)
{
    struct clocks *clocks = memory_zeroed(1, sizeof *clocks);

    clocks->trace = trace;
    return clocks;
}

void clocks_free(struct clocks *clocks)
{
    for (size_t i = 0; i < clocks->all.count; i++) {
        struct clock *clock = clocks->all.items[i];

        for (size_t j = 0; j < clock->links.count; j++)
            vector_free(&clock->links.items[j]->points);
        vector_free(&clock->links);
    }
    vector_free(&clocks->all);
    map_free(&clocks->by_id);
    map_free(&clocks->links);
    arena_free(&clocks->arena);
    free(clocks);
}

struct clock *clocks_get(struct clocks *clocks, uint32_t id, uint32_t scope)
{
    uint64_t *place = map_slot(&clocks->by_id, MAP_KEY(id, scope));

    if (!*place) {
        struct clock *clock = arena_allocate(&clocks->arena, sizeof *clock);

        *clock = (struct clock){.id = id, .scope = scope, .unit_ns = 1, .distance = NO_ROUTE};
        vector_push(&clocks->all, clock);
        *place = clocks->all.count;
    }
    return clocks->all.items[*place - 1];
}

uint32_t clock_number(const struct clock *clock)
{
    return clock->id;
}

bool clock_is_incremental(const struct clock *clock)
{
    return clock->is_incremental;
}

/* Takes `route` if it is shorter than the clock's own, and then offers it to the clock's neighbours. */
static void offer_route(struct clock *clock, struct link *route, unsigned distance)
{
    if (distance >= clock->distance)
        return;
    clock->distance = distance;
    clock->route = route;
    for (size_t i = 0; i < clock->links.count; i++)
        offer_route(clock->links.items[i]->to, clock->links.items[i]->back, distance + 1);
}

static void set_own_clock(struct clocks *clocks, struct clock *own)
{
    for (size_t i = 0; i < clocks->all.count; i++) {
        clocks->all.items[i]->distance = NO_ROUTE;
        clocks->all.items[i]->stretch = (struct stretch){0};
    }
    clocks->own = own;
    offer_route(own, NULL, 0);
    metadata_set_integer(clocks->trace, METADATA_SINGLE, "trace_time_clock_id", own->id);
}

void clocks_choose(struct clocks *clocks, uint32_t id)
{
    struct clock *chosen = clocks_get(clocks, id, 0);

    if (!clocks->in_use && chosen != clocks->own && clocks->choices++ < MOST_CHOICES)
        set_own_clock(clocks, chosen);
}

void clocks_assume(struct clocks *clocks, struct clock *fallback)
{
    set_own_clock(clocks, clocks->first_read ? clocks->first_read : fallback);
}

static struct link *link_between(struct clocks *clocks, struct clock *from, struct clock *to)
{
    uint64_t *place = map_slot(&clocks->links, MAP_KEY((uintptr_t)from, (uintptr_t)to));

    if (!*place) {
        struct link *link = arena_zeroed(&clocks->arena, sizeof *link);

        link->to = to;
        vector_push(&from->links, link);
        *place = from->links.count;
    }
    return from->links.items[*place - 1];
}

/* When a clock was set back, its readings from there on belong to the new setting. */
static void add_point(struct link *link, int64_t ns, int64_t other_ns)
{
    while (link->points.count && vector_last(&link->points)->ns >= ns)
        link->points.count--;
    vector_push(&link->points, (struct sync_point){ns, time_subtract(other_ns, ns)});
}

static void tie_together(struct clocks *clocks, struct clock *a, struct clock *b)
{
    struct link *there = link_between(clocks, a, b);
    struct link *back = link_between(clocks, b, a);

    there->back = back;
    back->back = there;
    add_point(there, a->last_ns, b->last_ns);
    add_point(back, b->last_ns, a->last_ns);
    offer_route(a, there, b->distance + 1);
    offer_route(b, back, a->distance + 1);
}

static size_t point_for(const struct link *link, int64_t ns)
{
    size_t low = 0;

    for (size_t high = link->points.count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;

        if (link->points.items[middle].ns <= ns)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static struct stretch find_stretch(const struct clocks *clocks, const struct clock *clock, int64_t ns)
{
    struct stretch stretch = {INT64_MIN, INT64_MAX, 0, clocks->snapshot_count};

    for (const struct link *link = clock->route; link; link = link->to->route) {
        const size_t place = point_for(link, time_add(ns, stretch.offset));
        const struct sync_point *point = &link->points.items[place];

        if (place > 0)
            stretch.from = MAX_OF(stretch.from, time_subtract(point->ns, stretch.offset));
        if (place + 1 < link->points.count)
            stretch.until = MIN_OF(stretch.until, time_subtract(point[1].ns, stretch.offset));
        stretch.offset = time_add(stretch.offset, point->offset);
    }
    return stretch;
}

static string_id name_of(struct trace *trace, uint32_t id)
{
    static const char *const names[] = {
        NULL, "REALTIME", "REALTIME_COARSE", "MONOTONIC", "MONOTONIC_COARSE", "MONOTONIC_RAW", "BOOTTIME"};

    return string_intern_text(&trace->strings, id < COUNT_OF(names) ? names[id] : NULL);
}

static void add_rows(struct clocks *clocks, const struct clock_reading *readings, size_t count)
{
    struct clock_snapshot_table *table = &clocks->trace->clock_snapshot;

    for (size_t i = 0; i < count; i++) {
        const struct clock *clock = readings[i].clock;

        if (clock->distance == NO_ROUTE)
            continue;
        const uint32_t row = row_add(&table->rows);
        const int64_t offset = find_stretch(clocks, clock, clock->last_ns).offset;

        column_set(&table->ts, row, time_add(clock->last_ns, offset));
        column_set(&table->clock_id, row, clock->id);
        column_set_string(&table->clock_name, row, name_of(clocks->trace, clock->id));
        column_set(&table->clock_value, row, clock->last_ns);
        column_set(&table->snapshot_id, row, (int64_t)clocks->snapshot_count - 1);
    }
}

static bool makes_sense(const struct clock_reading *readings, size_t count)
{
    if (count > CLOCKS_PER_SNAPSHOT)
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct clock_reading *reading = &readings[i];

        if (reading->unit_ns <= 0 || !time_is_valid(time_multiply(reading->value, reading->unit_ns)) ||
            (reading->is_incremental && !reading->clock->scope))
            return false;
        for (size_t j = 0; j < i; j++)
            if (readings[j].clock == reading->clock)
                return false;
    }
    return true;
}

void clocks_add_snapshot(struct clocks *clocks, const struct clock_reading *readings, size_t count)
{
    if (!makes_sense(readings, count)) {
        stats_add(clocks->trace, &bad_snapshot, 1);
        return;
    }
    clocks->snapshot_count++;
    for (size_t i = 0; i < count; i++) {
        struct clock *clock = readings[i].clock;

        clock->unit_ns = readings[i].unit_ns;
        clock->is_incremental = readings[i].is_incremental;
        clock->last_ns = readings[i].value * clock->unit_ns;
        if (!clocks->first_read && !clock->scope)
            clocks->first_read = clock;
        for (size_t j = 0; j < i; j++)
            tie_together(clocks, readings[j].clock, clock);
    }
    add_rows(clocks, readings, count);
}

/* A file that has named no clock by its first event counts from boot. */
static void start_use(struct clocks *clocks)
{
    clocks->in_use = true;
    if (clocks->own)
        return;
    struct clock *first_read = clocks->first_read;
    const struct clock_reading origin[] = {{clocks_get(clocks, CLOCK_ID_BOOTTIME, 0), .unit_ns = 1},
                                           {clocks_get(clocks, CLOCK_ID_FILE, 0), .unit_ns = 1}};

    set_own_clock(clocks, origin[1].clock);
    if (origin[0].clock->distance == NO_ROUTE)
        clocks_add_snapshot(clocks, origin, COUNT_OF(origin));
    clocks->first_read = first_read;
}

bool clocks_convert(struct clocks *clocks, struct clock *clock, int64_t reading, int64_t *ts)
{
    if (!clocks->in_use)
        start_use(clocks);
    if (clock->distance == NO_ROUTE)
        return false;
    int64_t ns = time_multiply(reading, clock->unit_ns);

    if (clock->is_incremental)
        ns = clock->last_ns = time_add(clock->last_ns, ns);
    if (ns < clock->stretch.from || ns >= clock->stretch.until ||
        clock->stretch.snapshot_count != clocks->snapshot_count)
        clock->stretch = find_stretch(clocks, clock, ns);
    *ts = time_is_valid(ns) ? time_add(ns, clock->stretch.offset) : ns;
    return true;
}
