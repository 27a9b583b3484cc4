#include "importers/perfetto/packet_stream.h"

#include "model/limits.h"

/* On PACKET_CUT_OFF, `wanted` is how many bytes `from` should have at least. */
static inline enum packet_result take_packet(struct bytes *from, struct bytes *packet, size_t *wanted)
{
    struct bytes rest = bytes_drop(*from, 1);
    uint64_t size;

    *wanted = from->size + 1;
    if (!from->size)
        return PACKET_END;
    if (from->data[0] != TRACE_PACKET_TAG)
        return PACKET_NOT_FRAMED;
    if (!varint_take(&rest, &size))
        return rest.size < VARINT_MAX_SIZE ? PACKET_CUT_OFF : PACKET_NOT_FRAMED;
    if (size > LIMIT_RECORD_SIZE)
        return PACKET_NOT_FRAMED;
    if (size > rest.size) {
        *wanted = from->size - rest.size + size;
        return PACKET_CUT_OFF;
    }
    *packet = bytes_of(rest.data, size);
    *from = bytes_of(rest.data + size, rest.size - size);
    return PACKET_READ;
}

static bool refill(struct packet_stream *stream, size_t wanted)
{
    input_consume(stream->input, stream->peeked.size - stream->unread.size);
    stream->peeked_offset = input_offset(stream->input);
    stream->peeked = stream->unread = input_peek(stream->input, wanted);
    return stream->peeked.size >= wanted;
}

/* A compressed packet holds many others, so what there is of a cut-off one is worth expanding. */
static bool expand_cut_packet(struct packet_stream *stream)
{
    struct bytes rest = bytes_drop(stream->unread, 1);
    uint64_t size;
    uint64_t tag;

    if (!varint_take(&rest, &size) || !varint_take(&rest, &tag) || !varint_take(&rest, &size))
        return false;
    const struct wire_field field = {.number = (uint32_t)(tag >> 3), .bytes = bytes_take(rest, size)};

    stream->is_cut_off = tag % 8 == WIRE_BYTES && packet_field_is_compressed(&field);
    return stream->is_cut_off && packet_stream_expand(stream, &field);
}

enum packet_result packet_stream_next(struct packet_stream *stream, struct bytes *packet)
{
    enum packet_result result;
    size_t wanted;

    if (stream->in_expanded) {
        result = take_packet(&stream->expanded_unread, packet, &wanted);
        if (result == PACKET_READ)
            return result;
        if (stream->is_cut_off)
            return PACKET_CUT_OFF;
        stream->in_expanded = false;
        if (result != PACKET_END || !stream->expanded_whole)
            return PACKET_BAD_COMPRESSION;
    }
    stream->offset = stream->peeked_offset + (stream->peeked.size - stream->unread.size);
    do
        result = take_packet(&stream->unread, packet, &wanted);
    while ((result == PACKET_END || result == PACKET_CUT_OFF) && refill(stream, wanted));
    return result == PACKET_CUT_OFF && expand_cut_packet(stream) ? packet_stream_next(stream, packet)
                                                                 : result;
}

bool packet_stream_expand(struct packet_stream *stream, const struct wire_field *field)
{
    const bool is_zstd = field->number == PACKET_ZSTD;
    struct decompressor **decompressor = is_zstd ? &stream->zstd : &stream->zlib;

    if (stream->in_expanded)
        return false;
    if (!*decompressor)
        *decompressor = decompressor_new(is_zstd ? COMPRESSION_ZSTD : COMPRESSION_ZLIB);
    stream->expanded_whole = decompressor_run_whole(*decompressor, field->bytes, &stream->expanded);
    stream->expanded_unread = buffer_bytes(&stream->expanded);
    stream->in_expanded = true;
    return true;
}

void packet_stream_free(struct packet_stream *stream)
{
    decompressor_free(stream->zlib);
    decompressor_free(stream->zstd);
    buffer_free(&stream->expanded);
}
