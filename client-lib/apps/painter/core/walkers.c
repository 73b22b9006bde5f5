/* The bodies that stomp the grass: the artist's own, and those of colleagues. */
#include "apps/painter/core/json.h"
#include "apps/painter/core/painter.h"
#include "apps/viewer/props.h"

#include <string.h>

/* Grass has recovered from all but a body that stands in it after this long. */
#define RECOVERY_S 16

static void place_body(walkers *walkers, size_t index, sward_stomp_source body)
{
    sward_stomp_source *held = &walkers->bodies[index];
    body.active = walkers->stomp;
    if (held->id != body.id || held->active != body.active ||
        memcmp(held->position, body.position, sizeof body.position) != 0)
        walkers->still_for_s = 0;
    *held = body;
}

static sward_stomp_counters counters_of(const walkers *walkers)
{
    sward_stomp_counters counters = {.size = sizeof counters};
    if (walkers->stomps)
        sward_stomps_get_counters(walkers->stomps, &counters);
    return counters;
}

bool walkers_gather(painter *painter)
{
    walkers *walkers = &painter->walkers;
    const vector head = painter->camera.pivot;
    size_t count = 0;
    if (painter->camera.mode == CAMERA_WALK)
        place_body(
            walkers, count++,
            person(1, (double[]){head.x, head.y - HEAD_HEIGHT_M, head.z}, BODY_RADIUS_M, BODY_HEIGHT_M));
    const sward_colleague *colleague;
    for (size_t i = 0; (colleague = sward_replica_colleague(painter->replica, i)); i++) {
        const sward_presence *shown = colleague->presence;
        if (shown->body_radius_m > 0 && count < SWARD_MOST_STOMP_SOURCES)
            place_body(walkers, count++,
                       person(2 + (uint64_t)colleague->id, shown->body_at, (float)shown->body_radius_m,
                              (float)shown->body_height_m));
    }
    if (count != walkers->count)
        walkers->still_for_s = 0;
    walkers->count = count;
    if (count > 0 && walkers->still_for_s == 0)
        return true;
    return walkers->still_for_s < RECOVERY_S && counters_of(walkers).tiles_awake > 0;
}

sward_status walkers_stomp(painter *painter, double elapsed_s, sward_error *error)
{
    walkers *walkers = &painter->walkers;
    walkers->still_for_s += elapsed_s + 1e-6;
    if (!walkers->stomps && walkers->count > 0 && gpu_has_float_targets()) {
        sward_stomp_options options = sward_stomp_defaults();
        options.restores_state = false;
        TRY(sward_stomps_create(painter->scene, &options, &walkers->stomps, error));
    }
    return walkers->stomps
               ? sward_stomps_update(walkers->stomps, walkers->bodies, walkers->count, elapsed_s, error)
               : SWARD_OK;
}

void painter_set_stomping(painter *painter, bool stomp, bool show_bounds)
{
    walkers *walkers = &painter->walkers;
    if (walkers->stomps && walkers->stomp && !stomp)
        sward_stomps_clear(walkers->stomps);
    painter->stirred |= walkers->stomp != stomp;
    walkers->stomp = stomp;
    walkers->show_bounds = show_bounds;
}

const char *painter_stomp_counters(painter *painter)
{
    const sward_stomp_counters counted = counters_of(&painter->walkers);
    put_format(reply_begin(painter),
               "{\"Accepted\":%u,\"Inactive\":%u,\"Outside\":%u,\"Above\":%u,\"Below\":%u,\"Invalid\":%u,"
               "\"Over the cap\":%u,\"Tiles awake\":%u}",
               counted.accepted, counted.inactive, counted.outside, counted.above, counted.below,
               counted.invalid, counted.over_cap, counted.tiles_awake);
    return reply_end(painter);
}
