#include "importers/ftrace_text/line.h"

#include "importers/common/tracefs/scan.h"
#include "model/limits.h"
#include "model/time.h"

/* The CPU column comes this early, which keeps the search for it short on any line. */
enum {
    MAX_CPU_COLUMN = 256
};

enum {
    TASK_WIDTH = 16,
    LATENCY_TASK_WIDTH = 8
};

static struct bytes take_last_while(struct bytes *text, bool (*wanted)(uint8_t))
{
    size_t end = text->size;
    while (text->size && wanted(text->data[text->size - 1]))
        text->size--;
    return bytes_of(text->data + text->size, end - text->size);
}

static bool take_last_byte(struct bytes *text, uint8_t wanted)
{
    if (text->size == 0 || text->data[text->size - 1] != wanted)
        return false;
    text->size--;
    return true;
}

static bool take_last_id(struct bytes *text, int32_t *id)
{
    struct bytes digits = take_last_while(text, is_digit);
    uint64_t value;
    if (!scan_decimal(&digits, &value) || value > INT32_MAX)
        return false;
    *id = (int32_t)value;
    return true;
}

static bool is_tgid_filler(uint8_t c)
{
    return c == ' ' || c == '-';
}

/* "(  45)", or "(-----)" when the kernel did not know. */
static bool take_tgid(struct bytes *before, struct event_line *line)
{
    line->tgid = LINE_ID_UNKNOWN;
    if (!take_last_byte(before, ')'))
        return true;
    take_last_id(before, &line->tgid);
    take_last_while(before, is_tgid_filler);
    bool is_whole = take_last_byte(before, '(');
    *before = text_trim_end(*before);
    return is_whole;
}

/* perf gives "comm tid" or "comm pid/tid", and ":-1 -1" for a task that has exited. */
static bool take_perf_ids(struct bytes *before, struct event_line *line)
{
    if (take_last_byte(before, '-'))
        line->tid = LINE_ID_UNKNOWN;
    if (take_last_byte(before, '/')) {
        if (!take_last_id(before, &line->tgid))
            return false;
        if (take_last_byte(before, '-'))
            line->tgid = LINE_ID_UNKNOWN;
    }
    return take_last_while(before, is_blank).size > 0;
}

static bool is_placeholder(struct bytes task, bool is_from_perf)
{
    if (!is_from_perf)
        return text_is(task, "<...>") || text_is(task, "<idle>") || text_is(task, "<unknown>");
    int64_t tid;
    return scan_byte(&task, ':') && scan_integer(&task, &tid) && task.size == 0;
}

/* trace-cmd starts the lines of a named trace buffer with "name: ", before the padded task. */
static struct bytes without_buffer_name(struct bytes before)
{
    struct bytes rest = before;

    if (before.size > TASK_WIDTH && text_ends(scan_token(&rest), ":") && rest.size > TASK_WIDTH)
        return rest;
    return before;
}

/* All that stands before the CPU column. */
static bool parse_task(struct bytes before, struct event_line *line)
{
    before = text_trim_end(before);
    if (!take_tgid(&before, line) || !take_last_id(&before, &line->tid))
        return false;
    line->is_from_perf = line->is_from_perf || !take_last_byte(&before, '-');
    if (line->is_from_perf && !take_perf_ids(&before, line))
        return false;
    before = without_buffer_name(before);
    scan_blanks(&before);
    line->task = is_placeholder(before, line->is_from_perf) ? bytes_of(NULL, 0) : before;
    return true;
}

bool event_line_parse_task(struct bytes text, struct event_line *line)
{
    line->is_from_perf = false;
    return parse_task(text, line) && !line->is_from_perf;
}

static int64_t scan_fraction(struct bytes *rest)
{
    enum {
        NANOSECOND_DIGITS = 9
    };
    static const int64_t units[NANOSECOND_DIGITS + 1] = {0,     100000000, 10000000, 1000000, 100000,
                                                         10000, 1000,      100,      10,      1};
    struct bytes digits = bytes_take(*rest, NANOSECOND_DIGITS);
    uint64_t count = 0;

    scan_decimal(&digits, &count);
    const size_t size = scan_count(rest, (size_t)(digits.data - rest->data)).size;

    scan_while(rest, is_digit);
    return (int64_t)count * units[size];
}

