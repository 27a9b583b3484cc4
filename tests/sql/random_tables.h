/* Tables of seeded random rows, with every kind of block and value. */
#pragma once

#include "tests/sql/answers.h"

/* A cmocka set-up: slice, counter, sched and track, an ordinary copy of each called plain_NAME, and a table
 * `mixed` of values of every type. */
int set_up_random_tables(void **state);
/* Only slices, but enough of them for every way of sorting. */
struct database *open_large(void);
