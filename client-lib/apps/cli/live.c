#include "apps/cli/live.h"

#include "apps/cli/progress.h"

/* Long enough for a daemon to be restarted. */
#define PATIENCE_S 10

sward_replica_state live_state(const live *live)
{
    sward_replica_state state = {.size = sizeof state};
    sward_replica_get_state(live->replica, &state);
    return state;
}

static sward_status wait_until_synced(live *live, sward_error *error)
{
    progress progress = progress_start("receiving");
    sward_status status = SWARD_OK;
    while (status == SWARD_OK && !live_state(live).synced) {
        status = sward_link_poll(live->link, 100, error);
        progress_show(&progress, 0, 0);
    }
    progress_end(&progress);
    return status;
}

sward_status live_look(live *live, sward_view view, sward_error *error)
{
    TRY(sward_replica_subscribe(live->replica, &view, error));
    return wait_until_synced(live, error);
}

sward_view ground_view(double x, double z, double radius_m)
{
    sward_view view = sward_view_around(x, z, radius_m);
    view.blades_radius_m = -1;
    return view;
}

static sward_status open_live(const invocation *call, live *live, sward_event_function *on_event, void *user,
                              sward_error *error)
{
    sward_replica_options options = sward_replica_defaults();
    options.artist = call->artist;
    options.on_event = on_event;
    options.user = user;
    TRY(sward_replica_create(&options, &live->replica, error));
    live->scene = sward_replica_scene(live->replica);

    sward_link_options where = sward_link_defaults();
    where.server = arguments_server(&call->arguments);
    where.level = call->level;
    where.token = call->token;
    where.ca_file = call->ca_file;
    where.patience_s = PATIENCE_S;
    TRY(sward_link_open(live->replica, &where, &live->link, error));
    return wait_until_synced(live, error);
}

sward_status with_live(invocation *call, sward_event_function *on_event, live_function *body, void *user,
                       sward_error *error)
{
    live live = {0};
    sward_status status = open_live(call, &live, on_event, user, error);
    if (status == SWARD_OK)
        status = body(call, &live, user, error);
    sward_link_close(live.link);
    sward_replica_destroy(live.replica);
    return status;
}

sward_status live_surface(const invocation *call, const live *live, const surface **found, sward_error *error)
{
    const entity *named;
    TRY(level_find(live->scene->level, ENTITY_SURFACE, call->surface, &named, error));
    *found = (const surface *)named;
    return SWARD_OK;
}
