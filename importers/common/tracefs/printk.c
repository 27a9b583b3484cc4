#include "importers/common/tracefs/printk.h"

#include <inttypes.h>

#include "importers/common/tracefs/scan.h"

enum {
    MAX_WIDTH = 64,
    MAX_FORMAT_SIZE = 4096,
    WORD_SIZE = 4
};

struct printer {
    struct printk_call call;
    size_t arguments_size;
    struct buffer *out;
};

/* Each number is aligned to its size, but to no more than a word. */
static uint64_t take_number(struct printer *printer, size_t size)
{
    struct binary *arguments = &printer->call.arguments;
    const size_t alignment = MIN_OF(size, WORD_SIZE);
    const size_t used = printer->arguments_size - arguments->rest.size;

    binary_bytes(arguments, (alignment - used % alignment) % alignment);
    return binary_number(arguments, size);
}

static bool is_flag(uint8_t c)
{
    return c == '-' || c == '+' || c == ' ' || c == '#' || c == '0';
}

static int scan_width(struct printer *printer)
{
    uint64_t width = 0;

    if (scan_byte(&printer->call.format, '*'))
        width = take_number(printer, WORD_SIZE);
    else
        scan_decimal(&printer->call.format, &width);
    return (int)MIN_OF(width, MAX_WIDTH);
}

static size_t scan_size(struct printk_call *call)
{
    struct bytes *format = &call->format;

    if (scan_literal(format, "ll") || scan_byte(format, 'L'))
        return sizeof(uint64_t);
    if (scan_byte(format, 'l') || scan_byte(format, 'z') || scan_byte(format, 't'))
        return call->long_size;
    if (scan_literal(format, "hh"))
        return 1;
    return scan_byte(format, 'h') ? sizeof(uint16_t) : WORD_SIZE;
}

static bool is_pointer_suffix(uint8_t c)
{
    return is_letter(c) || is_digit(c);
}

static void print_pointer(struct printer *printer)
{
    struct printk_call *call = &printer->call;
    const struct bytes suffix = scan_while(&call->format, is_pointer_suffix);
    const uint8_t kind = suffix.size ? suffix.data[0] : 'x';

    if (strchr("sSfF", kind))
        buffer_add(printer->out,
                   string_get(call->pool, addresses_function(call->addresses, call->pool,
                                                             take_number(printer, call->long_size))));
    else if (strchr("xKe", kind))
        buffer_printf(printer->out, "0x%" PRIx64, take_number(printer, call->long_size));
    else /* the kernel has already printed what it points to */
        buffer_add(printer->out, binary_text(&call->arguments));
}

static void print_integer(struct buffer *out, uint8_t kind, int digits, uint64_t value, size_t size)
{
    if (kind == 'd' || kind == 'i')
        buffer_printf(out, "%0*" PRId64, digits, binary_extend_sign(value, size));
    else if (kind == 'u')
        buffer_printf(out, "%0*" PRIu64, digits, value);
    else if (kind == 'o')
        buffer_printf(out, "%0*" PRIo64, digits, value);
    else
        buffer_printf(out, "%0*" PRIx64, digits, value);
}

/* Padding with blanks is left out: it only lines up columns. */
static void print_conversion(struct printer *printer)
{
    struct printk_call *call = &printer->call;
    const struct bytes flags = scan_while(&call->format, is_flag);
    const int width = scan_width(printer);

    if (scan_byte(&call->format, '.'))
        scan_width(printer);
    const size_t size = scan_size(call);
    const uint8_t kind = call->format.size ? scan_count(&call->format, 1).data[0] : '%';

    if (kind == '%') {
        buffer_add_byte(printer->out, '%');
    } else if (kind == 's') {
        buffer_add(printer->out, binary_text(&call->arguments));
    } else if (kind == 'c') {
        buffer_add_byte(printer->out, (uint8_t)take_number(printer, 1));
    } else if (kind == 'p') {
        print_pointer(printer);
    } else {
        if (kind == 'x' && text_has(flags, "#"))
            buffer_add_text(printer->out, "0x");
        print_integer(printer->out, kind, text_has(flags, "0") ? width : 0, take_number(printer, size), size);
    }
}

void printk_render(struct printk_call call, struct buffer *out)
{
    struct printer printer = {call, call.arguments.rest.size, out};
    struct bytes *format = &printer.call.format;

    *format = bytes_take(*format, MAX_FORMAT_SIZE);
    for (struct bytes literal; scan_past(format, BYTES_LITERAL("%"), &literal);) {
        buffer_add(out, literal);
        const size_t size = out->size;

        print_conversion(&printer);
        if (printer.call.arguments.ran_out) {
            out->size = size;
            return;
        }
    }
    buffer_add(out, *format);
}
