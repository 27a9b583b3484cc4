/* The summaries against a plain scan of the same rows. */
#include "sql/timeline/spans.h"
#include "tests/support/test.h"

enum {
    LANES = 3,
    MOST_ROWS = 1500,
    MOST_CELLS = 150,
    ROUNDS = 12,
    QUESTIONS = 25
};

enum shape {
    APART,
    OVERLAPPING,
    SHUFFLED,
    STATES,
    SAMPLES
};

struct plain_row {
    int64_t ts, dur;
    double value;
    uint32_t lane;
    enum span_class class;
};

struct table {
    enum shape shape;
    uint32_t count;
    int64_t end_ts;
    struct plain_row rows[MOST_ROWS];
    struct column ts, dur, value, lane, state;
};

static void make_rows(struct table *table, uint64_t *seed)
{
    const bool may_overlap = table->shape == OVERLAPPING || table->shape == SHUFFLED;
    int64_t free_from[LANES] = {-500, 0, 0};

    for (uint32_t i = 0; i < table->count; i++) {
        const uint32_t lane = (uint32_t)random_below(seed, 8) % LANES;
        const int64_t ts = free_from[lane] + (int64_t)(random_below(seed, 3) * random_below(seed, 9));
        const int64_t dur = (int64_t)random_below(seed, random_below(seed, 40) == 0 ? 900 : 8);

        table->rows[i] = (struct plain_row){
            ts, table->shape == SAMPLES ? 0 : dur, ((double)random_below(seed, 200) - 150) / 4, lane,
            table->shape == STATES ? (enum span_class)random_below(seed, SPAN_GONE + 1) : SPAN_BUSY};
        free_from[lane] = may_overlap ? ts : ts + dur;
        table->end_ts = MAX_OF(table->end_ts, ts + dur);
    }
    for (uint32_t i = table->count; table->shape == SHUFFLED && i > 1; i--) {
        struct plain_row *other = &table->rows[random_below(seed, i)];
        const struct plain_row moved = *other;

        *other = table->rows[i - 1];
        table->rows[i - 1] = moved;
    }
}

static struct spans *summarise(struct table *table)
{
    static const uint8_t classes[] = {SPAN_BUSY, SPAN_RUNNABLE, SPAN_BLOCKED, SPAN_SLEEPING, SPAN_GONE};
    struct span_source source = {table->count, &table->ts, .end_ts = table->end_ts, .lane_count = LANES,
                                 .key = &table->lane};

    for (uint32_t i = 0; i < table->count; i++) {
        struct plain_row *row = &table->rows[i];
        const bool never_ends = table->shape == OVERLAPPING && i % 400 == 399;

        row->dur = never_ends ? table->end_ts - row->ts : row->dur;
        column_set(&table->ts, i, row->ts);
        column_set(&table->dur, i, never_ends ? -1 : row->dur);
        column_set(&table->value, i, cell_of_real(row->value));
        column_set(&table->lane, i, row->lane);
        column_set(&table->state, i, row->class);
    }
    *(table->shape == SAMPLES ? &source.value : &source.dur) =
        table->shape == SAMPLES ? &table->value : &table->dur;
    source.state = table->shape == STATES ? &table->state : NULL;
    source.classes = classes;
    return spans_build(&source);
}

static bool comes_before(const struct table *table, uint32_t a, uint32_t b)
{
    return table->rows[a].ts != table->rows[b].ts ? table->rows[a].ts < table->rows[b].ts : a < b;
}

static uint32_t plain_neighbour(const struct table *table, uint32_t from, int direction)
{
    uint32_t best = ROW_NONE;

    for (uint32_t i = 0; i < table->count; i++) {
        if (table->rows[i].lane == table->rows[from].lane && i != from &&
            comes_before(table, from, i) == (direction > 0) &&
            (best == ROW_NONE || comes_before(table, i, best) == (direction > 0)))
            best = i;
    }
    return best;
}

/* The sample that holds at `from`, unless one starts right there. */
static uint32_t carried_sample(const struct table *table, uint32_t lane, int64_t from)
{
    uint32_t last = ROW_NONE;

    for (uint32_t i = 0; i < table->count && table->shape == SAMPLES; i++) {
        if (table->rows[i].lane == lane && table->rows[i].ts <= from)
            last = table->rows[i].ts < from ? i : ROW_NONE;
    }
    return last;
}

static struct span_cell plain_cell(const struct table *table, uint32_t lane, int64_t from, int64_t to)
{
    const uint32_t carried = carried_sample(table, lane, from);
    struct span_cell cell = {.row = ROW_NONE};
    double best = 0;

    for (uint32_t i = 0; i < table->count; i++) {
        const struct plain_row *row = &table->rows[i];
        const int64_t time = MAX_OF(MIN_OF(row->ts + row->dur, to) - MAX_OF(row->ts, from), 0);
        const bool starts_inside = row->ts >= from && row->ts < to;
        const double rank =
            table->shape == SAMPLES ? row->value : (double)time - (row->class == SPAN_SLEEPING) * 1e9;

        cell.events += row->lane == lane && starts_inside;
        if (row->lane != lane || row->class == SPAN_GONE || (!starts_inside && time == 0 && i != carried))
            continue;
        cell.time[row->class] += time;
        if (cell.row == ROW_NONE || rank > best || (rank == best && comes_before(table, i, cell.row))) {
            cell.row = i;
            best = rank;
        }
    }
    return cell;
}

