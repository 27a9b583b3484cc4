/* The bytes of a trace, in order, after any decompression. A reader looks at what is buffered and then
 * says how much of it is used up. */
#pragma once

#include "model/bytes.h"
#include "model/error.h"

struct input;

struct input_options {
    const char *member; /* the entry to read from an archive; NULL if it should hold only one trace */
    /* Judges an archive's entry by its first PROBE_SIZE bytes. If NULL, every file counts as a trace. */
    bool (*is_trace)(struct bytes head);
    /* Told, on the reading thread, how much of the file as stored has been read; `total` is 0 if unknown.
     * Also called while waiting for a pipe. Returning false cancels. May be NULL. */
    bool (*progress)(void *context, uint64_t done, uint64_t total);
    void *context;
};

/* `path` is "-" for standard input. NULL on failure. */
struct input *input_open(const char *path, const struct input_options *options, struct error *err);
/* Borrows `stored`, which is read as a file with those contents would be. */
struct input *input_open_bytes(struct bytes stored, const struct input_options *options, struct error *err);
void input_close(struct input *input);

/* All that is buffered: at least `wanted` bytes, unless the input ends first. Valid until the next peek.
 * The buffer grows only as bytes really arrive, so `wanted` may come from the file. */
struct bytes input_peek(struct input *input, size_t wanted);
/* `count` is at most the size of the last peek. */
void input_consume(struct input *input, size_t count);
/* How many bytes have been consumed. */
uint64_t input_offset(const struct input *input);

/* True if the input is a plain file or plain bytes, of a known size, in which input_seek() works. */
bool input_size(const struct input *input, uint64_t *size);
/* The next peek starts at `offset`, or at the end if that is past it. Only if input_size() is true. */
void input_seek(struct input *input, uint64_t offset);

/* To a reader, a failure or a cancellation looks like the end of the input. This tells them apart. */
bool input_check(const struct input *input, struct error *err);
/* Why the container ended early, such as a cut-off gzip stream; NULL if it did not. */
const char *input_damage(const struct input *input);
