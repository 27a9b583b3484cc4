/* Numbers in JSON text. Each function takes the whole of `text`, a bare word or the inside of a string, and
 * returns false if it is not such a number or does not fit. None depends on the locale. */
#pragma once

#include "model/bytes.h"

/* Digits with an optional minus sign. */
bool json_parse_integer(struct bytes text, int64_t *value);

/* Digits alone. */
bool json_parse_unsigned(struct bytes text, uint64_t *value);

/* A decimal number in any form, times ten to the power `scale`, rounded to the nearest integer. It is worked
 * out from the digits, so it is exact at any magnitude. */
bool json_parse_scaled(struct bytes text, int scale, int64_t *value);

/* Also NaN and Infinity, as Python writes them. */
bool json_parse_real(struct bytes text, double *value);

/* "0x" and up to 16 digits. */
bool json_parse_hex(struct bytes text, uint64_t *value);
