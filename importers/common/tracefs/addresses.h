/* What kernel addresses stand for: functions, from kallsyms, and constant strings, from printk_formats.
 * All zeros knows none. A list is only parsed if an event asks about it. */
#pragma once

#include "model/buffer.h"
#include "model/map.h"
#include "model/string_pool.h"

struct symbol {
    uint64_t address;
    struct bytes name;
};

struct addresses {
    struct buffer symbol_list, string_list; /* as the kernel prints them; set before the first question */
    bool has_parsed_symbols, has_parsed_strings;
    VECTOR(struct symbol) symbols; /* by address */
    struct map functions;          /* from an address to its answer */
    struct map strings;            /* from an address to the offset of its quoted text */
    struct map string_answers;
};

/* The function that holds `address`, or else the address in hexadecimal. */
string_id addresses_function(struct addresses *addresses, struct string_pool *pool, uint64_t address);
/* The string at `address`, or else the address in hexadecimal. */
string_id addresses_string(struct addresses *addresses, struct string_pool *pool, uint64_t address);
void addresses_free(struct addresses *addresses);
