#include "importers/ftrace_text/pattern.h"

#include <assert.h>

#include "importers/common/tracefs/scan.h"

/* A text value may contain what follows it, as "kworker/0:1H:45" does, so matching tries later ends too.
 * This bounds the work on a line that is made to mislead. */
enum {
    MAX_RETRIES = 64
};

enum {
    DEVICE_MINOR_BITS = 20
};

static struct bytes last_key(struct bytes literal)
{
    assert(text_ends(literal, "="));
    size_t end = literal.size - 1;
    size_t start = end;
    while (start > 0 && is_word_byte(literal.data[start - 1]))
        start--;
    return bytes_of(literal.data + start, end - start);
}

void pattern_compile(struct pattern *pattern, const char *source)
{
    struct bytes rest = bytes_of_text(source);
    struct bytes literal = scan_until(&rest, '{');
    pattern->leading = literal;
    for (pattern->count = 0; rest.size > 0; pattern->count++) {
        assert(pattern->count < MAX_PATTERN_STEPS);
        struct pattern_step *step = &pattern->steps[pattern->count];
        step->kind = scan_until(&rest, '}');
        if (!scan_past(&step->kind, BYTES_LITERAL(":"), &step->name))
            step->name = text_is(step->kind, "_") ? bytes_of(NULL, 0) : last_key(literal);
        literal = scan_until(&rest, '{');
        step->following = literal;
    }
}

static bool scan_device(struct bytes *rest, uint64_t *device)
{
    uint64_t major, minor;
    if (!scan_decimal(rest, &major) || !scan_byte(rest, ',') || !scan_decimal(rest, &minor))
        return false;
    *device = major << DEVICE_MINOR_BITS | minor;
    return true;
}

static bool are_possible_clone_flags(uint64_t flags)
{
    enum {
        EXIT_SIGNAL = 0xff,
        CHILD_SIGNAL = 17,
        SHARES_MEMORY = 0x100,
        SHARES_HANDLERS = 0x800,
        THREAD = 0x10000
    };
    return ((flags & EXIT_SIGNAL) == 0 || (flags & EXIT_SIGNAL) == CHILD_SIGNAL) &&
           (!(flags & THREAD) || (flags & SHARES_HANDLERS)) &&
           (!(flags & SHARES_HANDLERS) || (flags & SHARES_MEMORY));
}

/* The kernel prints these in hexadecimal and Perfetto's converter in decimal, neither with a prefix. */
static bool scan_clone_flags(struct bytes *rest, uint64_t *flags)
{
    struct bytes after_decimal = *rest;
    uint64_t decimal;
    if (!scan_hex(rest, flags))
        return false;
    if (!are_possible_clone_flags(*flags) && scan_decimal(&after_decimal, &decimal) &&
        after_decimal.size == rest->size && are_possible_clone_flags(decimal))
        *flags = decimal;
    return true;
}

static bool scan_choice(struct bytes *rest, struct bytes choices, uint64_t *index)
{
    for (*index = 0; choices.size > 0; ++*index)
        if (scan_prefix(rest, scan_until(&choices, '|')))
            return true;
    return false;
}

static bool scan_number(struct bytes *rest, struct bytes kind, int64_t *number)
{
    uint64_t *bits = (uint64_t *)number;
    if (kind.size > 1)
        return scan_choice(rest, kind, bits);
    switch (kind.data[0]) {
    case 'd':
        return scan_integer(rest, number);
    case 'x':
        return scan_hex(rest, bits);
    case 'v':
        return scan_device(rest, bits);
    default:
        return scan_clone_flags(rest, bits);
    }
}

/* The first place at or after `from` where `literal` starts, or SIZE_MAX. Values are too short for memmem().
 */
static size_t find_literal(struct bytes text, size_t from, struct bytes literal)
{
    for (size_t i = from; i + literal.size <= text.size; i++)
        if (text.data[i] == literal.data[0] && memcmp(text.data + i, literal.data, literal.size) == 0)
            return i;
    return SIZE_MAX;
}

struct attempt {
    struct bytes rest;
    size_t step, field_count;
    size_t shortest; /* the least size that the step's text may have */
};

struct matcher {
    struct attempt now;
    struct attempt others[MAX_PATTERN_STEPS]; /* for each text passed: the same, with a later end */
    size_t other_count;
};

static bool match_free_text(struct matcher *matcher, struct bytes following, struct bytes *text)
{
    struct attempt *now = &matcher->now;
    size_t size = following.size ? find_literal(now->rest, now->shortest, following) : now->rest.size;
    if (size == SIZE_MAX)
        return false;
    if (following.size) {
        matcher->others[matcher->other_count] = *now;
        matcher->others[matcher->other_count++].shortest = size + 1;
    }
    *text = scan_count(&now->rest, size);
    scan_count(&now->rest, following.size);
    return true;
}

static bool match_step(struct matcher *matcher, const struct pattern_step *step, struct printed_field *field)
{
    struct bytes *rest = &matcher->now.rest;
    uint8_t kind = step->kind.size == 1 ? step->kind.data[0] : '|';
    field->name = step->name;
    field->kind = ARG_STRING;
    if (kind == 's' || kind == '_')
        return match_free_text(matcher, step->following, &field->text);
    if (kind == 'w' || kind == 't') {
        field->text = scan_token(rest);
        if (kind == 't' && text_is(field->text, "W"))
            field->text = BYTES_LITERAL("I");
    } else {
        field->kind = kind == 'x' ? ARG_UINT : ARG_INT;
        if (!scan_number(rest, step->kind, &field->number))
            return false;
    }
    return scan_prefix(rest, step->following);
}

static bool match_to_end(struct matcher *matcher, const struct pattern *pattern,
                         struct printed_fields *fields)
{
    struct attempt *now = &matcher->now;
    for (; now->step < pattern->count; now->step++, now->shortest = 0) {
        const struct pattern_step *step = &pattern->steps[now->step];
        if (!match_step(matcher, step, &fields->items[now->field_count]))
            return false;
        now->field_count += step->name.size > 0;
    }
    return now->rest.size == 0 || now->rest.data[0] == ' ';
}

__attribute__((flatten)) bool pattern_match(const struct pattern *pattern, struct bytes *body,
                                            struct printed_fields *fields)
{
    struct matcher matcher;
    matcher.now = (struct attempt){.rest = *body};
    matcher.other_count = 0;
    if (!scan_prefix(&matcher.now.rest, pattern->leading))
        return false;
    for (int retries = 0; !match_to_end(&matcher, pattern, fields); retries++) {
        if (matcher.other_count == 0 || retries == MAX_RETRIES)
            return false;
        matcher.now = matcher.others[--matcher.other_count];
    }
    fields->count = matcher.now.field_count;
    *body = matcher.now.rest;
    return true;
}
