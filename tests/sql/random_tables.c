#include "tests/sql/random_tables.h"

enum {
    SLICES = 3 * BLOCK_ROWS + 100,
    COUNTERS = BLOCK_ROWS + 300,
    STAYS = BLOCK_ROWS + 500,
    TRACKS = 40,
    MANY_ROWS = 70000
};

static const char *const names[] = {"draw", "Draw", "draw frame", "GC",   "",    "5",
                                    "05",   "5.0",  "é",          "zoom", "a%b", NULL};

static int64_t sometimes_null(uint64_t *seed, unsigned one_in, int64_t cell)
{
    return random_below(seed, one_in) ? cell : CELL_NULL;
}

/* Blocks differ in kind: constant, all NULL, narrow, and as wide as a cell can be. */
static int64_t wild_cell(uint64_t *seed, uint32_t row)
{
    static const int64_t extremes[] = {INT64_MAX,        INT64_MIN + 1,         0, -1, 20,
                                       INT64_C(1) << 53, (INT64_C(1) << 53) + 1};

    switch (row / BLOCK_ROWS % 4) {
    case 0:
        return 20;
    case 1:
        return CELL_NULL;
    case 2:
        return sometimes_null(seed, 5, PICK(seed, extremes));
    default:
        return (int64_t)random_below(seed, 7) - 3;
    }
}

static void add_slices(struct trace *trace, uint64_t *seed, uint32_t count)
{
    struct slice_table *slices = &trace->slice;

    for (int64_t ts = -5; slices->rows < count; ts += (int64_t)random_below(seed, 3)) {
        const uint32_t row = row_add(&slices->rows);

        column_set(&slices->ts, row, ts);
        column_set(&slices->dur, row, (int64_t)random_below(seed, random_below(seed, 50) ? 30 : 3000) - 1);
        column_set(&slices->track_id, row, (int64_t)random_below(seed, 1 + random_below(seed, TRACKS)));
        column_set(&slices->depth, row, (int64_t)random_below(seed, 1 + random_below(seed, 8)));
        column_set(&slices->parent_id, row,
                   row ? sometimes_null(seed, 3, row - 1 - (int64_t)random_below(seed, MIN_OF(row, 40)))
                       : CELL_NULL);
        column_set(&slices->thread_ts, row, wild_cell(seed, row));
        column_set(&slices->thread_dur, row,
                   sometimes_null(seed, 9, (int64_t)random_below(seed, 500) * 1000003));
        column_set_string(&slices->name, row, string_intern_text(&trace->strings, PICK(seed, names)));
    }
}

int set_up_random_tables(void **state)
{
    static const double reals[] = {
        0, 5, 20, 20.5, -1, -2.5, 1e300, -1e300, 0x1p53, 0.1, __builtin_inf(), __builtin_nan("")};
    struct trace *trace = trace_new();
    uint64_t seed = 1;

    add_slices(trace, &seed, SLICES);
    while (trace->counter.rows < COUNTERS) {
        const uint32_t row = row_add(&trace->counter.rows);

        column_set(&trace->counter.ts, row, row * 2 + (int64_t)random_below(&seed, 9)); /* nearly sorted */
        column_set(&trace->counter.track_id, row, (int64_t)random_below(&seed, TRACKS));
        column_set(&trace->counter.value, row, cell_of_real(PICK(&seed, reals)));
    }
    while (trace->sched.rows < STAYS) {
        const uint32_t row = row_add(&trace->sched.rows);

        column_set(&trace->sched.ts, row, row);
        column_set(&trace->sched.dur, row, (int64_t)random_below(&seed, 30) - 1);
        column_set(&trace->sched.utid, row, (int64_t)random_below(&seed, 20));
    }
    while (trace->track.rows < TRACKS) {
        const uint32_t row = row_add(&trace->track.rows);

        column_set_string(&trace->track.name, row, string_intern_text(&trace->strings, PICK(&seed, names)));
        column_set(&trace->track.parent_id, row, sometimes_null(&seed, 4, (int64_t)random_below(&seed, 8)));
    }
    *state = open_with_trace(trace);
    assert_answer(
        *state,
        "CREATE TABLE plain_slice AS SELECT * FROM slice; CREATE TABLE plain_counter AS SELECT * FROM counter;"
        "CREATE TABLE plain_track AS SELECT * FROM track; CREATE TABLE mixed(number INT, text TEXT, any);"
        "CREATE TABLE plain_sched AS SELECT * FROM sched;"
        "INSERT INTO mixed VALUES (5, '5', 5), (20, '20', '20'), ('abc', 'draw', 20.5), (NULL, NULL, x'41')",
        "");
    return 0;
}

struct database *open_large(void)
{
    struct trace *trace = trace_new();
    uint64_t seed = 5;

    add_slices(trace, &seed, MANY_ROWS);
    return open_with_trace(trace);
}
