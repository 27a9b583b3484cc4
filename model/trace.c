#include "model/trace.h"

#include "model/bounds.h"

struct trace *trace_new(void)
{
    struct trace *trace = memory_zeroed(1, sizeof *trace);

    stat_counters_init(&trace->stat_counters);
    return trace;
}

static void for_each_column(struct trace *trace, void (*visit)(struct column *))
{
#define VISIT_COLUMN(name, kind, flags, description) visit(&table->name);
#define VISIT_TABLE(name, COLUMNS, description)    \
    {                                              \
        struct name##_table *table = &trace->name; \
        COLUMNS(VISIT_COLUMN, AS_NO_MEMBER)        \
    }
    TRACE_TABLES(VISIT_TABLE)
}

void trace_freeze(struct trace *trace)
{
    stats_fill_table(trace);
    if (!trace->trace_bounds.rows)
        trace_set_bounds(trace, trace_measure(trace));
    for_each_column(trace, column_freeze);
    event_fields_freeze(&trace->event_fields);
    arg_store_freeze(&trace->args);
}

void trace_free(struct trace *trace)
{
    if (!trace)
        return;
    for_each_column(trace, column_free);
    event_fields_free(&trace->event_fields);
    arg_store_free(&trace->args);
    stat_counters_free(&trace->stat_counters);
    map_free(&trace->metadata_rows);
    string_pool_free(&trace->strings);
    free(trace);
}
