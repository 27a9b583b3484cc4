/* Properties that hold across the formats. */
#include <zlib.h>

#include "importers/common/tracefs/printk.h"
#include "importers/load.h"
#include "tests/kernel_formats/recording.h"
#include "tests/support/scratch.h"

enum {
    CPUS = 4,
    FORMAT_COUNT = 7
};

static struct buffer write_as(const struct recording *recording, size_t format)
{
    const struct machine machine = {
        .is_big_endian = format & 1, .long_size = format & 2 ? 4 : 8, .cpus = CPUS};

    if (format < 3)
        return recording_as_tracecmd(recording,
                                     &(struct tracecmd_style){.machine = machine,
                                                              .version = format ? 7 : 6,
                                                              .compression = format == 2 ? "zstd" : NULL});
    if (format < 6)
        return recording_as_perf(recording, &(struct perf_style){.machine = machine,
                                                                 .is_pipe = format > 3,
                                                                 .is_compressed = format == 5,
                                                                 .records_new_task = true});
    return recording_as_text(recording);
}

static void one_recording_gives_the_same_states_in_every_format(void **state)
{
    static const char sql[] = STATES_SQL "; SELECT tid, name FROM thread WHERE tid > 0 ORDER BY tid";
    struct recording recording = recording_of_scheduling(7, CPUS, 6000);
    char *expected = NULL;

    (void)state;
    for (size_t format = 0; format < FORMAT_COUNT; format++) {
        struct buffer file = write_as(&recording, format);
        struct trace *trace = load_through_pipe(buffer_bytes(&file));

        if (!expected)
            expected = test_query(trace, sql);
        assert_query(trace, sql, expected);
        assert_query(trace, "SELECT count(*) FROM ftrace_event", "6000");
        assert_query(trace, "SELECT count(*) > 5000 FROM thread_state", "1");
        assert_query(trace, WARNINGS_SQL, "");
        trace_free(trace);
        buffer_free(&file);
    }
    free(expected);
    vector_free(&recording.events);
}

static void assert_loads_or_explains(struct bytes file)
{
    struct error err = {0};
    struct trace *trace = load_bytes(file, &(struct load_options){0}, &err);

    assert_true(trace ? trace->ftrace_event.rows <= file.size : err.message[0] != '\0');
    if (trace)
        trace_free(trace);
}

static void damage_to_the_rarer_kinds_of_text_gives_a_trace_or_an_error(void **state)
{
    static const char *const texts[] = {
        "# tracer: function_graph\n7.000010 | 1) sh-48 | d..1 |  |  read(a=1) {\n"
        "7.000010 | 1) sh-48 | 4611686018427387.9 us |  kfree();\n7.1 | 1) sh-48 | | /* B|1|x */\n"
        "sh-48 [001] 4611686018.4: funcgraph_exit: + 14.237 us | }\n",
        "\x1b[1;31m\xc2\xa0sh 31\xc2\xa0[001] 1.2: power:cpu_idle: state=1 cpu_id=1\x1b[K\n\tff81 schedule+0x31 (k)\n 7f\n",
        "<html>\n<script class=\"trace-data\">[{\"ph\":\"X\",\"ts\":1,\"dur\":1,\"name\":\"a\"}]</script>\n",
    };
    static const char troublesome[] = "|()9. \n\x1b\xc2\"";
    uint64_t seed = 5;

    (void)state;
    for (size_t round = 0; round < 300; round++) {
        const struct bytes text = bytes_of_text(texts[round % COUNT_OF(texts)]);
        char *damaged = memory_copy_text(text);

        for (size_t i = 0; i < round % 4; i++)
            damaged[random_below(&seed, text.size)] = troublesome[random_below(&seed, sizeof troublesome)];
        assert_loads_or_explains(bytes_of(damaged, round % 5 ? text.size : random_below(&seed, text.size)));
        free(damaged);
    }
}

