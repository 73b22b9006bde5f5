#include "link/bell.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

sward_status bell_open(bell *bell, sward_error *error)
{
    if (pipe(bell->pipe) != 0)
        return failure(error, SWARD_IO, "cannot make a pipe: %s", strerror(errno));
    for (int i = 0; i < 2; i++) {
        fcntl(bell->pipe[i], F_SETFL, O_NONBLOCK);
        fcntl(bell->pipe[i], F_SETFD, FD_CLOEXEC);
    }
    return SWARD_OK;
}

void bell_close(bell *bell)
{
    close(bell->pipe[0]);
    close(bell->pipe[1]);
}

void bell_ring(const bell *bell)
{
    /* It can fail only if the pipe is full, and then the bell has been rung. */
    const ssize_t written = write(bell->pipe[1], "", 1);
    (void)written;
}

void bell_quiet(const bell *bell)
{
    char rings[256];
    while (read(bell->pipe[0], rings, sizeof rings) == sizeof rings)
        continue;
}
