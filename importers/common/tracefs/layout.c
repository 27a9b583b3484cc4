#include "importers/common/tracefs/layout.h"

#include <inttypes.h>

#include "importers/common/tracefs/scan.h"

enum {
    USUAL_FLAGS_OFFSET = 2,
    USUAL_TID_OFFSET = 4,
    MAX_LISTED_ELEMENTS = 16,
    MAX_STATE_LETTERS = 16
};

static const struct stat_info unknown_format = {
    "kernel_event_without_format", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Kinds of kernel event that the file does not describe were kept under their numbers, without fields"};

static const struct stat_info unread_field = {
    "kernel_format_damaged", STAT_ERROR, STAT_FOUND_ON_LOADING,
    "Kinds of kernel event lack fields whose description could not be read"};

static bool is_number_size(uint32_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool is_address_size(uint32_t size)
{
    return size == 4 || size == 8;
}

static bool holds_code_address(const struct format *format, const struct format_field *field)
{
    static const char *const names[] = {"ip",     "parent_ip", "func",     "function", "fn",
                                        "caller", "call_site", "callsite", "location"};
    const struct bytes print = format->print;

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (bytes_equal(field->name, bytes_of_text(names[i])))
            return text_has(print, "%ps") || text_has(print, "%pS") || text_has(print, "%pf") ||
                   text_has(print, "%pF");
    return false;
}

static enum reading reading_of_number(const struct format *format, const struct format_field *field)
{
    if (is_address_size(field->size) && field->is_pointer && field->is_of_chars &&
        text_has(format->print, "%s"))
        return READ_STRING;
    if (is_address_size(field->size) && holds_code_address(format, field))
        return READ_FUNCTION;
    return field->is_signed ? READ_SIGNED : READ_UNSIGNED;
}

static enum reading reading_of(const struct format *format, const struct format_field *field)
{
    if (text_ends(format->name, "_stack") && text_is(field->name, "caller"))
        return READ_STACK;
    if (text_is(field->name, "buf") && text_is(format->name, "print"))
        return READ_MESSAGE;
    if (field->is_array)
        return field->is_of_chars && !field->is_pointer ? READ_TEXT : READ_BYTES;
    return is_number_size(field->size) ? reading_of_number(format, field) : READ_BYTES;
}

static void add_field(struct layout *layout, struct event_sink *sink, struct bytes name,
                      struct layout_field field)
{
    const enum arg_kind kind = field.reading == READ_SIGNED     ? ARG_INT
                               : field.reading == READ_UNSIGNED ? ARG_UINT
                                                                : ARG_STRING;
    const bool is_sized = field.place_in_event != FIELD_IN_PLACE || kind != ARG_STRING ||
                          field.reading == READ_FUNCTION || field.reading == READ_STRING;

    if (is_sized)
        layout->least_size = MAX_OF(layout->least_size, field.offset + field.size);
    field.place = event_sink_field(sink, layout->type, name, kind);
    vector_push(&layout->fields, field);
}

/* A short array of numbers gives a field for each: args[0], args[1] and so on. */
static bool add_elements(struct layout *layout, struct event_sink *sink, const struct format_field *field)
{
    const uint32_t size = field->count ? field->size / field->count : 0;
    struct buffer name = {0};

    if (field->place != FIELD_IN_PLACE || field->count > MAX_LISTED_ELEMENTS || size == 1 ||
        !is_number_size(size))
        return false;
    for (uint32_t i = 0; i < field->count; i++) {
        name.size = 0;
        buffer_printf(&name, "%.*s[%" PRIu32 "]", BYTES_PRINTF(field->name), i);
        add_field(layout, sink, buffer_bytes(&name),
                  (struct layout_field){.offset = field->offset + i * size,
                                        .size = size,
                                        .reading = field->is_signed ? READ_SIGNED : READ_UNSIGNED});
    }
    buffer_free(&name);
    return true;
}

static void add_own_field(struct layout *layout, struct event_sink *sink, const struct format *format,
                          const struct format_field *field)
{
    struct layout_field planned = {field->offset, field->size, field->place, reading_of(format, field), 0};
    struct bytes name = field->name;

    if (text_is(format->name, "bprint") && !text_is(name, "ip")) {
        if (!text_is(name, "fmt"))
            return;
        planned.reading = READ_PRINTK;
        name = BYTES_LITERAL("buf");
    }
    if (planned.reading == READ_STACK || planned.reading == READ_PRINTK || planned.reading == READ_MESSAGE)
        planned = (struct layout_field){.offset = field->offset, .reading = planned.reading};
    if (planned.place_in_event != FIELD_IN_PLACE && planned.size != sizeof(uint32_t))
        planned = (struct layout_field){.offset = field->offset, .size = field->size, .reading = READ_BYTES};
    if (planned.reading != READ_BYTES || !add_elements(layout, sink, field))
        add_field(layout, sink, name, planned);
}

/* The bits of prev_state differ between kernels, and the print expression lists them: { 0x01, "S" }, ...
 * The bit that it tests before printing "+" lies above them all. */
static void learn_state_letters(struct kernel *kernel, struct bytes rest)
{
    char letters[MAX_STATE_LETTERS] = {0};
    size_t count = 0;

    while (count < MAX_STATE_LETTERS && scan_past(&rest, BYTES_LITERAL("{"), NULL)) {
        struct bytes pair = scan_until(&rest, '}');
        int64_t bit;

        scan_blanks(&pair);
        if (!scan_integer(&pair, &bit) || bit != (int64_t)1 << count ||
            !scan_past(&pair, BYTES_LITERAL("\""), NULL) || pair.size == 0 || !is_letter(pair.data[0]))
            return;
        letters[count++] = (char)pair.data[0];
    }
    if (count > 0)
        kernel_set_state_letters(kernel, bytes_of(letters, count), UINT64_MAX << count);
}

static void plan_fields(struct layout *layout, struct event_sink *sink, const struct format *format)
{
    for (size_t i = 0; i < format->fields.count; i++) {
        const struct format_field *field = &format->fields.items[i];

        if (text_is(field->name, "common_pid"))
            layout->tid_offset = field->offset;
        else if (text_is(field->name, "common_flags"))
            layout->flags_offset = field->offset;
        else if (!field->is_common)
            add_own_field(layout, sink, format, field);
    }
    layout->least_size = MAX_OF(layout->least_size, MAX_OF(layout->tid_offset + 4, layout->flags_offset + 1));
    if (text_is(format->name, "sched_switch"))
        learn_state_letters(sink->import->kernel, format->print);
}

struct layout *layout_new(struct event_sink *sink, uint64_t id, struct bytes format_text)
{
    struct trace *trace = sink->import->trace;
    struct format format = {0};
    char *numbered = memory_printf("event_%" PRIu64, id);
    struct layout *layout = NULL;
    uint32_t type;

    if (format_text.size > 0)
        format_parse(&format, format_text);
    else
        stats_note(trace, &unknown_format, STAT_NO_INDEX, "the first is %s", numbered);
    if (format.unread_fields > 0)
        stats_note(trace, &unread_field, STAT_NO_INDEX, "the first is %.*s",
                   BYTES_PRINTF(bytes_take(format.name, 100)));
    if (event_sink_add_type(sink, format.name.size ? format.name : bytes_of_text(numbered), &type)) {
        layout = memory_allocate(1, sizeof *layout);
        *layout =
            (struct layout){.type = type, .tid_offset = USUAL_TID_OFFSET, .flags_offset = USUAL_FLAGS_OFFSET};
        plan_fields(layout, sink, &format);
    }
    free(numbered);
    format_free(&format);
    return layout;
}

void layout_free(struct layout *layout)
{
    if (layout)
        vector_free(&layout->fields);
    free(layout);
}
