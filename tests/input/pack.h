/* Makes compressed inputs, and reads inputs back. Free every buffer that is returned. */
#pragma once

#include "importers/common/input/input.h"
#include "model/buffer.h"

typedef struct buffer packer(struct bytes plain);

struct buffer pack_gzip(struct bytes plain);
struct buffer pack_zstd(struct bytes plain);
#if HAVE_ARCHIVES
struct buffer pack_xz(struct bytes plain);
#endif

/* Lines of seeded numbers, which compress to about half. */
struct buffer sample_text(size_t size);

struct unpacked {
    struct buffer contents;
    char damage[256]; /* empty if none */
    struct error error;
};

/* Reads `input`, which may be NULL if opening it failed, to its end, and closes it. */
void read_to_end(struct input *input, struct unpacked *unpacked);
struct unpacked unpack_with(struct bytes stored, const struct input_options *options);
struct unpacked unpack(struct bytes stored);
/* Also frees what was unpacked. */
void assert_unpacked_whole(struct unpacked unpacked, struct bytes expected);
void assert_unpacking_failed(struct unpacked unpacked, const char *message);
