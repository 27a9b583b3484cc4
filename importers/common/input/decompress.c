/* gzip, zstd and xz, each by its own library. libarchive's filters for them would discard the last 64 KiB
 * before a cut, which is all of a small trace, and would not check gzip's checksum. */
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#if HAVE_ARCHIVES
#include <lzma.h>
#endif

#include "importers/common/input/layer.h"
#include "model/limits.h"

enum step {
    STEP_MORE,
    STEP_END, /* of one member; another may follow */
    STEP_DAMAGED,
};

/* What is left to read and to write. */
struct transfer {
    const uint8_t *in;
    size_t in_size;
    uint8_t *out;
    size_t out_size;
};

struct decompressor {
    struct layer layer;
    const struct codec *codec;
    bool between_members;
    union {
        z_stream gzip;
        struct {
            ZSTD_DCtx *context;
            size_t wanted;
        } zstd;
#if HAVE_ARCHIVES
        lzma_stream xz;
#endif
    };
};

struct codec {
    const char *name;
    const char *magic;
    size_t magic_size;
    /* Called before each member. NULL if the library was left out. */
    void (*begin)(struct decompressor *decompressor);
    enum step (*step)(struct decompressor *decompressor, struct transfer *transfer);
    void (*end)(struct decompressor *decompressor);
};

static void advance(struct transfer *transfer, size_t read, size_t written)
{
    *transfer = (struct transfer){transfer->in + read, transfer->in_size - read, transfer->out + written,
                                  transfer->out_size - written};
}

static void gzip_begin(struct decompressor *decompressor)
{
    z_stream *stream = &decompressor->gzip;

    if ((stream->state ? inflateReset(stream) : inflateInit2(stream, MAX_WBITS + 16)) != Z_OK)
        memory_exhausted();
}

static enum step gzip_step(struct decompressor *decompressor, struct transfer *transfer)
{
    z_stream *stream = &decompressor->gzip;

    stream->next_in = transfer->in;
    stream->avail_in = (uInt)MIN_OF(transfer->in_size, UINT_MAX);
    stream->next_out = transfer->out;
    stream->avail_out = (uInt)MIN_OF(transfer->out_size, UINT_MAX);
    const int result = inflate(stream, Z_NO_FLUSH);

    advance(transfer, (size_t)(stream->next_in - transfer->in), (size_t)(stream->next_out - transfer->out));
    if (result == Z_MEM_ERROR)
        memory_exhausted();
    if (result == Z_OK || result == Z_BUF_ERROR)
        return STEP_MORE;
    return result == Z_STREAM_END ? STEP_END : STEP_DAMAGED;
}

static void gzip_end(struct decompressor *decompressor)
{
    inflateEnd(&decompressor->gzip);
}

static void zstd_begin(struct decompressor *decompressor)
{
    if (!decompressor->zstd.context)
        decompressor->zstd.context = memory_checked(ZSTD_createDCtx());
}

static enum step zstd_step(struct decompressor *decompressor, struct transfer *transfer)
{
    ZSTD_outBuffer out = {transfer->out, transfer->out_size, 0};
    /* A call that fails does not say what it wrote first, so each gets only the next block. */
    ZSTD_inBuffer in = {transfer->in, MIN_OF(transfer->in_size, MAX_OF(decompressor->zstd.wanted, 1)), 0};
    const size_t wanted = ZSTD_decompressStream(decompressor->zstd.context, &out, &in);

    decompressor->zstd.wanted = wanted;
    advance(transfer, in.pos, out.pos);
    if (ZSTD_isError(wanted))
        return STEP_DAMAGED;
    return wanted ? STEP_MORE : STEP_END;
}

static void zstd_end(struct decompressor *decompressor)
{
    ZSTD_freeDCtx(decompressor->zstd.context);
}

#if HAVE_ARCHIVES
static void xz_begin(struct decompressor *decompressor)
{
    if (lzma_stream_decoder(&decompressor->xz, LIMIT_RECORD_SIZE, 0) != LZMA_OK)
        memory_exhausted();
}

