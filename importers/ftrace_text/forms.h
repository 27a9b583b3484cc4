/* How the kernel, trace-cmd and perf print those events that guessing would get wrong or read slowly. */
#pragma once

#include "model/bytes.h"

struct printed_form {
    const char *events;  /* names, parted by spaces */
    const char *pattern; /* see pattern.h */
};

/* The forms of `event`, likeliest first: start `*position` at 0. NULL after the last. */
const struct printed_form *printed_form_next(struct bytes event, size_t *position);
