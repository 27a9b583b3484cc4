/* The viewer: the app on a real terminal. */
#include <unistd.h>

#include "tui/app/session.h"
#include "tui/cli/loading.h"
#include "tui/commands/query/packages.h"
#include "tui/commands/summary/summary.h"
#include "tui/commands/view/views.h"
#include "tui/terminal/terminal.h"

static void host_size(void *host, int *width, int *height)
{
    terminal_size(host, width, height);
}

static bool host_wait(void *host, int other_fd, int timeout_ms)
{
    return terminal_wait(host, other_fd, timeout_ms);
}

static bool host_read(void *host, struct key *key)
{
    return terminal_read(host, key);
}

static void host_show(void *host, const struct canvas *canvas, bool is_finished)
{
    terminal_show(host, canvas, is_finished);
}

static void host_invalidate(void *host)
{
    terminal_invalidate(host);
}

static void host_suspend(void *host)
{
    terminal_suspend(host);
}

static void host_copy(void *host, struct bytes text)
{
    terminal_copy(host, text);
}

static const struct host_ops terminal_host = {
    host_size, host_wait, host_read, host_show, host_invalidate, host_suspend, host_copy,
};

static const char *name_of_file(const char *path)
{
    const char *const slash = strrchr(path, '/');

    return strcmp(path, "-") == 0 ? "standard input" : slash ? slash + 1 : path;
}

static bool run_app(const struct invocation *invocation, struct database *database, struct error *err)
{
    const struct terminal_options options = {
        .ascii = invocation_option(invocation, "ascii") != NULL,
        .no_mouse = invocation_option(invocation, "no-mouse") != NULL,
    };
    struct terminal *terminal = terminal_open(options, err);

    if (!terminal)
        return false;

    struct app *app = app_open((struct app_setup){database, name_of_file(invocation->operands.items[0]),
                                                  all_views, &terminal_host, terminal},
                               err);

    while (app && !app_has_quit(app)) {
        app_step(app);
        app_sleep(app);
    }
    /* The screen goes back first, as a statement may take a moment to stop. */
    terminal_close(terminal);
    if (app)
        app_close(app);
    return app != NULL;
}

static bool view(const struct invocation *invocation, const struct trace *trace, struct error *err)
{
    struct database *database = database_open(trace, err);
    const bool succeeded = database && invocation_add_sql_packages(invocation, database, err) &&
                           run_app(invocation, database, err);

    database_close(database);
    return succeeded;
}

static bool run(const struct invocation *invocation, struct error *err)
{
    struct trace *trace = invocation_load_trace(invocation, WARNINGS_LEFT_TO_CALLER, err);

    if (!trace)
        return false;
    return isatty(STDOUT_FILENO) ? view(invocation, trace, err) : summary_print(trace, err);
}

const struct command view_command = {
    .name = "view",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Explore a trace in the terminal",
    .description =
        "Opens the viewer; ? in it lists the keys. A TRACE of - is standard input. When standard output is "
        "not a terminal, prints the summary instead.",
    .options =
        (const struct command_option[]){
            {"ascii", 0, NULL, "Draw with ASCII characters only"},
            {"no-mouse", 0, NULL, "Leave the mouse to the terminal, for selecting text"},
            SQL_PACKAGE_OPTION,
            {0},
        },
    .examples = (const char *const[]){"tracetty server.pftrace", "ssh host cat trace.dat | tracetty -", NULL},
    .loads_trace = true,
    .run = run,
};
