#include "importers/ftrace_text/atrace.h"

#include <inttypes.h>

#include "importers/common/decompressor.h"
#include "importers/common/tracefs/scan.h"

enum {
    UNPACK_SIZE = 256 * 1024,
    ZLIB_METHOD = 0x78,
    ZLIB_CHECK = 31
};

static const struct stat_info damaged_stream = {
    "atrace_stream_damaged", STAT_DATA_LOSS, STAT_FOUND_ON_LOADING,
    "The compressed text is cut off or damaged; all that came before is shown"};

static const struct stat_info trailing_bytes = {"atrace_bytes_after_stream", STAT_INFO, STAT_FOUND_ON_LOADING,
                                                "Bytes after the end of the compressed text were not read"};

size_t atrace_find_stream(struct bytes head)
{
    struct bytes rest = head;

    if (!scan_past(&rest, BYTES_LITERAL("TRACE:"), NULL))
        return 0;
    while (scan_byte(&rest, '\r'))
        ;
    if (!scan_byte(&rest, '\n') || rest.size < 2 || rest.data[0] != ZLIB_METHOD ||
        (rest.data[0] << 8 | rest.data[1]) % ZLIB_CHECK != 0)
        return 0;
    return head.size - rest.size;
}

/* An old adb shell passes the stream through a terminal, which puts carriage returns before each newline
 * byte. `newline` is what it made of the one after "TRACE:". */
static struct bytes take_restored(struct bytes *chunk, struct bytes newline, bool is_last)
{
    struct bytes piece;

    if (newline.size == 1)
        return scan_count(chunk, chunk->size);
    if (scan_prefix(chunk, newline))
        return BYTES_LITERAL("\n");
    struct bytes after = *chunk;

    if (!scan_past(&after, newline, &piece))
        piece.size = is_last ? chunk->size : chunk->size - MIN_OF(chunk->size, newline.size - 1);
    return scan_count(chunk, piece.size);
}

static enum decompression feed_unpacked(struct kernel_text *text, struct decompressor *decompressor,
                                        struct bytes *packed, struct buffer *unpacked)
{
    enum decompression result;

    do {
        unpacked->size = 0;
        result = decompressor_run(decompressor, packed, unpacked, UNPACK_SIZE);
        kernel_text_feed(text, buffer_bytes(unpacked));
    } while (result == DECOMPRESSION_FULL);
    return result;
}

static enum decompression read_stream(struct input *input, struct kernel_text *text, struct bytes newline)
{
    struct decompressor *decompressor = decompressor_new(COMPRESSION_ZLIB);
    struct buffer unpacked = {0};
    enum decompression result = DECOMPRESSION_WANTS_INPUT;

    for (struct bytes chunk;
         result == DECOMPRESSION_WANTS_INPUT && (chunk = input_peek(input, newline.size)).size > 0;) {
        const size_t size = chunk.size;
        struct bytes packed = take_restored(&chunk, newline, size < newline.size);

        result = feed_unpacked(text, decompressor, &packed, &unpacked);
        input_consume(input, size - chunk.size - packed.size);
    }
    decompressor_free(decompressor);
    buffer_free(&unpacked);
    return result;
}

void atrace_read(struct import *import, struct kernel_text *text, size_t start)
{
    struct input *input = import->input;
    const struct bytes head = bytes_take(input_peek(input, start), start);
    const struct bytes newline = bytes_of_text(text_ends(head, "\r\r\n") ? "\r\r\n"
                                               : text_ends(head, "\r\n") ? "\r\n"
                                                                         : "\n");

    kernel_text_feed(text, head);
    kernel_text_set_line(text, 1);
    input_consume(input, start);
    if (read_stream(input, text, newline) != DECOMPRESSION_ENDED) {
        stats_note(import->trace, &damaged_stream, STAT_NO_INDEX, "at byte %" PRIu64, input_offset(input));
        return;
    }
    for (struct bytes rest; (rest = input_peek(input, 1)).size > 0; input_consume(input, rest.size))
        stats_add(import->trace, &trailing_bytes, (int64_t)rest.size);
}
