/* A pipe that never blocks, by which a thread or a signal handler wakes a poll(). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct doorbell {
    int read_fd, write_fd;
};

/* False, with errno set, if the process has no descriptors left. */
bool doorbell_open(struct doorbell *bell);
void doorbell_close(const struct doorbell *bell);

/* Safe in a signal handler. `reason` must not be 0. */
void doorbell_ring(const struct doorbell *bell, uint8_t reason);

/* The reason for the oldest ring that was not yet answered, or 0. */
uint8_t doorbell_next(const struct doorbell *bell);
