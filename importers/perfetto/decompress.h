/* Compressed fields of a packet. Both functions replace the contents of `out`. They give false, leaving what
 * came before in `out`, if the data is damaged, cut off or larger than LIMIT_RECORD_SIZE. */
#pragma once

#include "model/buffer.h"

/* With a zlib or a gzip header. */
bool decompress_deflate(struct bytes packed, struct buffer *out);
bool decompress_zstd(struct bytes packed, struct buffer *out);
