#include <stdio.h>

#include "tests/input/pack.h"
#include "tests/support/test.h"

struct file {
    const char *name; /* a folder's ends with / */
    struct bytes contents;
};

/* Adds one file, or the archive's end if `file` has no name. */
typedef void archive_kind(struct buffer *archive, const struct file *file);

#define TEXT_FILE(name, text) ((struct file){name, BYTES_LITERAL(text)})
#define ARCHIVE_OF(kind, ...) make_archive(kind, (const struct file[]){__VA_ARGS__, {0}})

static void tar(struct buffer *archive, const struct file *file)
{
    char header[512] = {0};
    unsigned sum = 0;

    if (file->name) {
        snprintf(header, 100, "%s", file->name);
        snprintf(header + 124, 12, "%011o", (unsigned)file->contents.size);
        memset(header + 148, ' ', 8);
        header[156] = bytes_end_with(bytes_of_text(file->name), BYTES_LITERAL("/")) ? '5' : '0';
        snprintf(header + 257, 9, "ustar%c00", 0);
        for (size_t i = 0; i < sizeof header; i++)
            sum += (uint8_t)header[i];
        snprintf(header + 148, 8, "%06o", sum);
    }
    buffer_add(archive, bytes_of(header, sizeof header));
    buffer_add(archive, file->contents);
    while (archive->size % sizeof header)
        buffer_add_byte(archive, 0);
}

static void add_le32(struct buffer *archive, size_t value)
{
    for (int shift = 0; shift < 32; shift += 8)
        buffer_add_byte(archive, (uint8_t)(value >> shift));
}

/* A zip entry holds the same deflated bytes and checksum as a gzip file. */
static void zip(struct buffer *archive, const struct file *file)
{
    if (!file->name) {
        buffer_printf(archive, "PK\5\6%18s", "");
        return;
    }
    struct buffer gzip = pack_gzip(file->contents);
    const struct bytes deflated = bytes_of(gzip.data + 10, gzip.size - 18);

    buffer_add(archive, BYTES_LITERAL("PK\3\4\x14\0\0\0\x08\0\0\0\0\0"));
    buffer_add(archive, bytes_of(gzip.data + gzip.size - 8, 4));
    add_le32(archive, deflated.size);
    add_le32(archive, file->contents.size);
    add_le32(archive, strlen(file->name));
    buffer_add_text(archive, file->name);
    buffer_add(archive, deflated);
    buffer_free(&gzip);
}

static archive_kind *const kinds[] = {tar, zip};

static struct buffer make_archive(archive_kind *add, const struct file *files)
{
    struct buffer archive = {0};

    do
        add(&archive, files);
    while (files++->name);
    return archive;
}

static bool starts_with_line(struct bytes head)
{
    return bytes_start_with(head, BYTES_LITERAL("line"));
}

static struct unpacked unpack_member(const struct buffer *archive, const char *member)
{
    return unpack_with(buffer_bytes(archive),
                       &(struct input_options){.member = member, .is_trace = starts_with_line});
}

static void the_only_trace_is_found_among_other_files(void **state)
{
    struct buffer trace = sample_text(400 * 1000);

    (void)state;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct buffer archive = ARCHIVE_OF(kinds[i], TEXT_FILE("README", "hello"), TEXT_FILE("out/", ""),
                                           {"out/t", buffer_bytes(&trace)}, TEXT_FILE("empty", ""));
        struct buffer packed = pack_xz(buffer_bytes(&archive));

        assert_unpacked_whole(unpack_member(&archive, NULL), buffer_bytes(&trace));
        assert_unpacked_whole(unpack_member(&packed, NULL), buffer_bytes(&trace));
        buffer_free(&packed);
        buffer_free(&archive);
    }
    buffer_free(&trace);
}

static void several_traces_are_listed_and_one_can_be_named(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct buffer archive = ARCHIVE_OF(kinds[i], TEXT_FILE("./a", "line a"), TEXT_FILE("notes", "hello"),
                                           TEXT_FILE("run/b", "line b"), TEXT_FILE("runs", "line c"));

        assert_unpacking_failed(unpack_member(&archive, NULL), "the archive holds 3 traces: a, run/b, runs");
        assert_unpacking_failed(unpack_member(&archive, "c"), "no trace named c; it holds a, run/b, runs");
        assert_unpacked_whole(unpack_member(&archive, "a"), BYTES_LITERAL("line a"));
        assert_unpacked_whole(unpack_member(&archive, "./run/b"), BYTES_LITERAL("line b"));
        assert_unpacked_whole(unpack_member(&archive, "run"), BYTES_LITERAL("line b"));
        assert_unpacked_whole(unpack_member(&archive, "notes"), BYTES_LITERAL("hello"));
        buffer_free(&archive);
    }
}

