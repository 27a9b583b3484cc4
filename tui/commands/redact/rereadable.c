#include "tui/commands/redact/rereadable.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_all(FILE *from, FILE *to)
{
    char block[BUFSIZ];

    for (size_t size; (size = fread(block, 1, sizeof block, from)) > 0;)
        if (fwrite(block, 1, size, to) != size)
            return false;
    return !ferror(from) && fflush(to) == 0;
}

bool rereadable_open(struct rereadable *source, const char *path, struct error *err)
{
    const bool is_standard_input = strcmp(path, "-") == 0;
    struct stat status;

    *source = (struct rereadable){path, NULL};
    /* What is wrong with any other path is for the first reading to say. */
    if (is_standard_input ? isatty(STDIN_FILENO) : stat(path, &status) != 0 || !S_ISFIFO(status.st_mode))
        return !is_standard_input ||
               fail_with(err, ERROR_IO, "it is a terminal; pipe a trace in, or name a file");

    FILE *pipe = is_standard_input ? stdin : fopen(path, "rbe");
    source->copy = pipe ? tmpfile() : NULL;
    const bool copied = source->copy && copy_all(pipe, source->copy);
    if (!copied) {
        error_set(err, ERROR_IO, -1, "cannot save it in a temporary file: %s", strerror(errno));
        rereadable_close(source);
    }
    if (pipe && !is_standard_input)
        fclose(pipe);
    return copied;
}

struct input *rereadable_read(const struct rereadable *source, const struct input_options *options,
                              struct error *err)
{
    if (!source->copy)
        return input_open(source->path, options, err);
    if (dup2(fileno(source->copy), STDIN_FILENO) >= 0 && lseek(STDIN_FILENO, 0, SEEK_SET) == 0)
        return input_open("-", options, err);
    error_set(err, ERROR_IO, -1, "cannot read it again: %s", strerror(errno));
    return NULL;
}

void rereadable_close(struct rereadable *source)
{
    if (source->copy)
        fclose(source->copy);
    source->copy = NULL;
}
