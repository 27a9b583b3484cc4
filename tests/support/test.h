/* What every test starts from: cmocka, and seeded random numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "model/buffer.h"
#include "tests/support/random.h"

#define assert_contains(text, part)                            \
    do {                                                       \
        const char *const whole_ = (text);                     \
        if (!strstr(whole_, (part)))                           \
            fail_msg("\"%s\" is not in:\n%s", (part), whole_); \
    } while (0)
