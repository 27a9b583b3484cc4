#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "tui/cli/arguments.h"
#include "tui/cli/help.h"
#include "tui/cli/memory_guard.h"
#include "tui/cli/report.h"

enum {
    EXIT_WRONG_CALL = 2
};

static bool run(const struct invocation *invocation, struct error *err)
{
    if (!invocation_option(invocation, "help"))
        return invocation->command->run(invocation, err);
    help_write(stdout, invocation->command);
    return true;
}

static bool finish_output(struct error *err)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    return errno == EPIPE || fail_with(err, ERROR_IO, "cannot write the output: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    struct invocation invocation = {0};
    struct error err = {0};
    bool succeeded = true;

    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is a write error like any other */
    memory_guard_start();
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        puts("tracetty " TRACETTY_VERSION);
    else
        succeeded = arguments_parse(argc, argv, &invocation, &err) && run(&invocation, &err);
    succeeded = succeeded && finish_output(&err);
    if (!succeeded)
        report_error(&err);
    if (!succeeded && err.kind == ERROR_USAGE) {
        fputs("Try '", stderr);
        help_write_name(stderr, invocation.command);
        fputs(" --help'.\n", stderr);
    }
    invocation_free(&invocation);
    return succeeded ? EXIT_SUCCESS : err.kind == ERROR_USAGE ? EXIT_WRONG_CALL : EXIT_FAILURE;
}
