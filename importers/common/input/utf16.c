/* Text with a UTF-16 byte order mark, as PowerShell's > saves it, becomes UTF-8. */
#include <errno.h>
#include <iconv.h>

#include "importers/common/input/layer.h"

enum {
    UNIT_SIZE = 2,
    LONGEST_CHARACTER = 4
};

struct utf16_layer {
    struct layer layer;
    iconv_t converter;
};

static size_t convert(struct layer *layer, uint8_t *out, size_t room)
{
    const struct bytes replacement = BYTES_LITERAL("\xef\xbf\xbd");
    const struct bytes in = layer_peek(layer->below, LONGEST_CHARACTER);
    char *from = (char *)in.data;
    char *to = (char *)out;
    size_t in_left = in.size;
    size_t out_left = room - replacement.size;

    if (in.size == 0) {
        layer->ended = true;
        return 0;
    }
    const size_t result = iconv(((struct utf16_layer *)layer)->converter, &from, &in_left, &to, &out_left);

    if (result == (size_t)-1 && errno == EILSEQ) {
        to = mempcpy(to, replacement.data, replacement.size);
        in_left -= UNIT_SIZE;
    } else if (in_left == in.size) {
        layer_set_damage(layer, "the UTF-16 text is cut off");
    }
    layer_consume(layer->below, in.size - in_left);
    return (size_t)(to - (char *)out);
}

static void close_converter(struct layer *layer)
{
    iconv_close(((struct utf16_layer *)layer)->converter);
}

struct layer *add_utf16_layer(struct layer *top)
{
    static const struct layer_ops ops = {.fill = convert, .close = close_converter};
    const struct bytes head = layer_peek(top, UNIT_SIZE);

    if (!bytes_start_with(head, BYTES_LITERAL("\xff\xfe")) &&
        !bytes_start_with(head, BYTES_LITERAL("\xfe\xff")))
        return top;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");

    if ((intptr_t)converter == -1) {
        error_set(&top->reading->failure, ERROR_FORMAT, -1,
                  "the file is UTF-16, which this system's iconv cannot read; save it as UTF-8");
        return top;
    }
    struct utf16_layer *text = layer_new(sizeof *text, &ops, top->reading, top);

    text->converter = converter;
    return &text->layer;
}
