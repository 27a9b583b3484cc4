#include "importers/common/input/input.h"

#include "importers/common/input/layer.h"

struct input {
    struct reading reading;
    struct layer *top;
    uint64_t offset;
};

static struct input *input_new(const struct input_options *options)
{
    struct input *input = memory_zeroed(1, sizeof *input);

    input->reading.options = *options;
    return input;
}

static struct input *unwrap(struct input *input, struct error *err)
{
    struct layer *const plain = add_decompression_layers(input->top);

    input->top = add_archive_layer(plain);
    if (input->top == plain && input->reading.options.member && !input->reading.failure.kind)
        error_set(&input->reading.failure, ERROR_FORMAT, -1,
                  "--member needs a zip or tar, and this is neither");
    input->top = add_utf16_layer(input->top);
    if (input_check(input, err))
        return input;
    input_close(input);
    return NULL;
}

struct input *input_open(const char *path, const struct input_options *options, struct error *err)
{
    struct input *input = input_new(options);

    input->top = file_layer_open(path, &input->reading, err);
    if (input->top)
        return unwrap(input, err);
    input_close(input);
    return NULL;
}

struct input *input_open_bytes(struct bytes stored, const struct input_options *options, struct error *err)
{
    struct input *input = input_new(options);

    input->top = memory_layer_open(stored, &input->reading);
    return unwrap(input, err);
}

void input_close(struct input *input)
{
    while (input->top)
        input->top = layer_pop(input->top);
    free(input);
}

struct bytes input_peek(struct input *input, size_t wanted)
{
    return layer_peek(input->top, wanted);
}

void input_consume(struct input *input, size_t count)
{
    layer_consume(input->top, count);
    input->offset += count;
}

uint64_t input_offset(const struct input *input)
{
    return input->offset;
}

bool input_size(const struct input *input, uint64_t *size)
{
    *size = input->reading.total;
    return input->top->ops->seek && *size;
}

void input_seek(struct input *input, uint64_t offset)
{
    struct layer *layer = input->top;
    const uint64_t buffer_offset = input->offset - layer->start;

    input->offset = MIN_OF(offset, input->reading.total);
    if (input->offset - buffer_offset <= layer->buffer.size) {
        layer->start = (size_t)(input->offset - buffer_offset);
        return;
    }
    layer->ops->seek(layer, input->offset);
    layer->buffer.size = layer->start = 0;
    layer->ended = false;
    input->reading.done = input->offset;
}

bool input_check(const struct input *input, struct error *err)
{
    if (input->reading.failure.kind)
        *err = input->reading.failure;
    return !input->reading.failure.kind;
}

const char *input_damage(const struct input *input)
{
    return layer_damage(input->top);
}
