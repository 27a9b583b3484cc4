#include "importers/tracecmd/file.h"

#include <inttypes.h>

void tracecmd_note_damage(struct tracecmd_file *file, const char *what, uint64_t offset)
{
    stats_note(file->trace, &stat_kernel_data_damaged, STAT_NO_INDEX, "first %s at byte %" PRIu64, what,
               offset);
}

bool tracecmd_unpack(struct tracecmd_file *file, uint64_t *offset, struct buffer *out)
{
    const uint64_t start = *offset;
    struct binary sizes = tracecmd_at(file, start, 8);
    const uint64_t packed_size = binary_number(&sizes, 4);
    const uint64_t size = binary_number(&sizes, 4);
    enum decompression result = DECOMPRESSION_FAILED;

    out->size = 0;
    *offset += 8 + packed_size;
    if (file->decompressor && size <= LIMIT_RECORD_SIZE && packed_size <= LIMIT_RECORD_SIZE) {
        struct bytes packed = stored_file_read(&file->stored, start + 8, packed_size);

        decompressor_reset(file->decompressor);
        result = decompressor_run(file->decompressor, &packed, out, (size_t)size + 1);
    }
    if (result == DECOMPRESSION_ENDED && out->size == size)
        return true;
    if (result == DECOMPRESSION_WANTS_INPUT && *offset > file->stored.size)
        file->is_cut_off = true;
    else
        tracecmd_note_damage(file, "a compressed block", start);
    return false;
}
