#include "sql/functions/functions.h"

static void *open_cache(const struct trace *trace)
{
    struct arg_cache *cache = memory_zeroed(1, sizeof *cache);

    (void)trace;
    cache->id = ARG_SET_NONE;
    return cache;
}

static void close_cache(void *state)
{
    struct arg_cache *cache = state;

    arg_list_free(&cache->list);
    buffer_free(&cache->json);
    free(cache);
}

const struct sql_package functions_package = {
    .functions = (const struct sql_function *const[]){&extract_arg_function, &trace_start_function,
                                                      &trace_end_function, &trace_dur_function, NULL},
    .open = open_cache,
    .close = close_cache,
};
