#include "tests/system/proto_text.h"

#include "tests/support/test.h"

#include <stdio.h>

static const char *add_fields(struct buffer *out, const char *text);

static const char *add_number(struct buffer *out, uint32_t number, const char *text)
{
    char *end;
    const uint64_t whole = strtoull(text, &end, 10);

    assert_true(end > text);
    if (*end != '.') {
        wire_add_varint(out, number, whole);
        return end;
    }
    const float real = strtof(text, &end);
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    wire_add_field(out, &(struct wire_field){.number = number, .type = WIRE_FIXED32, .value = bits});
    return end + strlen("f");
}

static const char *add_value(struct buffer *out, uint32_t number, const char *text)
{
    if (text[0] == ':' && text[1] != '\'' && text[1] != '[')
        return add_number(out, number, text + 1);
    const size_t start = wire_begin_message(out, number);

    if (text[0] == '{') {
        text = add_fields(out, text + 1);
    } else if (text[1] == '\'') {
        const size_t size = strcspn(text + 2, "'");
        buffer_add(out, bytes_of(text + 2, size));
        text += 2 + size;
    } else {
        for (text += 2; *text != ']';) {
            char *end;
            buffer_add_varint(out, strtoull(text, &end, 10));
            assert_true(end > text);
            text = end;
        }
    }
    assert_true(*text);
    wire_end_message(out, start);
    return text + 1;
}

static const char *add_fields(struct buffer *out, const char *text)
{
    for (text += strspn(text, " "); *text && *text != '}'; text += strspn(text, " ")) {
        char *end;
        const uint32_t number = (uint32_t)strtoul(text, &end, 10);

        assert_true(number > 0);
        text = add_value(out, number, end);
    }
    return text;
}

void proto_text_add(struct buffer *out, const char *format, ...)
{
    char *text;
    va_list values;

    va_start(values, format);
    assert_true(vasprintf(&text, format, values) >= 0);
    va_end(values);
    assert_string_equal(add_fields(out, text), "");
    free(text);
}
