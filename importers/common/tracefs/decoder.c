#include "importers/common/tracefs/decoder.h"

#include "importers/common/tracefs/layout.h"
#include "importers/common/tracefs/printk.h"
#include "importers/common/tracefs/scan.h"

const struct stat_info stat_kernel_data_damaged = {"kernel_data_damaged", STAT_ERROR, STAT_FOUND_ON_LOADING,
                                                   "Damaged parts of the recording were skipped"};

void decoder_init(struct decoder *decoder, struct import *import)
{
    *decoder = (struct decoder){.long_size = sizeof(uint64_t)};
    event_sink_init(&decoder->sink, import);
}

void decoder_set_machine(struct decoder *decoder, bool is_big_endian, size_t recorder_long_size)
{
    const size_t stated = decoder->description.kernel_long_size;

    decoder->is_big_endian = is_big_endian;
    decoder->long_size = stated ? stated : recorder_long_size;
}

static const struct layout *layout_of(struct decoder *decoder, uint16_t id)
{
    struct layout **layout = vector_slot(&decoder->layouts, id);

    if (!*layout && decoder->sink.import->trace->event_fields.types.count < EVENT_TYPE_LIMIT)
        *layout = layout_new(&decoder->sink, id, description_format(&decoder->description, id));
    return *layout;
}

static struct bytes bytes_of_field(const struct decoder *decoder, const struct layout_field *field,
                                   struct bytes data)
{
    if (field->place_in_event == FIELD_IN_PLACE)
        return bytes_take(bytes_drop(data, field->offset), field->size ? field->size : SIZE_MAX);
    const uint64_t where = binary_load(data.data + field->offset, sizeof(uint32_t), decoder->is_big_endian);
    const size_t base = field->place_in_event == FIELD_RELATIVE ? field->offset + field->size : 0;

    return bytes_take(bytes_drop(data, base + (where & UINT16_MAX)), (size_t)(where >> 16));
}

static void print_bytes(struct buffer *out, struct bytes data)
{
    static const char digits[] = "0123456789abcdef";

    for (size_t i = 0; i < data.size; i++) {
        buffer_add_byte(out, (uint8_t)digits[data.data[i] >> 4]);
        buffer_add_byte(out, (uint8_t)digits[data.data[i] & 0xf]);
    }
}

/* A stack ends with its event, or at an address of all zeros or all ones. */
static void print_stack(struct decoder *decoder, struct string_pool *pool, struct binary in)
{
    for (uint64_t address; (address = binary_number(&in, decoder->long_size)) != 0 &&
                           binary_extend_sign(address, decoder->long_size) != -1;) {
        if (decoder->text.size > 0)
            buffer_add_text(&decoder->text, STACK_SEPARATOR);
        buffer_add(&decoder->text,
                   string_get(pool, addresses_function(&decoder->description.addresses, pool, address)));
    }
}

static void print_printk(struct decoder *decoder, struct string_pool *pool, struct binary in)
{
    struct addresses *addresses = &decoder->description.addresses;
    const string_id format = addresses_string(addresses, pool, binary_number(&in, decoder->long_size));

    printk_render((struct printk_call){string_get(pool, format), in, decoder->long_size, addresses, pool},
                  &decoder->text);
}

static struct bytes without_newline(struct bytes text)
{
    text.size -= text_ends(text, "\n");
    return text;
}

static string_id read_text(struct decoder *decoder, enum reading reading, struct bytes data)
{
    struct string_pool *pool = &decoder->sink.import->trace->strings;
    struct binary in = {data, decoder->is_big_endian, false};

    decoder->text.size = 0;
    switch (reading) {
    case READ_TEXT:
        return string_intern(pool, before_nul(data));
    case READ_MESSAGE:
        return string_intern(pool, without_newline(before_nul(data)));
    case READ_FUNCTION:
        return addresses_function(&decoder->description.addresses, pool, binary_number(&in, data.size));
    case READ_STRING:
        return addresses_string(&decoder->description.addresses, pool, binary_number(&in, data.size));
    case READ_STACK:
        print_stack(decoder, pool, in);
        break;
    case READ_PRINTK:
        print_printk(decoder, pool, in);
        break;
    default:
        print_bytes(&decoder->text, data);
    }
    return string_intern(pool, without_newline(buffer_bytes(&decoder->text)));
}

static int64_t read_value(struct decoder *decoder, const struct layout_field *field, struct bytes data)
{
    if (field->reading != READ_UNSIGNED && field->reading != READ_SIGNED)
        return read_text(decoder, field->reading, bytes_of_field(decoder, field, data));
    const uint64_t bits = binary_load(data.data + field->offset, field->size, decoder->is_big_endian);

    return field->reading == READ_SIGNED ? binary_extend_sign(bits, field->size) : (int64_t)bits;
}

struct kernel_event *decoder_decode(struct decoder *decoder, uint32_t cpu, struct bytes data)
{
    if (data.size < sizeof(uint16_t))
        return NULL;
    const struct layout *layout =
        layout_of(decoder, (uint16_t)binary_load(data.data, sizeof(uint16_t), decoder->is_big_endian));

    if (!layout || data.size < layout->least_size)
        return NULL;
    struct kernel_event *event = event_sink_begin(&decoder->sink, layout->type, cpu);

    event->tid =
        (int32_t)binary_load(data.data + layout->tid_offset, sizeof(int32_t), decoder->is_big_endian);
    event->flags = data.data[layout->flags_offset];
    for (size_t i = 0; i < layout->fields.count; i++)
        event->values[layout->fields.items[i].place] = read_value(decoder, &layout->fields.items[i], data);
    return event;
}

void decoder_finish(struct decoder *decoder)
{
    const struct import *import = decoder->sink.import;
    description_name_threads(&decoder->description, import->processes, &import->trace->strings);
}

void decoder_free(struct decoder *decoder)
{
    for (size_t i = 0; i < decoder->layouts.count; i++)
        layout_free(decoder->layouts.items[i]);
    vector_free(&decoder->layouts);
    description_free(&decoder->description);
    buffer_free(&decoder->text);
}
