#include "importers/common/decompressor.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
    STEP_SIZE = 256 * 1024,
    ZLIB_OR_GZIP = MAX_WBITS + 32,
};

struct decompressor {
    ZSTD_DCtx *zstd; /* NULL for zlib */
    z_stream zlib;
};

struct decompressor *decompressor_new(enum compression kind)
{
    struct decompressor *decompressor = memory_zeroed(1, sizeof *decompressor);

    if (kind == COMPRESSION_ZSTD)
        decompressor->zstd = memory_checked(ZSTD_createDCtx());
    else if (inflateInit2(&decompressor->zlib, ZLIB_OR_GZIP) != Z_OK)
        memory_exhausted();
    return decompressor;
}

static enum decompression step_zstd(ZSTD_DCtx *zstd, struct bytes *in, struct buffer *out, size_t room)
{
    ZSTD_inBuffer from = {in->data, in->size, 0};
    ZSTD_outBuffer to = {buffer_room(out, room), room, 0};
    const size_t result = ZSTD_decompressStream(zstd, &to, &from);

    *in = bytes_drop(*in, from.pos);
    out->size += to.pos;
    if (ZSTD_isError(result))
        return DECOMPRESSION_FAILED;
    return result == 0 ? DECOMPRESSION_ENDED : DECOMPRESSION_WANTS_INPUT;
}

static enum decompression step_zlib(z_stream *zlib, struct bytes *in, struct buffer *out, size_t room)
{
    const size_t offered = MIN_OF(in->size, STEP_SIZE);

    zlib->next_in = in->data;
    zlib->avail_in = (uInt)offered;
    zlib->next_out = buffer_room(out, room);
    zlib->avail_out = (uInt)room;
    const int result = inflate(zlib, Z_NO_FLUSH);

    *in = bytes_drop(*in, offered - zlib->avail_in);
    out->size += room - zlib->avail_out;
    if (result == Z_STREAM_END)
        return DECOMPRESSION_ENDED;
    return result == Z_OK || result == Z_BUF_ERROR ? DECOMPRESSION_WANTS_INPUT : DECOMPRESSION_FAILED;
}

enum decompression decompressor_run(struct decompressor *decompressor, struct bytes *in, struct buffer *out,
                                    size_t limit)
{
    while (out->size < limit) {
        const size_t room = MIN_OF(limit - out->size, STEP_SIZE);
        const size_t full = out->size + room;
        const enum decompression result = decompressor->zstd ? step_zstd(decompressor->zstd, in, out, room)
                                                             : step_zlib(&decompressor->zlib, in, out, room);

        if (result != DECOMPRESSION_WANTS_INPUT || (in->size == 0 && out->size < full))
            return result;
    }
    return DECOMPRESSION_FULL;
}

void decompressor_reset(struct decompressor *decompressor)
{
    if (decompressor->zstd)
        ZSTD_DCtx_reset(decompressor->zstd, ZSTD_reset_session_only);
    else
        inflateReset(&decompressor->zlib);
}

void decompressor_free(struct decompressor *decompressor)
{
    if (decompressor && decompressor->zstd)
        ZSTD_freeDCtx(decompressor->zstd);
    else if (decompressor)
        inflateEnd(&decompressor->zlib);
    free(decompressor);
}
