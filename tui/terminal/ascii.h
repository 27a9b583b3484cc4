/* Stand-ins for terminals that cannot show Unicode. */
#pragma once

#include <stdint.h>

/* The nearest ASCII character: a like shape for a drawing glyph, the bare letter for an accented one,
 * and '?' for the rest. */
char ascii_for(uint32_t codepoint);
