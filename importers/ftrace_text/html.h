/* The pages that systrace writes. New ones hold each tool's output in a <script class="trace-data">; old ones
 * hold the kernel's text in a JavaScript string. */
#pragma once

#include "importers/ftrace_text/kernel_text.h"

bool html_starts(struct bytes line);
/* Reads the import's input to its end. Sections of JSON are added to `json`. */
void html_read(struct import *import, struct kernel_text *text, struct buffer *json);
