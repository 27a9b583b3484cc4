/* Splits a Perfetto trace into its packets, and opens compressed ones. It needs nothing but an input. */
#pragma once

#include "importers/common/decompressor.h"
#include "importers/common/input/input.h"
#include "importers/common/wire.h"

enum {
    TRACE_PACKET_TAG = 1 << 3 | WIRE_BYTES,
    PACKET_DEFLATED = 50,
    PACKET_ZSTD = 133,
};

enum packet_result {
    PACKET_READ,
    PACKET_END,
    PACKET_CUT_OFF,        /* the input ends inside a packet */
    PACKET_NOT_FRAMED,     /* what comes next is no packet, so nothing after it can be found */
    PACKET_BAD_COMPRESSION /* the rest of a compressed packet is lost; the stream can go on */
};

/* Start with {.input = input}. */
struct packet_stream {
    struct input *input;
    uint64_t offset; /* of the latest packet or fault; for a compressed packet, of the one that holds it */

    struct bytes peeked, unread; /* of the input */
    uint64_t peeked_offset;
    struct decompressor *zlib, *zstd; /* each NULL until it is needed */
    struct buffer expanded;
    struct bytes expanded_unread;
    bool in_expanded, expanded_whole, is_cut_off;
};

/* `packet` is an encoded TracePacket, valid until the next call. */
enum packet_result packet_stream_next(struct packet_stream *stream, struct bytes *packet);

static inline bool packet_field_is_compressed(const struct wire_field *field)
{
    return field->number == PACKET_DEFLATED || field->number == PACKET_ZSTD;
}

/* Call this on meeting such a field in the latest packet: the packets inside it then come next. False if
 * that packet was itself compressed or has had a field expanded, which no writer does. */
bool packet_stream_expand(struct packet_stream *stream, const struct wire_field *field);

void packet_stream_free(struct packet_stream *stream);
