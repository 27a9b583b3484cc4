/* A file in gzip, zstd or xz. libarchive's filters for them would discard the last 64 KiB before a cut, which
 * is all of a small trace, and would not check gzip's checksum. */
#include "importers/common/decompressor.h"
#include "importers/common/input/layer.h"

struct wrapping {
    const char *name;
    const char *magic;
    size_t magic_size;
    enum compression compression;
};

#define MAGIC(text) text, sizeof(text) - 1

static const struct wrapping wrappings[] = {
    {"gzip", MAGIC("\x1f\x8b\x08"), COMPRESSION_ZLIB},
    {"zstd", MAGIC("\x28\xb5\x2f\xfd"), COMPRESSION_ZSTD},
    /* pzstd starts with a skippable frame. */
    {"zstd", MAGIC("\x50\x2a\x4d\x18"), COMPRESSION_ZSTD},
    {"xz", MAGIC("\3757zXZ\0"), COMPRESSION_XZ},
};

struct compressed_layer {
    struct layer layer;
    const struct wrapping *wrapping;
    struct decompressor *decompressor;
    bool between_members;
};

/* Passes any padding after a member, and gets ready for the next if one follows. */
static void seek_member(struct compressed_layer *compressed)
{
    struct layer *layer = &compressed->layer;
    const struct bytes in = layer_peek(layer->below, 1);
    size_t zeros = 0;

    while (zeros < in.size && in.data[zeros] == 0)
        zeros++;
    layer_consume(layer->below, zeros);
    layer->ended = in.size == 0;
    if (zeros < in.size) {
        decompressor_reset(compressed->decompressor);
        compressed->between_members = false;
    }
}

static size_t decompress(struct layer *layer, uint8_t *out, size_t room)
{
    struct compressed_layer *compressed = (struct compressed_layer *)layer;

    if (compressed->between_members) {
        seek_member(compressed);
        return 0;
    }
    struct bytes in = layer_peek(layer->below, 1);
    const size_t offered = in.size;
    size_t size = room;
    const enum decompression result = decompressor_step(compressed->decompressor, &in, out, &size);

    layer_consume(layer->below, offered - in.size);
    if (result == DECOMPRESSION_ENDED)
        compressed->between_members = true;
    else if (result == DECOMPRESSION_FAILED)
        layer_set_damage(layer, "the %s data is damaged", compressed->wrapping->name);
    else if (offered == 0 && size == 0)
        layer_set_damage(layer, "the %s data is cut off", compressed->wrapping->name);
    return size;
}

static void close_compressed(struct layer *layer)
{
    decompressor_free(((struct compressed_layer *)layer)->decompressor);
}

static const struct wrapping *wrapping_of(struct layer *layer)
{
    for (size_t i = 0; i < COUNT_OF(wrappings); i++) {
        const struct bytes magic = bytes_of(wrappings[i].magic, wrappings[i].magic_size);

        if (bytes_start_with(layer_peek(layer, magic.size), magic))
            return &wrappings[i];
    }
    return NULL;
}

struct layer *add_decompression_layers(struct layer *top)
{
    static const struct layer_ops ops = {.fill = decompress, .close = close_compressed};

    for (const struct wrapping *wrapping; (wrapping = wrapping_of(top)) && layer_has_headroom(top);) {
        struct decompressor *decompressor = decompressor_new(wrapping->compression);

        if (!decompressor) {
            layer_refuse_format(top, wrapping->name);
            break;
        }
        struct compressed_layer *compressed = layer_new(sizeof *compressed, &ops, top->reading, top);

        compressed->wrapping = wrapping;
        compressed->decompressor = decompressor;
        top = &compressed->layer;
    }
    return top;
}
