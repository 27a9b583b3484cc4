#include "importers/common/decompressor.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>
#if HAVE_ARCHIVES
#include <lzma.h>
#endif

#include "model/limits.h"

enum {
    STEP_SIZE = 256 * 1024,
    ZLIB_OR_GZIP = MAX_WBITS + 32,
    /* Just above what deflate can reach. */
    HIGHEST_RATIO = 1100,
    SIZE_AT_ANY_RATIO = 16 << 20,
};

struct decompressor {
    const struct codec *codec;
    uint64_t taken, given; /* by decompressor_run() */
    z_stream zlib;
    ZSTD_DCtx *zstd;
    size_t zstd_wanted;
#if HAVE_ARCHIVES
    lzma_stream xz;
#endif
};

struct codec {
    void (*begin)(struct decompressor *decompressor); /* before each stream */
    enum decompression (*step)(struct decompressor *decompressor, struct bytes *in, uint8_t *out,
                               size_t *size);
    void (*end)(struct decompressor *decompressor);
};

static void zlib_begin(struct decompressor *decompressor)
{
    z_stream *stream = &decompressor->zlib;

    if ((stream->state ? inflateReset(stream) : inflateInit2(stream, ZLIB_OR_GZIP)) != Z_OK)
        memory_exhausted();
}

static enum decompression zlib_step(struct decompressor *decompressor, struct bytes *in, uint8_t *out,
                                    size_t *size)
{
    z_stream *stream = &decompressor->zlib;
    const uInt offered = (uInt)MIN_OF(in->size, UINT_MAX);

    stream->next_in = in->data;
    stream->avail_in = offered;
    stream->next_out = out;
    stream->avail_out = (uInt)MIN_OF(*size, UINT_MAX);
    const int result = inflate(stream, Z_NO_FLUSH);

    *in = bytes_drop(*in, offered - stream->avail_in);
    *size = (size_t)(stream->next_out - out);
    if (result == Z_MEM_ERROR)
        memory_exhausted();
    if (result == Z_OK || result == Z_BUF_ERROR)
        return DECOMPRESSION_WANTS_INPUT;
    return result == Z_STREAM_END ? DECOMPRESSION_ENDED : DECOMPRESSION_FAILED;
}

static void zlib_end(struct decompressor *decompressor)
{
    inflateEnd(&decompressor->zlib);
}

static void zstd_begin(struct decompressor *decompressor)
{
    if (!decompressor->zstd)
        decompressor->zstd = memory_checked(ZSTD_createDCtx());
    ZSTD_DCtx_reset(decompressor->zstd, ZSTD_reset_session_only);
    decompressor->zstd_wanted = 0;
}

static enum decompression zstd_step(struct decompressor *decompressor, struct bytes *in, uint8_t *out,
                                    size_t *size)
{
    ZSTD_outBuffer to = {.size = *size};
    /* A call that fails does not say what it wrote first, so each gets only the next block. */
    ZSTD_inBuffer from = {in->data, MIN_OF(in->size, MAX_OF(decompressor->zstd_wanted, 1)), 0};

    to.dst = out;
    const size_t wanted = ZSTD_decompressStream(decompressor->zstd, &to, &from);

    decompressor->zstd_wanted = wanted;
    *in = bytes_drop(*in, from.pos);
    *size = to.pos;
    if (ZSTD_getErrorCode(wanted) == ZSTD_error_memory_allocation)
        memory_exhausted();
    if (ZSTD_isError(wanted))
        return DECOMPRESSION_FAILED;
    return wanted ? DECOMPRESSION_WANTS_INPUT : DECOMPRESSION_ENDED;
}

static void zstd_end(struct decompressor *decompressor)
{
    ZSTD_freeDCtx(decompressor->zstd);
}

#if HAVE_ARCHIVES
static void xz_begin(struct decompressor *decompressor)
{
    if (lzma_stream_decoder(&decompressor->xz, LIMIT_RECORD_SIZE, 0) != LZMA_OK)
        memory_exhausted();
}

static enum decompression xz_step(struct decompressor *decompressor, struct bytes *in, uint8_t *out,
                                  size_t *size)
{
    lzma_stream *stream = &decompressor->xz;

    stream->next_in = in->data;
    stream->avail_in = in->size;
    stream->next_out = out;
    stream->avail_out = *size;
    const lzma_ret result = lzma_code(stream, LZMA_RUN);

    *in = bytes_drop(*in, in->size - stream->avail_in);
    *size -= stream->avail_out;
    if (result == LZMA_MEM_ERROR)
        memory_exhausted();
    if (result == LZMA_OK || result == LZMA_BUF_ERROR)
        return DECOMPRESSION_WANTS_INPUT;
    return result == LZMA_STREAM_END ? DECOMPRESSION_ENDED : DECOMPRESSION_FAILED;
}

static void xz_end(struct decompressor *decompressor)
{
    lzma_end(&decompressor->xz);
}
#endif

static const struct codec codecs[COMPRESSION_XZ + 1] = {
    [COMPRESSION_ZLIB] = {zlib_begin, zlib_step, zlib_end},
    [COMPRESSION_ZSTD] = {zstd_begin, zstd_step, zstd_end},
#if HAVE_ARCHIVES
    [COMPRESSION_XZ] = {xz_begin, xz_step, xz_end},
#endif
};

struct decompressor *decompressor_new(enum compression kind)
{
    if (!codecs[kind].begin)
        return NULL;
    struct decompressor *decompressor = memory_zeroed(1, sizeof *decompressor);

    decompressor->codec = &codecs[kind];
    decompressor_reset(decompressor);
    return decompressor;
}

enum decompression decompressor_step(struct decompressor *decompressor, struct bytes *in, uint8_t *out,
                                     size_t *size)
{
    return decompressor->codec->step(decompressor, in, out, size);
}

enum decompression decompressor_run(struct decompressor *decompressor, struct bytes *in, struct buffer *out,
                                    size_t limit)
{
    while (out->size < limit) {
        const size_t room = MIN_OF(limit - out->size, STEP_SIZE);
        const size_t offered = in->size;
        size_t size = room;

        if (decompressor->given > SIZE_AT_ANY_RATIO + decompressor->taken * HIGHEST_RATIO)
            return DECOMPRESSION_FAILED;
        const enum decompression result = decompressor_step(decompressor, in, buffer_room(out, room), &size);

        out->size += size;
        decompressor->given += size;
        decompressor->taken += offered - in->size;
        if (result != DECOMPRESSION_WANTS_INPUT || (in->size == 0 && size < room))
            return result;
    }
    return DECOMPRESSION_FULL;
}

bool decompressor_run_whole(struct decompressor *decompressor, struct bytes in, struct buffer *out)
{
    enum decompression result;

    out->size = 0;
    do {
        decompressor_reset(decompressor);
        result = decompressor_run(decompressor, &in, out, LIMIT_RECORD_SIZE);
    } while (result == DECOMPRESSION_ENDED && in.size > 0);
    return result == DECOMPRESSION_ENDED;
}

void decompressor_reset(struct decompressor *decompressor)
{
    decompressor->codec->begin(decompressor);
}

void decompressor_free(struct decompressor *decompressor)
{
    if (decompressor)
        decompressor->codec->end(decompressor);
    free(decompressor);
}
