#include "sql/script.h"

#include <errno.h>
#include <stdio.h>

static bool read_all(const char *path, struct buffer *text, struct error *err)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    size_t count = BUFSIZ;
    bool is_text = true;

    while (file && count == BUFSIZ && is_text) {
        uint8_t *room = buffer_room(text, BUFSIZ);

        count = fread(room, 1, BUFSIZ, file);
        text->size += count;
        is_text = !memchr(room, '\0', count);
    }
    const int problem = !file || ferror(file) ? errno : 0;

    if (file && file != stdin)
        fclose(file);
    if (problem)
        return fail_with(err, ERROR_IO, "cannot read %s: %s", path, strerror(problem));
    return is_text || fail_with(err, ERROR_FORMAT, "%s is not SQL in UTF-8: it holds a NUL byte", path);
}

char *script_read(const char *path, struct error *err)
{
    const struct bytes mark = BYTES_LITERAL("\xEF\xBB\xBF");
    struct buffer text = {0};
    char *script = NULL;

    if (read_all(path, &text, err)) {
        const struct bytes all = buffer_bytes(&text);
        script = memory_copy_text(bytes_drop(all, bytes_start_with(all, mark) ? mark.size : 0));
    }
    buffer_free(&text);
    return script;
}

struct script_place script_locate(const char *script, size_t offset)
{
    const char *line = script;
    size_t number = 1;

    for (const char *at = script; at < script + offset; at++) {
        if (*at == '\n') {
            line = at + 1;
            number++;
        }
    }
    const struct bytes text = bytes_of(line, strcspn(line, "\r\n"));
    return (struct script_place){number, text, MIN_OF((size_t)(script + offset - line), text.size)};
}
