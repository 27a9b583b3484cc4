/* For commands that print what a screen shows: the same statements, run at once, and the same sheet. */
#pragma once

#include "sql/database.h"
#include "tui/app/query.h"
#include "tui/cli/command.h"
#include "tui/widgets/sheet.h"

bool printout_wants_json(const struct invocation *invocation);
/* Leaves `*number` alone if the option was not given. */
bool printout_read_number(const struct invocation *invocation, const char *option, int64_t *number,
                          struct error *err);

/* Runs one statement. The rows live in `arena`. */
bool printout_fetch(struct database *database, const char *sql, const struct parameter *parameters,
                    size_t count, struct arena *arena, struct rows *rows, struct error *err);

/* Adds one row as a JSON object, and the rows from `first` on as an array with a row on each line. */
void printout_add_object(struct buffer *json, const struct rows *rows, size_t row);
void printout_add_array(struct buffer *json, const struct rows *rows, size_t first);

/* The width to paint for: the terminal's, within reason, or a fixed one in a pipe. */
int printout_width(void);
/* Paints and writes to standard output. */
void printout_paint(sheet_painter *painter, void *context);
