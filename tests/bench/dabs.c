/* The way of a dab: from one client, through a real daemon, into the GPU records of another. */
#include "bench/client.h"
#include "replica/scene.h"
#include "scenes/scenes.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#define VIEW_M 64
#define RADIUS_M 4
#define MOST_DABS 1000

/* One point of a pen at 60 a second. */
#define PAUSE_MS 16

/* A daemon with a terrain, an artist who paints it, and one who looks at the middle of it. */
typedef struct stage {
    rig rig;
    client painter, watcher;
    double middle_m;
    dice dice;
    size_t count;
    double ms[MOST_DABS];
} stage;

static void serve_both(stage *stage, int timeout_ms)
{
    sward_error error;
    struct pollfd both[] = {{sward_link_descriptor(stage->painter.link), POLLIN, 0},
                            {sward_link_descriptor(stage->watcher.link), POLLIN, 0}};
    poll(both, COUNT_OF(both), timeout_ms);
    must(sward_link_poll(stage->painter.link, 0, &error), &error);
    must(sward_link_poll(stage->watcher.link, 0, &error), &error);
}

/* Returns the milliseconds that the watcher took to get its whole view. */
static double stage_open(stage *stage)
{
    client_connect(&stage->painter, &stage->rig, "painter");
    client_connect(&stage->watcher, &stage->rig, "watcher");
    const sward_view view = sward_view_around(stage->middle_m, stage->middle_m, VIEW_M);
    const double start = wall_seconds();
    must(sward_replica_subscribe(stage->watcher.replica, &view, NULL), NULL);
    for (serve_both(stage, 0); stage->watcher.synced == 0;)
        serve_both(stage, 1000);
    return (wall_seconds() - start) * 1e3;
}

static stage *stage_new(const bench *bench, int32_t size_m)
{
    stage *made = calloc(1, sizeof *made);
    if (!made)
        bench_fail("out of memory");
    made->middle_m = size_m / 2.0;
    rig_start(&made->rig, bench, NULL);
    rig_add_painted_terrain(&made->rig, size_m);
    return made;
}

static void stage_free(stage *stage)
{
    client_close(&stage->painter);
    client_close(&stage->watcher);
    rig_stop(&stage->rig);
    free(stage);
}

static double dab(stage *stage, sward_channel channel, float value, double x, double z)
{
    sward_error error;
    const sward_brush brush = brush_for(channel, value, RADIUS_M);
    const uint64_t before = stage->painter.applied;
    const double start = wall_seconds();
    must(sward_replica_paint(stage->painter.replica, SWARD_EVERY_TERRAIN, &brush, &(sward_point){x, 0, z, 1},
                             1, &error),
         &error);
    for (serve_both(stage, 0);
         stage->painter.applied == before || stage->watcher.synced < stage->painter.applied;) {
        if (wall_seconds() - start > 10)
            bench_fail("a dab was not patched within 10 s");
        serve_both(stage, 1000);
    }
    const double end = wall_seconds();
    while (wall_seconds() - end < PAUSE_MS / 1e3)
        serve_both(stage, 1);
    return (end - start) * 1e3;
}

/* Anywhere in the view, toward any value, on each channel that changes blades in turn. */
static void time_random_dab(stage *stage, bool changes_blades)
{
    const double reach_m = stage->middle_m < 40 ? stage->middle_m : 40;
    const sward_channel channel = changes_blades ? (sward_channel)(stage->count % 3) : SWARD_CHANNEL_WIND;
    const float value = (float)roll_between(&stage->dice, 0.1, 1);
    const double x = stage->middle_m + roll_between(&stage->dice, -reach_m, reach_m);
    const double z = stage->middle_m + roll_between(&stage->dice, -reach_m, reach_m);
    stage->ms[stage->count++] = dab(stage, channel, value, x, z);
}

static double report_times(stage *stage, const char *what, double share)
{
    char label[96];
    const double ms = percentile(stage->ms, stage->count, share);
    snprintf(label, sizeof label, "%s, %s", what, share == 0.5 ? "median" : "p99");
    report_figure(label, ms, "ms");
    return ms;
}

/* How many blades of `after` are not in `before`, are no longer there, or differ. */
static size_t count_differences(const chunk *before, const chunk *after)
{
    static const run none;
    const run *was = before ? before->runs : &none;
    const run *is = after ? after->runs : &none;
    size_t same = 0, changed = 0;
    for (uint32_t i = 0, j = 0; i < was->count && j < is->count;) {
        const uint32_t old_id = was->blades[i].id;
        const uint32_t new_id = is->blades[j].id;
        same += old_id == new_id;
        changed += old_id == new_id && memcmp(&was->blades[i], &is->blades[j], sizeof(blade)) != 0;
        i += old_id <= new_id;
        j += new_id <= old_id;
    }
    return changed + (was->count - same) + (is->count - same);
}

