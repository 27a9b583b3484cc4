/* Writes the metadata table. */
#pragma once

#include "model/trace.h"

enum metadata_rows {
    METADATA_SINGLE, /* replaces an earlier value of the name */
    METADATA_MULTI,  /* adds a row */
};

void metadata_set_integer(struct trace *trace, enum metadata_rows rows, const char *name, int64_t value);
void metadata_set_text(struct trace *trace, enum metadata_rows rows, const char *name, struct bytes value);
/* The row of a METADATA_SINGLE name, or ROW_NONE. */
uint32_t metadata_find(const struct trace *trace, const char *name);
