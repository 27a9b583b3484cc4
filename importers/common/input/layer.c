#include "importers/common/input/layer.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    /* Small enough to be read while it is still in the processor's cache. */
    FILL_SIZE = 128 * 1024,
    MOST_LAYERS = 16,
    /* Recordings unpack to 5 to 50 times their size. Up to a size that takes about a second, any ratio is let
     * by. */
    MOST_GROWTH = 500,
    HARMLESS_SIZE = 128 << 20,
};

void *layer_new(size_t size, const struct layer_ops *ops, struct reading *reading, struct layer *below)
{
    struct layer *layer = memory_zeroed(1, size);

    *layer = (struct layer){.ops = ops, .reading = reading, .below = below};
    layer->height = below ? below->height + 1 : 0;
    return layer;
}

struct layer *layer_pop(struct layer *layer)
{
    struct layer *below = layer->below;

    if (layer->ops->close)
        layer->ops->close(layer);
    buffer_free(&layer->buffer);
    free(layer->damage);
    free(layer);
    return below;
}

static void report_progress(struct reading *reading)
{
    const struct input_options *options = &reading->options;

    if (options->progress && !reading->failure.kind &&
        !options->progress(options->context, reading->done, reading->total))
        error_set(&reading->failure, ERROR_CANCELLED, -1, "stopped");
}

static void refuse_bomb(const struct layer *layer)
{
    struct reading *reading = layer->reading;

    if (!layer->below || layer->made < HARMLESS_SIZE || layer->made / MOST_GROWTH <= reading->done ||
        reading->failure.kind)
        return;
    error_set(&reading->failure, ERROR_FORMAT, -1, "the file unpacks to over %d times its size", MOST_GROWTH);
    reading->failure.hint = "if it really is a trace, unpack it first";
}

static void fill_once(struct layer *layer)
{
    struct buffer *buffer = &layer->buffer;

    if (layer->start) {
        buffer->size -= layer->start;
        memmove(buffer->data, buffer->data + layer->start, buffer->size);
        layer->start = 0;
    }
    /* Asking for more when much is kept bounds the cost of moving it. */
    const size_t room = MAX_OF((size_t)FILL_SIZE, buffer->size / 4);

    const size_t made = layer->ops->fill(layer, buffer_room(buffer, room), room);

    buffer->size += made;
    layer->made += made;
    refuse_bomb(layer);
    report_progress(layer->reading);
}

struct bytes layer_peek(struct layer *layer, size_t wanted)
{
    while (layer->buffer.size - layer->start < wanted && !layer->ended && !layer->reading->failure.kind)
        fill_once(layer);
    return bytes_drop(buffer_bytes(&layer->buffer), layer->start);
}

void layer_consume(struct layer *layer, size_t count)
{
    layer->start += count;
}

void layer_set_damage(struct layer *layer, const char *format, ...)
{
    char reason[256];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (!layer->damage)
        layer->damage = memory_copy_text(bytes_of_text(reason));
    layer->ended = true;
}

const char *layer_damage(const struct layer *top)
{
    const char *damage = NULL;

    for (; top; top = top->below)
        damage = top->damage ? top->damage : damage;
    return damage;
}

bool layer_has_headroom(struct layer *top)
{
    return top->height < MOST_LAYERS ||
           fail_with(&top->reading->failure, ERROR_FORMAT,
                     "the file is compressed or archived more than %d times over", MOST_LAYERS);
}

void layer_refuse_format(struct layer *layer, const char *format)
{
    struct error *failure = &layer->reading->failure;

    error_set(failure, ERROR_FORMAT, -1, "this tracetty was built without support for %s files", format);
    failure->hint = "unpack the file first, or build with -Darchives=enabled";
}
