#include "sql/events/terms.h"

#include <errno.h>

static const struct {
    const char *prefix;
    enum term_kind kind;
} prefixes[] = {
    {"name:", TERM_NAME}, {"thread:", TERM_THREAD}, {"tid:", TERM_THREAD},
    {"cpu:", TERM_CPU},   {"kind:", TERM_KIND},
};

static bool take_prefix(struct bytes *text, const char *prefix)
{
    const bool is_there = bytes_start_with(*text, bytes_of_text(prefix));

    *text = bytes_drop(*text, is_there ? strlen(prefix) : 0);
    return is_there;
}

static size_t length_before_any(struct bytes text, const char *stops)
{
    size_t length = 0;

    while (length < text.size && (!text.data[length] || !strchr(stops, text.data[length])))
        length++;
    return length;
}

static enum term_kind take_kind(struct bytes *text, struct bytes *key)
{
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (take_prefix(text, prefixes[i].prefix))
            return prefixes[i].kind;
    }
    const size_t length = length_before_any(*text, " \"=");

    if (length == 0 || length == text->size || text->data[length] != '=')
        return TERM_WORD;
    *key = bytes_take(*text, length);
    *text = bytes_drop(*text, length + 1);
    return TERM_FIELD;
}

/* The closing quote may be missing, as it is while the user types. */
static struct bytes take_quoted(struct bytes *text)
{
    size_t length = length_before_any(*text, "\"");

    while (bytes_start_with(bytes_drop(*text, length), BYTES_LITERAL("\"\"")))
        length += 2 + length_before_any(bytes_drop(*text, length + 2), "\"");
    const struct bytes value = bytes_take(*text, length);

    *text = bytes_drop(*text, length + 1);
    return value;
}

static bool read_number(struct bytes text, int64_t *number)
{
    char *copy = memory_copy_text(text);
    char *end;

    errno = 0;
    *number = bytes_start_with(text, BYTES_LITERAL("0x")) ? (int64_t)strtoull(copy, &end, 16)
                                                          : strtoll(copy, &end, 10);
    const bool is_number = text.size && end == copy + text.size && errno == 0;

    free(copy);
    return is_number;
}

bool term_take(struct bytes *filter, struct term *term)
{
    while (take_prefix(filter, " "))
        continue;
    if (!filter->size)
        return false;
    *term = (struct term){.is_negated = take_prefix(filter, "-")};
    term->kind = take_kind(filter, &term->key);
    term->is_quoted = take_prefix(filter, "\"");
    if (term->is_quoted) {
        term->value = take_quoted(filter);
    } else {
        term->value = bytes_take(*filter, length_before_any(*filter, " "));
        *filter = bytes_drop(*filter, term->value.size);
        term->is_number = read_number(term->value, &term->number);
    }
    return true;
}
