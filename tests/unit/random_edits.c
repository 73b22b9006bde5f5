#include "unit/random_edits.h"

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
    put_stroke(edit, EVERY_SURFACE, stroke, random_brush(&(struct dice){stroke * 977 + 5}), points, count,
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

void put_random_edit(buffer *edit, const level *level, dice *dice)
{
    const surface *ground = level_surface(level, GROUND);
    const uint32_t kind = roll(dice, 20);
    if (kind < 11) {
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