static void damage_anywhere_gives_a_trace_or_an_error(void **state)
{
    struct recording binary = recording_of_every_kind();
    struct recording text = recording_of_scheduling(3, CPUS, 10);
    uint64_t seed = 11;

    (void)state;
    for (size_t format = 0; format < FORMAT_COUNT; format++) {
        struct buffer file = write_as(format < 6 ? &binary : &text, format);

        for (int round = 0; round < 40; round++) {
            size_t place = (size_t)random_below(&seed, file.size);

            while (place > 0 && file.data[place] == 0 && file.data[place - 1] == 0)
                place--; /* out of a page's padding */
            const uint8_t original = file.data[place];

            assert_loads_or_explains(bytes_of(file.data, place));
            file.data[place] = round % 2 ? 0xff : (uint8_t)random_next(&seed);
            assert_loads_or_explains(buffer_bytes(&file));
            file.data[place] = original;
        }
        buffer_free(&file);
    }
    vector_free(&binary.events);
    vector_free(&text.events);
}

static void assert_prints(const char *format, struct bytes arguments, const char *expected)
{
    struct addresses addresses = {0};
    struct string_pool pool = {0};
    struct buffer out = {0};

    buffer_add_text(&addresses.symbol_list, "10 T start\n10 T alias\n20 T end\n");
    printk_render((struct printk_call){bytes_of_text(format), {.rest = arguments}, 4, &addresses, &pool},
                  &out);
    assert_string_equal(buffer_text(&out), expected);
    buffer_free(&out);
    string_pool_free(&pool);
    addresses_free(&addresses);
}

static void trace_printk_messages_are_formatted(void **state)
{
    (void)state;
    assert_prints("%c%hhd %hu %lu%%", BYTES_LITERAL("a\xff\x02\x01\x07\0\0\0"), "a-1 258 7%");
    assert_prints("%#06x %*.2o", BYTES_LITERAL("\x1f\0\0\0\x09\0\0\0\x08\0\0\0"), "0x00001f 10");
    assert_prints("%pS %p %pI4!",
                  BYTES_LITERAL("\x12\0\0\0\x34\0\0\0"
                                "10.0.0.1\0"),
                  "start 0x34 10.0.0.1!");
    assert_prints("%d and %lld more", BYTES_LITERAL("\x01\0\0\0\x02"), "1 and ");
}

static void a_window_of_a_compressed_file_is_that_of_the_plain_one(void **state)
{
    static const struct load_options options = {.window = {.from = {EDGE_SINCE_START, 1000000}}};
    struct recording recording = recording_of_scheduling(3, CPUS, 2500);

    (void)state;
    for (size_t format = 0; format < 4; format++) {
        struct buffer file = write_as(&recording, format);
        const char *path = scratch_path("packed.gz");
        gzFile packed = memory_checked(gzopen(path, "wb1"));
        struct error err = {0};

        assert_int_equal(gzwrite(packed, file.data, (unsigned)file.size), file.size);
        assert_int_equal(gzclose(packed), Z_OK);
        struct trace *in_place = load_bytes(buffer_bytes(&file), &options, &err);
        struct trace *spilled = load_file(path, &options, &err);

        assert_string_equal(err.message, "");
        char *expected = test_query(in_place, STATES_SQL);

        assert_in_range(spilled->ftrace_event.rows, 1, 2499);
        assert_query(spilled, STATES_SQL, expected);
        free(expected);
        trace_free(in_place);
        trace_free(spilled);
        buffer_free(&file);
    }
    vector_free(&recording.events);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_of_a_compressed_file_is_that_of_the_plain_one),
        cmocka_unit_test(one_recording_gives_the_same_states_in_every_format),
        cmocka_unit_test(damage_to_the_rarer_kinds_of_text_gives_a_trace_or_an_error),
        cmocka_unit_test(damage_anywhere_gives_a_trace_or_an_error),
        cmocka_unit_test(trace_printk_messages_are_formatted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
