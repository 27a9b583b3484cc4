#include "tui/cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "model/format.h"

enum {
    FIRST_DRAW_NS = 150 * NS_PER_MS,
    REDRAW_NS = 100 * NS_PER_MS,
    BAR_WIDTH = 20,
    LINE_WIDTH = 78
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = true;
}

static int64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * NS_PER_S + time.tv_nsec;
}

void progress_start(struct progress *progress)
{
    /* Without SA_RESTART, so that a read from a stalled pipe returns. A second Ctrl-C ends the program. */
    const struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = (int)SA_RESETHAND};

    *progress = (struct progress){.on_terminal = isatty(STDERR_FILENO), .started = now()};
    progress->next_draw = progress->started + FIRST_DRAW_NS;
    interrupted = false;
    sigaction(SIGINT, &action, &progress->old_interrupt);
}

static void add_bar(struct buffer *line, uint64_t done, uint64_t total)
{
    const double share = MIN_OF((double)done / (double)total, 1.0);

    buffer_add_byte(line, '[');
    for (int cell = 0; cell < BAR_WIDTH; cell++)
        buffer_add_byte(line, cell < (int)(share * BAR_WIDTH) ? '#' : '.');
    buffer_printf(line, "] %3d%%  ", (int)(share * 100));
}

static void draw(struct progress *progress, enum load_phase phase, uint64_t done, uint64_t total,
                 int64_t elapsed)
{
    struct buffer line = {0};

    buffer_add_text(&line, phase == LOAD_READING ? "Reading  " : "Ordering ");
    if (total)
        add_bar(&line, done, total);
    if (phase == LOAD_READING) {
        buffer_add_text(&line, format_size((int64_t)done).text);
        if (total)
            buffer_printf(&line, " of %s", format_size((int64_t)total).text);
        buffer_printf(&line, "  %s/s",
                      format_size((int64_t)((double)done * NS_PER_S / (double)elapsed)).text);
    } else {
        buffer_add_text(&line, "Ctrl-C stops");
    }
    fprintf(stderr, "\r%-*.*s\r", LINE_WIDTH, LINE_WIDTH, buffer_text(&line));
    buffer_free(&line);
    progress->drawn = true;
}

bool progress_update(void *context, enum load_phase phase, uint64_t done, uint64_t total)
{
    struct progress *progress = context;
    const int64_t time = progress->on_terminal ? now() : 0;

    if (time >= progress->next_draw) {
        draw(progress, phase, done, total, time - progress->started);
        progress->next_draw = time + REDRAW_NS;
    }
    return !interrupted;
}

void progress_end(struct progress *progress)
{
    if (progress->drawn)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    sigaction(SIGINT, &progress->old_interrupt, NULL);
}
