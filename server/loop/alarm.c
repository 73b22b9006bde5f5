#include "loop/alarm.h"

static void ring_due(alarm_clock *clock);

static void on_timer(uv_timer_t *timer)
{
    ring_due(CONTAINER_OF(timer, alarm_clock, timer));
}

static void on_idle(uv_idle_t *idle)
{
    ring_due(CONTAINER_OF(idle, alarm_clock, idle));
}

static uint64_t due_of(const list *link)
{
    return CONTAINER_OF(link, alarm_call, link)->due_ms;
}

/* What is due now goes through the idle handle: a timer that is restarted with no delay would ring again
 * before the loop had looked at its sockets. */
static void wind(alarm_clock *clock)
{
    uv_timer_stop(&clock->timer);
    uv_idle_stop(&clock->idle);
    if (list_is_empty(&clock->alarms))
        return;
    const uint64_t now_ms = alarm_clock_now_ms(clock);
    if (due_of(clock->alarms.next) <= now_ms)
        uv_idle_start(&clock->idle, on_idle);
    else
        uv_timer_start(&clock->timer, on_timer, due_of(clock->alarms.next) - now_ms, 0);
}

static void ring_due(alarm_clock *clock)
{
    list due;
    list_init(&due);
    while (!list_is_empty(&clock->alarms) && due_of(clock->alarms.next) <= alarm_clock_now_ms(clock))
        list_append(&due, clock->alarms.next);
    while (!list_is_empty(&due)) {
        alarm_call *alarm = CONTAINER_OF(list_pop(&due), alarm_call, link);
        alarm->ring(alarm);
    }
    wind(clock);
}

void alarm_clock_init(alarm_clock *clock, uv_loop_t *loop)
{
    uv_timer_init(loop, &clock->timer);
    uv_idle_init(loop, &clock->idle);
    list_init(&clock->alarms);
}

void alarm_clock_close(alarm_clock *clock)
{
    uv_close((uv_handle_t *)&clock->timer, NULL);
    uv_close((uv_handle_t *)&clock->idle, NULL);
}

void alarm_init(alarm_call *alarm, alarm_clock *clock, void (*ring)(alarm_call *alarm))
{
    *alarm = (alarm_call){.clock = clock, .ring = ring};
    list_init(&alarm->link);
}

void alarm_set(alarm_call *alarm, uint64_t delay_ms)
{
    alarm_clock *clock = alarm->clock;
    const uint64_t due_ms = alarm_clock_now_ms(clock) + delay_ms;
    if (list_is_linked(&alarm->link) && alarm->due_ms <= due_ms)
        return;
    list_remove(&alarm->link);
    alarm->due_ms = due_ms;
    list *later = clock->alarms.next;
    while (later != &clock->alarms && due_of(later) <= due_ms)
        later = later->next;
    list_append(later, &alarm->link);
    wind(clock);
}

void alarm_cancel(alarm_call *alarm)
{
    if (!list_is_linked(&alarm->link))
        return;
    list_remove(&alarm->link);
    wind(alarm->clock);
}
