#include "demo.h"

#include "base/exact.h"
#include "edit/starter.h"
#include "loop/log.h"

#include <string.h>

#define TERRAIN_ID 100
#define SIDE_M 256
#define SAMPLES 257
#define TOP_M 32

/* Ripples of unrelated lengths and directions add up to hills. */
static double height_m(double x, double z)
{
    static const struct {
        double amplitude_m, degrees_per_x, degrees_per_z, phase;
    } ripples[] = {
        {5.5, 1.7, 0.6, 200},  {4.5, -0.8, 2.1, 10},  {1.8, 3.9, 2.9, 75},
        {0.9, -5.3, 6.1, 140}, {0.25, 14.3, -9.7, 0}, {0.12, 11.9, 23.1, 50},
    };
    double sum = TOP_M / 2.0;
    for (size_t i = 0; i < COUNT_OF(ripples); i++)
        sum += ripples[i].amplitude_m * exact_sin_degrees(ripples[i].degrees_per_x * x +
                                                          ripples[i].degrees_per_z * z + ripples[i].phase);
    return sum;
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

/* A stroke from one place to another, swaying from side to side in X as it goes. */
typedef struct demo_stroke {
    sward_channel channel;
    float value, radius_m, strength, hardness;
    double from[2], to[2], sway_m, sways;
} demo_stroke;

/* clang-format off */
static const demo_stroke strokes[] = {
    {SWARD_CHANNEL_DRYNESS, 1,    34,   1,    0.6F,  {176, 120}, {190, 200}, 6,  1},   /* the dry field */
    {SWARD_CHANNEL_HEIGHT,  1.5F, 26,   0.8F, 0.2F,  {84, 60},   {70, 190},  10, 1.5}, /* deep grass */
    {SWARD_CHANNEL_PRESETS, PRESET_WILDFLOWERS, 9, 1, 1, {112, 70}, {104, 130}, 5, 2},
    {SWARD_CHANNEL_PRESETS, PRESET_WILDFLOWERS, 4, 1, 1, {118, 219}, {127, 200}, 2, 1},
    {SWARD_CHANNEL_HEIGHT,  0.5F, 3.2F, 0.9F, 0.3F,  {128, 0},   {128, 256}, 13, 3},   /* the path's trodden verge */
    {SWARD_CHANNEL_DRYNESS, 0.5F, 2.6F, 0.8F, 0.2F,  {128, 0},   {128, 256}, 13, 3},
    {SWARD_CHANNEL_DENSITY, 0,    1.7F, 1,    0.55F, {128, 0},   {128, 256}, 13, 3},   /* the path */
};
/* clang-format on */

static sward_status put_stroke(buffer *edit, const demo_stroke *stroke, sward_error *error)
{
    stroke_point points[96];
    const size_t last = COUNT_OF(points) - 1;
    for (size_t i = 0; i <= last; i++) {
        const double along = (double)i / (double)last;
        const sward_point point = {
            .x = stroke->from[0] + (stroke->to[0] - stroke->from[0]) * along +
                 stroke->sway_m * exact_sin_degrees(360 * stroke->sways * along),
            .z = stroke->from[1] + (stroke->to[1] - stroke->from[1]) * along,
        };
        TRY(stroke_point_from_public(point, &points[i], error));
    }
    const sward_brush brush = {.size = sizeof brush,
                               .channel = stroke->channel,
                               .value = stroke->value,
                               .radius_m = stroke->radius_m,
                               .strength = stroke->strength,
                               .hardness = stroke->hardness};
    stroke_part part = {
        .surface = TERRAIN_ID, .ends = true, .point_count = COUNT_OF(points), .points = points};
    TRY(brush_from_public(&brush, &part.brush, error));
    edit_put_stroke(edit, &part);
    return SWARD_OK;
}

static sward_status compose(editor *editor, const level *level, buffer *edit, sward_error *error)
{
    (void)editor;
    (void)level;
    edit_put_starter_set(edit);
    put_hills(edit);
    for (size_t i = 0; i < COUNT_OF(strokes); i++)
        TRY(put_stroke(edit, &strokes[i], error));
    return SWARD_OK;
}

static void on_report(editor *editor, const edit_report *report)
{
    (void)editor;
    if (report->error)
        log_error("cannot make the demo level: %s", report->error->message);
}

sward_status demo_create(rooms *rooms, sward_error *error)
{
    static const editor demo_editor = {.report = on_report, .compose = compose};
    room *room;
    if (rooms_find_any(rooms, "demo", &room, NULL) == SWARD_OK)
        return SWARD_OK;
    TRY(rooms_add(rooms, "demo", &room, error));
    live_level_submit(room->live, (editor *)&demo_editor,
                      &(provenance){.author = "swardd", .source = EDIT_FROM_DAEMON}, (span){0});
    return SWARD_OK;
}
