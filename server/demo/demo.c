#include "demo/demo.h"

#include "base/exact.h"
#include "demo/ruin.h"
#include "demo/strokes.h"
#include "edit/starter.h"
#include "loop/log.h"

#include <math.h>
#include <string.h>

#define TERRAIN_ID 100
#define SIDE_M 256
#define SAMPLES 257
#define TOP_M 32

#define RUIN_ID 101
#define TERRACE_BLEND_M 11
#define PAVING_ABOVE_M 0.015

/* In the middle, where the painter first looks. */
static const double ruin_origin[3] = {130, 13.7, 130};

/* Ripples of unrelated lengths and directions add up to hills. */
static double hills_m(double x, double z)
{
    static const struct {
        double amplitude_m, degrees_per_x, degrees_per_z, phase;
    } ripples[] = {
        {5.5, 1.7, 0.6, 228},  {4.5, -0.8, 2.1, 54},    {1.8, 3.9, 2.9, 176},
        {0.9, -5.3, 6.1, 244}, {0.25, 14.3, -9.7, 242}, {0.12, 11.9, 23.1, 340},
    };
    double sum = TOP_M / 2.0;
    for (size_t i = 0; i < COUNT_OF(ripples); i++)
        sum += ripples[i].amplitude_m * exact_sin_degrees(ripples[i].degrees_per_x * x +
                                                          ripples[i].degrees_per_z * z + ripples[i].phase);
    return sum;
}

/* The hills give way to a terrace around the ruin. */
static double height_m(double x, double z)
{
    const double past_x = exact_max(fabs(x - ruin_origin[0]) - RUIN_HALF_X_M, 0);
    const double past_z = exact_max(fabs(z - ruin_origin[2]) - RUIN_HALF_Z_M, 0);
    const double out = exact_min(exact_sqrt(past_x * past_x + past_z * past_z) / TERRACE_BLEND_M, 1);
    const double terrace_m = ruin_origin[1] - PAVING_ABOVE_M;
    return terrace_m + (hills_m(x, z) - terrace_m) * out * out * (3 - 2 * out);
}

static void put_hills(buffer *edit)
{
    edit_put_flat_terrain(edit, TERRAIN_ID, "hills", SIDE_M, SIDE_M);
    edit_put_set(edit, ENTITY_SURFACE, TERRAIN_ID, "height-range", (field_value){{0, TOP_M}});
    edit_put_layer(edit, TERRAIN_ID, SWARD_CHANNEL_TERRAIN, (layer_shape){SAMPLES, SAMPLES, SAMPLE_U16, 0});
    uint8_t *samples = edit_put_texels(edit, TERRAIN_ID, SWARD_CHANNEL_TERRAIN,
                                       (texel_rect){0, 0, SAMPLES, SAMPLES}, SAMPLE_U16);
    const double cell_m = (double)SIDE_M / (SAMPLES - 1);
    for (int z = 0; samples && z < SAMPLES; z++) {
        for (int x = 0; x < SAMPLES; x++, samples += sizeof(uint16_t)) {
            const uint16_t sample =
                (uint16_t)exact_round(height_m(x * cell_m, z * cell_m) / TOP_M * UINT16_MAX);
            memcpy(samples, &sample, sizeof sample);
        }
    }
}

/* clang-format off */
static const demo_stroke countryside[] = {
    {SWARD_CHANNEL_DRYNESS, 1,    34,   1,    0.6F,  {168, 0, 96},  {182, 0, 176}, 6,  1},   /* the dry field */
    {SWARD_CHANNEL_HEIGHT,  1.5F, 26,   0.8F, 0.2F,  {76, 0, 36},   {62, 0, 166},  10, 1.5}, /* deep grass */
    {SWARD_CHANNEL_PRESETS, PRESET_WILDFLOWERS, 9, 1, 1, {104, 0, 46},  {96, 0, 106},  5, 2},
    {SWARD_CHANNEL_PRESETS, PRESET_WILDFLOWERS, 4, 1, 1, {110, 0, 195}, {119, 0, 176}, 2, 1},
    {SWARD_CHANNEL_HEIGHT,  0.5F, 3.2F, 0.9F, 0.3F,  {120, 0, -24}, {120, 0, 274.7}, 13, 3.5}, /* the path's trodden verge */
    {SWARD_CHANNEL_DRYNESS, 0.5F, 2.6F, 0.8F, 0.2F,  {120, 0, -24}, {120, 0, 274.7}, 13, 3.5},
    {SWARD_CHANNEL_DENSITY, 0,    1.7F, 1,    0.55F, {120, 0, -24}, {120, 0, 274.7}, 13, 3.5}, /* the path */
};

