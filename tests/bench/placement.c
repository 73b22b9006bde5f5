/* The kernel alone, in this process. */
#include "base/embedded.h"
#include "bench/rig.h"
#include "scenes/scenes.h"

#include <stdlib.h>

#define ROUNDS 5

extern const embedded_file bench_scripts[];

static int32_t start_scene(const bench *bench, scene *scene)
{
    const int32_t size_m = bench->quick ? 32 : 512;
    scene_start(scene, size_m, size_m);
    scene_raise_hills(scene, size_m + 1, size_m + 1);
    scene_paint_all_over(scene, size_m * 2, size_m * 2);
    return size_m;
}

/* Gathers the inputs of every chunk and places it. Appends the records to `kept` unless that is NULL. Returns
 * millions of blades for each CPU second. */
static double place_all(scene *scene, bool hashing, buffer *kept)
{
    const surface *ground = scene_ground(scene);
    size_t blades = 0;
    const double start = cpu_seconds();
    for (uint32_t number = 0; number < rect_area(terrain_chunks(ground)); number++) {
        sward_error error;
        chunk_inputs *inputs;
        chunk placed;
        must(chunk_inputs_gather(scene->level, ground, number, &inputs, &error), &error);
        must(placer_place(&scene->placer, inputs, &placed, &error), &error);
        free(inputs);
        if (hashing)
            chunk_seal(&placed);
        blades += chunk_blade_count(&placed);
        for (uint32_t i = 0; kept && i < placed.run_count; i++)
            put_bytes(kept, placed.runs[i].blades, placed.runs[i].count * sizeof(blade));
    }
    return (double)blades / (cpu_seconds() - start) / 1e6;
}

static double median_rate(scene *scene, bool hashing)
{
    double rates[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        rates[round] = place_all(scene, hashing, NULL);
    return percentile(rates, ROUNDS, 0.5);
}

/* Copies as many bytes as there are records, over and over the first `window` of them. */
static double memcpy_rate(const buffer *records, size_t window)
{
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    uint8_t *target = malloc(window);
    if (!target)
        bench_fail("out of memory");
    copy(target, records->data, window);
    double rates[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        const double start = cpu_seconds();
        size_t copied = 0;
        for (; copied < records->size; copied += window)
            copy(target, records->data, window);
        rates[round] = (double)copied / sizeof(blade) / (cpu_seconds() - start) / 1e6;
    }
    free(target);
    return percentile(rates, ROUNDS, 0.5);
}

/* 0 if Blender is not installed. */
static double blender_rate(int32_t size_m)
{
    static const char prefix[] = "points per CPU second: ";
    char size[16], line[256] = "";
    snprintf(size, sizeof size, "%d", size_m);
    const char *script = embedded_text(bench_scripts, "distribute_points.py");
    process_finish(process_start(WORDS("blender", "--background", "--factory-startup", "--python-expr",
                                       script, "--", size)),
                   prefix, line, sizeof line);
    return *line ? strtod(line + strlen(prefix), NULL) / 1e6 : 0;
}

void bench_placement(bench *bench)
{
    scene scene;
    const int32_t size_m = start_scene(bench, &scene);
    buffer records = {0};
    place_all(&scene, false, &records);
    if (records.failed || records.size == 0)
        bench_fail("out of memory");
    report_figure("blades", (double)records.size / sizeof(blade) / 1e6, "million");

    double fastest = 0;
    for (size_t i = 0; kernel_at(i); i++) {
        scene.placer.kernel = kernel_at(i);
        fastest = median_rate(&scene, false);
        report_figure(kernel_name(kernel_at(i)), fastest, "million/s");
    }
    report_figure("the last, with its chunks hashed too", median_rate(&scene, true), "million/s");

    const double copying = memcpy_rate(&records, records.size);
    report_figure("memcpy of those records", copying, "million/s");
    report_figure("memcpy of one chunk's, again and again in cache",
                  memcpy_rate(&records, terrain_candidates(scene_ground(&scene)) * sizeof(blade)),
                  "million/s");
    report_target(bench, "placement against memcpy of those records", fastest / copying, "x", AT_LEAST,
                  0.125);
    buffer_free(&records);

    /* Blender takes a while, and a shared machine's speed drifts, so placement is timed on both sides of it.
     */
    const double blender = bench->quick ? 0 : blender_rate(size_m);
    if (blender > 0) {
        report_figure("Blender's Distribute Points on Faces", blender, "million/s");
        report_target(bench, "placement against Blender",
                      (fastest + median_rate(&scene, false)) / 2 / blender, "x", AT_LEAST, 7);
    } else {
        puts("  Blender was not run; install the package blender to compare with it");
    }
    scene_end(&scene);
}

void bench_species(bench *bench)
{
    scene one, four;
    start_scene(bench, &one);
    start_scene(bench, &four);
    scene_mix_species(&four, 4);
    const double alone = median_rate(&one, false);
    const double mixed = median_rate(&four, false);
    report_figure("one species", alone, "million/s");
    report_figure("four of equal weight", mixed, "million/s");
    report_target(bench, "four against one", mixed / alone, "x", AT_LEAST, 0.5);
    scene_end(&one);
    scene_end(&four);
}
