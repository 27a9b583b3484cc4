#include "model/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "model/bytes.h"

#define SECOND UINT64_C(1000000000)

struct unit {
    const char *name;
    uint64_t size;
};

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* Rounds to a whole number of `step`, a power of ten, and leaves out zeros at the end. */
static struct formatted format_in_unit(int64_t value, struct unit unit, uint64_t step)
{
    const uint64_t rounded = (magnitude(value) + step / 2) / step * step;
    char fraction[16] = ".";
    size_t length = 1;
    uint64_t rest = rounded % unit.size;
    struct formatted out;

    for (uint64_t place = unit.size / 10; rest > 0; place /= 10) {
        fraction[length++] = (char)('0' + rest / place);
        rest %= place;
    }
    snprintf(out.text, sizeof out.text, "%s%" PRIu64 "%.10s %.3s", value < 0 ? "-" : "", rounded / unit.size,
             length > 1 ? fraction : "", unit.name);
    return out;
}

/* Keeps the digits below `limit`, in the largest of `units` that the rounded value reaches. */
static struct formatted format_scaled(int64_t value, const struct unit *units, size_t count, uint64_t limit)
{
    uint64_t step = 1;
    size_t unit = 0;

    while (magnitude(value) / step >= limit && step < units[count - 1].size)
        step *= 10;
    while (unit + 1 < count && magnitude(value) + step / 2 >= units[unit + 1].size)
        unit++;
    return format_in_unit(value, units[unit], step);
}

struct formatted format_duration(int64_t ns)
{
    static const struct unit units[] = {{"ns", 1}, {"us", 1000}, {"ms", 1000000}, {"s", SECOND}};

    return format_scaled(ns, units, COUNT_OF(units), 10000);
}

struct formatted format_size(int64_t bytes)
{
    static const struct unit units[] = {{"B", 1}, {"kB", 1000}, {"MB", 1000000}, {"GB", 1000000000}};

    return format_scaled(bytes, units, COUNT_OF(units), 1000);
}

struct formatted format_time(int64_t ns, int64_t resolution)
{
    uint64_t step = SECOND;
    int decimals = 0;
    struct formatted out;

    for (; step > 1 && step > magnitude(resolution); step /= 10)
        decimals++;
    /* A precision of zero prints no digit for a fraction of zero. */
    snprintf(out.text, sizeof out.text, "%s%" PRIu64 "%s%.*" PRIu64 " s", ns < 0 ? "-" : "",
             magnitude(ns) / SECOND, decimals > 0 ? "." : "", decimals, magnitude(ns) % SECOND / step);
    return out;
}

struct formatted format_count(int64_t count)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, magnitude(count));
    struct formatted out = {""};
    size_t size = 0;

    if (count < 0)
        out.text[size++] = '-';
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            out.text[size++] = ',';
        out.text[size++] = digits[i];
    }
    return out;
}

struct formatted format_quantity(double value)
{
    static const char prefixes[] = "kMGTPE";
    struct formatted out;

    if (fabs(value) < 9999.5 || !(fabs(value) < 1e20)) {
        snprintf(out.text, sizeof out.text, "%.*g", fabs(value) < 1 ? 3 : 4, value);
        return out;
    }

    size_t prefix = 0;

    value /= 1000;
    for (; fabs(value) >= 999.5; prefix++)
        value /= 1000;
    snprintf(out.text, sizeof out.text, "%.3g%c", value, prefixes[prefix]);
    return out;
}

struct formatted format_percent(int64_t part, int64_t whole)
{
    struct formatted out = {""};

    if (whole <= 0)
        return out;

    const double percent = 100.0 * (double)part / (double)whole;

    if (part > 0 && percent < 0.1)
        return (struct formatted){"<0.1%"};
    snprintf(out.text, sizeof out.text, "%.*f%%", part != 0 && percent < 9.95 ? 1 : 0, percent);
    return out;
}

/* A decimal number as it was typed, and the word after it. */
struct typed_number {
    bool is_negative;
    bool has_point;
    const char *whole, *fraction, *unit;
    size_t whole_size, fraction_size, unit_size;
};

static bool split_number(const char *text, struct typed_number *number)
{
    static const char digits[] = "0123456789";

    text += strspn(text, " ");
    number->is_negative = *text == '-';
    number->whole = text + (*text == '-' || *text == '+');
    number->whole_size = strspn(number->whole, digits);
    text = number->whole + number->whole_size;
    number->has_point = *text == '.';
    number->fraction = text + number->has_point;
    number->fraction_size = strspn(number->fraction, digits);
    text = number->fraction + number->fraction_size;
    number->unit = text + strspn(text, " ");
    number->unit_size = strcspn(number->unit, " ");
    text = number->unit + number->unit_size;
    return number->whole_size + number->fraction_size > 0 && text[strspn(text, " ")] == '\0';
}

static bool scale_number(const struct typed_number *number, uint64_t unit, int64_t *ns)
{
    int64_t total = 0;
    uint64_t fraction = 0;

    for (size_t i = 0; i < number->whole_size; i++) {
        if (__builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, number->whole[i] - '0', &total))
            return false;
    }
    for (size_t i = number->fraction_size; i-- > 0;)
        fraction = (fraction + (uint64_t)(number->fraction[i] - '0') * unit) / 10;
    if (__builtin_mul_overflow(total, unit, &total) || __builtin_add_overflow(total, fraction, &total))
        return false;
    *ns = number->is_negative ? -total : total;
    return true;
}

bool parse_duration(const char *text, int64_t *ns)
{
    static const struct unit units[] = {
        {"ns", 1},     {"us", 1000},       {"µs", 1000},         {"ms", 1000000},
        {"s", SECOND}, {"m", 60 * SECOND}, {"min", 60 * SECOND}, {"h", 3600 * SECOND},
    };
    struct typed_number number;

    if (!split_number(text, &number))
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strlen(units[i].name) == number.unit_size &&
            memcmp(units[i].name, number.unit, number.unit_size) == 0)
            return scale_number(&number, units[i].size, ns);
    }
    return false;
}

bool parse_time(const char *text, int64_t trace_start, int64_t *ts)
{
    struct typed_number number;
    int64_t offset = 0;

    if (!split_number(text, &number))
        return false;
    if (number.unit_size == 0)
        return scale_number(&number, number.has_point ? SECOND : 1, ts);
    return parse_duration(text, &offset) && !__builtin_add_overflow(trace_start, offset, ts);
}
