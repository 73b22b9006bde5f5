#ifndef SWARD_LOOP_WALL_CLOCK_H
#define SWARD_LOOP_WALL_CLOCK_H

#include <uv.h>

/* Since 1970, UTC. */
static inline int64_t wall_clock_ms(void)
{
    uv_timeval64_t now;
    return uv_gettimeofday(&now) == 0 ? now.tv_sec * 1000 + now.tv_usec / 1000 : 0;
}

#endif
