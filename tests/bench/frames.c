/* Frames, on whichever EGL device comes first. Each is timed from its beginning until the GPU has finished
 * it. */
#include "bench/bench.h"

#include <stdio.h>

#ifdef SWARD_BENCH_DRAWS
#include "render/field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_PIXELS 16
#define MOST_ROUNDS 61
#define NEAR_DAB_M 16
#define BATCHED_DAB_M 176
#define SOURCES 64
#define TRAIL_STEPS 64

static const char *const pass_names[] = {"forward", "shadow", "depth", "normals", "motion"};

static double median_ms(double *seconds, size_t count)
{
    return 1000 * percentile(seconds, count, 0.5);
}

static void report_counters(const field_rig *rig, const char *which)
{
    sward_render_counters counters = {.size = sizeof counters};
    sward_renderer_get_counters(rig->renderer, &counters);
    const struct {
        const char *what, *unit;
        double value;
    } figures[] = {{"blades considered", "million", (double)counters.blades_considered / 1e6},
                   {"blades drawn", "million", (double)counters.blades_drawn / 1e6},
                   {"triangles", "million", (double)counters.triangles_drawn / 1e6},
                   {"draw calls", "", (double)counters.draw_calls}};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        char what[64];
        snprintf(what, sizeof what, "%s: %s", which, figures[i].what);
        report_figure(what, figures[i].value, figures[i].unit);
    }
}

/* A frame has the sun's maps drawn, so here the forward pass is timed without them. */
static void time_passes(field_rig *rig, size_t rounds)
{
    for (sward_pass_type pass = SWARD_PASS_FORWARD; pass <= SWARD_PASS_MOTION; pass++) {
        double seconds[MOST_ROUNDS];
        if (pass != SWARD_PASS_FORWARD)
            field_time_pass(rig, pass);
        for (size_t i = 0; i < rounds; i++)
            seconds[i] = field_time_pass(rig, pass);
        char what[64];
        snprintf(what, sizeof what, "%s pass", pass_names[pass]);
        report_figure(what, median_ms(seconds, rounds), "ms");
    }
}

/* The mean of each channel in each block, 0..1. */
static double *block_means(field_rig *rig, size_t *count)
{
    const size_t width = (size_t)rig->frame.width, height = (size_t)rig->frame.height;
    const size_t across = width / BLOCK_PIXELS, down = (height + BLOCK_PIXELS - 1) / BLOCK_PIXELS;
    const uint8_t *pixels = field_pixels(rig);
    double *means = calloc(*count = 3 * across * down, sizeof *means);
    if (!means)
        bench_fail("out of memory");
    for (size_t row = 0; row < height; row++) {
        const double rows = fmin(BLOCK_PIXELS, (double)(height - row + row % BLOCK_PIXELS));
        for (size_t column = 0; column < width; column++, pixels += 4) {
            double *block = means + 3 * (row / BLOCK_PIXELS * across + column / BLOCK_PIXELS);
            for (int i = 0; i < 3; i++)
                block[i] += pixels[i] / (UINT8_MAX * BLOCK_PIXELS * rows);
        }
    }
    return means;
}

static void compare_with_full_detail(bench *bench, field_rig *rig, size_t rounds)
{
    double seconds[MOST_ROUNDS];
    for (size_t i = 0; i < rounds; i++)
        seconds[i] = field_time_frame(rig);
    const double frame_ms = median_ms(seconds, rounds);
    report_figure("a frame: shadow maps and the forward pass", frame_ms, "ms");
    report_counters(rig, "a frame");
    size_t count;
    double *means = block_means(rig, &count);
    time_passes(rig, rounds);

    const size_t full_rounds = 1 + rounds / 8;
    rig->frame.detail = INFINITY;
    for (size_t i = 0; i < full_rounds; i++)
        seconds[i] = field_time_frame(rig);
    rig->frame.detail = 1;
    const double full_ms = median_ms(seconds, full_rounds);
    report_figure("every blade in view in full detail", full_ms, "ms");
    report_counters(rig, "full detail");
    report_target(bench, "a frame is faster by", full_ms / frame_ms, "x", AT_LEAST, 10);

    double *full_means = block_means(rig, &count), sum = 0, worst_share = 0;
    for (size_t i = 0; i < count; i++) {
        const double *block = full_means + i - i % 3;
        sum += means[i] = 100 * fabs(means[i] - full_means[i]);
        worst_share = fmax(worst_share, means[i] / fmax(fmax(block[0], block[1]), block[2]));
    }
    report_figure("16 x 16 pixel averages differ, of full scale, by", sum / (double)count, "%");
    report_target(bench, "and in the worst block and channel", percentile(means, count, 1), "%", AT_MOST, 3);
    report_figure("the worst, of its block's own brightest channel", worst_share, "%");
    free(means);
    free(full_means);
}

