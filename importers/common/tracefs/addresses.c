#include "importers/common/tracefs/addresses.h"

#include <inttypes.h>
#include <stdio.h>

#include "importers/common/tracefs/scan.h"

static string_id intern_hexadecimal(struct string_pool *pool, uint64_t address)
{
    char text[sizeof "0xffffffffffffffff"];

    (void)snprintf(text, sizeof text, "0x%" PRIx64, address);
    return string_intern_text(pool, text);
}

/* Among aliases the first in the list comes last, where the search finds it. */
static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left;
    const struct symbol *b = right;

    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return a->name.data < b->name.data ? 1 : -1;
}

/* Lines are "ffffffff81000000 T name", perhaps followed by a module. Addresses are 0 where they were hidden.
 */
static void parse_symbols(struct addresses *addresses)
{
    for (struct bytes rest = buffer_bytes(&addresses->symbol_list); rest.size > 0;) {
        struct bytes line = scan_until(&rest, '\n');
        struct symbol symbol;

        if (!scan_hex(&line, &symbol.address) || symbol.address == 0)
            continue;
        const struct bytes kind = scan_token(&line);

        symbol.name = scan_token(&line);
        if (symbol.name.size > 0 && !text_is(kind, "A") && !text_starts(symbol.name, "$"))
            vector_push(&addresses->symbols, symbol);
    }
    if (addresses->symbols.count > 0)
        qsort(addresses->symbols.items, addresses->symbols.count, sizeof(struct symbol), compare_symbols);
    addresses->has_parsed_symbols = true;
}

static const struct symbol *find_symbol(const struct addresses *addresses, uint64_t address)
{
    const struct symbol *symbols = addresses->symbols.items;
    size_t low = 0;

    for (size_t high = addresses->symbols.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (symbols[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NULL;
    /* Nothing says where the last symbol ends. */
    return low < addresses->symbols.count || symbols[low - 1].address == address ? &symbols[low - 1] : NULL;
}

string_id addresses_function(struct addresses *addresses, struct string_pool *pool, uint64_t address)
{
    uint64_t *answer = map_slot(&addresses->functions, MAP_KEY(address, 0));

    if (*answer == STRING_NONE) {
        if (!addresses->has_parsed_symbols)
            parse_symbols(addresses);
        const struct symbol *symbol = find_symbol(addresses, address);
        *answer = symbol ? string_intern(pool, symbol->name) : intern_hexadecimal(pool, address);
    }
    return (string_id)*answer;
}

/* Lines are `0xffffffff81e4a2b0 : "text\n"`. */
static void parse_strings(struct addresses *addresses)
{
    for (struct bytes rest = buffer_bytes(&addresses->string_list); rest.size > 0;) {
        struct bytes line = scan_until(&rest, '\n');
        uint64_t address;

        if (scan_hex(&line, &address) && scan_literal(&line, " : \""))
            *map_slot(&addresses->strings, MAP_KEY(address, 0)) =
                (uint64_t)(line.data - addresses->string_list.data);
    }
    addresses->has_parsed_strings = true;
}

static string_id intern_unquoted(struct string_pool *pool, struct bytes quoted)
{
    struct buffer text = {0};

    quoted.size -= text_ends(quoted, "\"");
    while (quoted.size > 0) {
        if (scan_literal(&quoted, "\\n"))
            buffer_add_byte(&text, '\n');
        else if (scan_literal(&quoted, "\\t"))
            buffer_add_byte(&text, '\t');
        else if (scan_literal(&quoted, "\\\""))
            buffer_add_byte(&text, '"');
        else
            buffer_add(&text, scan_count(&quoted, 1));
    }
    const string_id id = string_intern_text(pool, buffer_text(&text));

    buffer_free(&text);
    return id;
}

string_id addresses_string(struct addresses *addresses, struct string_pool *pool, uint64_t address)
{
    uint64_t *answer = map_slot(&addresses->string_answers, MAP_KEY(address, 0));

    if (*answer == STRING_NONE) {
        if (!addresses->has_parsed_strings)
            parse_strings(addresses);
        const uint64_t *offset = map_find(&addresses->strings, MAP_KEY(address, 0));
        struct bytes rest = bytes_drop(buffer_bytes(&addresses->string_list), offset ? (size_t)*offset : 0);
        *answer = offset ? intern_unquoted(pool, scan_until(&rest, '\n')) : intern_hexadecimal(pool, address);
    }
    return (string_id)*answer;
}

void addresses_free(struct addresses *addresses)
{
    buffer_free(&addresses->symbol_list);
    buffer_free(&addresses->string_list);
    vector_free(&addresses->symbols);
    map_free(&addresses->functions);
    map_free(&addresses->strings);
    map_free(&addresses->string_answers);
}
