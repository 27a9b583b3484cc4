#include <math.h>

#include "model/column.h"
#include "tests/support/test.h"

enum {
    ROWS = 5 * BLOCK_ROWS + 17
};

static int64_t random_cell(uint64_t *seed, int64_t centre, unsigned bits, unsigned null_percent)
{
    if (random_below(seed, 100) < null_percent)
        return CELL_NULL;
    return (int64_t)((uint64_t)centre + (bits ? random_next(seed) >> (64 - bits) : 0));
}

static void assert_column_is(const struct column *column, const int64_t plain[ROWS])
{
    int64_t cells[BLOCK_ROWS];

    for (uint32_t block = 0; block < block_count(ROWS); block++) {
        const struct cell_range range = column_block_range(column, block);

        column_read_block(column, block, cells);
        for (uint32_t i = 0; i < rows_in_block(ROWS, block); i++) {
            const int64_t expected = plain[block * BLOCK_ROWS + i];

            assert_true(cells[i] == expected && column_get(column, block * BLOCK_ROWS + i) == expected);
            assert_true(expected == CELL_NULL ? range.has_null
                                              : expected >= range.low && expected <= range.high);
        }
    }
    assert_true(column_get(column, 100 * BLOCK_ROWS) == CELL_NULL);
}

static void a_column_reads_as_a_plain_array_does(void **state)
{
    static const int64_t centres[] = {0, -1, 1712195495519689047, INT64_MIN + 1, INT64_MAX - 3};
    static int64_t plain[ROWS];
    uint64_t seed = 1;

    (void)state;
    for (unsigned round = 0; round < 195; round++) {
        const int64_t centre = centres[random_below(&seed, COUNT_OF(centres))];
        const unsigned null_percent = (unsigned[]){0, 10, 100}[round / 65];
        struct column column = {0};

        for (uint32_t row = 0; row < ROWS; row++)
            column_set(&column, row, plain[row] = random_cell(&seed, centre, round % 65, null_percent));
        assert_column_is(&column, plain);
        if (round % 2)
            column_freeze(&column);
        for (unsigned change = 0; change < 60; change++) {
            const uint32_t row = (uint32_t)random_below(&seed, ROWS);
            const int64_t near = (int64_t)((uint64_t)centre - random_below(&seed, 50));

            column_set(&column, row,
                       plain[row] = random_cell(&seed, near, (unsigned)random_below(&seed, change + 1), 10));
        }
        assert_column_is(&column, plain);
        column_free(&column);
    }
}

static void rows_that_were_skipped_are_null(void **state)
{
    struct column column = {0};

    (void)state;
    column_set(&column, 3 * BLOCK_ROWS, 7);
    column_set_string(&column, 5, STRING_NONE);
    column_set_row(&column, 6, 0);
    assert_true(column_get(&column, BLOCK_ROWS) == CELL_NULL);
    assert_int_equal(column_get_string(&column, 5), STRING_NONE);
    assert_int_equal(column_get_row(&column, 5), ROW_NONE);
    assert_int_equal(column_get_row(&column, 6), 0);
    assert_int_equal(column_get(&column, 3 * BLOCK_ROWS), 7);
    column_free(&column);
}

static void a_block_takes_only_the_bits_that_it_needs(void **state)
{
    struct column column = {0};

    (void)state;
    for (uint32_t row = 0; row < 2 * BLOCK_ROWS; row++)
        column_set(&column, row, row < BLOCK_ROWS ? 1000000000000 + row % 4 : 5);
    column_freeze(&column);
    assert_int_equal(column.blocks.items[0].bits, 2);
    assert_int_equal(column.blocks.items[1].bits, 0);
    column_free(&column);
}

static void reals_come_back_unchanged(void **state)
{
    static const double reals[] = {0,      1,      -1,      0.5,        -2.75,      1e300,    -1e300,
                                   5e-324, 0x1p51, -0x1p51, 0x1p51 - 1, 1 - 0x1p51, INFINITY, -INFINITY};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        assert_true(cell_to_real(cell_of_real(reals[i])) == reals[i]);
    assert_true(cell_of_real(NAN) == CELL_NULL);
    assert_true(cell_of_real(-0.0) == cell_of_real(0));
    assert_int_equal(cell_of_real(1000) - cell_of_real(990), 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_reads_as_a_plain_array_does),
        cmocka_unit_test(rows_that_were_skipped_are_null),
        cmocka_unit_test(a_block_takes_only_the_bits_that_it_needs),
        cmocka_unit_test(reals_come_back_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
