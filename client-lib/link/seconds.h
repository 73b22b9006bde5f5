#ifndef SWARD_LINK_SECONDS_H
#define SWARD_LINK_SECONDS_H

#include <time.h>

/* On a clock that is never set. */
static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
