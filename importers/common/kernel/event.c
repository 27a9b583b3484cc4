#include "importers/common/kernel/event.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "importers/common/kernel/intake.h"
#include "importers/common/tracefs/scan.h"
#include "model/metadata.h"

int64_t event_number_in_text(const struct event *event, size_t field)
{
    struct bytes text = event_text(event, field);
    int64_t number;

    return scan_integer(&text, &number) ? number : 0;
}

string_id event_intern_printf(const struct event *event, const char *format, ...)
{
    char text[256];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return event_intern(event, bytes_of_text(text));
}

struct device event_device(const struct event *event, struct field_place place)
{
    struct bytes text = string_get(&event->import->trace->strings, cell_to_string(event->cells[place.text]));
    const uint32_t number = (uint32_t)event->cells[place.number];
    uint64_t major;
    uint64_t minor;

    if (scan_decimal(&text, &major) && scan_byte(&text, ',') && scan_decimal(&text, &minor))
        return (struct device){(uint32_t)major, (uint32_t)minor};
    if (event->kernel->has_user_device_numbers)
        return (struct device){number >> 8 & 0xfff, (number >> 12 & 0xfff00) | (number & 0xff)};
    return (struct device){number >> 20, number & 0xfffff};
}

static void add_field(struct buffer *out, const struct event *event, const struct pattern_piece *piece)
{
    const int64_t number = event->cells[piece->field.number];

    if (piece->format == 'd') {
        const struct device device = event_device(event, piece->field);
        buffer_printf(out, "%" PRIu32 ":%" PRIu32, device.major, device.minor);
    } else if (number == CELL_NULL) {
        const string_id text = cell_to_string(event->cells[piece->field.text]);
        buffer_add(out, string_get(&event->import->trace->strings, text));
    } else if (piece->format == 'x') {
        buffer_printf(out, "%#" PRIx64, (uint64_t)number);
    } else {
        buffer_printf(out, "%" PRId64, piece->format == 'k' ? number / 1024 : number);
    }
}

string_id event_fill(const struct event *event, const struct pattern *pattern, uint32_t cpu)
{
    struct buffer *text = &event->kernel->text;

    if (!pattern->pieces.count)
        return pattern->constant;
    text->size = 0;
    for (size_t i = 0; i < pattern->pieces.count; i++) {
        const struct pattern_piece *piece = &pattern->pieces.items[i];

        buffer_add(text, piece->literal);
        if (piece->then == THEN_FIELD)
            add_field(text, event, piece);
        else if (piece->then == THEN_CPU)
            buffer_printf(text, "%" PRIu32, cpu);
    }
    return event_intern(event, buffer_bytes(text));
}

struct bytes machine_fact(const struct trace *trace, const char *name)
{
    const uint32_t row = metadata_find(trace, name);
    return string_get(&trace->strings,
                      row == ROW_NONE ? STRING_NONE : column_get_string(&trace->metadata.str_value, row));
}

struct buffer *event_new_args(const struct event *event)
{
    event->kernel->args.size = 0;
    return &event->kernel->args;
}

arg_set_id event_as_args(const struct event *event)
{
    struct buffer *args = event_new_args(event);

    args_add_set(args, event->row);
    return args_store(event->import->trace, args);
}