/* Dabs alternate between half and full density, so the frames between them draw as much on average. */
static void time_dabs(bench *bench, field_rig *rig, size_t rounds, int ahead_m)
{
    double steady[MOST_ROUNDS], patched[MOST_ROUNDS];
    uint64_t bytes = 0;
    field_time_frame(rig);
    for (size_t i = 0; i < rounds; i++) {
        field_dab(rig, ahead_m, i % 2 ? 1 : 0.5F);
        patched[i] = field_time_frame(rig);
        sward_render_counters counters = {.size = sizeof counters};
        sward_renderer_get_counters(rig->renderer, &counters);
        bytes += counters.bytes_uploaded;
        steady[i] = field_time_frame(rig);
    }
    field_dab(rig, ahead_m, 1);
    char what[64];
    snprintf(what, sizeof what, "a 4 m dab on four chunks %d m away uploads", ahead_m);
    report_figure(what, (double)bytes / (double)rounds / 1024, "KB");
    report_target(bench, "the frame that takes it, against a steady one",
                  median_ms(patched, rounds) / median_ms(steady, rounds), "x", AT_MOST, 1.1);
}

/* People who walk at 3 m/s, each on a circle of its own in front of the camera. */
static void move_sources(const field_rig *rig, double time_s, sward_stomp_source sources[SOURCES])
{
    for (int i = 0; i < SOURCES; i++) {
        const int row = i / 8, column = i % 8;
        const double radius_m = 4 + i % 5, turn = 3 * time_s / radius_m + i;
        sward_stomp_source *source = &sources[i];
        *source = sward_stomp_source_defaults();
        source->id = (uint64_t)i;
        source->collider =
            (sward_collider){SWARD_COLLIDER_CAPSULE, .centre = {0, 0.9F, 0}, .size = {0.6F, 1.8F}};
        source->position[0] = rig->frame.eye[0] + 10 + 5 * row + radius_m * cos(turn);
        source->position[2] = rig->frame.eye[2] + 5 * (column - 3.5) + radius_m * sin(turn);
        sward_scene_ground(&rig->scene, GROUND, source->position[0], source->position[2],
                           &source->position[1]);
    }
}

static void time_stomps(bench *bench, field_rig *rig, size_t rounds, int steps_before)
{
    sward_error error;
    sward_stomps *stomps;
    sward_stomp_source sources[SOURCES];
    const sward_stomp_options options = sward_stomp_defaults();
    must(sward_stomps_create(&rig->scene, &options, &stomps, &error), &error);

    /* They have walked for long enough that their trails are as long as they get. */
    double time_s = 0, plain[MOST_ROUNDS], stomped[MOST_ROUNDS];
    for (int step = 0; step < steps_before; step++) {
        move_sources(rig, time_s += 0.25, sources);
        must(sward_stomps_update(stomps, sources, SOURCES, 0.25, &error), &error);
    }
    rig->frame.stomps = stomps;
    field_time_frame(rig);
    for (size_t i = 0; i < rounds; i++) {
        move_sources(rig, time_s += 1.0 / 60, sources);
        const double start = wall_seconds();
        must(sward_stomps_update(stomps, sources, SOURCES, 1.0 / 60, &error), &error);
        rig->frame.stomps = stomps;
        field_time_frame(rig);
        stomped[i] = wall_seconds() - start;
        rig->frame.stomps = NULL;
        plain[i] = field_time_frame(rig);
    }
    sward_stomp_counters counters = {.size = sizeof counters};
    sward_stomps_get_counters(stomps, &counters);
    report_figure("moving stomp sources accepted", counters.accepted, "");
    report_figure("tiles that their trails keep awake", counters.tiles_awake, "");
    report_target(bench, "they add to a frame",
                  100 * (median_ms(stomped, rounds) / median_ms(plain, rounds) - 1), "%", AT_MOST, 10);
    sward_stomps_destroy(stomps);
}

void bench_frames(bench *bench)
{
    sward_error error;
    field_rig rig;
    if (field_start(&rig, bench->quick, &error) != SWARD_OK) {
        printf("  skipped: %s\n", error.message);
        return;
    }
    const char *device = canvas_device(rig.canvas);
    const bool is_software = strstr(device, "llvmpipe") || strstr(device, "softpipe");
    const size_t rounds = bench->quick ? 1 : is_software ? 5 : MOST_ROUNDS;
    printf("  on %s%s\n", device, is_software ? "; the targets are for a GPU" : "");
    struct bench judged = *bench;
    judged.quick |= is_software;

    field_time_frame(&rig);
    compare_with_full_detail(&judged, &rig, rounds);
    time_dabs(&judged, &rig, rounds, NEAR_DAB_M);
    time_dabs(&judged, &rig, rounds, bench->quick ? 2 * NEAR_DAB_M : BATCHED_DAB_M);
    time_stomps(&judged, &rig, rounds, bench->quick ? 2 : TRAIL_STEPS);
    bench->missed = judged.missed;
    field_end(&rig);
}
#else
void bench_frames(bench *bench)
{
    (void)bench;
    puts("  skipped: this build has no renderer");
}
#endif
