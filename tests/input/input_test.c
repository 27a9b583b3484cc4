#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/input/pack.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

enum {
    LARGE = 700 * 1000
};

static packer *const packers[] = {
    pack_gzip,
    pack_zstd,
#if HAVE_ARCHIVES
    pack_xz,
#endif
};

static const struct input_options no_options = {0};

static void members_and_padding_give_one_stream(void **state)
{
    struct buffer plain = sample_text(LARGE);

    (void)state;
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        struct buffer both = packers[i](bytes_take(buffer_bytes(&plain), 1000));
        struct buffer second = packers[i](bytes_drop(buffer_bytes(&plain), 1000));

        buffer_add(&both, buffer_bytes(&second));
        buffer_add(&both, BYTES_LITERAL("\0\0\0\0"));
        assert_unpacked_whole(unpack(buffer_bytes(&both)), buffer_bytes(&plain));
        buffer_free(&both);
        buffer_free(&second);
    }
    buffer_free(&plain);
}

static void a_cut_keeps_what_came_before_it(void **state)
{
    struct buffer plain = sample_text(LARGE);

    (void)state;
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        struct buffer packed = packers[i](buffer_bytes(&plain));
        /* zstd can decode only whole blocks. */
        const size_t slack = packers[i] == pack_zstd ? 140 * 1000 : 5000;

        for (size_t tenths = 1; tenths < 10; tenths += 4) {
            struct unpacked cut = unpack(bytes_of(packed.data, packed.size * tenths / 10));

            assert_contains(cut.damage, "is cut off");
            assert_true(bytes_start_with(buffer_bytes(&plain), buffer_bytes(&cut.contents)));
            assert_true(cut.contents.size + slack > plain.size * tenths / 10);
            buffer_free(&cut.contents);
        }
        buffer_free(&packed);
    }
    buffer_free(&plain);
}

static void damage_after_the_data_is_reported_and_loses_nothing(void **state)
{
    const struct bytes plain = BYTES_LITERAL("some trace");

    (void)state;
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        struct buffer packed = packers[i](plain);

        buffer_add_text(&packed, "this is not another member");
        struct unpacked read = unpack(buffer_bytes(&packed));

        assert_contains(read.damage, "is damaged");
        assert_true(bytes_equal(buffer_bytes(&read.contents), plain));
        buffer_free(&read.contents);
        buffer_free(&packed);
    }
}

static void a_wrong_gzip_checksum_is_noticed(void **state)
{
    struct buffer packed = pack_gzip(BYTES_LITERAL("some trace"));

    (void)state;
    packed.data[packed.size - 8] ^= 1;
    struct unpacked read = unpack(buffer_bytes(&packed));

    assert_string_equal(read.damage, "the gzip data is damaged");
    buffer_free(&read.contents);
    buffer_free(&packed);
}

static void wrappings_nest_up_to_a_limit(void **state)
{
    struct buffer packed = pack_gzip(BYTES_LITERAL("core"));

    (void)state;
    for (size_t depth = 2; depth <= 17; depth++) {
        struct buffer outer = packers[depth % COUNT_OF(packers)](buffer_bytes(&packed));

        assert_unpacked_whole(unpack(buffer_bytes(&packed)), BYTES_LITERAL("core"));
        buffer_free(&packed);
        packed = outer;
    }
    assert_unpacking_failed(unpack(buffer_bytes(&packed)), "more than 16 times");
    buffer_free(&packed);
}

static void a_bomb_is_refused_early(void **state)
{
    enum {
        MEGABYTE = 1 << 20
    };
    uint8_t *blank = memory_zeroed(MEGABYTE, 1);
    struct buffer member = pack_zstd(bytes_of(blank, MEGABYTE));
    struct buffer bomb = {0};
    struct error err;

    (void)state;
    for (int i = 0; i < 1000; i++)
        buffer_add(&bomb, buffer_bytes(&member));
    struct input *input = input_open_bytes(buffer_bytes(&bomb), &no_options, &err);

    for (size_t size; (size = input_peek(input, 1).size);)
        input_consume(input, size);
    assert_false(input_check(input, &err));
    assert_string_equal(err.message, "the file unpacks to over 500 times its size");
    assert_in_range(input_offset(input) / MEGABYTE, 128, 129);
    input_close(input);
    buffer_free(&bomb);
    buffer_free(&member);
    free(blank);
}

static void utf16_becomes_utf8(void **state)
{
    (void)state;
    assert_unpacked_whole(unpack(BYTES_LITERAL("\xff\xfe[\0\xe9\0\x3d\xd8\x00\xde")), BYTES_LITERAL("[é😀"));
    assert_unpacked_whole(unpack(BYTES_LITERAL("\xfe\xff\0[\0\xe9")), BYTES_LITERAL("[é"));
    assert_unpacked_whole(unpack(BYTES_LITERAL("\xff\xfe\x3d\xd8x\0y\0")), BYTES_LITERAL("\xef\xbf\xbdxy"));

    struct unpacked cut = unpack(BYTES_LITERAL("\xff\xfex\0y"));

    assert_string_equal(buffer_text(&cut.contents), "x");
    assert_string_equal(cut.damage, "the UTF-16 text is cut off");
    buffer_free(&cut.contents);
}

static void what_cannot_be_read_names_its_cause(void **state)
{
    struct error err;

    (void)state;
    assert_null(input_open(scratch_path("absent"), &no_options, &err));
    assert_string_equal(err.message, "No such file or directory");
    assert_null(input_open(".", &no_options, &err));
    assert_string_equal(err.message, "Is a directory");
    assert_unpacking_failed(unpack_with(BYTES_LITERAL("plain"), &(struct input_options){.member = "x"}),
                            "--member needs a zip or tar");
}

