/* sward watch */
#include "apps/cli/live.h"
#include "apps/cli/progress.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

/* After a signal, how long what is already on its way may take to arrive. */
#define LAST_WAIT_S 2.0

static volatile sig_atomic_t interrupted;

typedef struct watch {
    sward_view view;
    double idle_s;
    const live *live;
    bool synced_once;
    progress progress;
} watch;

/* Takes over `event`. */
static void print_event(json_t *event)
{
    char *line = event ? json_text(event, 0) : NULL;
    if (line)
        puts(line);
    fflush(stdout);
    free(line);
    json_decref(event);
}

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    watch *watch = user;
    if (event->type == SWARD_EVENT_SYNCED && watch->live && !watch->synced_once) {
        watch->synced_once = true;
        progress_end(&watch->progress);
        print_event(json_pack("{ss sI sI}", "event", "synced", "bytes",
                              (json_int_t)live_state(watch->live).bytes_received, "blades",
                              (json_int_t)sward_scene_blade_count(scene)));
    } else if (event->type == SWARD_EVENT_CHUNK && event->bytes > 0 && watch->synced_once) {
        print_event(json_pack("{ss ss? sI sI sI}", "event", "patch", "surface",
                              sward_scene_name(scene, SWARD_KIND_SURFACE, event->surface), "chunk",
                              (json_int_t)event->chunk, "bytes", (json_int_t)event->bytes, "blades",
                              (json_int_t)event->total));
    } else if (event->type == SWARD_EVENT_OFFLINE) {
        watch->synced_once = false;
        print_event(json_pack("{ss ss}", "event", "offline", "message", event->error->message));
    }
}

static void print_contents(const sward_scene *scene)
{
    json_t *surfaces = json_object();
    for (size_t i = 0; sward_scene_id(scene, SWARD_KIND_SURFACE, i); i++) {
        const uint32_t id = sward_scene_id(scene, SWARD_KIND_SURFACE, i);
        char content[33];
        sward_scene_content(scene, id, content);
        json_object_set_new(surfaces, sward_scene_name(scene, SWARD_KIND_SURFACE, id),
                            json_pack("{ss}", "content", content));
    }
    print_event(json_pack("{ss sI so}", "event", "done", "blades", (json_int_t)sward_scene_blade_count(scene),
                          "surfaces", surfaces));
}

static void on_signal(int number)
{
    (void)number;
    interrupted = 1;
}

static sward_status follow(invocation *call, live *live, void *user, sward_error *error)
{
    (void)call;
    watch *watch = user;
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = on_signal}, NULL);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_signal}, NULL);
    TRY(sward_replica_subscribe(live->replica, &watch->view, error));
    watch->live = live;

    watch->progress = progress_start("receiving");
    double heard_s = seconds_now();
    for (uint64_t heard_bytes = 0;
         !interrupted && !(live_state(live).synced && seconds_now() - heard_s >= watch->idle_s);) {
        if (!watch->synced_once)
            progress_show(&watch->progress, 0, 0);
        TRY(sward_link_poll(live->link, 50, error));
        if (live_state(live).bytes_received != heard_bytes)
            heard_s = seconds_now();
        heard_bytes = live_state(live).bytes_received;
    }
    progress_end(&watch->progress);

    /* Subscribing again asks the daemon to say when everything up to now has been sent. */
    TRY(sward_replica_subscribe(live->replica, &watch->view, error));
    for (const double deadline_s = seconds_now() + LAST_WAIT_S;
         !live_state(live).synced && seconds_now() < deadline_s;)
        if (sward_link_poll(live->link, 50, NULL) != SWARD_OK)
            break;
    print_contents(live->scene);
    return SWARD_OK;
}

static sward_status read_watch(const invocation *call, watch *watch, sward_error *error)
{
    double centre[2] = {0, 0};
    double radius_m = INFINITY;
    if ((flag_value(call, "near") != NULL) != (flag_value(call, "radius") != NULL))
        return failure(error, SWARD_INVALID, "--near X,Z and --radius METRES go together");
    TRY(arguments_numbers(&call->arguments, "near", 2, centre, error));
    TRY(arguments_numbers(&call->arguments, "radius", 1, &radius_m, error));
    TRY(arguments_numbers(&call->arguments, "until-idle", 1, &watch->idle_s, error));
    if (radius_m < 0 || watch->idle_s < 0)
        return failure(error, SWARD_INVALID, "--radius and --until-idle must not be negative");
    watch->view = sward_view_around(centre[0], centre[1], radius_m);
    watch->view.derive = flag_value(call, "derive") != NULL;
    TRY(arguments_numbers(&call->arguments, "whole", 1, &watch->view.whole_radius_m, error));
    if (flag_value(call, "whole") && !flag_value(call, "near"))
        return failure(error, SWARD_INVALID, "--whole METRES counts from --near X,Z, so it needs that");
    return SWARD_OK;
}

sward_status run_watch(invocation *call, sward_error *error)
{
    watch watch = {.idle_s = INFINITY};
    TRY(as_misuse(call, read_watch(call, &watch, error)));
    return with_live(call, on_event, follow, &watch, error);
}
