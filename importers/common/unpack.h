/* protobuf-c, with an arena. */
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "model/arena.h"

/* The message lives until the arena is reset. NULL if it is damaged. protobuf-c has no limit on recursion, so
 * a type that contains itself must declare that field as `bytes`. */
void *unpack_message(const ProtobufCMessageDescriptor *type, struct bytes encoded, struct arena *arena);

static inline struct bytes bytes_of_binary(ProtobufCBinaryData binary)
{
    return bytes_of(binary.data, binary.len);
}
