/* Events that carry their own names, in the form of Perfetto's generic events. Names can only be interned on
 * the loading thread, so these reach it still encoded. What no layout knows is given this form too. */
#pragma once

#include "importers/common/kernel/kernel.h"

void described_add_name(struct buffer *event, struct bytes name);
/* `kind` is ARG_INT or ARG_UINT. */
void described_add_number(struct buffer *event, struct bytes field, enum arg_kind kind, int64_t value);
void described_add_text(struct buffer *event, struct bytes field, struct bytes text);

/* Its records are a kernel_event without type or values, and then the encoded event. */
struct stream *described_add_stream(struct import *import);
