/* Cuts a hole in a live level, and prints the blades of a bake, of the level before, and of the level after.
 *
 *     editor SERVER LEVEL BAKE_FOLDER */
#include <sward/sward.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The library has a function of this name inside it, which must not collide. */
void buffer_free(void);
void buffer_free(void)
{
    abort();
}

static sward_error error;

static void must(sward_status status)
{
    if (status != SWARD_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static uint64_t blades_baked(const char *folder)
{
    sward_runtime *runtime;
    sward_runtime_options options = sward_runtime_defaults();
    options.folder = folder;
    must(sward_runtime_open(&options, &runtime, &error));
    const sward_area area = sward_area_around(0, 0, 1000);
    must(sward_runtime_load(runtime, &area, &error));
    const uint64_t count = sward_scene_blade_count(sward_runtime_scene(runtime));
    sward_runtime_close(runtime);
    return count;
}

static uint64_t blades_once_not(uint64_t former, sward_replica *replica, sward_link *link)
{
    const sward_scene *scene = sward_replica_scene(replica);
    sward_replica_state state = {.size = sizeof state};
    while (!state.synced || state.unsaved_edits > 0 || sward_scene_blade_count(scene) == former) {
        must(sward_link_poll(link, 100, &error));
        sward_replica_get_state(replica, &state);
    }
    return sward_scene_blade_count(scene);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return EXIT_FAILURE;
    sward_replica *replica;
    sward_replica_options options = sward_replica_defaults();
    options.artist = "editor";
    must(sward_replica_create(&options, &replica, &error));

    sward_link *link;
    sward_link_options where = sward_link_defaults();
    where.server = argv[1];
    where.level = argv[2];
    must(sward_link_open(replica, &where, &link, &error));
    const sward_view view = sward_view_around(0, 0, 1000);
    must(sward_replica_subscribe(replica, &view, &error));
    const uint64_t before = blades_once_not(0, replica, link);

    sward_brush brush = sward_brush_defaults();
    brush.value = 0;
    must(
        sward_replica_paint(replica, SWARD_EVERY_TERRAIN, &brush, &(sward_point){.x = 8, .z = 8}, 1, &error));
    const uint64_t after = blades_once_not(before, replica, link);

    printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", blades_baked(argv[3]), before, after);
    sward_link_close(link);
    sward_replica_destroy(replica);
    return EXIT_SUCCESS;
}
