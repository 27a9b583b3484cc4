#include <inttypes.h>
#include <stdio.h>

#include "importers/json/args.h"
#include "importers/json/number.h"
#include "importers/json/scan.h"
#include "tests/support/test.h"

static void times_are_exact_in_every_form(void **state)
{
    static const struct {
        const char *text;
        int64_t ns;
    } cases[] = {
        {"0", 0},
        {"12", 12000},
        {"1712195495519689.047", 1712195495519689047},
        {"1.712195495519689047e15", 1712195495519689047},
        {"-1.5", -1500},
        {"+.5", 500},
        {"7.", 7000},
        {"25E-3", 25},
        {"0.0005", 1},
        {"0.00049", 0},
        {"-0.0005", -1},
        {"0.9999", 1000},
        {"0e999999999999", 0},
        {"1e-999999999999", 0},
        {"0000000000000000000000001", 1000},
        {"9223372036854775.807", INT64_MAX},
        {"-9223372036854775.808", INT64_MIN},
    };
    static const char *const refused[] = {
        "", "-", ".", "1e", "1.2.3", "12us", "NaN", "1e30", "9223372036854775.808", "-9223372036854775.8085"};
    int64_t ns;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(json_parse_scaled(bytes_of_text(cases[i].text), 3, &ns));
        assert_int_equal(ns, cases[i].ns);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(json_parse_scaled(bytes_of_text(refused[i]), 3, &ns));
}

static void any_printed_time_reads_back(void **state)
{
    uint64_t seed = 1;

    (void)state;
    for (int i = 0; i < 5000; i++) {
        const int64_t ns = (int64_t)(random_next(&seed) >> (1 + i % 63));
        char plain[40];
        char exponent[40];
        int64_t read;

        snprintf(plain, sizeof plain, "%" PRId64 ".%03d", ns / 1000, (int)(ns % 1000));
        snprintf(exponent, sizeof exponent, "%" PRId64 "e-3", -ns);
        assert_true(json_parse_scaled(bytes_of_text(plain), 3, &read));
        assert_int_equal(read, ns);
        assert_true(json_parse_scaled(bytes_of_text(exponent), 3, &read));
        assert_int_equal(read, -ns);
    }
}

static void integers_are_only_digits(void **state)
{
    uint64_t seed = 2;
    int64_t read;

    (void)state;
    for (int i = 0; i < 5000; i++) {
        const int64_t number = (int64_t)random_next(&seed) / ((int64_t)1 << i % 63);
        char text[40];
        const size_t length = (size_t)snprintf(text, sizeof text, "%" PRId64, number);

        assert_true(json_parse_integer(bytes_of(text, length), &read));
        assert_int_equal(read, number);
        text[random_below(&seed, length)] = ".e/:x\xb5"[i % 6];
        assert_false(json_parse_integer(bytes_of(text, length), &read));
    }
}

static void wide_searches_agree_with_plain_ones(void **state)
{
    uint8_t text[40];

    (void)state;
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        for (size_t place = 0; place < sizeof text; place++) {
            const uint8_t *const end = text + sizeof text;

            memset(text, 'a', sizeof text);
            text[place] = (uint8_t)byte;
            const bool stops_string = byte == '"' || byte == '\\';
            const bool stops_word = byte <= '"' || strchr(",[]{}", (int)byte);

            assert_ptr_equal(json_find_quote_or_backslash(text, end), stops_string ? text + place : end);
            assert_ptr_equal(json_find_word_end(text, end), stops_word ? text + place : end);
        }
    }
}

static void assert_string_reads(const char *json, const char *expected)
{
    struct json_cursor cursor = json_cursor_over(bytes_of_text(json));
    struct json_value value;
    struct buffer scratch = {0};

    assert_int_equal(json_scan_value(&cursor, &value), JSON_OK);
    char *text = memory_copy_text(json_text(value, &scratch));

    assert_string_equal(text, expected);
    free(text);
    buffer_free(&scratch);
}

static void escapes_are_resolved_unless_the_writer_made_none(void **state)
{
    (void)state;
    assert_string_reads("\"a\\\"\\\\\\/\\b\\f\\n\\r\\t\",", "a\"\\/\b\f\n\r\t");
    assert_string_reads("\"\\u0041\\u00e9\\u4E2D\\ud83d\\ude00\",", "Aé中😀");
    assert_string_reads("\"\\ud83dx\\ude00\\ud83d\\u0041\",", "\xef\xbf\xbdx\xef\xbf\xbd\xef\xbf\xbd"
                                                              "A");
    assert_string_reads("\"C:\\temp\\new\\users\",", "C:\\temp\\new\\users");
    assert_string_reads("\"D:\\work\\\" ,\"next\"", "D:\\work\\");
    assert_string_reads("\"\\d \\\"q\\\" z\",", "\\d \\\"q\\\" z");
}

static void every_prefix_of_a_value_is_short(void **state)
{
    const struct bytes json =
        BYTES_LITERAL("{\"a\" : [1, -2.5e3, \"]}\\\"\\u00e9\", {\"b\":null},], \"c\":{}, }");

    (void)state;
    for (size_t size = 1; size <= json.size; size++) {
        uint8_t *exact = memcpy(memory_allocate(size, 1), json.data, size);
        struct json_cursor cursor = json_cursor_over(bytes_of(exact, size));
        struct json_value value;

        assert_int_equal(json_scan_value(&cursor, &value), size < json.size ? JSON_SHORT : JSON_OK);
        free(exact);
    }
}

static void any_one_value_flattens(void **state)
{
    static const char *const refused[] = {"", " ", "{\"a\"}", "[1}", "{} {}", "\"open"};
    struct arg_list list = {0};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(json_flatten(bytes_of_text(refused[i]), BYTES_LITERAL("v"), &list));
    assert_true(json_flatten(BYTES_LITERAL(" 42"), BYTES_LITERAL("v"), &list));
    assert_int_equal(list.args.count, 1);
    assert_int_equal(arg_list_find(&list, BYTES_LITERAL("v"))->integer, 42);
    arg_list_free(&list);
}

static void values_below_a_huge_key_stay_whole(void **state)
{
    struct buffer json = {0};
    struct arg_list list = {0};

    (void)state;
    buffer_printf(&json, "{\"%3000s\":[1,2,3]}", "k");
    assert_true(json_flatten(buffer_bytes(&json), BYTES_LITERAL("v"), &list));
    assert_int_equal(list.args.count, 1);
    assert_true(bytes_equal(list.args.items[0].text, BYTES_LITERAL("[1,2,3]")));
    arg_list_free(&list);
    buffer_free(&json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_exact_in_every_form),
        cmocka_unit_test(any_printed_time_reads_back),
        cmocka_unit_test(integers_are_only_digits),
        cmocka_unit_test(wide_searches_agree_with_plain_ones),
        cmocka_unit_test(escapes_are_resolved_unless_the_writer_made_none),
        cmocka_unit_test(every_prefix_of_a_value_is_short),
        cmocka_unit_test(any_one_value_flattens),
        cmocka_unit_test(values_below_a_huge_key_stay_whole),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
