/* CSV that is safe to open in a spreadsheet and to print. */
#pragma once

#include "model/buffer.h"
#include "sql/value.h"

/* Adds the field in this place of a line, with its comma. NULL is an empty field, and empty text is "". */
void csv_add_field(struct buffer *line, size_t place, struct sql_value value);
