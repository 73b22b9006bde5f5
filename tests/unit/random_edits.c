#include "unit/random_edits.h"

#include "edit/meshes.h"

#include <stdio.h>

sward_brush random_brush(dice *dice)
{
    const sward_channel channel = roll(dice, PAINTED_CHANNELS);
    const bool presets = channel == SWARD_CHANNEL_PRESETS;
    const float value = presets ? (float)(1 + roll(dice, PRESET_MARSH)) : (float)roll(dice, 5) / 4;
    sward_brush brush = brush_for(channel, value, (float)roll_between(dice, 0.05, 7));
    brush.tool = roll(dice, 3) ? SWARD_TOOL_PAINT : roll(dice, presets ? 4 : 2);
    brush.strength = (float)roll_between(dice, 0.2, 1);
    brush.hardness = (float)roll_between(dice, 0, 1);
    return brush;
}

static double somewhere(dice *dice, const surface *ground, size_t axis)
{
    return ground->origin[2 * axis] + roll_between(dice, -3, ground->size_m[axis] + 3);
}

static void put_random_stroke(buffer *edit, const surface *ground, dice *dice)
{
    const uint64_t stroke = roll(dice, 6);
    double points[4];
    for (size_t axis = 0; axis < 2; axis++) {
        points[axis] = somewhere(dice, ground, axis);
        points[2 + axis] = points[axis] + roll_between(dice, -6, 6);
    }
    const size_t count = 1 + roll(dice, 2);
    put_stroke(edit, EVERY_TERRAIN, stroke, random_brush(&(struct dice){stroke * 977 + 5}), points, count,
               roll(dice, 3) == 0);
}

static void put_random_texels(buffer *edit, const surface *ground, dice *dice)
{
    const sward_channel channel = roll(dice, 2) ? roll(dice, CONTROL_CHANNELS) : SWARD_CHANNEL_TERRAIN;
    const layer_shape shape = surface_map_shape(ground, channel);
    texel_rect texels;
    texels.x0 = (int32_t)roll(dice, (uint32_t)shape.width);
    texels.z0 = (int32_t)roll(dice, (uint32_t)shape.height);
    texels.x1 = min_i32(texels.x0 + 1 + (int32_t)roll(dice, 12), shape.width);
    texels.z1 = min_i32(texels.z0 + 1 + (int32_t)roll(dice, 12), shape.height);
    uint8_t *samples = edit_put_texels(edit, GROUND, channel, texels, shape.type);
    for (size_t i = 0; i < rect_area(texels) * sample_size(shape.type); i++)
        samples[i] = (uint8_t)(120 + roll(dice, 8));
}

static void put_random_volume(buffer *edit, const level *level, const surface *ground, dice *dice)
{
    static const char *const effects[] = {"density", "height", "dryness", "wind"};
    const uint32_t id = 500 + roll(dice, 4);
    if (catalog_find(level->catalogs[ENTITY_VOLUME], id) && roll(dice, 4) == 0) {
        edit_put_remove(edit, ENTITY_VOLUME, id);
        return;
    }
    if (!catalog_find(level->catalogs[ENTITY_VOLUME], id))
        edit_put_create(edit, ENTITY_VOLUME, id, "");
    const double x = somewhere(dice, ground, 0);
    const double z = somewhere(dice, ground, 1);
    const double width_m = roll_between(dice, 1, 15);
    const char *effect = effects[roll(dice, COUNT_OF(effects))];
    edit_put_set(edit, ENTITY_VOLUME, id, "at", VALUE(x, 15, z));
    edit_put_set(edit, ENTITY_VOLUME, id, "size", VALUE(width_m, 80, 5));
    edit_put_set(edit, ENTITY_VOLUME, id, "shape", VALUE(roll(dice, SHAPE_PATH)));
    edit_put_set(edit, ENTITY_VOLUME, id, "rotate", VALUE(0, roll(dice, 360), 0));
    edit_put_set(edit, ENTITY_VOLUME, id, "mode", VALUE(roll(dice, 3)));
    edit_put_set(edit, ENTITY_VOLUME, id, "priority", VALUE(roll(dice, 3)));
    edit_put_set(edit, ENTITY_VOLUME, id, effect, VALUE(roll_between(dice, 0, 1.5)));
}

static void put_random_setting(buffer *edit, dice *dice)
{
    static const struct {
        entity_kind kind;
        uint32_t id;
        const char *name;
        double low, high;
    } settings[] = {
        {ENTITY_SURFACE, GROUND, "density", 3, 12},   {ENTITY_SURFACE, GROUND, "chunk-size", 7, 20},
        {ENTITY_SURFACE, GROUND, "origin", -9, 9},    {ENTITY_SURFACE, GROUND, "size", 30, 55},
        {ENTITY_SURFACE, GROUND, "wind-speed", 0, 9}, {ENTITY_SURFACE, GROUND, "max-slope", 20, 80},
        {ENTITY_SPECIES, 1, "height", 0.2, 1},        {ENTITY_SPECIES, 2, "curve", 0, 1},
    };
    const size_t which = roll(dice, COUNT_OF(settings));
    field_value value;
    for (size_t i = 0; i < FIELD_MAX_NUMBERS; i++)
        value.numbers[i] = roll_between(dice, settings[which].low, settings[which].high);
    edit_put_set(edit, settings[which].kind, settings[which].id, settings[which].name, value);
}

