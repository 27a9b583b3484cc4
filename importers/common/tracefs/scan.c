#include "importers/common/tracefs/scan.h"

static bool is_hex_digit(uint8_t c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f');
}

bool scan_hex(struct bytes *rest, uint64_t *value)
{
    struct bytes after = *rest;
    scan_literal(&after, "0x");
    struct bytes digits = scan_while(&after, is_hex_digit);
    if (digits.size == 0 || digits.size > 2 * sizeof *value)
        return false;
    *value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        uint8_t c = digits.data[i];
        *value = *value << 4 | (uint64_t)(is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    *rest = after;
    return true;
}

bool scan_past(struct bytes *rest, struct bytes wanted, struct bytes *before)
{
    const uint8_t *found = rest->size ? memmem(rest->data, rest->size, wanted.data, wanted.size) : NULL;
    if (!found)
        return false;
    struct bytes passed = scan_count(rest, (size_t)(found - rest->data));
    scan_count(rest, wanted.size);
    if (before)
        *before = passed;
    return true;
}

static bool is_not_blank(uint8_t c)
{
    return !is_blank(c);
}

struct bytes scan_token(struct bytes *rest)
{
    scan_blanks(rest);
    return scan_while(rest, is_not_blank);
}
