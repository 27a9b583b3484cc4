#include "importers/common/kernel/kernel.h"

struct kernel {
    struct import *import;
};

struct kernel *kernel_new(struct import *import)
{
    struct kernel *kernel = memory_zeroed(1, sizeof *kernel);

    kernel->import = import;
    return kernel;
}

void kernel_finish(struct kernel *kernel)
{
    (void)kernel;
}

void kernel_free(struct kernel *kernel)
{
    free(kernel);
}

static void store_event(void *context, int64_t ts, const void *record, size_t size)
{
    const struct import *import = ((const struct kernel *)context)->import;
    const struct kernel_event *event = record;
    struct trace *trace = import->trace;
    struct event_type *type = &trace->event_fields.types.items[event->type];
    const uint8_t *text = (const uint8_t *)&event->values[event->value_count];
    const uint32_t row = row_add(&trace->ftrace_event.rows);
    const uint32_t field_row = row_add(&type->rows);

    (void)size;
    column_set(&trace->ftrace_event.ts, row, ts);
    column_set_string(&trace->ftrace_event.name, row, type->name);
    column_set(&trace->ftrace_event.cpu, row, event->cpu);
    column_set(&trace->ftrace_event.utid, row, processes_thread(import->processes, event->tid));
    column_set(&trace->ftrace_event.field_row, row, field_row);
    for (size_t i = 0; i < event->value_count; i++) {
        int64_t value = event->values[i];

        if (type->fields.items[i].kind == ARG_STRING && value < 0 && value != CELL_NULL) {
            const struct bytes inline_text = bytes_of(text, (size_t)(-1 - value));
            value = string_intern(&trace->strings, inline_text);
            text += inline_text.size;
        }
        column_set(&type->fields.items[i].values, field_row, value);
    }
}

struct stream *kernel_add_stream(struct kernel *kernel)
{
    return sorter_add_stream(kernel->import->sorter, store_event, kernel);
}
