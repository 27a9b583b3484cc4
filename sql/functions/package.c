#include "sql/functions/functions.h"
#include "sql/statements.h"
#include "sql/tables/arg_reader.h"

static void *open_reader(const struct trace *trace)
{
    (void)trace;
    return memory_zeroed(1, sizeof(struct arg_reader));
}

static void close_reader(void *reader)
{
    arg_reader_free(reader);
    free(reader);
}

static const struct sql_function *const functions[] = {
    &extract_arg_function,
    &arg_set_to_json_function,
    &trace_start_function,
    &trace_end_function,
    &trace_dur_function,
    &percentile_function,
    &percentile_cont_function,
    &median_function,
    &regexp_function,
    &regexp_with_flags_function,
    &regexp_extract_function,
    &str_split_function,
    &hash_function,
    &concat_function,
    &concat_ws_function,
    NULL,
};

static const struct table_function *const table_functions[] = {
    &ancestor_slice_function, &descendant_slice_function, &directly_connected_flow_function,
    &following_flow_function, &preceding_flow_function,   NULL,
};

const struct sql_package functions_package = {
    .functions = functions,
    .table_functions = table_functions,
    .definitions = (const char *const[]){functions_helpers_sql, NULL},
    .open = open_reader,
    .close = close_reader,
};
