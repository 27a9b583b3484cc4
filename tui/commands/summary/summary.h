#pragma once

#include "model/error.h"
#include "model/trace.h"

/* Writes what `tracetty summary` does with no options to standard output. It tells of any loss or damage. */
bool summary_print(const struct trace *trace, struct error *err);
