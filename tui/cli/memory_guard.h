#pragma once

/* Makes running out of memory end the program with a message. Left alone, Linux would grant every allocation
 * and then kill this process, or another one on the user's server; so the heap is capped at what is
 * available. */
void memory_guard_start(void);
/* Adds to that message what the user can do about it. Call it before any thread starts. */
void memory_guard_advise(const char *advice);
