#include "importers/perfetto/decompress.h"

#include "model/limits.h"

enum {
    /* Just above what deflate can reach. Only a bomb needs more, once it is past the size that any ratio may
     * give. */
    HIGHEST_RATIO = 1100,
    SIZE_AT_ANY_RATIO = 16 << 20,
};

bool decompress_field(enum compression kind, struct bytes packed, struct buffer *out)
{
    const size_t limit =
        MIN_OF(MAX_OF((uint64_t)packed.size * HIGHEST_RATIO, SIZE_AT_ANY_RATIO), LIMIT_RECORD_SIZE);
    struct decompressor *decompressor = decompressor_new(kind);
    enum decompression result;

    out->size = 0;
    do {
        decompressor_reset(decompressor);
        result = decompressor_run(decompressor, &packed, out, limit);
    } while (result == DECOMPRESSION_ENDED && packed.size);
    decompressor_free(decompressor);
    return result == DECOMPRESSION_ENDED;
}
