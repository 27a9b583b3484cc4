#include "tests/viewer/pty.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/test.h"

enum {
    GIVE_UP_MS = 30000,
    QUIET_MS = 500,
    EXIT_NOT_RUN = 127
};

static void report(int fd, int number)
{
    if (write(fd, &number, sizeof number) != sizeof number)
        _exit(EXIT_NOT_RUN);
}

static _Noreturn void run_job(int terminal, const char *line)
{
    static const char *const unwanted[] = {"LC_ALL", "LC_CTYPE", "NO_COLOR", "LINES", "COLUMNS"};
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGTTOU};

    setpgid(0, 0);
    tcsetpgrp(terminal, getpid());
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], SIG_DFL);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(terminal, fd);
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        unsetenv(unwanted[i]);
    setenv("TERM", "xterm-256color", true);
    setenv("LANG", "C.UTF-8", true);
    execl("/bin/sh", "sh", "-c", line, (char *)NULL);
    _exit(EXIT_NOT_RUN);
}

/* Ctrl-Z stops only a job whose parent is in its session. This shell does not pass on a hang-up. */
static _Noreturn void run_shell(const struct pty *pty, int reports, const char *line)
{
    int status = 0;

    close(pty->master);
    setsid();
    ioctl(pty->slave, TIOCSCTTY, 0);
    signal(SIGHUP, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);

    const pid_t job = fork();

    if (job == 0)
        run_job(pty->slave, line);
    report(reports, job);
    while (waitpid(job, &status, WUNTRACED) == job)
        report(reports, status);
    /* Leaving would hang up the terminal, whose modes are yet to be checked. */
    for (;;)
        pause();
}

/* False if nothing came in time. */
static bool read_output(struct pty *pty, int timeout_ms)
{
    enum {
        READ_SIZE = 4096
    };

    if (poll(&(struct pollfd){.fd = pty->master, .events = POLLIN}, 1, timeout_ms) <= 0)
        return false;

    const ssize_t size = read(pty->master, buffer_room(&pty->output, READ_SIZE), READ_SIZE);

    pty->output.size += (size_t)MAX_OF(size, 0);
    return size > 0;
}

int pty_status(struct pty *pty)
{
    struct pollfd sources[] = {{.fd = pty->reports, .events = POLLIN}, {.fd = pty->master, .events = POLLIN}};
    int status = 0;

    while (sources[0].revents == 0) {
        assert_true(poll(sources, COUNT_OF(sources), GIVE_UP_MS) > 0);
        read_output(pty, 0);
    }
    assert_int_equal(read(pty->reports, &status, sizeof status), sizeof status);
    if (pty->program > 0 && !WIFSTOPPED(status))
        pty->program = 0;
    return status;
}

void pty_start(struct pty *pty, const char *line, int width, int height)
{
    int reports[2];

    pty_end(pty);
    setenv("XDG_STATE_HOME", scratch_path("state"), true);
    pty->master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(pty->master >= 0 && grantpt(pty->master) == 0 && unlockpt(pty->master) == 0);
    pty->slave = open(ptsname(pty->master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(tcgetattr(pty->slave, &pty->modes_before), 0);
    assert_int_equal(pipe2(reports, O_CLOEXEC), 0);
    pty_resize(pty, width, height);
    pty->shell = fork();
    if (pty->shell == 0)
        run_shell(pty, reports[1], line);
    close(reports[1]);
    pty->reports = reports[0];
    pty->program = pty_status(pty);
}

void pty_end(struct pty *pty)
{
    if (pty->shell <= 0)
        return;
    if (pty->program > 0)
        kill(-pty->program, SIGKILL);
    kill(pty->shell, SIGKILL);
    waitpid(pty->shell, NULL, 0);
    pty_hang_up(pty);
    close(pty->slave);
    close(pty->reports);
    buffer_free(&pty->output);
    *pty = (struct pty){0};
}

void pty_forget(struct pty *pty)
{
    pty->output.size = 0;
}

void pty_type(struct pty *pty, const char *keys)
{
    pty_forget(pty);
    assert_int_equal(write(pty->master, keys, strlen(keys)), strlen(keys));
}

void pty_resize(struct pty *pty, int width, int height)
{
    const struct winsize size = {.ws_row = (unsigned short)height, .ws_col = (unsigned short)width};

    pty_forget(pty);
    assert_int_equal(ioctl(pty->master, TIOCSWINSZ, &size), 0);
}

void pty_hang_up(struct pty *pty)
{
    if (pty->master >= 0)
        close(pty->master);
    pty->master = -1;
}

const char *pty_expect(struct pty *pty, const char *text)
{
    while (!strstr(buffer_text(&pty->output), text)) {
        if (!read_output(pty, GIVE_UP_MS))
            fail_msg("\"%s\" never came after:\n%s", text, buffer_text(&pty->output));
    }
    return buffer_text(&pty->output);
}

const char *pty_frame(struct pty *pty)
{
    return pty_expect(pty, "\033[?2026l");
}

bool pty_stays_quiet(struct pty *pty)
{
    return !read_output(pty, QUIET_MS);
}

bool pty_is_restored(const struct pty *pty)
{
    struct termios modes;

    return tcgetattr(pty->slave, &modes) == 0 && modes.c_lflag == pty->modes_before.c_lflag &&
           modes.c_iflag == pty->modes_before.c_iflag && modes.c_oflag == pty->modes_before.c_oflag;
}