static void a_long_list_says_how_many_it_leaves_out(void **state)
{
    struct file files[101] = {0};

    (void)state;
    for (size_t i = 0; i + 1 < COUNT_OF(files); i++)
        files[i] = TEXT_FILE("a-name-of-18-bytes", "line");
    struct buffer archive = make_archive(zip, files);

    assert_unpacking_failed(unpack_member(&archive, NULL), "a-name-of-18-bytes and 65 more");
    buffer_free(&archive);
}

static void members_may_be_compressed_or_archives_themselves(void **state)
{
    struct buffer packed = pack_gzip(BYTES_LITERAL("line inner"));
    struct buffer inner = ARCHIVE_OF(tar, {"t.gz", buffer_bytes(&packed)});
    struct buffer outer =
        ARCHIVE_OF(zip, {"in.tar", buffer_bytes(&inner)}, TEXT_FILE("wide", "\xff\xfel\0i\0n\0e\0"));

    (void)state;
    assert_unpacked_whole(unpack_member(&inner, NULL), BYTES_LITERAL("line inner"));
    assert_unpacking_failed(unpack_member(&outer, NULL), "2 traces: in.tar/t.gz, wide");
    assert_unpacked_whole(unpack_member(&outer, "in.tar/t.gz"), BYTES_LITERAL("line inner"));
    assert_unpacked_whole(unpack_member(&outer, "wide"), BYTES_LITERAL("line"));
    buffer_free(&outer);
    buffer_free(&inner);
    buffer_free(&packed);
}

static void a_cut_archive_keeps_what_came_before(void **state)
{
    struct buffer trace = sample_text(40 * 1000);

    (void)state;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct buffer archive = ARCHIVE_OF(kinds[i], {"t", buffer_bytes(&trace)});

        archive.size /= 2;
        struct unpacked cut = unpack_member(&archive, NULL);

        assert_contains(cut.damage, "could not be read to its end");
        assert_in_range(cut.contents.size, 19000, 21000);
        assert_true(bytes_start_with(buffer_bytes(&trace), buffer_bytes(&cut.contents)));
        buffer_free(&cut.contents);
        buffer_free(&archive);
    }
    buffer_free(&trace);
}

static void an_archive_without_a_trace_is_an_error(void **state)
{
    struct buffer archive = ARCHIVE_OF(zip, TEXT_FILE("notes", "hello"));

    (void)state;
    assert_unpacking_failed(unpack_member(&archive, NULL), "holds no trace");
    archive.size = 10;
    assert_unpacking_failed(unpack_member(&archive, NULL), "no trace could be read: the zip");
    buffer_free(&archive);
}

static void a_changed_byte_never_passes_for_the_original(void **state)
{
    struct buffer trace = sample_text(600);
    struct buffer archive = ARCHIVE_OF(zip, {"t", buffer_bytes(&trace)});

    (void)state;
    for (size_t i = 4; i < archive.size; i++) {
        archive.data[i] ^= 0x10;
        struct unpacked read = unpack_member(&archive, NULL);

        assert_true(read.error.kind || read.damage[0] ||
                    bytes_equal(buffer_bytes(&read.contents), buffer_bytes(&trace)));
        archive.data[i] ^= 0x10;
        buffer_free(&read.contents);
    }
    buffer_free(&archive);
    buffer_free(&trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_only_trace_is_found_among_other_files),
        cmocka_unit_test(several_traces_are_listed_and_one_can_be_named),
        cmocka_unit_test(a_long_list_says_how_many_it_leaves_out),
        cmocka_unit_test(members_may_be_compressed_or_archives_themselves),
        cmocka_unit_test(a_cut_archive_keeps_what_came_before),
        cmocka_unit_test(an_archive_without_a_trace_is_an_error),
        cmocka_unit_test(a_changed_byte_never_passes_for_the_original),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