struct watch {
    uint64_t done, total;
    int calls_left;
};

static bool watch_progress(void *context, uint64_t done, uint64_t total)
{
    struct watch *watch = context;

    assert_true(done >= watch->done);
    *watch = (struct watch){done, total, watch->calls_left - 1};
    return watch->calls_left > 0;
}

static void progress_counts_stored_bytes(void **state)
{
    struct buffer plain = sample_text(LARGE);
    struct buffer packed = pack_gzip(buffer_bytes(&plain));
    struct watch watch = {.calls_left = 1000};
    const struct input_options options = {.progress = watch_progress, .context = &watch};
    struct unpacked read = {0};

    (void)state;
    read_to_end(input_open(scratch_write("t.gz", buffer_bytes(&packed)), &options, &read.error), &read);
    assert_unpacked_whole(read, buffer_bytes(&plain));
    assert_int_equal(watch.done, packed.size);
    assert_int_equal(watch.total, packed.size);
    buffer_free(&packed);
    buffer_free(&plain);
}

static void waiting_for_a_pipe_can_be_cancelled(void **state)
{
    struct watch watch = {.calls_left = 2};
    const struct input_options options = {.progress = watch_progress, .context = &watch};
    struct error err;

    (void)state;
    assert_int_equal(mkfifo(scratch_path("fifo"), 0600), 0);
    assert_null(input_open(scratch_path("fifo"), &options, &err));
    assert_int_equal(err.kind, ERROR_CANCELLED);
}

static void standard_input_may_be_a_pipe(void **state)
{
    struct buffer packed = pack_gzip(BYTES_LITERAL("piped"));
    const int saved = fcntl(STDIN_FILENO, F_DUPFD, 0);
    struct unpacked read = {0};
    int ends[2];

    (void)state;
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], packed.data, packed.size), packed.size);
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    read_to_end(input_open("-", &no_options, &read.error), &read);
    dup2(saved, STDIN_FILENO);
    assert_unpacked_whole(read, BYTES_LITERAL("piped"));
    buffer_free(&packed);
}

static void a_file_may_change_size_while_it_is_read(void **state)
{
    struct buffer plain = sample_text(LARGE);
    const char *path = scratch_write("changing", bytes_of(plain.data, LARGE / 2));
    struct unpacked grown = {0};
    struct unpacked shrunk = {0};
    struct input *input = input_open(path, &no_options, &grown.error);
    const int fd = open(path, O_WRONLY | O_APPEND);

    (void)state;
    assert_int_equal(write(fd, plain.data + LARGE / 2, LARGE / 2), LARGE / 2);
    close(fd);
    read_to_end(input, &grown);
    assert_unpacked_whole(grown, buffer_bytes(&plain));

    input = input_open(path, &no_options, &shrunk.error);
    assert_int_equal(truncate(path, LARGE / 2), 0);
    read_to_end(input, &shrunk);
    assert_int_equal(shrunk.contents.size, LARGE / 2);
    assert_contains(shrunk.damage, "shrank");
    buffer_free(&shrunk.contents);
    buffer_free(&plain);
}

static void assert_seeks_agree(struct input *input, struct bytes plain)
{
    uint64_t seed = 7;
    uint64_t size;

    assert_true(input_size(input, &size));
    assert_int_equal(size, plain.size);
    for (int i = 0; i < 200; i++) {
        const size_t offset = random_below(&seed, plain.size + plain.size / 10);
        const struct bytes expected = bytes_take(bytes_drop(plain, offset), 100);

        input_seek(input, offset);
        assert_int_equal(input_offset(input), MIN_OF(offset, plain.size));
        assert_true(bytes_equal(bytes_take(input_peek(input, 100), 100), expected));
        input_consume(input, expected.size);
    }
    input_close(input);
}

static void only_plain_inputs_can_seek(void **state)
{
    struct buffer plain = sample_text(LARGE);
    struct buffer packed = pack_gzip(BYTES_LITERAL("small"));
    struct error err;
    uint64_t size;

    (void)state;
    assert_seeks_agree(input_open_bytes(buffer_bytes(&plain), &no_options, &err), buffer_bytes(&plain));
    assert_seeks_agree(input_open(scratch_write("plain", buffer_bytes(&plain)), &no_options, &err),
                       buffer_bytes(&plain));
    struct input *input = input_open_bytes(buffer_bytes(&packed), &no_options, &err);

    assert_false(input_size(input, &size));
    input_close(input);
    buffer_free(&packed);
    buffer_free(&plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_and_padding_give_one_stream),
        cmocka_unit_test(a_cut_keeps_what_came_before_it),
        cmocka_unit_test(damage_after_the_data_is_reported_and_loses_nothing),
        cmocka_unit_test(a_wrong_gzip_checksum_is_noticed),
        cmocka_unit_test(wrappings_nest_up_to_a_limit),
        cmocka_unit_test(a_bomb_is_refused_early),
        cmocka_unit_test(utf16_becomes_utf8),
        cmocka_unit_test(what_cannot_be_read_names_its_cause),
        cmocka_unit_test(progress_counts_stored_bytes),
        cmocka_unit_test(waiting_for_a_pipe_can_be_cancelled),
        cmocka_unit_test(standard_input_may_be_a_pipe),
        cmocka_unit_test(a_file_may_change_size_while_it_is_read),
        cmocka_unit_test(only_plain_inputs_can_seek),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