void yard_cut_pages(tile_pool *pool, attachment *pages[2])
{
    static const panel slab[] = {{{-3, 0, -2}, {0, 0, 4}, {6, 0, 0}, 2}};
    buffer geometries[2] = {0};
    put_hut_geometry(&geometries[0]);
    put_panel_geometry(&geometries[1], slab, COUNT_OF(slab), 0.0625);
    for (int i = 0; i < 2; i++) {
        must(pages_cut(pool, buffer_span(&geometries[i]), &pages[i], NULL), NULL);
        buffer_free(&geometries[i]);
    }
}

static void put_new_mesh(sector_edit *yard, uint32_t id)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "mesh-%u", id);
    sector_edit_add_mesh(yard, id, name);
}

void put_yard(buffer *edit, attachment *const pages[2])
{
    sector_edit yard;
    sector_edit_create(&yard, edit, YARD, "yard");
    edit_put_set(edit, ENTITY_SURFACE, YARD, "origin", VALUE(24, 3, 20));
    edit_put_set(edit, ENTITY_SURFACE, YARD, "density", VALUE(9));
    for (uint32_t i = 0; i < 2; i++) {
        put_new_mesh(&yard, YARD + 1 + i);
        must(sector_edit_put_geometry(&yard, YARD + 1 + i, pages[i], &(texel_rect){0}, NULL), NULL);
    }
}

static field_value random_triple(dice *dice, double reach)
{
    field_value value;
    for (size_t i = 0; i < FIELD_MAX_NUMBERS; i++)
        value.numbers[i] = roll_between(dice, -reach, reach);
    return value;
}

void somewhere_in_yard(dice *dice, double at[3])
{
    const field_value offset = random_triple(dice, 5);
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (const double[]){24, 3, 20}[axis] + offset.numbers[axis];
}

void put_random_mesh_edit(buffer *edit, const level *level, const struct level *models, dice *dice)
{
    const uint32_t id = YARD + 1 + roll(dice, 5);
    const mesh *was = level_mesh(level, id), *model = level_mesh(models, YARD + 1 + roll(dice, 2));
    const uint32_t choice = roll(dice, id > YARD + 2 ? 6 : 4);
    sector_edit yard;
    sector_edit_open(&yard, edit, level_surface(level, YARD));
    if (!was)
        put_new_mesh(&yard, id);
    if (!was || choice == 4)
        must(sector_edit_put_geometry(&yard, id, model->entity.attachments[MESH_GEOMETRY], &(texel_rect){0},
                                      NULL),
             NULL);
    if (was && choice >= 4)
        sector_edit_clear(&yard, mesh_plot(was));
    if (was && choice == 5)
        edit_put_remove(edit, ENTITY_MESH, id);
    else if (choice == 0)
        edit_put_set(edit, ENTITY_MESH, id, "paintable", VALUE(roll(dice, 3) > 0));
    else if (choice == 1)
        edit_put_set(edit, ENTITY_MESH, id, "rotate", random_triple(dice, 180));
    else
        edit_put_set(edit, ENTITY_MESH, id, "at", random_triple(dice, 4));
}

static void put_random_spheres(buffer *edit, dice *dice)
{
    const uint64_t stroke = 10 + roll(dice, 6);
    double points[6];
    somewhere_in_yard(dice, points);
    somewhere_in_yard(dice, points + 3);
    const sward_brush brush = stroke % 2 ? random_brush(&(struct dice){stroke * 977 + 5})
                                         : brush_for(SWARD_CHANNEL_DENSITY, (float)(stroke - 10) / 4, 3);
    const size_t count = 1 + roll(dice, 2);
    put_spheres(edit, YARD, stroke, brush, points, count, roll(dice, 3) == 0);
}

void put_random_edit(buffer *edit, const level *level, dice *dice)
{
    const surface *ground = level_surface(level, GROUND);
    const uint32_t kind = roll(dice, level_surface(level, YARD) ? 30 : 20);
    if (kind >= 26) {
        put_random_mesh_edit(edit, level, level, dice);
    } else if (kind >= 20) {
        put_random_spheres(edit, dice);
    } else if (kind < 11) {
        put_random_stroke(edit, ground, dice);
    } else if (kind < 14) {
        put_random_texels(edit, ground, dice);
    } else if (kind < 17) {
        put_random_volume(edit, level, ground, dice);
    } else if (kind < 18) {
        put_random_setting(edit, dice);
    } else if (kind < 19) {
        if (level_surface(level, GROUND + 1))
            edit_put_remove(edit, ENTITY_SURFACE, GROUND + 1);
        else
            edit_put_flat_terrain(edit, GROUND + 1, "terrace", 9, 6);
    } else {
        edit_put_layer(edit, GROUND, roll(dice, 2) ? SWARD_CHANNEL_PRESETS : SWARD_CHANNEL_COVER,
                       (layer_shape){0});
    }
}
