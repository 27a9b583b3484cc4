#include "importers/perfetto/decompress.h"

#include "model/limits.h"

bool decompress_field(enum compression kind, struct bytes packed, struct buffer *out)
{
    struct decompressor *decompressor = decompressor_new(kind);
    enum decompression result;

    out->size = 0;
    do {
        decompressor_reset(decompressor);
        result = decompressor_run(decompressor, &packed, out, LIMIT_RECORD_SIZE);
    } while (result == DECOMPRESSION_ENDED && packed.size);
    decompressor_free(decompressor);
    return result == DECOMPRESSION_ENDED;
}
