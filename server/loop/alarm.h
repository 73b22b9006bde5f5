/* Alarms: calls that the loop makes later. Unlike a libuv timer, one can be cancelled and freed on the spot.
 */
#ifndef SWARD_LOOP_ALARM_H
#define SWARD_LOOP_ALARM_H

#include "base/list.h"

#include <uv.h>

typedef struct alarm_clock {
    uv_timer_t timer;
    uv_idle_t idle;
    list alarms; /* soonest first */
} alarm_clock;

typedef struct alarm_call {
    list link;
    alarm_clock *clock;
    uint64_t due_ms;
    void (*ring)(struct alarm_call *alarm);
} alarm_call;

/* A set alarm keeps the loop running. */
void alarm_clock_init(alarm_clock *clock, uv_loop_t *loop);

/* The loop must run once more before the clock is freed. */
void alarm_clock_close(alarm_clock *clock);

static inline uint64_t alarm_clock_now_ms(const alarm_clock *clock)
{
    return uv_now(clock->timer.loop);
}

void alarm_init(alarm_call *alarm, alarm_clock *clock, void (*ring)(alarm_call *alarm));

/* Rings after `delay_ms`, unless it is set to ring sooner. With 0 it rings once the loop has handled the
 * input that it has now. */
void alarm_set(alarm_call *alarm, uint64_t delay_ms);
void alarm_cancel(alarm_call *alarm);

#endif
