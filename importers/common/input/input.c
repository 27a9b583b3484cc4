#include "importers/common/input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/buffer.h"

enum {
    READ_SIZE = 256 * 1024
};

struct input {
    int fd; /* -1 once everything is in the buffer */
    struct input_options options;
    struct buffer buffer;
    size_t start;
    uint64_t offset, read_size, total_size;
    struct error failure;
};

struct input *input_open(const char *path, const struct input_options *options, struct error *err)
{
    const int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;

    if (fd < 0 || fstat(fd, &status) != 0) {
        error_set(err, ERROR_IO, -1, "%s", strerror(errno));
        return NULL;
    }
    struct input *input = memory_allocate(1, sizeof *input);
    *input = (struct input){.fd = fd, .options = *options, .total_size = (uint64_t)status.st_size};
    return input;
}

struct input *input_open_bytes(struct bytes stored, const struct input_options *options, struct error *err)
{
    struct input *input = memory_allocate(1, sizeof *input);

    (void)err;
    *input = (struct input){.fd = -1, .options = *options};
    buffer_add(&input->buffer, stored);
    return input;
}

static void stop_reading(struct input *input)
{
    if (input->fd >= 0)
        close(input->fd);
    input->fd = -1;
}

void input_close(struct input *input)
{
    stop_reading(input);
    buffer_free(&input->buffer);
    free(input);
}

struct bytes input_peek(struct input *input, size_t wanted)
{
    struct buffer *buffer = &input->buffer;

    while (buffer->size - input->start < wanted && input->fd >= 0) {
        if (input->start)
            memmove(buffer->data, buffer->data + input->start, buffer->size -= input->start);
        input->start = 0;
        const ssize_t got = read(input->fd, buffer_room(buffer, READ_SIZE), READ_SIZE);
        if (got < 0 && errno != EINTR)
            error_set(&input->failure, ERROR_IO, -1, "%s", strerror(errno));
        buffer->size += (size_t)MAX_OF(got, 0);
        input->read_size += (size_t)MAX_OF(got, 0);
        if (input->options.progress &&
            !input->options.progress(input->options.context, input->read_size, input->total_size))
            error_set(&input->failure, ERROR_CANCELLED, -1, "stopped");
        if (got == 0 || input->failure.kind)
            stop_reading(input);
    }
    return bytes_drop(buffer_bytes(buffer), input->start);
}

void input_consume(struct input *input, size_t count)
{
    input->start += count;
    input->offset += count;
}

uint64_t input_offset(const struct input *input)
{
    return input->offset;
}

bool input_check(const struct input *input, struct error *err)
{
    if (input->failure.kind)
        *err = input->failure;
    return !input->failure.kind;
}

const char *input_damage(const struct input *input)
{
    (void)input;
    return NULL;
}
