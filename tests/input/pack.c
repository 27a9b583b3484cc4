#include "tests/input/pack.h"

#include <stdio.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#if HAVE_ARCHIVES
#include <lzma.h>
#endif

#include "tests/support/test.h"

static size_t most_packed(struct bytes plain)
{
    return 2 * plain.size + 1024;
}

struct buffer pack_gzip(struct bytes plain)
{
    struct buffer packed = {0};
    z_stream stream = {.next_in = plain.data,
                       .avail_in = (uInt)plain.size,
                       .next_out = buffer_room(&packed, most_packed(plain)),
                       .avail_out = (uInt)most_packed(plain)};

    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    packed.size = stream.total_out;
    deflateEnd(&stream);
    return packed;
}

struct buffer pack_zstd(struct bytes plain)
{
    struct buffer packed = {0};

    packed.size = ZSTD_compress(buffer_room(&packed, most_packed(plain)), most_packed(plain), plain.data,
                                plain.size, 1);
    assert_false(ZSTD_isError(packed.size));
    return packed;
}

#if HAVE_ARCHIVES
struct buffer pack_xz(struct bytes plain)
{
    struct buffer packed = {0};
    uint8_t *out = buffer_room(&packed, most_packed(plain));

    assert_int_equal(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, plain.data, plain.size, out,
                                             &packed.size, most_packed(plain)),
                     LZMA_OK);
    return packed;
}
#endif

struct buffer sample_text(size_t size)
{
    struct buffer text = {0};

    for (uint64_t seed = 1; text.size < size;)
        buffer_printf(&text, "line %u\n", (unsigned)random_next(&seed));
    text.size = size;
    return text;
}

void read_to_end(struct input *input, struct unpacked *unpacked)
{
    if (!input)
        return;
    for (struct bytes part; (part = bytes_take(input_peek(input, 1000), 70000)).size;) {
        buffer_add(&unpacked->contents, part);
        input_consume(input, part.size);
    }
    assert_int_equal(input_offset(input), unpacked->contents.size);
    if (input_damage(input))
        snprintf(unpacked->damage, sizeof unpacked->damage, "%s", input_damage(input));
    input_check(input, &unpacked->error);
    input_close(input);
}

struct unpacked unpack_with(struct bytes stored, const struct input_options *options)
{
    struct unpacked unpacked = {0};

    read_to_end(input_open_bytes(stored, options, &unpacked.error), &unpacked);
    return unpacked;
}

struct unpacked unpack(struct bytes stored)
{
    return unpack_with(stored, &(struct input_options){0});
}

void assert_unpacked_whole(struct unpacked unpacked, struct bytes expected)
{
    assert_string_equal(unpacked.error.message, "");
    assert_string_equal(unpacked.damage, "");
    assert_true(bytes_equal(buffer_bytes(&unpacked.contents), expected));
    buffer_free(&unpacked.contents);
}

void assert_unpacking_failed(struct unpacked unpacked, const char *message)
{
    assert_contains(unpacked.error.message, message);
    buffer_free(&unpacked.contents);
}
