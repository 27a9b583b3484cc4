#pragma once

#include "model/buffer.h"

/* Adds an encoded TraceConfig to `out` in protobuf's text format. A field that config.proto lacks becomes a
 * comment with its number. */
void config_text_add(struct buffer *out, struct bytes encoded);
