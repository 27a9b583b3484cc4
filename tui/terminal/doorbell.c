#include "tui/terminal/doorbell.h"

#include <fcntl.h>
#include <unistd.h>

bool doorbell_open(struct doorbell *bell)
{
    int ends[2];

    if (pipe(ends) != 0)
        return false;
    *bell = (struct doorbell){ends[0], ends[1]};
    fcntl(bell->read_fd, F_SETFL, O_NONBLOCK);
    fcntl(bell->write_fd, F_SETFL, O_NONBLOCK);
    return true;
}

void doorbell_close(const struct doorbell *bell)
{
    close(bell->read_fd);
    close(bell->write_fd);
}

void doorbell_ring(const struct doorbell *bell, uint8_t reason)
{
    /* A full pipe will wake the reader anyway. */
    const ssize_t written = write(bell->write_fd, &reason, 1);

    (void)written;
}

uint8_t doorbell_next(const struct doorbell *bell)
{
    uint8_t reason = 0;

    return read(bell->read_fd, &reason, 1) == 1 ? reason : 0;
}
