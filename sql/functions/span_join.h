/* CREATE VIRTUAL TABLE name USING SPAN_JOIN(a [PARTITIONED column], b [PARTITIONED column]), and the same
 * with SPAN_LEFT_JOIN and SPAN_OUTER_JOIN. spans.h says when two spans meet. */
#pragma once

#include "sql/database.h"

/* Returns SQLite's status. */
int span_join_register(struct database *database);
