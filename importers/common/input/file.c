/* The bottom layer. Files are read rather than mapped, so one that shrinks cannot crash the program. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "importers/common/input/layer.h"

enum {
    /* How long a silent pipe may keep the user from cancelling. */
    WAIT_MS = 100
};

struct file_layer {
    struct layer layer;
    int fd;
};

struct memory_layer {
    struct layer layer;
    struct bytes all, rest;
};

/* 0 for anything but a regular file. */
static uint64_t file_size(int fd)
{
    struct stat status;

    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

static size_t fill_from_file(struct layer *layer, uint8_t *out, size_t room)
{
    const int fd = ((struct file_layer *)layer)->fd;
    struct reading *reading = layer->reading;

    if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, WAIT_MS) <= 0)
        return 0;
    const ssize_t got = read(fd, out, room);

    if (got < 0) {
        if (errno != EINTR && errno != EAGAIN)
            error_set(&reading->failure, ERROR_IO, -1, "%s", strerror(errno));
        return 0;
    }
    layer->ended = got == 0;
    if (layer->ended && file_size(fd) < reading->total && reading->done < reading->total)
        layer_set_damage(layer, "the file shrank while it was being read");
    reading->done += (uint64_t)got;
    if (reading->total)
        reading->total = MAX_OF(reading->total, reading->done);
    return (size_t)got;
}

/* Relative, because standard input need not start at its file's first byte. */
static void seek_in_file(struct layer *layer, uint64_t offset)
{
    if (lseek(((struct file_layer *)layer)->fd, (off_t)(offset - layer->reading->done), SEEK_CUR) < 0)
        error_set(&layer->reading->failure, ERROR_IO, -1, "%s", strerror(errno));
}

static void close_file(struct layer *layer)
{
    close(((struct file_layer *)layer)->fd);
}

struct layer *file_layer_open(const char *path, struct reading *reading, struct error *err)
{
    static const struct layer_ops ops = {.fill = fill_from_file, .close = close_file, .seek = seek_in_file};
    const bool is_standard_input = strcmp(path, "-") == 0;

    if (is_standard_input && isatty(STDIN_FILENO)) {
        error_set(err, ERROR_IO, -1, "standard input is a terminal, not a trace");
        err->hint = "pipe a trace in, as in: ssh host cat trace.pftrace | tracetty -";
        return NULL;
    }
    /* Without O_NONBLOCK, opening a named pipe waits for its writer, and cannot be cancelled. */
    const int fd = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0) {
        error_set(err, ERROR_IO, -1, "%s", strerror(errno));
        return NULL;
    }
    struct file_layer *file = layer_new(sizeof *file, &ops, reading, NULL);

    file->fd = fd;
    reading->total = file_size(fd);
    return &file->layer;
}

static size_t fill_from_memory(struct layer *layer, uint8_t *out, size_t room)
{
    struct memory_layer *memory = (struct memory_layer *)layer;
    const struct bytes part = bytes_take(memory->rest, room);

    if (part.size)
        memcpy(out, part.data, part.size);
    memory->rest = bytes_drop(memory->rest, part.size);
    layer->reading->done += part.size;
    layer->ended = memory->rest.size == 0;
    return part.size;
}

static void seek_in_memory(struct layer *layer, uint64_t offset)
{
    struct memory_layer *memory = (struct memory_layer *)layer;

    memory->rest = bytes_drop(memory->all, (size_t)offset);
}

struct layer *memory_layer_open(struct bytes stored, struct reading *reading)
{
    static const struct layer_ops ops = {.fill = fill_from_memory, .seek = seek_in_memory};
    struct memory_layer *memory = layer_new(sizeof *memory, &ops, reading, NULL);

    memory->all = memory->rest = stored;
    reading->total = stored.size;
    return &memory->layer;
}
