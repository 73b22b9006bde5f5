#include "bakes/baker.h"

#include "bakes/download.h"
#include "bakes/standing.h"
#include "loop/log.h"

#include <stdlib.h>

struct baker {
    keeper *keeper;
    bakery *bakery;
    live_level *live;
    level_observer observer;
    bool closed;

    list requests; /* oldest first */
    size_t request_count;
    alarm_call turn_alarm;

    /* Following. */
    alarm_call follow_alarm;
    bool behind; /* edits have been saved since it last looked */
    uint64_t behind_since_ms, edited_ms;
    standing_query *query;
    bake_request own;
    bool gave_up; /* a full bake failed, and no bake has succeeded since */
};

static bake_request *request_at(list *link)
{
    return CONTAINER_OF(link, bake_request, link);
}

/* --- Taking turns --- */

static void on_finished(void *context, const bake_outcome *outcome, const sward_error *error)
{
    bake_request *request = context;
    baker *baker = request->baker;
    list_remove(&request->link);
    baker->request_count--;
    baker->gave_up &= error || request->order.dry_run;
    alarm_set(&baker->turn_alarm, 0);
    request->order.finished(request->order.context, outcome, error);
}

static void start(baker *baker, bake_request *request)
{
    bake_order order = request->order;
    order.finished = on_finished;
    order.context = request;
    sward_error error = request->ending;
    if (error.status != SWARD_OK ||
        baking_start(baker->keeper, baker->bakery, baker->live, &order, &request->baking, &error) != SWARD_OK)
        on_finished(request, NULL, &error);
}

/* Dry runs, and requests that are only to be told of their end, wait for nobody. */
static void on_turn(alarm_call *alarm)
{
    baker *baker = CONTAINER_OF(alarm, struct baker, turn_alarm);
    if (baker->closed && baker->request_count == 0) {
        live_level_release(baker->live);
        free(baker);
        return;
    }
    bool taken = false;
    list_for_each (link, &baker->requests) {
        bake_request *request = request_at(link);
        const bool waits =
            taken && !request->order.dry_run && request->ending.status == SWARD_OK && !baker->closed;
        taken |= !request->order.dry_run;
        if (!request->baking && !waits)
            start(baker, request);
    }
}

sward_status baker_submit(baker *baker, bake_request *request, sward_error *error)
{
    if (baker->request_count >= MOST_BAKE_REQUESTS)
        return failure(error, SWARD_NOT_READY,
                       "%d bakes of level \"%s\" are waiting already; try again later", MOST_BAKE_REQUESTS,
                       baker->live->name);
    request->baker = baker;
    list_init(&request->link);
    list_append(&baker->requests, &request->link);
    baker->request_count++;
    alarm_set(&baker->turn_alarm, 0);
    return SWARD_OK;
}

void baker_cancel(bake_request *request, const sward_error *reason)
{
    request->ending = *reason;
    if (request->baking)
        baking_cancel(request->baking, reason);
    else
        alarm_set(&request->baker->turn_alarm, 0);
}

/* --- Following --- */

static void look_soon(baker *baker)
{
    baker->edited_ms = alarm_clock_now_ms(baker->follow_alarm.clock);
    if (!baker->behind)
        baker->behind_since_ms = baker->edited_ms;
    baker->behind = true;
    alarm_set(&baker->follow_alarm, FOLLOW_IDLE_MS);
}

static void follow(baker *baker, bool full);

static void on_followed(void *context, const bake_outcome *outcome, const sward_error *error)
{
    (void)outcome;
    baker *baker = context;
    if (!error || baker->closed)
        return;
    const bool falls_back = !baker->own.order.full && !baker->gave_up;
    log_error("level \"%s\": cannot bring its bake up to date, %s: %s", baker->live->name,
              falls_back ? "so it is baked in full" : "so that stays out of date", error->message);
    baker->gave_up = !falls_back;
    if (falls_back)
        follow(baker, true);
}

static void follow(baker *baker, bool full)
{
    baker->own = (bake_request){
        .order = {
            .full = full, .followed = true, .author = "swardd", .finished = on_followed, .context = baker}};
    baker_submit(baker, &baker->own, NULL);
}

static bool is_writing(baker *baker)
{
    list_for_each (link, &baker->requests)
        if (!request_at(link)->order.dry_run)
            return true;
    return false;
}

static void on_standing(void *context, const standing *standing, const sward_error *error)
{
    baker *baker = context;
    baker->query = NULL;
    if (error)
        log_error("level \"%s\": cannot tell whether its bake is current: %s", baker->live->name,
                  error->message);
    else if (is_writing(baker))
        look_soon(baker);
    else if (standing->can_follow)
        follow(baker, false);
}

static void on_follow_alarm(alarm_call *alarm)
{
    baker *baker = CONTAINER_OF(alarm, struct baker, follow_alarm);
    const uint64_t now = alarm_clock_now_ms(alarm->clock);
    const uint64_t idle_at = baker->edited_ms + FOLLOW_IDLE_MS;
    const uint64_t latest = baker->behind_since_ms + FOLLOW_LATEST_MS;
    const uint64_t due = idle_at < latest ? idle_at : latest;
    if (now < due)
        alarm_set(alarm, due - now);
    else if (baker->query || is_writing(baker) ||
             standing_ask(baker->keeper, baker->live, on_standing, baker, &baker->query, NULL) != SWARD_OK)
        alarm_set(alarm, FOLLOW_IDLE_MS);
    else
        baker->behind = false;
}

static void on_saved(level_observer *observer)
{
    look_soon(CONTAINER_OF(observer, baker, observer));
}

static void on_changed(level_observer *observer, const level *before, const level *after)
{
    baker *baker = CONTAINER_OF(observer, struct baker, observer);
    (void)before;
    (void)after;
    download_pace_yield(&baker->keeper->pace);
}

static void on_closed(level_observer *observer, const sward_error *reason)
{
    (void)reason;
    baker *baker = CONTAINER_OF(observer, struct baker, observer);
    baker->closed = true;
    list_remove(&observer->link);
    alarm_cancel(&baker->follow_alarm);
    standing_abandon(baker->query);
    alarm_set(&baker->turn_alarm, 0);
}

baker *baker_new(keeper *keeper, bakery *bakery, live_level *live)
{
    baker *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (baker){.keeper = keeper,
                    .bakery = bakery,
                    .live = live_level_retain(live),
                    .observer = {.changed = on_changed, .saved = on_saved, .closed = on_closed}};
    list_init(&made->requests);
    alarm_init(&made->turn_alarm, live->services->clock, on_turn);
    alarm_init(&made->follow_alarm, live->services->clock, on_follow_alarm);
    live_level_observe(live, &made->observer);

    /* The daemon may have stopped between an edit and its bake. */
    look_soon(made);
    return made;
}
