#include "importers/ftrace_text/pasted.h"

#include "importers/common/tracefs/scan.h"
#include "importers/ftrace_text/line.h"

#define ESCAPE "\x1b"
#define NON_BREAKING_SPACE "\xc2\xa0"

static bool has_byte(struct bytes text, char wanted)
{
    return text.size > 0 && memchr(text.data, wanted, text.size);
}

bool pasted_is_possible(struct bytes text)
{
    return has_byte(text, ESCAPE[0]) || has_byte(text, NON_BREAKING_SPACE[0]);
}

static bool is_parameter_byte(uint8_t c)
{
    return is_digit(c) || c == ';' || c == ':';
}

/* grep also clears the rest of the line, with K, after each change of colour. */
static bool scan_colour_code(struct bytes *rest)
{
    struct bytes after = *rest;

    if (!scan_literal(&after, ESCAPE "["))
        return false;
    scan_while(&after, is_parameter_byte);
    if (!scan_byte(&after, 'm') && !scan_byte(&after, 'K'))
        return false;
    *rest = after;
    return true;
}

/* Where the columns are sound, a non-breaking space is part of a name or a message. */
static bool has_non_breaking_padding(struct bytes line)
{
    struct event_line event;

    scan_blanks(&line);
    return text_starts(line, NON_BREAKING_SPACE) ||
           (text_has(line, NON_BREAKING_SPACE) && !event_line_parse(line, &event));
}

struct bytes pasted_restore(struct buffer *scratch, struct bytes line)
{
    if (!pasted_is_possible(line))
        return line;
    const bool replaces_spaces = has_non_breaking_padding(line);

    scratch->size = 0;
    while (line.size > 0) {
        if (replaces_spaces && scan_literal(&line, NON_BREAKING_SPACE))
            buffer_add_byte(scratch, ' ');
        else if (!scan_colour_code(&line))
            buffer_add(scratch, scan_count(&line, 1));
    }
    return text_trim_end(buffer_bytes(scratch));
}
