#include "tui/cli/memory_guard.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "model/memory.h"

/* Thread stacks count towards the cap, but are hardly touched. */
enum {
    UNTOUCHED_ALLOWANCE = 48 << 20
};

static char message[128] = "tracetty: out of memory\n";

void memory_guard_advise(const char *advice)
{
    snprintf(message, sizeof message, "tracetty: out of memory; %s\n", advice);
}

static _Noreturn void say_so_and_exit(void)
{
    const ssize_t written = write(STDERR_FILENO, message, strlen(message));

    (void)written;
    _exit(EXIT_FAILURE);
}

/* What follows `prefix` on the first line of the file that starts with it, or NULL. Free the result. */
static char *line_after(const char *path, const char *prefix)
{
    FILE *file = fopen(path, "re");
    char line[1024];
    char *found = NULL;

    while (file && !found && fgets(line, sizeof line, file))
        if (strncmp(line, prefix, strlen(prefix)) == 0)
            found = memory_copy_text(bytes_drop(bytes_of(line, strcspn(line, "\n")), strlen(prefix)));
    if (file)
        fclose(file);
    return found;
}

static uint64_t number_after(const char *path, const char *prefix, uint64_t otherwise)
{
    char *text = line_after(path, prefix);
    char *end = text;
    const uint64_t number = text ? strtoull(text, &end, 10) : 0;
    const bool found = end != text;

    free(text);
    return found ? number : otherwise;
}

static uint64_t control_group_limit(void)
{
    uint64_t limit = number_after("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", UINT64_MAX);
    char *group = line_after("/proc/self/cgroup", "0::");

    for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
        *end = '\0';
        char *path = memory_printf("/sys/fs/cgroup%s/memory.max", group);
        limit = MIN_OF(limit, number_after(path, "", UINT64_MAX));
        free(path);
    }
    free(group);
    return limit;
}

void memory_guard_start(void)
{
    memory_on_exhausted(say_so_and_exit);
    const uint64_t available_kib = number_after("/proc/meminfo", "MemAvailable:", 0);
    const uint64_t swap_kib = number_after("/proc/meminfo", "SwapFree:", 0);
    /* Nothing but a sanitizer's shadow memory is large at this point. */
    const uint64_t mapped_kib = number_after("/proc/self/status", "VmData:", 0);
    const uint64_t group_limit = control_group_limit();
    struct rlimit cap;

    if (!available_kib || getrlimit(RLIMIT_DATA, &cap) != 0)
        return;
    const uint64_t most =
        MIN_OF((available_kib + swap_kib) * 1024, group_limit) + mapped_kib * 1024 + UNTOUCHED_ALLOWANCE;

    cap.rlim_cur = MIN_OF(cap.rlim_cur, most);
    setrlimit(RLIMIT_DATA, &cap);
}
