#include <stdio.h>

#include "model/map.h"
#include "model/string_pool.h"
#include "model/time.h"
#include "model/varint.h"
#include "tests/support/test.h"

static void a_map_agrees_with_an_array(void **state)
{
    enum {
        KEYS = 300
    };
    uint64_t plain[KEYS] = {0};
    struct map map = {0};
    uint64_t seed = 2;

    (void)state;
    map_remove(&map, MAP_KEY(0, 0));
    for (uint64_t step = 1; step < 20000; step++) {
        const uint64_t key = random_below(&seed, KEYS);
        const uint64_t *found = map_find(&map, MAP_KEY(key % 7, key / 7));

        assert_int_equal(found ? *found : 0, plain[key]);
        plain[key] = random_below(&seed, 2) ? step : 0;
        if (plain[key])
            *map_slot(&map, MAP_KEY(key % 7, key / 7)) = step;
        else
            map_remove(&map, MAP_KEY(key % 7, key / 7));
    }
    map_free(&map);
}

static void equal_bytes_get_equal_ids(void **state)
{
    struct string_pool pool = {0};
    char text[16];

    (void)state;
    assert_int_equal(string_find(&pool, BYTES_LITERAL("0")), STRING_NONE);
    for (unsigned i = 0; i < 10000; i++) {
        snprintf(text, sizeof text, "%u", i % 5000);
        assert_int_equal(string_intern_text(&pool, text), i % 5000 + 1);
        assert_string_equal(string_get(&pool, i % 5000 + 1).data, text);
    }
    assert_int_not_equal(string_intern(&pool, BYTES_LITERAL("1\0b")), string_find(&pool, BYTES_LITERAL("1")));
    assert_int_not_equal(string_intern(&pool, bytes_of(NULL, 0)), STRING_NONE);
    string_pool_free(&pool);
}

static void an_arena_keeps_allocations_apart(void **state)
{
    struct arena arena = {0};
    struct bytes made[200];
    uint64_t seed = 3;

    (void)state;
    for (unsigned round = 0; round < 2; round++, arena_reset(&arena)) {
        for (size_t i = 0; i < COUNT_OF(made); i++) {
            const size_t size = 1 + random_below(&seed, i % 10 ? 100 : 100000);
            made[i] = bytes_of(memset(arena_zeroed(&arena, size), (int)i, size), size);
            assert_int_equal((uintptr_t)made[i].data % 8, 0);
        }
        for (size_t i = 0; i < COUNT_OF(made); i++)
            assert_true(made[i].data[0] == i && made[i].data[made[i].size - 1] == i);
    }
    arena_free(&arena);
}

static void varints_come_back_unchanged(void **state)
{
    struct buffer buffer = {0};
    uint64_t seed = 4;

    (void)state;
    for (unsigned i = 0; i < 640; i++) {
        const int64_t value = (int64_t)random_next(&seed) >> (i % 64);
        uint64_t read = 0;

        buffer.size = 0;
        buffer_add_varint(&buffer, zigzag_encode(value));
        struct bytes cut = bytes_of(buffer.data, buffer.size - 1);
        struct bytes whole = buffer_bytes(&buffer);
        assert_false(varint_take(&cut, &read));
        assert_true(varint_take(&whole, &read) && whole.size == 0 && zigzag_decode(read) == value);
    }
    buffer_free(&buffer);
}

static void time_saturates_instead_of_wrapping(void **state)
{
    (void)state;
    assert_int_equal(time_multiply(-3, NS_PER_US), -3000);
    assert_false(time_is_valid(time_multiply(INT64_MAX / 2, NS_PER_US)));
    assert_false(time_is_valid(time_add(INT64_MAX, INT64_MAX)));
    assert_true(time_subtract(INT64_MIN, 1) < -TIME_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),         cmocka_unit_test(equal_bytes_get_equal_ids),
        cmocka_unit_test(an_arena_keeps_allocations_apart),   cmocka_unit_test(varints_come_back_unchanged),
        cmocka_unit_test(time_saturates_instead_of_wrapping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