static enum step xz_step(struct decompressor *decompressor, struct transfer *transfer)
{
    lzma_stream *stream = &decompressor->xz;

    stream->next_in = transfer->in;
    stream->avail_in = transfer->in_size;
    stream->next_out = transfer->out;
    stream->avail_out = transfer->out_size;
    const lzma_ret result = lzma_code(stream, LZMA_RUN);

    advance(transfer, transfer->in_size - stream->avail_in, transfer->out_size - stream->avail_out);
    if (result == LZMA_MEM_ERROR)
        memory_exhausted();
    if (result == LZMA_OK || result == LZMA_BUF_ERROR)
        return STEP_MORE;
    return result == LZMA_STREAM_END ? STEP_END : STEP_DAMAGED;
}

static void xz_end(struct decompressor *decompressor)
{
    lzma_end(&decompressor->xz);
}
#define XZ_FUNCTIONS xz_begin, xz_step, xz_end
#else
#define XZ_FUNCTIONS NULL, NULL, NULL
#endif

#define MAGIC(text) text, sizeof(text) - 1

static const struct codec codecs[] = {
    {"gzip", MAGIC("\x1f\x8b\x08"), gzip_begin, gzip_step, gzip_end},
    {"zstd", MAGIC("\x28\xb5\x2f\xfd"), zstd_begin, zstd_step, zstd_end},
    /* pzstd starts with a skippable frame. */
    {"zstd", MAGIC("\x50\x2a\x4d\x18"), zstd_begin, zstd_step, zstd_end},
    {"xz", MAGIC("\3757zXZ\0"), XZ_FUNCTIONS},
};

/* Passes any padding after a member, and gets ready for the next if one follows. */
static void seek_member(struct decompressor *decompressor)
{
    struct layer *layer = &decompressor->layer;
    const struct bytes in = layer_peek(layer->below, 1);
    size_t zeros = 0;

    while (zeros < in.size && in.data[zeros] == 0)
        zeros++;
    layer_consume(layer->below, zeros);
    layer->ended = in.size == 0;
    if (zeros < in.size) {
        decompressor->codec->begin(decompressor);
        decompressor->between_members = false;
    }
}

static size_t decompress(struct layer *layer, uint8_t *out, size_t room)
{
    struct decompressor *decompressor = (struct decompressor *)layer;
    const struct codec *codec = decompressor->codec;

    if (decompressor->between_members) {
        seek_member(decompressor);
        return 0;
    }
    const struct bytes in = layer_peek(layer->below, 1);
    struct transfer transfer = {.in = in.data, .in_size = in.size, .out_size = room};

    transfer.out = out;
    const enum step step = codec->step(decompressor, &transfer);

    layer_consume(layer->below, in.size - transfer.in_size);
    if (step == STEP_END)
        decompressor->between_members = true;
    else if (step == STEP_DAMAGED)
        layer_set_damage(layer, "the %s data is damaged", codec->name);
    else if (in.size == 0 && transfer.out_size == room)
        layer_set_damage(layer, "the %s data is cut off", codec->name);
    return room - transfer.out_size;
}

static void close_decompressor(struct layer *layer)
{
    struct decompressor *decompressor = (struct decompressor *)layer;

    decompressor->codec->end(decompressor);
}

static const struct codec *codec_of(struct layer *layer)
{
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        const struct bytes magic = bytes_of(codecs[i].magic, codecs[i].magic_size);

        if (bytes_start_with(layer_peek(layer, magic.size), magic))
            return &codecs[i];
    }
    return NULL;
}

struct layer *add_decompression_layers(struct layer *top)
{
    static const struct layer_ops ops = {.fill = decompress, .close = close_decompressor};

    for (const struct codec *codec; (codec = codec_of(top)) && layer_has_headroom(top);) {
        if (!codec->begin) {
            layer_refuse_format(top, codec->name);
            break;
        }
        struct decompressor *decompressor = layer_new(sizeof *decompressor, &ops, top->reading, top);

        decompressor->codec = codec;
        codec->begin(decompressor);
        top = &decompressor->layer;
    }
    return top;
}
