/* A game's use of a bake: load the grass near the player, build a house on it, and pull the house down.
 *
 *     example-load-bake FOLDER X Z RADIUS [--fallback] */
#include "sward/runtime.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A game would keep a GPU buffer for each run, of `total` records, and write these into it at `first`. */
static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    uint64_t *uploaded = user;
    sward_gpu_blade records[256];
    for (uint32_t done = 0; event->type == SWARD_EVENT_BLADES && done < event->count; done += 256) {
        const uint32_t count = event->count - done < 256 ? event->count - done : 256;
        if (sward_scene_read_blades(scene, event->surface, event->chunk, event->species, event->first + done,
                                    count, records, NULL) == SWARD_OK)
            *uploaded += count;
    }
}

static void report(const sward_runtime *runtime, const char *when)
{
    printf("%s: %" PRIu64 " blades\n", when, sward_scene_blade_count(sward_runtime_scene(runtime)));
}

static sward_status play(sward_runtime *runtime, sward_area near_player, sward_error *error)
{
    sward_status status = sward_runtime_load(runtime, &near_player, error);
    if (status != SWARD_OK)
        return status;
    report(runtime, "loaded");

    uint64_t house;
    sward_footprint plot = sward_footprint_defaults();
    plot.x = near_player.x;
    plot.z = near_player.z;
    plot.size_m[0] = 8;
    plot.size_m[1] = 5;
    plot.degrees = 30;
    status = sward_runtime_lay(runtime, &plot, &house, error);
    if (status != SWARD_OK)
        return status;
    report(runtime, "with a house");

    status = sward_runtime_lift(runtime, house, error);
    report(runtime, "without it");
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 5) {
        fputs("Usage: example-load-bake FOLDER X Z RADIUS [--fallback]\n", stderr);
        return 2;
    }
    uint64_t uploaded = 0;
    sward_runtime_options options = sward_runtime_defaults();
    options.folder = argv[1];
    options.fallback = argc > 5 && strcmp(argv[5], "--fallback") == 0;
    options.on_event = on_event;
    options.user = &uploaded;

    sward_error error;
    sward_runtime *runtime;
    if (sward_runtime_open(&options, &runtime, &error) != SWARD_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const sward_area area =
        sward_area_around(strtod(argv[2], NULL), strtod(argv[3], NULL), strtod(argv[4], NULL));
    const sward_status status = play(runtime, area, &error);
    if (status != SWARD_OK)
        fprintf(stderr, "%s\n", error.message);

    sward_runtime_state state = {.size = sizeof state};
    sward_runtime_get_state(runtime, &state);
    printf("%s: %" PRIu64 " chunks read, %" PRIu64 " placed, %" PRIu64 " records uploaded\n",
           sward_bake_state_name(state.bake), state.chunks_read, state.chunks_placed, uploaded);
    sward_runtime_close(runtime);
    return status == SWARD_OK ? 0 : state.ready ? 1 : (int)state.bake;
}
