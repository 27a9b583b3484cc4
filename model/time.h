/* Arithmetic on nanosecond times that cannot overflow. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Stored times lie within +-TIME_MAX (146 years), so the sum or difference of two always fits. */
#define TIME_MAX (INT64_MAX / 2)
/* The duration of what had not ended when the trace did. */
#define DURATION_UNKNOWN (-1)

enum {
    NS_PER_US = 1000,
    NS_PER_MS = 1000000,
    NS_PER_S = 1000000000
};

static inline bool time_is_valid(int64_t ts)
{
    return ts >= -TIME_MAX && ts <= TIME_MAX;
}

/* These take any values and saturate, which gives a time that is not valid. */
static inline int64_t time_add(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? (a < 0 ? -INT64_MAX : INT64_MAX) : sum;
}

static inline int64_t time_subtract(int64_t a, int64_t b)
{
    int64_t difference;
    return __builtin_sub_overflow(a, b, &difference) ? (a < 0 ? -INT64_MAX : INT64_MAX) : difference;
}

static inline int64_t time_multiply(int64_t count, int64_t unit)
{
    int64_t product;
    return __builtin_mul_overflow(count, unit, &product)
               ? ((count < 0) != (unit < 0) ? -INT64_MAX : INT64_MAX)
               : product;
}
