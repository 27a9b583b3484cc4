#include "tests/support/run.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/test.h"

static char *text_of_file(const char *path)
{
    struct buffer contents = test_read_file(path);

    buffer_text(&contents);
    return (char *)contents.data;
}

static struct run_result run(const char *program, struct bytes standard_input, const char *const arguments[])
{
    const char *out = scratch_write("standard-output", bytes_of(NULL, 0));
    const char *err = scratch_write("standard-error", bytes_of(NULL, 0));
    VECTOR(const char *) words = {0};
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status;

    vector_push(&words, program);
    do
        vector_push(&words, *arguments);
    while (*arguments++);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, scratch_write("standard-input", standard_input),
                                     O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY, 0);
    assert_int_equal(posix_spawn(&child, program, &actions, NULL, (char *const *)words.items, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    posix_spawn_file_actions_destroy(&actions);
    vector_free(&words);
    return (struct run_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                               text_of_file(out), text_of_file(err)};
}

static const char *program_path(void)
{
    setenv("TRACETTY", "build/tracetty", false);
    const char *path = getenv("TRACETTY");
    return path ? path : "";
}

struct run_result run_tracetty(struct bytes standard_input, const char *const arguments[])
{
    return run(program_path(), standard_input, arguments);
}

struct run_result run_shell(const char *line)
{
    program_path();
    return run("/bin/sh", bytes_of(NULL, 0), (const char *const[]){"-c", line, NULL});
}

void run_result_free(struct run_result *result)
{
    free(result->out);
    free(result->err);
}

void assert_run_fails(struct run_result result, int status, const char *message)
{
    assert_contains(result.err, message);
    assert_int_equal(result.status, status);
    run_result_free(&result);
}
