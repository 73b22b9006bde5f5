#include "scenes/scenes.h"

#include "base/exact.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void must(sward_status status, const sward_error *error)
{
    if (status == SWARD_OK)
        return;
    fprintf(stderr, "%s: %s\n", sward_status_name(status), error ? error->message : "");
    abort();
}

static void *present(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

void scene_start(scene *scene, double size_x_m, double size_z_m)
{
    sward_error error;
    memset(scene, 0, sizeof *scene);
    tile_pool_init(&scene->pool);
    scene->level = present(level_new(&scene->pool));
    must(kernel_choose(NULL, &scene->placer.kernel, &error), &error);
    buffer edit = {0};
    edit_put_starter_set(&edit);
    edit_put_flat_terrain(&edit, GROUND, "ground", size_x_m, size_z_m);
    scene_apply(scene, &edit);
}

void scene_end(scene *scene)
{
    placer_free(&scene->placer);
    level_release(scene->level);
    tile_pool_free(&scene->pool);
}

void scene_apply(scene *scene, buffer *edit)
{
    sward_error error;
    must(edit_advance(&scene->level, buffer_span(edit), EDIT_FROM_DAEMON, &error), &error);
    buffer_free(edit);
}

const surface *scene_ground(const scene *scene)
{
    return level_surface(scene->level, GROUND);
}

void scene_set(scene *scene, entity_kind kind, uint32_t id, const char *name, field_value value)
{
    buffer edit = {0};
    edit_put_set(&edit, kind, id, name, value);
    scene_apply(scene, &edit);
}

void scene_fill(scene *scene, sward_channel channel, layer_shape shape, const void *samples)
{
    const surface *ground = scene_ground(scene);
    buffer edit = {0};
    const sward_channel first = channel < CONTROL_CHANNELS ? 0 : channel;
    for (sward_channel each = first; each < (channel < CONTROL_CHANNELS ? CONTROL_CHANNELS : channel + 1);
         each++) {
        shape.fill = each == SWARD_CHANNEL_PRESETS ? 0 : surface_neutral(ground, each);
        if (!layer_shape_equal(shape, ground->channels[each].shape))
            edit_put_layer(&edit, GROUND, each, shape);
    }
    const texel_rect all = {0, 0, shape.width, shape.height};
    memcpy(present(edit_put_texels(&edit, GROUND, channel, all, shape.type)), samples,
           rect_area(all) * sample_size(shape.type));
    if (channel == SWARD_CHANNEL_PRESETS) {
        palette held = {0};
        for (size_t i = 0; i < rect_area(all); i++)
            palette_add(&held, ((const uint8_t *)samples)[i]);
        edit_put_attach(&edit, ENTITY_SURFACE, GROUND, SURFACE_PALETTE, (span){held.bits, sizeof held});
    }
    scene_apply(scene, &edit);
}

/* A smooth wave between -1 and 1 with a period of 1, and cheaper than a sine. */
static double wave(double turns)
{
    const double t = 2 * (turns - exact_floor(turns)) - 1;
    return 4 * t * (1 - (t < 0 ? -t : t));
}

double hills_at(double x_m, double z_m)
{
    return 0.5 + 0.27 * wave(x_m / 211 + z_m / 587) + 0.17 * wave(z_m / 149 - x_m / 443) +
           0.04 * wave(x_m / 37 + z_m / 53) + 0.01 * wave(x_m / 7.3 - z_m / 9.1);
}

uint8_t painted_texel(sward_channel channel, double x_m, double z_m)
{
    static const double lowest[] = {153, 64, 1}, highest[] = {255, 192, 255};
    const double share =
        0.5 + 0.3 * wave(x_m / (41 + 6 * channel) + z_m / 97) * wave(z_m / (29 + 4 * channel) - x_m / 131) +
        0.2 * wave(x_m / 11.7 + z_m / (8.9 + (int)channel));
    return (uint8_t)(lowest[channel] + (highest[channel] - lowest[channel]) * share);
}

void scene_raise_hills(scene *scene, int32_t width, int32_t height)
{
    const double *size_m = scene_ground(scene)->size_m;
    uint16_t *samples = present(malloc((size_t)width * (size_t)height * sizeof *samples));
    for (int32_t z = 0; z < height; z++)
        for (int32_t x = 0; x < width; x++)
            samples[z * width + x] =
                (uint16_t)(hills_at(size_m[0] * x / (width - 1), size_m[1] * z / (height - 1)) * UINT16_MAX);
    scene_fill(scene, SWARD_CHANNEL_TERRAIN, (layer_shape){width, height, SAMPLE_U16, 0}, samples);
    scene_set(scene, ENTITY_SURFACE, GROUND, "height-range", VALUE(0, 30));
    free(samples);
}

void scene_paint_all_over(scene *scene, int32_t width, int32_t height)
{
    const double step_x_m = scene_ground(scene)->size_m[0] / width;
    const double step_z_m = scene_ground(scene)->size_m[1] / height;
    uint8_t *texels = present(malloc((size_t)width * (size_t)height));
    for (sward_channel channel = SWARD_CHANNEL_DENSITY; channel <= SWARD_CHANNEL_DRYNESS; channel++) {
        for (int32_t z = 0; z < height; z++)
            for (int32_t x = 0; x < width; x++)
                texels[z * width + x] = painted_texel(channel, x * step_x_m, z * step_z_m);
        scene_fill(scene, channel, (layer_shape){width, height, SAMPLE_U8, 0}, texels);
    }
    free(texels);
}

void scene_mix_species(scene *scene, uint32_t count)
{
    const uint32_t id = 200 + count;
    preset_share shares[SPECIES_PER_SURFACE];
    for (uint32_t i = 0; i < count; i++)
        shares[i] = (preset_share){i + 1, PRESET_WEIGHT_STEPS};
    char name[32];
    snprintf(name, sizeof name, "mix of %u", count);
    buffer edit = {0};
    edit_put_create(&edit, ENTITY_PRESET, id, name);
    edit_put_attach(&edit, ENTITY_PRESET, id, PRESET_SHARES,
                    (span){(const uint8_t *)shares, count * sizeof *shares});
    edit_put_set(&edit, ENTITY_SURFACE, GROUND, "default-preset", VALUE(id));
    scene_apply(scene, &edit);
}

sward_brush brush_for(sward_channel channel, float value, float radius_m)
{
    sward_brush brush = sward_brush_defaults();
    brush.channel = channel;
    brush.value = value;
    brush.radius_m = radius_m;
    return brush;
}

void put_stroke(buffer *edit, uint32_t surface, uint64_t stroke, sward_brush brush, const double *points,
                size_t count, bool ends)
{
    sward_error error;
    stroke_point converted[STROKE_PART_MAX_POINTS];
    stroke_part part = {
        .surface = surface, .stroke = stroke, .ends = ends, .point_count = count, .points = converted};
    must(brush_from_public(&brush, &part.brush, &error), &error);
    for (size_t i = 0; i < count; i++)
        must(stroke_point_from_public((sward_point){points[2 * i], 0, points[2 * i + 1], 1}, &converted[i],
                                      &error),
             &error);
    edit_put_stroke(edit, &part);
}

void scene_stroke(scene *scene, sward_brush brush, const double *points, size_t count)
{
    buffer edit = {0};
    put_stroke(&edit, EVERY_TERRAIN, 0, brush, points, count, true);
    scene_apply(scene, &edit);
}

void scene_dab(scene *scene, sward_brush brush, double x, double z)
{
    scene_stroke(scene, brush, (const double[]){x, z}, 1);
}

uint32_t scene_add_volume(scene *scene, const setting *settings, const ground_point *points,
                          size_t point_count)
{
    const uint32_t id = (uint32_t)level_world(scene->level)->last_id + 1;
    buffer edit = {0};
    edit_put_create(&edit, ENTITY_VOLUME, id, "");
    for (; settings->name; settings++)
        edit_put_set(&edit, ENTITY_VOLUME, id, settings->name, settings->value);
    edit_put_attach(&edit, ENTITY_VOLUME, id, VOLUME_POINTS,
                    (span){(const uint8_t *)points, point_count * sizeof *points});
    scene_apply(scene, &edit);
    return id;
}

static void add_every_volume(scene *scene)
{
    static const ground_point road[] = {{-10, 9}, {3.3, 14}, {21, 8.5}, {44, 31}};
    static const ground_point plot[] = {{0, 0}, {9, 1}, {4, 4}, {8, 9}, {-1, 7}};
    /* clang-format off */
    static const setting volumes[][9] = {
        {{"at", {{8, 15, 22}}}, {"size", {{13, 40, 6}}}, {"rotate", {{11, 37, -8}}}, {"blend", {{1.5}}},
         {"density", {{0.3}}}, {"dryness", {{0.7}}}},
        {{"shape", {{SHAPE_SPHERE}}}, {"at", {{24, 16, 30}}}, {"size", {{14, 50, 9}}}, {"blend", {{2}}},
         {"mode", {{MODE_ADD}}}, {"height", {{1.8}}}, {"priority", {{-2}}}},
        {{"shape", {{SHAPE_CAPSULE}}}, {"at", {{20, 15, 26}}}, {"size", {{7, 44, 7}}}, {"rotate", {{4, 0, 9}}},
         {"mode", {{MODE_OVERRIDE}}}, {"dryness", {{1}}}, {"height", {{0.6}}}},
        {{"shape", {{SHAPE_PATH}}}, {"width", {{2.7}}}, {"blend", {{0.9}}}, {"density", {{0}}}},
        {{"shape", {{SHAPE_POLYGON}}}, {"at", {{28, 0, 12}}}, {"rotate", {{0, 25, 0}}}, {"blend", {{0.4}}},
         {"height", {{0}}}},
    };
    /* clang-format on */
    for (size_t i = 0; i < 3; i++)
        scene_add_volume(scene, volumes[i], NULL, 0);
    scene_add_volume(scene, volumes[3], road, COUNT_OF(road));
    scene_add_volume(scene, volumes[4], plot, COUNT_OF(plot));
}

void scene_start_with_everything(scene *scene)
{
    scene_start(scene, 50.3, 37.7);
    scene_raise_hills(scene, 41, 59);
    scene_paint_all_over(scene, 77, 70);
    scene_set(scene, ENTITY_SURFACE, GROUND, "origin", VALUE(-7.25, 1.5, 3.1));
    scene_set(scene, ENTITY_SURFACE, GROUND, "density", VALUE(47.3));
    scene_set(scene, ENTITY_SURFACE, GROUND, "diagonal", VALUE(1));
    scene_set(scene, ENTITY_SURFACE, GROUND, "max-slope", VALUE(33));
    scene_set(scene, ENTITY_SURFACE, GROUND, "map-size", VALUE(90, 61));

    uint8_t cover[23 * 19];
    for (size_t i = 0; i < COUNT_OF(cover); i++)
        cover[i] = (uint8_t)(255 - i * 37 % 90);
    scene_fill(scene, SWARD_CHANNEL_COVER, (layer_shape){23, 19, SAMPLE_U8, 0}, cover);
    scene_stroke(scene, brush_for(SWARD_CHANNEL_DRYNESS, 0, 6.3F),
                 (const double[]){-9, 30, 12.7, 35.1, 30, 41}, 3);
    scene_stroke(scene, brush_for(SWARD_CHANNEL_PRESETS, PRESET_UNDERGROWTH, 5),
                 (const double[]){0, 5, 30, 33}, 2);
    scene_dab(scene, brush_for(SWARD_CHANNEL_PRESETS, PRESET_MARSH, 4), 35, 20);
    add_every_volume(scene);
}

chunk *scene_place(scene *scene, uint32_t number)
{
    sward_error error;
    chunk placed;
    must(placer_place_chunk(&scene->placer, scene->level, scene_ground(scene), number, &placed, &error),
         &error);
    return present(chunk_copy(&placed));
}

hash128 content_of(placer *placer, const level *level, const surface *surface)
{
    hash128 content = {0};
    for (uint32_t number = 0; number < surface_chunk_count(surface); number++) {
        sward_error error;
        chunk placed;
        must(placer_place_chunk(placer, level, surface, number, &placed, &error), &error);
        content = content_add(content, number, placed.hash);
    }
    return content;
}

uint32_t roll(dice *dice, uint32_t sides)
{
    dice->state = dice->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((dice->state >> 32) * sides >> 32);
}

double roll_between(dice *dice, double low, double high)
{
    return low + (high - low) * roll(dice, 1 << 30) / (1 << 30);
}
