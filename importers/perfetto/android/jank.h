/* SurfaceFlinger's verdict on a frame, in the words that Perfetto's queries expect. */
#pragma once

#include "model/buffer.h"

enum frame_kind {
    FRAME_OF_DISPLAY, /* composed by SurfaceFlinger */
    FRAME_OF_APP,
};

/* `causes` is a set of bits. The text lives in `scratch`. */
const char *jank_type_name(uint32_t causes, struct buffer *scratch);
/* Whose fault it was. */
const char *jank_tag_name(enum frame_kind kind, uint32_t causes, uint32_t present_type);
/* Old recorders give no severity: pass 0. */
const char *jank_severity_name(uint32_t severity, uint32_t causes);
const char *present_type_name(uint32_t type);
const char *prediction_type_name(uint32_t type);
const char *fence_state_name(uint32_t state);
