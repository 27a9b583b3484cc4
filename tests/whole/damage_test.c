/* Every format, cut off and with bytes flipped: part of a trace with a warning, or a clear error. */
#include "importers/load.h"
#include "tests/fuzz/targets.h"
#include "tests/generator/generator.h"
#include "tests/support/query.h"
#include "tests/support/test.h"

enum {
    CUTS = 120,
    FLIPS = 250
};

static uint64_t content_of(const struct trace *trace)
{
    return (uint64_t)trace->ftrace_event.rows + trace->slice.rows;
}

static bool has_warning(const struct trace *trace)
{
    char *count = test_query(trace, "SELECT count(*) FROM stats WHERE severity != 'info' AND value > 0");
    const bool found = strcmp(count, "0") != 0;

    free(count);
    return found;
}

static void a_cut_off_file_gives_what_came_before_the_cut(void **state)
{
    const struct generator *generator = *state;
    struct buffer stored = generate_in_memory(generator, &SMALL_SHAPE);
    struct trace *whole = test_load(buffer_bytes(&stored));
    unsigned loaded = 0;
    unsigned warned = 0;
    uint64_t seed = 7;

    assert_false(has_warning(whole));
    for (size_t cut = 0; cut < CUTS; cut++) {
        const struct bytes part =
            bytes_of(stored.data, stored.size * cut / CUTS + random_below(&seed, stored.size / CUTS));
        struct error err = {0};
        struct trace *trace = fuzz_load(part) ? load_bytes(part, &(struct load_options){0}, &err) : NULL;

        if (!trace)
            continue;
        assert_true(content_of(trace) <= content_of(whole));
        loaded++;
        warned += has_warning(trace);
        trace_free(trace);
    }
    /* A cut that falls between two records leaves no sign. */
    assert_true(warned * 10 >= loaded * 8);
    trace_free(whole);
    buffer_free(&stored);
}

static void flipped_bytes_never_break_a_load(void **state)
{
    struct buffer stored = generate_in_memory(*state, &SMALL_SHAPE);
    unsigned loaded = 0;
    uint64_t seed = 8;

    for (unsigned round = 0; round < FLIPS; round++) {
        uint8_t *copy = memcpy(memory_allocate(stored.size, 1), stored.data, stored.size);

        for (unsigned flips = 0; flips <= round % 4; flips++)
            copy[random_below(&seed, stored.size)] ^= (uint8_t)(1 + random_below(&seed, 255));
        loaded += fuzz_load(bytes_of(copy, stored.size));
        free(copy);
    }
    assert_in_range(loaded, FLIPS / 2, FLIPS);
    buffer_free(&stored);
}

int main(void)
{
    int failures = 0;

    for (const struct generator *generator = generators; generator->name; generator++) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(a_cut_off_file_gives_what_came_before_the_cut, (void *)generator),
            cmocka_unit_test_prestate(flipped_bytes_never_break_a_load, (void *)generator),
        };
        print_message("%s\n", generator->name);
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
