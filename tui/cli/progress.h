/* A progress bar on standard error, if that is a terminal and the work is slow enough to need one.
 * While it runs, Ctrl-C asks the work to stop instead of ending the program. */
#pragma once

#include <signal.h>

#include "importers/load.h"

struct progress {
    bool on_terminal, drawn;
    int64_t started, next_draw; /* on the monotonic clock */
    struct sigaction old_interrupt;
};

void progress_start(struct progress *progress);
/* A load_options.progress whose context is a struct progress. False after Ctrl-C. */
bool progress_update(void *context, enum load_phase phase, uint64_t done, uint64_t total);
/* Erases the bar. */
void progress_end(struct progress *progress);