/* From the ruin's origin. */
static const demo_stroke grounds[] = {
    {SWARD_CHANNEL_DRYNESS, 1,    11,   1,    0.45F, {11, 0, -4},   {12, 0, 6},    0,   0}, /* the barren side */
    {SWARD_CHANNEL_DENSITY, 0,    7,    0.9F, 0.4F,  {6, 0, -4},    {6, 0, 5},     0,   0},
    {SWARD_CHANNEL_PRESETS, PRESET_WILDFLOWERS, 1.6F, 1, 1, {-11, 0, 9}, {-5, 0, 11}, 0, 0},
    {SWARD_CHANNEL_DENSITY, 0,    2.7F, 1,    0.8F,  {-6, 0, -4},   {6, 0, -4},    0,   0}, /* under the paving */
    {SWARD_CHANNEL_DENSITY, 0,    2.7F, 1,    0.8F,  {-6, 0, 0},    {6, 0, 0},     0,   0},
    {SWARD_CHANNEL_DENSITY, 0,    2.7F, 1,    0.8F,  {-6, 0, 4},    {6, 0, 4},     0,   0},
    {SWARD_CHANNEL_DENSITY, 0,    3,    1,    0.7F,  {2.2, 0, 6},   {2.2, 0, 8},   0,   0},
    {SWARD_CHANNEL_HEIGHT,  0.5F, 2.6F, 0.9F, 0.3F,  {2, 0, 8},     {-3, 0, 23},   1.8, 0.5}, /* the way in */
    {SWARD_CHANNEL_DENSITY, 0,    1.4F, 1,    0.5F,  {2, 0, 8},     {-3, 0, 23},   1.8, 0.5},
};
/* clang-format on */

static sward_status put_level(ruin *ruin, tile_pool *pool, buffer *edit, sward_error *error)
{
    edit_put_starter_set(edit);
    put_hills(edit);
    TRY(put_demo_strokes(edit, TERRAIN_ID, (double[3]){0}, countryside, COUNT_OF(countryside), error));
    TRY(put_demo_strokes(edit, TERRAIN_ID, ruin_origin, grounds, COUNT_OF(grounds), error));
    TRY(ruin_put(ruin, pool, RUIN_ID, ruin_origin, edit, error));
    return edit->failed ? out_of_memory(error) : SWARD_OK;
}

static void on_report(editor *editor, const edit_report *report)
{
    (void)editor;
    if (report->error)
        log_error("cannot make the demo level: %s", report->error->message);
}

sward_status demo_create(rooms *rooms, sward_error *error)
{
    static const editor demo_editor = {.report = on_report};
    room *room;
    if (rooms_find_any(rooms, "demo", &room, NULL) == SWARD_OK)
        return SWARD_OK;
    TRY(rooms_add(rooms, "demo", &room, error));

    /* A new level has nothing to wait for, so the edit is applied before the ruin's pages are let go. */
    ruin ruin = {0};
    buffer edit = {0};
    const sward_status status = put_level(&ruin, &room->live->pool, &edit, error);
    if (status == SWARD_OK)
        live_level_submit(room->live, (editor *)&demo_editor,
                          &(provenance){.author = "swardd", .source = EDIT_FROM_DAEMON}, buffer_span(&edit));
    buffer_free(&edit);
    ruin_free(&ruin);
    return status;
}
