/* Values as JSON text. It is valid UTF-8, and holds no character that could steer a terminal. */
#pragma once

#include "model/buffer.h"
#include "sql/value.h"

/* In quotes. A byte that is not UTF-8 becomes U+FFFD. */
void json_add_string(struct buffer *json, struct bytes text);
void json_add_integer(struct buffer *json, int64_t integer);
/* Digits that read back as exactly `real`, always with a point or an exponent. Infinity is 1e999, NaN null.
 */
void json_add_real(struct buffer *json, double real);
/* A blob becomes a string of hexadecimal digits. */
void json_add_value(struct buffer *json, struct sql_value value);
