/* The functions of this folder's package. */
#pragma once

#include "model/buffer.h"
#include "sql/table_function.h"

/* The package's state: the latest set of args, as a row often asks for several of them. */
struct arg_cache {
    arg_set_id id;
    bool has_names;
    struct arg_list list;
    struct buffer json;
};

extern const struct sql_function extract_arg_function, trace_start_function, trace_end_function,
    trace_dur_function;
