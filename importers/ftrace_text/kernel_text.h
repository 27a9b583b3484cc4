/* Reads kernel events as tracefs, trace-cmd report, perf script and atrace print them, with the notes and
 * process lists around them. Any importer that meets such text can feed it here. */
#pragma once

#include "importers/common/import.h"

struct kernel_text;

struct kernel_text *kernel_text_new(struct import *import);
/* In the first phase. A chunk may end anywhere, and is borrowed only for the call. */
void kernel_text_feed(struct kernel_text *text, struct bytes chunk);
/* Ends a stretch of text, whose last line need not have a newline. Another stretch may follow. */
void kernel_text_end(struct kernel_text *text);
/* Text that the importer kept from us still counts in the line numbers that the user is told. */
void kernel_text_set_line(struct kernel_text *text, uint64_t next_line);
uint64_t kernel_text_event_count(const struct kernel_text *text);
bool kernel_text_is_function_graph(const struct kernel_text *text);
/* Call from the importer's finish(): it applies the process lists. */
void kernel_text_finish(struct kernel_text *text);
/* Takes NULL too. */
void kernel_text_free(struct kernel_text *text);
