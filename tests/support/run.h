/* Runs the real program. */
#pragma once

#include "model/buffer.h"

struct run_result {
    int status; /* the exit status, or 128 plus the signal */
    char *out, *err;
};

/* `arguments` ends with NULL and leaves out the program's name. */
struct run_result run_tracetty(struct bytes standard_input, const char *const arguments[]);
#define RUN_TRACETTY(...) run_tracetty(bytes_of(NULL, 0), (const char *const[]){__VA_ARGS__, NULL})
/* Runs a line of sh, in which "$TRACETTY" is the program. */
struct run_result run_shell(const char *line);
void run_result_free(struct run_result *result);
/* Checks the exit status, and that standard error holds `message`. Frees `result`. */
void assert_run_fails(struct run_result result, int status, const char *message);
