/* The zlib and zstd streams that recorders put inside their files. */
#pragma once

#include "model/buffer.h"

enum compression {
    COMPRESSION_ZLIB, /* with a zlib or a gzip header */
    COMPRESSION_ZSTD
};

enum decompression {
    DECOMPRESSION_WANTS_INPUT,
    DECOMPRESSION_FULL,  /* `out` has reached its limit */
    DECOMPRESSION_ENDED, /* the stream is whole; another may follow */
    DECOMPRESSION_FAILED,
};

struct decompressor;

struct decompressor *decompressor_new(enum compression kind);
/* Takes from the front of `*in` and adds to `out`, which grows as output really comes, up to `limit` bytes.
 */
enum decompression decompressor_run(struct decompressor *decompressor, struct bytes *in, struct buffer *out,
                                    size_t limit);
/* Forgets an unfinished or damaged stream. */
void decompressor_reset(struct decompressor *decompressor);
/* Takes NULL too. */
void decompressor_free(struct decompressor *decompressor);
