/* Compressed streams, around a file or inside it, each read by its own library. */
#pragma once

#include "model/buffer.h"

enum compression {
    COMPRESSION_ZLIB, /* with a zlib or a gzip header */
    COMPRESSION_ZSTD,
    COMPRESSION_XZ
};

enum decompression {
    DECOMPRESSION_WANTS_INPUT,
    DECOMPRESSION_FULL,  /* the output has reached its limit */
    DECOMPRESSION_ENDED, /* the stream is whole; another may follow */
    DECOMPRESSION_FAILED,
};

struct decompressor;

/* NULL for xz in a build without its library. */
struct decompressor *decompressor_new(enum compression kind);
/* Takes from the front of `*in` and adds to `out`, which grows as output really comes, up to `limit` bytes.
 * It fails on a bomb: when all its streams together have given 16 MiB more than 1,100 times their size. */
enum decompression decompressor_run(struct decompressor *decompressor, struct bytes *in, struct buffer *out,
                                    size_t limit);
/* Replaces `out` with what the streams in `in` hold. False, leaving what came before, if they are damaged,
 * cut off, a bomb, or larger than LIMIT_RECORD_SIZE. */
bool decompressor_run_whole(struct decompressor *decompressor, struct bytes in, struct buffer *out);
/* One call of the library, with no limit on the ratio. `*size` is the room at `out`, and becomes the amount
 * written. DECOMPRESSION_WANTS_INPUT may leave some of `*in`. */
enum decompression decompressor_step(struct decompressor *decompressor, struct bytes *in, uint8_t *out,
                                     size_t *size);
/* Gets ready for a new stream, forgetting one that is unfinished or damaged. */
void decompressor_reset(struct decompressor *decompressor);
/* Takes NULL too. */
void decompressor_free(struct decompressor *decompressor);