static void check_cells(const struct table *table, const struct spans *spans, uint64_t *seed)
{
    const uint32_t lane = (uint32_t)random_below(seed, LANES);
    const int64_t step = 1 + (int64_t)random_below(seed, (uint64_t)1 << random_below(seed, 13));
    const int64_t start = (int64_t)random_below(seed, (uint64_t)table->end_ts / 2 + 1000) - 600;
    const int count = 1 + (int)random_below(seed, MOST_CELLS);
    struct span_cell cells[MOST_CELLS];
    const struct cells_wanted wanted = {lane, start, step, count, .without_rows = random_below(seed, 3) == 0};
    const struct span_cell *const end = cells + spans_cells(spans, &wanted, cells);
    const struct span_cell *cell = cells;

    for (int i = 0; i < count; i++) {
        const struct span_cell expected = plain_cell(table, lane, start + i * step, start + (i + 1) * step);

        assert_int_equal(cell < end && cell->cell <= i, expected.row != ROW_NONE);
        if (expected.row == ROW_NONE)
            continue;
        if (!wanted.without_rows)
            assert_int_equal(cell->row, expected.row);
        assert_int_equal(cell->events, expected.events);
        assert_memory_equal(cell->time, expected.time, sizeof expected.time);
        cell += cell->cell + cell->width == i + 1;
    }
    assert_ptr_equal(cell, end);
}

static void check_shape(enum shape shape)
{
    for (uint64_t round = 0; round < ROUNDS; round++) {
        struct table *table = memory_zeroed(1, sizeof *table);
        struct column *const columns[] = {&table->ts, &table->dur, &table->value, &table->lane,
                                          &table->state};
        uint64_t seed = round << 32;

        table->shape = shape;
        table->count = round < 4 ? (uint32_t)(round * CHUNK) : (uint32_t)random_below(&seed, MOST_ROWS);
        make_rows(table, &seed);

        struct spans *spans = summarise(table);

        for (int question = 0; question < QUESTIONS; question++)
            check_cells(table, spans, &seed);
        for (uint32_t row = 0; row < table->count; row += 1 + table->count / 40) {
            const int direction = random_below(&seed, 2) ? 1 : -1;

            assert_int_equal(
                spans_neighbour(spans, table->rows[row].lane, table->rows[row].ts, row, direction),
                plain_neighbour(table, row, direction));
        }
        spans_free(spans);
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            column_free(columns[i]);
        free(table);
    }
}

static void spans_that_follow_one_another(void **state)
{
    (void)state;
    check_shape(APART);
}

static void spans_that_overlap_or_never_end(void **state)
{
    (void)state;
    check_shape(OVERLAPPING);
}

static void spans_out_of_time_order(void **state)
{
    (void)state;
    check_shape(SHUFFLED);
}

static void thread_states(void **state)
{
    (void)state;
    check_shape(STATES);
}

static void samples(void **state)
{
    (void)state;
    check_shape(SAMPLES);
}

static void peaks_agree_with_a_scan(void **state)
{
    static const uint32_t counts[] = {1, 7, 8, 9, 64, 65, 600, 5000};
    uint64_t seed = 1;

    (void)state;
    for (size_t round = 0; round < COUNT_OF(counts); round++) {
        struct peaks peaks;

        peaks_init(&peaks, counts[round]);
        for (size_t leaf = 0; leaf < counts[round]; leaf++)
            peaks_raise(&peaks, leaf,
                        round % 3 == 2 ? INT64_MIN : (int64_t)random_below(&seed, counts[round]));
        peaks_finish(&peaks);
        for (int question = 0; question < 300; question++) {
            const size_t from = random_below(&seed, counts[round]);
            const size_t to = from + 1 + random_below(&seed, counts[round] - from);
            const int64_t floor = counts[round] - (int64_t)random_below(&seed, 12);
            size_t highest = from;
            size_t above = to;

            for (size_t leaf = to; leaf-- > from;) {
                highest = peaks_leaf(&peaks, leaf) >= peaks_leaf(&peaks, highest) ? leaf : highest;
                above = peaks_leaf(&peaks, leaf) > floor ? leaf : above;
            }
            assert_int_equal(peaks_highest(&peaks, from, to), highest);
            assert_int_equal(peaks_first_above(&peaks, from, to, floor), above);
        }
        peaks_free(&peaks);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spans_that_follow_one_another),
        cmocka_unit_test(spans_that_overlap_or_never_end),
        cmocka_unit_test(spans_out_of_time_order),
        cmocka_unit_test(thread_states),
        cmocka_unit_test(samples),
        cmocka_unit_test(peaks_agree_with_a_scan),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
