#include "importers/common/unpack.h"

static void *allocate(void *arena, size_t size)
{
    return arena_allocate(arena, size);
}

static void keep(void *arena, void *allocation)
{
    (void)arena;
    (void)allocation;
}

void *unpack_message(const ProtobufCMessageDescriptor *type, struct bytes encoded, struct arena *arena)
{
    ProtobufCAllocator allocator = {allocate, keep, arena};

    return protobuf_c_message_unpack(type, &allocator, encoded.size, encoded.data);
}
