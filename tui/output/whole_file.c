#include "tui/output/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/memory.h"

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

/* Handlers have no other way to find the file. */
static struct {
    const char *volatile path;
    struct sigaction old_actions[COUNT_OF(fatal_signals)];
    memory_exhausted_handler *old_on_exhausted;
} unfinished;

static void remove_and_raise(int signal_number)
{
    unlink(unfinished.path);
    raise(signal_number);
}

static void remove_on_exhaustion(void)
{
    unlink(unfinished.path);
    unfinished.old_on_exhausted();
}

static void guard(const char *temporary_path)
{
    const struct sigaction action = {.sa_handler = remove_and_raise, .sa_flags = (int)SA_RESETHAND};

    unfinished.path = temporary_path;
    unfinished.old_on_exhausted = memory_on_exhausted(remove_on_exhaustion);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        sigaction(fatal_signals[i], NULL, &unfinished.old_actions[i]);
        if (unfinished.old_actions[i].sa_handler == SIG_DFL)
            sigaction(fatal_signals[i], &action, NULL);
    }
}

static void release(struct whole_file *file)
{
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &unfinished.old_actions[i], NULL);
    memory_on_exhausted(unfinished.old_on_exhausted);
    close(file->fd);
    free(file->temporary_path);
}

static bool cannot_write(const struct whole_file *file, struct error *err)
{
    if (errno == EEXIST)
        return fail_with(err, ERROR_IO, "%s exists; use --force to replace it", file->path);
    return fail_with(err, ERROR_IO, "cannot write %s: %s", file->path, strerror(errno));
}

static bool is_free_to_take(const struct whole_file *file, const char *input_path, struct error *err)
{
    struct stat existing, input;

    if (!*file->path || strcmp(file->path, "-") == 0)
        return fail_with(err, ERROR_USAGE, "the output must be a named file");
    if (stat(file->path, &existing) != 0)
        return true;
    if ((strcmp(input_path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(input_path, &input)) == 0 &&
        input.st_dev == existing.st_dev && input.st_ino == existing.st_ino)
        return fail_with(err, ERROR_IO, "%s is the trace itself, which is never overwritten", file->path);
    if (!S_ISREG(existing.st_mode))
        return fail_with(err, ERROR_IO, "%s is not a plain file", file->path);
    errno = EEXIST;
    return file->may_replace || cannot_write(file, err);
}

bool whole_file_open(struct whole_file *file, const char *path, const char *input_path, bool may_replace,
                     struct error *err)
{
    const char *slash = strrchr(path, '/');

    *file = (struct whole_file){.path = path, .may_replace = may_replace};
    if (!is_free_to_take(file, input_path, err))
        return false;
    file->temporary_path = memory_printf("%.*s.tracetty-XXXXXX", slash ? (int)(slash + 1 - path) : 0, path);
    file->fd = mkostemp(file->temporary_path, O_CLOEXEC);
    if (file->fd < 0) {
        cannot_write(file, err);
        free(file->temporary_path);
        return false;
    }
    guard(file->temporary_path);
    return true;
}

bool whole_file_write(struct whole_file *file, struct bytes part, struct error *err)
{
    while (part.size) {
        const ssize_t written = write(file->fd, part.data, part.size);

        if (written < 0 && errno != EINTR)
            return cannot_write(file, err);
        part = bytes_drop(part, (size_t)MAX_OF(written, 0));
    }
    return true;
}

static bool take_name(const struct whole_file *file)
{
    if (file->may_replace)
        return rename(file->temporary_path, file->path) == 0;
    if (renameat2(AT_FDCWD, file->temporary_path, AT_FDCWD, file->path, RENAME_NOREPLACE) == 0)
        return true;
    /* NFS has no such flag, but a link never replaces a file either. */
    return errno == EINVAL && link(file->temporary_path, file->path) == 0 &&
           unlink(file->temporary_path) == 0;
}

bool whole_file_commit(struct whole_file *file, struct error *err)
{
    const mode_t mask = umask(0);

    umask(mask);
    fchmod(file->fd, DEFFILEMODE & ~mask);
    if (fsync(file->fd) != 0 || !take_name(file)) {
        cannot_write(file, err);
        whole_file_discard(file);
        return false;
    }
    release(file);
    return true;
}

void whole_file_discard(struct whole_file *file)
{
    unlink(file->temporary_path);
    release(file);
}
