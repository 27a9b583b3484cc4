/* The functions of this folder's package. */
#pragma once

#include "sql/table_function.h"

extern const struct sql_function extract_arg_function, arg_set_to_json_function;
extern const struct sql_function trace_start_function, trace_end_function, trace_dur_function;
extern const struct sql_function percentile_function, percentile_cont_function, median_function;
extern const struct sql_function regexp_function, regexp_with_flags_function, regexp_extract_function;
extern const struct sql_function str_split_function, hash_function, concat_function, concat_ws_function;

extern const struct table_function ancestor_slice_function, descendant_slice_function;
extern const struct table_function directly_connected_flow_function, following_flow_function,
    preceding_flow_function;
