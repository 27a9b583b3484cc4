/* trace_printk() stores its arguments packed, and leaves the formatting to the reader. */
#pragma once

#include "importers/common/tracefs/addresses.h"
#include "importers/common/tracefs/binary.h"

struct printk_call {
    struct bytes format;
    struct binary arguments;
    size_t long_size;
    struct addresses *addresses;
    struct string_pool *pool;
};

/* Adds the message to `out`, as far as the arguments reach. */
void printk_render(struct printk_call call, struct buffer *out);
