#include "model/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "model/memory.h"

struct spill {
    int fd;
    int failure; /* an errno */
    uint64_t size;
};

/* Not /tmp, which is often kept in memory. */
static const char *folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/var/tmp";
}

static bool fail_to_write(int failure, struct error *err)
{
    error_set(err, ERROR_IO, -1, "cannot write a temporary file in %s: %s", folder(), strerror(failure));
    err->hint = "--from and --to need room on a disk; set TMPDIR to a folder that has it";
    return false;
}

struct spill *spill_open(struct error *err)
{
    char *path = memory_printf("%s/tracetty-XXXXXX", folder());
    const int fd = mkostemp(path, O_CLOEXEC);
    struct spill *spill = NULL;

    if (fd < 0) {
        fail_to_write(errno, err);
    } else {
        unlink(path);
        spill = memory_zeroed(1, sizeof *spill);
        spill->fd = fd;
    }
    free(path);
    return spill;
}

void spill_close(struct spill *spill)
{
    if (spill)
        close(spill->fd);
    free(spill);
}

uint64_t spill_write(struct spill *spill, struct bytes written)
{
    const uint64_t offset = spill->size;

    spill->size += written.size;
    while (written.size && !spill->failure) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(spill->fd, written.data, written.size));

        if (count <= 0)
            spill->failure = count < 0 ? errno : ENOSPC;
        else
            written = bytes_drop(written, (size_t)count);
    }
    return offset;
}

bool spill_check(const struct spill *spill, struct error *err)
{
    return !spill || !spill->failure || fail_to_write(spill->failure, err);
}

void spill_read(const struct spill *spill, uint64_t offset, void *into, size_t size)
{
    /* The file stands in for memory, so losing it is losing memory. */
    if (TEMP_FAILURE_RETRY(pread(spill->fd, into, size, (off_t)offset)) != (ssize_t)size)
        memory_exhausted();
}
