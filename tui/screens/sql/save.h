#pragma once

#include "model/error.h"
#include "tui/widgets/grid.h"

/* Writes the grid's rows, in its order and with their exact values, to a new file: as JSON lines if its name
 * ends in .jsonl or .json, and otherwise as CSV. A leading ~/ stands for the home folder. */
bool save_rows(const struct grid *grid, const char *path, struct error *err);
