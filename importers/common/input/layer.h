/* An input is a stack of layers: the file at the bottom, and above it one for each wrapping, such as gzip and
 * then tar. Each buffers what it makes of the one below. */
#pragma once

#include "importers/common/input/input.h"
#include "model/buffer.h"

/* What the layers of one input share. */
struct reading {
    struct input_options options;
    uint64_t done, total; /* bytes of the file as stored */
    struct error failure; /* once set, every layer has ended */
};

struct layer;

struct layer_ops {
    /* Writes at most `room` bytes and returns how many. Sets `ended` when no more will come. */
    size_t (*fill)(struct layer *layer, uint8_t *out, size_t room);
    /* Releases what the layer's own kind holds. May be NULL. */
    void (*close)(struct layer *layer);
    /* Makes the next fill start at `offset`, which is within the file. Only the bottom layer has this. */
    void (*seek)(struct layer *layer, uint64_t offset);
};

/* The first member of each kind's struct. */
struct layer {
    const struct layer_ops *ops;
    struct reading *reading;
    struct layer *below;
    unsigned height;
    struct buffer buffer;
    size_t start;  /* of what is not yet consumed */
    uint64_t made; /* bytes, in all */
    bool ended;
    char *damage; /* why it ended early, or NULL */
};

/* A zeroed struct of `size` bytes that starts with a layer, which owns `below`. That may be NULL. */
void *layer_new(size_t size, const struct layer_ops *ops, struct reading *reading, struct layer *below);
/* Frees one layer and returns the one below. */
struct layer *layer_pop(struct layer *layer);

/* As input_peek() and input_consume(). */
struct bytes layer_peek(struct layer *layer, size_t wanted);
void layer_consume(struct layer *layer, size_t count);

/* Ends the layer early. The first reason stays. */
__attribute__((format(printf, 2, 3))) void layer_set_damage(struct layer *layer, const char *format, ...);
/* The lowest damage in the stack, which is the cause of any above it. NULL if there is none. */
const char *layer_damage(const struct layer *top);

/* Whether one more layer may go on `top`. If not, the reading has failed. */
bool layer_has_headroom(struct layer *top);
/* Fails the reading because the library for `format` was left out. */
void layer_refuse_format(struct layer *layer, const char *format);

/* The kinds of layer. */

struct layer *file_layer_open(const char *path, struct reading *reading, struct error *err);
struct layer *memory_layer_open(struct bytes stored, struct reading *reading);

/* Each of these returns the new top, which is `top` itself if its bytes are not of that kind. */
struct layer *add_decompression_layers(struct layer *top);
struct layer *add_archive_layer(struct layer *top);
struct layer *add_utf16_layer(struct layer *top);
