/* Compressed fields of a packet. */
#pragma once

#include "importers/common/decompressor.h"

/* Replaces the contents of `out`. False, leaving what came before in `out`, if the data is damaged, cut off
 * or too large: over LIMIT_RECORD_SIZE, or over 16 MiB and 1,100 times its packed size. */
bool decompress_field(enum compression kind, struct bytes packed, struct buffer *out);