bool event_line_scan_decimal(struct bytes *rest, int64_t unit_ns, int64_t *ns)
{
    uint64_t whole;

    if (!scan_decimal(rest, &whole) || whole > TIME_MAX)
        return false;
    *ns = time_multiply((int64_t)whole, unit_ns);
    if (scan_byte(rest, '.'))
        *ns = time_add(*ns, scan_fraction(rest) / (NS_PER_S / unit_ns));
    return time_is_valid(*ns);
}

/* "316.196720:" in seconds, "1520us+:" in the latency format, or "8841:" from a clock that only counts. */
static bool scan_time(struct bytes *rest, int64_t *ts)
{
    struct bytes after = *rest;
    uint64_t whole;
    if (!scan_decimal(&after, &whole) || whole > TIME_MAX)
        return false;
    *ts = (int64_t)whole;
    if (scan_byte(&after, '.')) {
        *ts = time_add(time_multiply(*ts, NS_PER_S), scan_fraction(&after));
    } else if (scan_literal(&after, "us")) {
        *ts = time_multiply(*ts, NS_PER_US);
        after = bytes_drop(after, 1); /* a mark for the size of the delay */
    }
    if (!scan_byte(&after, ':') || !time_is_valid(*ts))
        return false;
    *rest = after;
    return true;
}

static bool is_flag(uint8_t c)
{
    return c == '.' || is_letter(c) || is_digit(c);
}

/* Some tools leave no gap between the flags and the time, as in "d...316.196720:". */
static void give_back_time(struct bytes *rest, struct bytes *flags)
{
    size_t size = flags->size;
    take_last_while(flags, is_digit);
    take_last_byte(flags, '.');
    take_last_while(flags, is_digit);
    *rest = bytes_of(flags->data + flags->size, rest->size + size - flags->size);
}

/* perf names an event "sched:sched_switch:", perhaps after a period. */
static bool starts_like_perf_event(struct bytes event)
{
    if (scan_while(&event, is_digit).size && !scan_blanks(&event))
        return false;
    return scan_while(&event, is_word_byte).size && scan_byte(&event, ':') &&
           scan_while(&event, is_word_byte).size && scan_byte(&event, ':');
}

/* All that follows the CPU number. */
static bool parse_time_and_event(struct bytes rest, struct event_line *line)
{
    scan_blanks(&rest);
    line->flags = bytes_of(NULL, 0);
    if (!scan_time(&rest, &line->ts)) {
        line->flags = scan_while(&rest, is_flag);
        if (!scan_blanks(&rest))
            give_back_time(&rest, &line->flags);
        if (!scan_time(&rest, &line->ts))
            return false;
    }
    scan_blanks(&rest);
    if (text_starts(rest, "(+")) { /* trace-cmd report --ts-diff */
        scan_until(&rest, ')');
        scan_blanks(&rest);
    }
    line->event = rest;
    line->is_from_perf = line->flags.size == 0 && starts_like_perf_event(rest);
    return rest.size > 0;
}

static bool parse_around_cpu(struct bytes text, size_t column, struct event_line *line)
{
    struct bytes rest = bytes_drop(text, column);
    bool has_brackets = scan_byte(&rest, '[');
    uint64_t cpu;
    if (!scan_decimal(&rest, &cpu) || cpu >= LIMIT_CPUS || has_brackets != scan_byte(&rest, ']'))
        return false;
    line->cpu = (uint32_t)cpu;
    if (!parse_time_and_event(rest, line) || !parse_task(bytes_take(text, column), line))
        return false;
    if (!has_brackets && line->task.size == LATENCY_TASK_WIDTH)
        line->task.size = 0; /* it may be cut short */
    return has_brackets || (line->flags.size > 0 && !line->is_from_perf);
}

/* Flattened, so that the many small steps keep their text in registers. */
__attribute__((flatten)) bool event_line_parse(struct bytes text, struct event_line *line)
{
    struct bytes start = bytes_take(text, MAX_CPU_COLUMN);
    for (struct bytes rest = start; scan_until(&rest, '['), rest.size > 0;)
        if (parse_around_cpu(text, start.size - rest.size - 1, line))
            return true;
    for (size_t i = 1; i < start.size; i++)
        if (is_blank(text.data[i - 1]) && is_digit(text.data[i]) && parse_around_cpu(text, i, line))
            return true;
    return false;
}
