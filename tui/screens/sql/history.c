#include "tui/screens/sql/history.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tui/output/whole_file.h"
#include "tui/text/text.h"

enum {
    /* The file is cut back to this many when it has twice as many. */
    KEPT_ENTRIES = 1000
};

static char *find_path(void)
{
    const char *const state = getenv("XDG_STATE_HOME");
    const char *const home = getenv("HOME");

    if (state && state[0] == '/')
        return memory_printf("%s/tracetty/sql_history", state);
    return home && home[0] ? memory_printf("%s/.local/state/tracetty/sql_history", home) : NULL;
}

/* An entry is one line, in which a newline is \n and a backslash is \\. */
static void add_line(struct buffer *out, const char *sql)
{
    for (; *sql; sql++) {
        if (*sql == '\n' || *sql == '\\')
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, *sql == '\n' ? 'n' : (uint8_t)*sql);
    }
    buffer_add_byte(out, '\n');
}

static char *entry_of_line(const char *line)
{
    struct buffer sql = {0};

    for (; *line && *line != '\n'; line++) {
        const bool is_escape = line[0] == '\\' && (line[1] == 'n' || line[1] == '\\');

        line += is_escape;
        buffer_add_byte(&sql, is_escape && *line == 'n' ? '\n' : (uint8_t)*line);
    }
    return (char *)buffer_text(&sql);
}

static void read_entries(struct history *history)
{
    FILE *file = fopen(history->path, "re");
    char *line = NULL;
    size_t size = 0;

    if (!file)
        return;
    while (getline(&line, &size, file) > 0) {
        if (line[0] != '\n')
            vector_push(&history->entries, entry_of_line(line));
    }
    free(line);
    fclose(file);
}

/* If this fails, the file only stays long. */
static void shorten_file(const struct history *history)
{
    struct buffer lines = {0};
    struct whole_file file;
    struct error err;

    if (!whole_file_open(&file, history->path, "", true, &err))
        return;
    for (size_t i = history->entries.count - KEPT_ENTRIES; i < history->entries.count; i++)
        add_line(&lines, history->entries.items[i]);
    if (!whole_file_write(&file, buffer_bytes(&lines), &err))
        whole_file_discard(&file);
    else if (whole_file_commit(&file, &err))
        chmod(history->path, S_IRUSR | S_IWUSR);
    buffer_free(&lines);
}

void history_open(struct history *history)
{
    *history = (struct history){.path = find_path()};
    if (history->path)
        read_entries(history);
    if (history->path && history->entries.count >= 2 * (size_t)KEPT_ENTRIES)
        shorten_file(history);
    history_rewind(history);
}

void history_close(struct history *history)
{
    for (size_t i = 0; i < history->entries.count; i++)
        free(history->entries.items[i]);
    vector_free(&history->entries);
    free(history->draft);
    free(history->path);
}

/* A failure shows when the file is opened. */
static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

/* One write to the end of the file, so that viewers that run at once do not lose each other's entries. */
static bool append_to_file(char *path, const char *sql)
{
    struct buffer line = {0};

    make_folders(path);
    const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);

    if (fd < 0)
        return false;
    add_line(&line, sql);
    const bool is_written = write(fd, line.data, line.size) == (ssize_t)line.size;

    buffer_free(&line);
    return close(fd) == 0 && is_written;
}

bool history_add(struct history *history, const char *sql)
{
    const bool is_repeat = history->entries.count && strcmp(*vector_last(&history->entries), sql) == 0;

    if (!is_repeat)
        vector_push(&history->entries, memory_copy_text(bytes_of_text(sql)));
    history_rewind(history);
    return is_repeat || !history->path || append_to_file(history->path, sql);
}

const char *history_step(struct history *history, enum history_step step, const char *present)
{
    const size_t count = history->entries.count;

    if (history->place == count) {
        free(history->draft);
        history->draft = memory_copy_text(bytes_of_text(present));
    }
    if (step == HISTORY_NEWER) {
        if (history->place == count)
            return NULL;
        return ++history->place == count ? history->draft : history->entries.items[history->place];
    }
    for (size_t place = history->place; place-- > 0;) {
        const char *const entry = history->entries.items[place];

        if (strcmp(entry, present) != 0 &&
            (step == HISTORY_OLDER || text_contains(text_of(entry), text_of(history->draft)))) {
            history->place = place;
            return entry;
        }
    }
    return NULL;
}

void history_rewind(struct history *history)
{
    history->place = history->entries.count;
}
