#include "importers/perfetto/decompress.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "model/limits.h"

enum {
    STEP_SIZE = 128 * 1024,
    ZLIB_OR_GZIP = MAX_WBITS + 32
};

bool decompress_deflate(struct bytes packed, struct buffer *out)
{
    z_stream stream = {.next_in = packed.data, .avail_in = (uInt)packed.size};
    int status = inflateInit2(&stream, ZLIB_OR_GZIP);

    for (out->size = 0; status == Z_OK && out->size < LIMIT_RECORD_SIZE; out->size = stream.total_out) {
        stream.next_out = buffer_room(out, STEP_SIZE);
        stream.avail_out = STEP_SIZE;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

bool decompress_zstd(struct bytes packed, struct buffer *out)
{
    ZSTD_DCtx *context = memory_checked(ZSTD_createDCtx());
    ZSTD_inBuffer from = {packed.data, packed.size, 0};
    size_t status;
    bool has_more;

    out->size = 0;
    do {
        ZSTD_outBuffer to = {buffer_room(out, STEP_SIZE), STEP_SIZE, 0};

        status = ZSTD_decompressStream(context, &to, &from);
        out->size += to.pos;
        has_more = from.pos < from.size || (status && to.pos == to.size);
    } while (has_more && !ZSTD_isError(status) && out->size < LIMIT_RECORD_SIZE);
    ZSTD_freeDCtx(context);
    return status == 0 && !has_more;
}
