#include "importers/common/kernel/marker_text.h"

#include "importers/common/tracefs/scan.h"

static bool read_integer(struct bytes text, int64_t *value)
{
    return scan_integer(&text, value) && !text.size;
}

/* A whole number or a decimal fraction. */
static bool read_value(struct bytes text, double *value)
{
    const double sign = text_starts(text, "-") ? -1 : 1;
    int64_t whole;

    if (!scan_integer(&text, &whole))
        return false;
    *value = (double)whole;
    if (scan_byte(&text, '.')) {
        const struct bytes digits = scan_while(&text, is_digit);
        double fraction = 0;

        for (size_t i = digits.size; i-- > 0;)
            fraction = (fraction + (digits.data[i] - '0')) / 10;
        *value += sign * fraction;
    }
    return !text.size;
}

/* `rest` is what follows the pid. */
static bool read_parts(struct bytes rest, struct marker *marker)
{
    if (marker->phase == 'B') {
        marker->name = rest.size ? rest : BYTES_LITERAL("[empty slice name]");
        return true;
    }
    const struct bytes first = scan_until(&rest, '|');
    const struct bytes second = scan_until(&rest, '|');
    const struct bytes third = scan_until(&rest, '|');
    const bool names_track = strchr("GHN", marker->phase);

    marker->track = first;
    marker->name = names_track ? second : first;
    if (!first.size)
        return false;
    switch (marker->phase) {
    case 'I':
        return true;
    case 'C':
        return read_value(second, &marker->value);
    case 'S':
    case 'F':
        return read_integer(second, &marker->cookie);
    case 'N':
        return second.size;
    case 'G':
        return second.size && read_integer(third, &marker->cookie);
    default: /* H, which may repeat the name */
        return read_integer(third.size ? third : second, &marker->cookie);
    }
}

enum marker_form marker_parse(struct bytes text, struct marker *marker)
{
    while (text.size && strchr("\r\n", text.data[text.size - 1])) /* which finds NUL too */
        text.size--;
    const struct bytes phase = scan_until(&text, '|');

    if (phase.size != 1 || !phase.data[0] || !strchr("BECISFGHN", phase.data[0]))
        return MARKER_FREE_TEXT;
    *marker = (struct marker){.phase = phase.data[0]};
    const bool has_pid =
        read_integer(scan_until(&text, '|'), &marker->pid) && marker->pid >= 0 && marker->pid <= UINT32_MAX;

    if (!has_pid)
        marker->pid = 0;
    return marker->phase == 'E' || (has_pid && read_parts(text, marker)) ? MARKER_VALID : MARKER_MALFORMED;
}
