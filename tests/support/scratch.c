#include "tests/support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "model/arena.h"
#include "tests/support/test.h"

static char *folder;
static pid_t folder_owner;
static struct arena paths;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    if (getpid() == folder_owner)
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!folder) {
        const char *parent = getenv("TMPDIR");

        folder = memory_printf("%s/tracetty-test-XXXXXX", parent ? parent : "/tmp");
        folder_owner = getpid();
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    char *path = memory_printf("%s/%s", folder, name);
    const struct bytes kept = arena_copy(&paths, bytes_of_text(path));

    free(path);
    return (const char *)kept.data;
}

void test_write_file(const char *path, struct bytes contents)
{
    FILE *file = fopen(path, "wb");

    assert_non_null(file);
    assert_true(!contents.size || fwrite(contents.data, contents.size, 1, file) == 1);
    assert_int_equal(fclose(file), 0);
}

const char *scratch_write(const char *name, struct bytes contents)
{
    const char *path = scratch_path(name);

    test_write_file(path, contents);
    return path;
}

struct buffer test_read_file(const char *path)
{
    struct buffer contents = {0};
    FILE *file = fopen(path, "rb");

    if (!file)
        fail_msg("cannot open %s", path);
    for (size_t got; file && (got = fread(buffer_room(&contents, BUFSIZ), 1, BUFSIZ, file));)
        contents.size += got;
    if (file)
        fclose(file);
    return contents;
}
