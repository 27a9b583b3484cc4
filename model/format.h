/* Numbers as people read and type them. The results are ASCII, and the same in every locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Returned by value, so that a call can be an argument: printf("%s", format_count(n).text). */
struct formatted {
    char text[40];
};

/* Four significant digits: "870 ns", "11.44 ms", "7.6 s", "245.1 s". */
struct formatted format_duration(int64_t ns);

/* A time since the start of the trace, in seconds, with enough decimals to tell apart times that are
 * `resolution` nanoseconds apart: "1.868 s". A resolution of 1 is exact. */
struct formatted format_time(int64_t ns, int64_t resolution);

/* "7,512,034". */
struct formatted format_count(int64_t count);

/* "94.7 MB". */
struct formatted format_size(int64_t bytes);

/* A counter's value in at most about six columns: "0.25", "1800", "12.3k", "2.4G". */
struct formatted format_quantity(double value);

/* `part` of `whole`: "97%", "4.2%", "<0.1%". Empty when `whole` is not positive. */
struct formatted format_percent(int64_t part, int64_t whole);

/* Reads a decimal number and a unit (ns, us, ms, s, m or min, h), such as "1.5s" or "-20 ms", exactly.
 * False if that is not what `text` holds, or if it does not fit. */
bool parse_duration(const char *text, int64_t *ns);

/* Reads a moment. With a unit it counts from `trace_start`, as the screen does. With none it is on the
 * trace's own clock: nanoseconds as in SQL, or seconds as in kernel text if it has a decimal point. */
bool parse_time(const char *text, int64_t trace_start, int64_t *ts);