/* The dab lies on the corner of four chunks, so that it pays for four patches. */
static double bytes_for_each_blade(stage *stage, sward_channel channel, float value)
{
    const sward_scene *held = sward_replica_scene(stage->watcher.replica);
    const surface *ground = level_surface_at(held->level, 0);
    const int32_t corner = (int32_t)(stage->middle_m / ground->chunk_m);
    chunk_id ids[4];
    chunk *before[4];
    for (int i = 0; i < 4; i++) {
        ids[i] = (chunk_id){ground->entity.id,
                            (uint32_t)rect_index(terrain_chunks(ground), corner - i % 2, corner - i / 2)};
        before[i] = chunk_copy(scene_chunk(held, ids[i]));
    }
    stage->watcher.patch_bytes = 0;
    dab(stage, channel, value, stage->middle_m, stage->middle_m);
    size_t blades = 0;
    for (int i = 0; i < 4; i++) {
        blades += count_differences(before[i], scene_chunk(held, ids[i]));
        free(before[i]);
    }
    return (double)stage->watcher.patch_bytes / (double)blades;
}

static size_t dab_count(const bench *bench, size_t count)
{
    return bench->quick ? 6 : count;
}

void bench_dab(bench *bench)
{
    stage *stage = stage_new(bench, bench->quick ? 32 : 512);
    report_figure("placing and sending the whole view instead", stage_open(stage), "ms");
    report_target(bench, "bytes for a blade changed in height",
                  bytes_for_each_blade(stage, SWARD_CHANNEL_HEIGHT, 2), "", AT_MOST, 8);
    report_target(bench, "bytes for a blade changed in dryness",
                  bytes_for_each_blade(stage, SWARD_CHANNEL_DRYNESS, 1), "", AT_MOST, 8);
    report_target(bench, "bytes for a blade removed", bytes_for_each_blade(stage, SWARD_CHANNEL_DENSITY, 0),
                  "", AT_MOST, 1);
    report_target(bench, "bytes for a blade added", bytes_for_each_blade(stage, SWARD_CHANNEL_DENSITY, 1), "",
                  AT_MOST, 24);

    while (stage->count < dab_count(bench, 200))
        time_random_dab(stage, false);
    report_times(stage, "a dab of wind, which needs no patch", 0.5);
    for (stage->count = 0; stage->count < dab_count(bench, MOST_DABS);)
        time_random_dab(stage, true);
    report_times(stage, "a dab", 0.5);
    report_target(bench, "a dab, p99", percentile(stage->ms, stage->count, 0.99), "ms", AT_MOST, 16);
    stage_free(stage);
}

/* The same dabs on both, in turn, so that a change in the machine's speed touches both alike. */
static void compare_stages(bench *bench, stage *plain, stage *other, const char *const names[2], double most)
{
    stage_open(plain);
    stage_open(other);
    while (plain->count < dab_count(bench, 400)) {
        time_random_dab(plain, true);
        time_random_dab(other, true);
    }
    const double plain_ms = report_times(plain, names[0], 0.5);
    const double other_ms = report_times(other, names[1], 0.5);
    report_times(plain, names[0], 0.99);
    report_times(other, names[1], 0.99);
    report_target(bench, "the second median against the first", other_ms / plain_ms, "x", AT_MOST, most);
}

void bench_scale(bench *bench)
{
    stage *small = stage_new(bench, bench->quick ? 32 : 256);
    stage *large = stage_new(bench, bench->quick ? 48 : 4096);
    compare_stages(bench, small, large, (const char *const[]){"256 m", "4 km"}, 1.5);
    report_target(bench, "the 4 km daemon's peak, its imports included", peak_megabytes(large->rig.daemon.id),
                  "MB", AT_MOST, 512);
    stage_free(small);
    stage_free(large);
}

/* On the terrain, all around the view. */
static void add_volumes(const stage *stage)
{
    static const char *const shapes[] = {"box", "sphere", "capsule"};
    const scratch_file file = scratch_named(stage->rig.bench, "volumes.json");
    FILE *out = fopen(file.path, "w");
    if (!out)
        bench_fail("cannot write %s", file.path);
    dice dice = {7};
    for (int count = 0; count < 1000;) {
        const double x = roll_between(&dice, -250, 250);
        const double z = roll_between(&dice, -250, 250);
        if (x * x + z * z < 100 * 100)
            continue;
        fprintf(out,
                "%c{\"name\": \"v%d\", \"shape\": \"%s\", \"at\": [%g, 15, %g], \"size\": [12, 60, 12], "
                "\"blend\": 2, \"density\": 0.3}\n",
                count ? ',' : '[', count, shapes[count % 3], stage->middle_m + x, stage->middle_m + z);
        count++;
    }
    fputs("]\n", out);
    fclose(out);
    rig_command(&stage->rig, WORDS("volume", "import", "bench", file.path));
}

void bench_volumes(bench *bench)
{
    stage *plain = stage_new(bench, bench->quick ? 32 : 512);
    stage *crowded = stage_new(bench, bench->quick ? 32 : 512);
    add_volumes(crowded);
    compare_stages(bench, plain, crowded, (const char *const[]){"no volumes", "1,000 volumes"}, 1.2);
    stage_free(plain);
    stage_free(crowded);
}
