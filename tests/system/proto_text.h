/* Writes protobuf from a short notation, by field number:
 *
 *     8:100  3:'text'  2:1.5f  4:[1 2 3]  1{ 2:-7 }
 *
 * are a varint, a string, a float, packed varints and a nested message. */
#pragma once

#include "importers/common/wire.h"

__attribute__((format(printf, 2, 3))) void proto_text_add(struct buffer *out, const char *format, ...);
