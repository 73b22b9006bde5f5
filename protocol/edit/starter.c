#include "edit/starter.h"

enum {
    MEADOW_GRASS = 1,
    LAWN,
    FLOWER,
    FERN,
    REED
};

#define PARTS(count) ((count)*PRESET_WEIGHT_STEPS)

typedef struct starter_setting {
    const char *name;
    field_value value;
} starter_setting;

/* Meadow grass is a species with every setting as it comes. */
/* clang-format off */
static const struct {
    uint32_t id;
    const char *name;
    starter_setting settings[11];
} starter_species[] = {
    {MEADOW_GRASS, "meadow-grass", {{0}}},
    {LAWN, "lawn",
     {{"height", {{0.16}}}, {"height-variation", {{0.25}}}, {"width", {{0.035}}}, {"lean", {{30}}},
      {"root-colour", {{0.17, 0.33, 0.09}}}, {"tip-colour", {{0.41, 0.57, 0.21}}}, {"stiffness", {{0.8}}}}},
    {FLOWER, "flower",
     {{"form", {{FORM_FLOWER}}}, {"height", {{0.62}}}, {"height-variation", {{0.25}}}, {"width", {{0.085}}},
      {"lean", {{10}}}, {"tip-colour", {{0.36, 0.52, 0.18}}}, {"stiffness", {{0.45}}}}},
    {FERN, "fern",
     {{"form", {{FORM_FERN}}}, {"height", {{0.8}}}, {"height-variation", {{0.3}}}, {"width", {{0.24}}},
      {"lean", {{42}}}, {"lean-variation", {{0.35}}}, {"root-colour", {{0.1, 0.24, 0.09}}},
      {"tip-colour", {{0.33, 0.5, 0.21}}}, {"curve", {{0.9}}}, {"stiffness", {{0.65}}}}},
    {REED, "reed",
     {{"form", {{FORM_REED}}}, {"height", {{1.6}}}, {"height-variation", {{0.25}}}, {"width", {{0.04}}},
      {"lean", {{6}}}, {"root-colour", {{0.23, 0.32, 0.13}}}, {"tip-colour", {{0.52, 0.58, 0.28}}},
      {"bloom-colour", {{0.29, 0.2, 0.13}}}, {"stiffness", {{0.7}}}}},
};

static const struct {
    uint32_t id;
    const char *name;
    size_t count;
    preset_share shares[3];
} starter_presets[] = {
    {PRESET_MEADOW, "meadow", 1, {{MEADOW_GRASS, PARTS(1)}}},
    {PRESET_LAWN, "lawn", 1, {{LAWN, PARTS(1)}}},
    {PRESET_WILDFLOWERS, "wildflowers", 2, {{MEADOW_GRASS, PARTS(92)}, {FLOWER, PARTS(8)}}},
    {PRESET_UNDERGROWTH, "undergrowth", 3, {{MEADOW_GRASS, PARTS(20)}, {LAWN, PARTS(60)}, {FERN, PARTS(20)}}},
    {PRESET_MARSH, "marsh", 2, {{MEADOW_GRASS, PARTS(80)}, {REED, PARTS(20)}}},
};
/* clang-format on */

void edit_put_starter_set(buffer *edit)
{
    for (size_t i = 0; i < COUNT_OF(starter_species); i++) {
        edit_put_create(edit, ENTITY_SPECIES, starter_species[i].id, starter_species[i].name);
        for (const starter_setting *setting = starter_species[i].settings; setting->name; setting++)
            edit_put_set(edit, ENTITY_SPECIES, starter_species[i].id, setting->name, setting->value);
    }
    for (size_t i = 0; i < COUNT_OF(starter_presets); i++) {
        const span shares = {(const uint8_t *)starter_presets[i].shares,
                             starter_presets[i].count * sizeof(preset_share)};
        edit_put_create(edit, ENTITY_PRESET, starter_presets[i].id, starter_presets[i].name);
        edit_put_attach(edit, ENTITY_PRESET, starter_presets[i].id, PRESET_SHARES, shares);
    }
}

void edit_put_flat_terrain(buffer *edit, uint32_t id, const char *name, double size_x_m, double size_z_m)
{
    edit_put_create(edit, ENTITY_SURFACE, id, name);
    edit_put_set(edit, ENTITY_SURFACE, id, "size", (field_value){{size_x_m, size_z_m}});
    edit_put_set(edit, ENTITY_SURFACE, id, "seed", (field_value){{surface_seed_for(name)}});
    edit_put_layer(edit, id, SWARD_CHANNEL_TERRAIN, (layer_shape){2, 2, SAMPLE_F32, 0});
}
