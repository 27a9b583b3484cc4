#include "importers/json/number.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    SAFE_DIGITS = 18,       /* any number of so many digits fits 63 bits */
    EXPONENT_CAP = 1 << 30, /* more than the digits that a word can hold */
    LONGEST_REAL = 400,
};

struct decimal {
    bool negative;
    struct bytes whole;
    struct bytes fraction;
    int64_t exponent;
};

static bool is_digit(uint8_t c)
{
    return c >= '0' && c <= '9';
}

static struct bytes take_digits(const uint8_t **at, const uint8_t *end)
{
    const uint8_t *const start = *at;

    while (*at < end && is_digit(**at))
        (*at)++;
    return (struct bytes){start, (size_t)(*at - start)};
}

/* Returns whether the sign is a minus. */
static bool take_sign(const uint8_t **at, const uint8_t *end)
{
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

static bool take_exponent(const uint8_t **at, const uint8_t *end, int64_t *exponent)
{
    const bool negative = take_sign(at, end);
    const struct bytes digits = take_digits(at, end);

    for (size_t i = 0; i < digits.size && *exponent < EXPONENT_CAP; i++)
        *exponent = *exponent * 10 + (digits.data[i] - '0');
    if (negative)
        *exponent = -*exponent;
    return digits.size > 0;
}

static bool split_decimal(struct bytes text, struct decimal *number)
{
    const uint8_t *at = text.data;
    const uint8_t *const end = at + text.size;

    *number = (struct decimal){.negative = take_sign(&at, end)};
    number->whole = take_digits(&at, end);
    if (at < end && *at == '.') {
        at++;
        number->fraction = take_digits(&at, end);
    }
    if (at < end && (*at == 'e' || *at == 'E')) {
        at++;
        if (!take_exponent(&at, end, &number->exponent))
            return false;
    }
    return at == end && number->whole.size + number->fraction.size > 0;
}

/* Counts from the first digit written, across the point. Beyond the last come zeros. */
static unsigned digit_at(const struct decimal *number, size_t index)
{
    if (index < number->whole.size)
        return (unsigned)(number->whole.data[index] - '0');
    index -= number->whole.size;
    return index < number->fraction.size ? (unsigned)(number->fraction.data[index] - '0') : 0;
}

static bool scale_decimal(const struct decimal *number, int scale, int64_t *value)
{
    const int64_t kept = (int64_t)number->whole.size + number->exponent + scale;
    const int64_t written = (int64_t)(number->whole.size + number->fraction.size);
    int64_t negated = 0; /* negative numbers reach one further */

    for (int64_t i = 0; i < kept && (i < written || negated != 0); i++) {
        if (__builtin_mul_overflow(negated, 10, &negated) ||
            __builtin_sub_overflow(negated, digit_at(number, (size_t)i), &negated))
            return false;
    }
    if (kept >= 0 && digit_at(number, (size_t)kept) >= 5 && __builtin_sub_overflow(negated, 1, &negated))
        return false;
    return !__builtin_mul_overflow(negated, number->negative ? 1 : -1, value);
}

/* The usual number: no sign or exponent, and too short to overflow or to need rounding. */
static inline bool parse_short(struct bytes text, int scale, int64_t *value)
{
    int64_t sum = 0;
    size_t i = 0;

    if (text.size == 0 || text.size + (size_t)scale > SAFE_DIGITS)
        return false;
    for (; i < text.size && is_digit(text.data[i]); i++)
        sum = sum * 10 + (text.data[i] - '0');
    if (i > 0 && i < text.size && text.data[i] == '.') {
        for (i++; i < text.size && scale > 0 && is_digit(text.data[i]); i++, scale--)
            sum = sum * 10 + (text.data[i] - '0');
    }
    for (; scale > 0; scale--)
        sum *= 10;
    *value = sum;
    return i == text.size;
}

bool json_parse_scaled(struct bytes text, int scale, int64_t *value)
{
    struct decimal number;

    return parse_short(text, scale, value) ||
           (split_decimal(text, &number) && scale_decimal(&number, scale, value));
}

bool json_parse_unsigned(struct bytes text, uint64_t *value)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < text.size; i++) {
        if (!is_digit(text.data[i]))
            return false;
        if (i < SAFE_DIGITS)
            sum = sum * 10 + (uint64_t)(text.data[i] - '0');
        else if (__builtin_mul_overflow(sum, 10, &sum) ||
                 __builtin_add_overflow(sum, text.data[i] - '0', &sum))
            return false;
    }
    *value = sum;
    return text.size > 0;
}

bool json_parse_integer(struct bytes text, int64_t *value)
{
    const bool negative = text.size > 0 && text.data[0] == '-';
    uint64_t size;

    return json_parse_unsigned(bytes_drop(text, negative), &size) &&
           !__builtin_mul_overflow(size, negative ? -1 : 1, value);
}

bool json_parse_real(struct bytes text, double *value)
{
    char copy[LONGEST_REAL + 1];
    char *end;

    if (text.size == 0 || text.size > LONGEST_REAL)
        return false;
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    /* The program sets only LC_CTYPE, so the decimal point is always a dot. */
    *value = strtod(copy, &end);
    return end == copy + text.size;
}

bool json_parse_hex(struct bytes text, uint64_t *value)
{
    const struct bytes digits = bytes_drop(text, 2);

    if (!bytes_start_with(text, BYTES_LITERAL("0x")) || digits.size == 0 || digits.size > 2 * sizeof *value)
        return false;
    *value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        const uint8_t c = digits.data[i];

        if (!isxdigit(c))
            return false;
        *value = *value * 16 + (is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    return true;
}
