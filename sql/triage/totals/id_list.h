#pragma once

#include "sql/value.h"

/* Reads an argument such as '[4,7]' into one flag for each of `count` ids, for the caller to free. Ids beyond
 * those are passed over. NULL if the argument is. */
bool *id_list_read(struct sql_value list, uint32_t count);
