#include "tui/terminal/guard.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "model/memory.h"
#include "tui/terminal/doorbell.h"

static const int forwarded_signals[] = {SIGHUP, SIGINT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH};
static const int fatal_signals[] = {SIGQUIT, SIGILL, SIGABRT, SIGFPE, SIGSEGV, SIGBUS};

/* Static because a signal handler can be given nothing else. */
static struct {
    volatile sig_atomic_t is_armed;
    int terminal_fd;
    struct termios modes;
    char reset[256];
    char spare_stack[64 * 1024];
    memory_exhausted_handler *former_exhausted;
    struct doorbell signals;
    struct doorbell held_errors;
    int real_stderr; /* -1 when standard error is not held back */
    struct sigaction former_forwarded[COUNT_OF(forwarded_signals)];
    struct sigaction former_fatal[COUNT_OF(fatal_signals)];
} guard;

static void release_stderr(void)
{
    char text[512];

    if (guard.real_stderr < 0)
        return;
    dup2(guard.real_stderr, STDERR_FILENO);
    close(guard.real_stderr);
    guard.real_stderr = -1;
    for (ssize_t size; (size = read(guard.held_errors.read_fd, text, sizeof text)) > 0;) {
        if (write(STDERR_FILENO, text, (size_t)size) < 0)
            break;
    }
    doorbell_close(&guard.held_errors);
}

static void restore_terminal(void)
{
    if (!guard.is_armed)
        return;
    guard.is_armed = false;
    if (write(guard.terminal_fd, guard.reset, strlen(guard.reset)) >= 0)
        tcsetattr(guard.terminal_fd, TCSAFLUSH, &guard.modes);
    release_stderr();
}

static void set_handlers(const int *signals, size_t count, const struct sigaction *actions)
{
    for (size_t i = 0; i < count; i++)
        sigaction(signals[i], &actions[i], NULL);
}

static void on_fatal_signal(int number)
{
    restore_terminal();
    set_handlers(fatal_signals, COUNT_OF(fatal_signals), guard.former_fatal);
    raise(number);
}

static void on_forwarded_signal(int number)
{
    const int saved_errno = errno;

    doorbell_ring(&guard.signals, (uint8_t)number);
    errno = saved_errno;
}

static void catch_signals(const int *signals, size_t count, void (*handler)(int), struct sigaction *former)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_ONSTACK};

    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < count; i++)
        sigaction(signals[i], &action, &former[i]);
}

/* The handler needs a stack of its own to run after an overflow. A sanitizer may have given it one. */
static void use_spare_stack(void)
{
    stack_t present;

    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = guard.spare_stack, .ss_size = sizeof guard.spare_stack}, NULL);
}

static void on_memory_exhausted(void)
{
    restore_terminal();
    guard.former_exhausted();
}

int guard_install(int terminal_fd)
{
    guard.terminal_fd = terminal_fd;
    guard.real_stderr = -1;
    if (tcgetattr(terminal_fd, &guard.modes) != 0 || !doorbell_open(&guard.signals))
        return -1;
    catch_signals(forwarded_signals, COUNT_OF(forwarded_signals), on_forwarded_signal,
                  guard.former_forwarded);
    catch_signals(fatal_signals, COUNT_OF(fatal_signals), on_fatal_signal, guard.former_fatal);
    use_spare_stack();
    guard.former_exhausted = memory_on_exhausted(on_memory_exhausted);
    atexit(restore_terminal);
    return guard.signals.read_fd;
}

void guard_arm(const char *reset)
{
    snprintf(guard.reset, sizeof guard.reset, "%s", reset);
    if (isatty(STDERR_FILENO) && doorbell_open(&guard.held_errors)) {
        guard.real_stderr = dup(STDERR_FILENO);
        dup2(guard.held_errors.write_fd, STDERR_FILENO);
    }
    guard.is_armed = true;
}

int guard_next_signal(void)
{
    return doorbell_next(&guard.signals);
}

void guard_stop_process(void)
{
    struct sigaction ours;
    const int stop = SIGTSTP;

    catch_signals(&stop, 1, SIG_DFL, &ours);
    kill(0, stop);
    set_handlers(&stop, 1, &ours);
}

void guard_remove(void)
{
    guard.is_armed = false;
    release_stderr();
    set_handlers(forwarded_signals, COUNT_OF(forwarded_signals), guard.former_forwarded);
    set_handlers(fatal_signals, COUNT_OF(fatal_signals), guard.former_fatal);
    memory_on_exhausted(guard.former_exhausted);
    doorbell_close(&guard.signals);
}
