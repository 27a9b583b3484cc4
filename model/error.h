/* What stops the work. What spoils only one record raises a counter instead: see stats.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum error_kind {
    ERROR_NONE,
    ERROR_USAGE, /* a wrong call: exit status 2 */
    ERROR_IO,
    ERROR_FORMAT,
    ERROR_SQL,
    ERROR_NOT_FOUND,
    ERROR_CANCELLED,
};

struct error {
    enum error_kind kind;
    int64_t offset;     /* byte in the trace or the query; -1 if none */
    char message[1024]; /* in the user's terms; may quote the trace, so clean it before printing */
    const char *hint;   /* static text on what to try next, or NULL */
};

__attribute__((format(printf, 4, 5))) void error_set(struct error *err, enum error_kind kind, int64_t offset,
                                                     const char *format, ...);

static inline bool error_false(void)
{
    return false;
}

/* Fills `err` and gives false, so that a failure is a single statement. */
#define fail_at(err, kind, offset, ...) (error_set(err, kind, offset, __VA_ARGS__), error_false())
#define fail_with(err, kind, ...) fail_at(err, kind, -1, __VA_ARGS__)
