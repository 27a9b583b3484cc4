#pragma once

#include "importers/common/unpack.h"
#include "importers/perfetto/track_event/track_events.h"
#include "importers/track_descriptor.pb-c.h"

/* The packets that describe only a thread or a process come as a TrackDescriptor without a uuid. NULL if it
 * is damaged. Valid until the next call. */
const Pb__TrackDescriptor *unpack_descriptor(struct track_events *module, uint32_t field,
                                             struct bytes encoded);

/* STRING_NONE for a field that is absent or empty. */
string_id descriptor_text(struct track_events *module, ProtobufCBinaryData text);
