#include <stdio.h>

#include "model/format.h"
#include "tests/support/test.h"
#include "tui/text/text.h"

static void assert_written(struct bytes text, size_t columns, enum alignment alignment, const char *expected)
{
    char *written = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&written, &size);

    if (columns == SIZE_MAX)
        text_write(out, text);
    else
        text_write_fitted(out, text, columns, alignment);
    fclose(out);
    assert_string_equal(written, expected);
    free(written);
}

static void what_could_steer_a_terminal_is_made_visible(void **state)
{
    (void)state;
    assert_written(BYTES_LITERAL("a\033[2J\0\a\n\177"), SIZE_MAX, ALIGN_LEFT, "a␛[2J␀␇␊␡");
    /* CSI as a raw byte and as UTF-8, text that runs from right to left, and a sequence that is cut off. */
    assert_written(BYTES_LITERAL("\x9b|\xc2\x9b|\xe2\x80\xaeok\xe2\x80\xac|\xe2\x80"), SIZE_MAX, ALIGN_LEFT,
                   "�|�|�ok�|��");
}

static void random_bytes_come_out_clean_and_as_wide_as_asked(void **state)
{
    uint64_t seed = 1;

    (void)state;
    for (int round = 0; round < 2000; round++) {
        static const uint8_t alphabet[] = {0,    7,    27,   ' ',  'a',  0x7F, 0x80,
                                           0x81, 0x9B, 0xA7, 0xC2, 0xCC, 0xE8, 0xFF};
        const size_t columns = random_below(&seed, 12);
        uint8_t bytes[12];
        char *written = NULL;
        size_t size = 0;
        FILE *out = open_memstream(&written, &size);

        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = alphabet[random_below(&seed, sizeof alphabet)];
        text_write_fitted(out, bytes_of(bytes, sizeof bytes), columns, ALIGN_LEFT);
        fclose(out);
        assert_int_equal(text_width(bytes_of(written, size)), columns);
        assert_written(bytes_of(written, size), SIZE_MAX, ALIGN_LEFT, written);
        free(written);
    }
}

static void text_is_cut_and_padded_by_columns(void **state)
{
    (void)state;
    assert_int_equal(text_width(text_of("解码-e\u0301")), 6);
    assert_written(text_of("解码器"), 4, ALIGN_LEFT, "解… ");
    assert_written(text_of("e\u0301e\u0301e\u0301"), 2, ALIGN_LEFT, "e\u0301…");
    assert_written(text_of("abc"), 3, ALIGN_LEFT, "abc");
    assert_written(text_of("abc"), 5, ALIGN_RIGHT, "  abc");
}

static void lines_break_at_newlines_then_spaces_then_anywhere(void **state)
{
    static const char *const lines[] = {"one two", "three", "", "abcdefg", "hi j"};
    struct bytes text = text_of("one two three\n\nabcdefghi j");

    (void)state;
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_true(bytes_equal(text_wrap(&text, 7), text_of(lines[i])));
    assert_int_equal(text.size, 0);
    text = text_of("took 12 ms");
    assert_true(bytes_equal(text_wrap(&text, 8), text_of("took")));
    text = text_of("a=b pid=1 id=2 cpu=3");
    assert_true(bytes_equal(text_wrap(&text, 12), text_of("a=b pid=1")));
    text = text_of("解码");
    assert_true(bytes_equal(text_wrap(&text, 1), text_of("解")));
}

static void numbers_are_rounded_to_what_can_be_read(void **state)
{
    (void)state;
    assert_string_equal(format_duration(870).text, "870 ns");
    assert_string_equal(format_duration(11444999).text, "11.44 ms");
    assert_string_equal(format_duration(999960).text, "1 ms");
    assert_string_equal(format_duration(-7600000000).text, "-7.6 s");
    assert_string_equal(format_duration(INT64_MIN).text, "-9223372037 s");
    assert_string_equal(format_time(1868123456, 1000000).text, "1.868 s");
    assert_string_equal(format_time(1000000005, 1).text, "1.000000005 s");
    assert_string_equal(format_time(50000000000, 5000000000).text, "50 s");
    assert_string_equal(format_count(-7512034).text, "-7,512,034");
    assert_string_equal(format_size(94680231).text, "94.7 MB");
    assert_string_equal(format_quantity(1800).text, "1800");
    assert_string_equal(format_quantity(999700).text, "1M");
    assert_string_equal(format_quantity(0.25).text, "0.25");
    assert_string_equal(format_percent(42, 1000).text, "4.2%");
    assert_string_equal(format_percent(1, 10000).text, "<0.1%");
    assert_string_equal(format_percent(1, 0).text, "");
}

static void times_are_read_exactly(void **state)
{
    static const struct {
        const char *text;
        int64_t ts;
    } good[] = {
        {"1.5s", 1500000100},       {" -20 ms ", -19999900},
        {".5min", 30000000100},     {"1712195495519689.047us", 1712195495519689147},
        {"6469981102", 6469981102}, {"6.469981", 6469981000},
    };
    static const char *const bad[] = {"",           "s", "1 s 2", "1.5 days", "1e3s", "9223372036854775808",
                                      "9999999999h"};
    int64_t ts = 0;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(parse_time(good[i].text, 100, &ts));
        assert_int_equal(ts, good[i].ts);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(parse_time(bad[i], 100, &ts));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_could_steer_a_terminal_is_made_visible),
        cmocka_unit_test(random_bytes_come_out_clean_and_as_wide_as_asked),
        cmocka_unit_test(text_is_cut_and_padded_by_columns),
        cmocka_unit_test(lines_break_at_newlines_then_spaces_then_anywhere),
        cmocka_unit_test(numbers_are_rounded_to_what_can_be_read),
        cmocka_unit_test(times_are_read_exactly),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
