/* Small changes to a query's text. Each replaces what `rewritten` holds, and is false if there is nothing to
 * change. */
#pragma once

#include "sql/tables/fields.h"

/* SQLite takes a "double-quoted" word for a string if no column has that name, and queries written for
 * Perfetto rely on it. But where a string makes no sense, it is a misspelt column. This puts those in
 * `backticks`, so that compiling the result shows the mistake. Offsets stay the same. */
bool rewrite_quoted_names(struct bytes sql, struct buffer *rewritten);

/* Perfetto takes 1_000_000 for a number, as only SQLite 3.46 and later do. This drops the underscores, and
 * puts as many blanks after the number, so that offsets stay the same. */
bool rewrite_digit_groups(struct bytes sql, struct buffer *rewritten);

/* SQLite never shows a table a condition such as "s.ts + s.dur > x", which every search for overlaps has.
 * This has the first such condition after `*position` test the table's hidden column for the sum, and moves
 * `*position` past it in `rewritten`. */
bool rewrite_end_time(struct bytes sql, size_t *position, struct buffer *rewritten);

/* Has the largest table of the first suitable SELECT after `*position` add up its own rows, and moves
 * `*position` on. With `use_views`, the table may be under a view, whose text is then copied in. */
bool rewrite_aggregates(const struct database *database, struct bytes sql, bool use_views, size_t *position,
                        struct buffer *rewritten);

/* Whether `table`, which is empty if a column was not qualified, can mean only one table in `sql`. Otherwise
 * a hidden column could be found in another table than the column that it replaces. */
bool names_one_table(struct bytes sql, struct bytes table);
