#include "model/species.h"

#include "model/level.h"

#include <string.h>

#define AT(member) offsetof(species, member)

static const char *const form_names[] = {"blade", "flower", "fern", "reed", "mesh", NULL};

/* clang-format off */
static const field species_fields[] = {
    {"height", AT(height_m), FIELD_NUMBER, 1, FIELD_PLACES, PLANT_MIN_HEIGHT_M, PLANT_MAX_HEIGHT_M, {{0.55}},
     "metres from root to tip", NULL},
    {"height-variation", AT(height_variation), FIELD_NUMBER, 1, FIELD_PLACES, 0, 0.9, {{0.5}},
     "the share by which plants and clumps are taller or shorter", NULL},
    {"width", AT(width_m), FIELD_NUMBER, 1, FIELD_PLACES, 0.002, 1, {{0.03}},
     "metres across", NULL},
    {"width-variation", AT(width_variation), FIELD_NUMBER, 1, FIELD_PLACES, 0, 0.9, {{0.3}},
     "the share by which plants are wider or narrower", NULL},
    {"lean", AT(lean_degrees), FIELD_NUMBER, 1, FIELD_PLACES, 0, 45, {{22}},
     "degrees from the growth axis to the tip", NULL},
    {"lean-variation", AT(lean_variation), FIELD_NUMBER, 1, FIELD_PLACES, 0, 0.9, {{0.7}},
     "the share by which plants lean more or less", NULL},
    {"form", AT(form), FIELD_CHOICE, 1, FIELD_RENDERS, 0, FORM_MESH, {{FORM_BLADE}},
     "what is drawn for each plant", form_names},
    {"root-colour", AT(root_colour), FIELD_NUMBER, 3, FIELD_RENDERS, 0, 1, {{0.17, 0.29, 0.1}},
     "sRGB", NULL},
    {"tip-colour", AT(tip_colour), FIELD_NUMBER, 3, FIELD_RENDERS, 0, 1, {{0.49, 0.6, 0.24}},
     "sRGB", NULL},
    {"bloom-colour", AT(bloom_colour), FIELD_NUMBER, 3, FIELD_RENDERS, 0, 1, {{0.96, 0.95, 0.9}},
     "sRGB, of a flower's petals or a reed's head", NULL},
    {"curve", AT(curve), FIELD_NUMBER, 1, FIELD_RENDERS, 0, 1, {{0.7}},
     "0 leans in a straight line, 1 rises upright and arches over", NULL},
    {"stiffness", AT(stiffness), FIELD_NUMBER, 1, FIELD_RENDERS, 0, 1, {{0.3}},
     "1 ignores the wind", NULL},
    {0},
};
/* clang-format on */

static bool mesh_is_sound(span mesh)
{
    reader in = reader_of(mesh);
    const uint32_t vertices = take_u32(&in);
    const uint32_t triangles = take_u32(&in);
    if (vertices > PLANT_MAX_VERTICES || triangles > PLANT_MAX_TRIANGLES || triangles == 0)
        return false;
    take_bytes(&in, vertices * sizeof(plant_vertex));
    for (uint32_t i = 0; i < triangles * 3; i++)
        if (take_u16(&in) >= vertices)
            return false;
    return reader_finished(&in);
}

static bool texture_is_sound(span texture)
{
    reader in = reader_of(texture);
    const uint32_t width = take_u32(&in);
    const uint32_t height = take_u32(&in);
    return width <= PLANT_MAX_TEXTURE_SIDE && height <= PLANT_MAX_TEXTURE_SIDE && in.left > 0 &&
           in.left == (size_t)width * height * 4;
}

static sward_status check_species(const entity *entity, const level *level, sward_error *error)
{
    (void)level;
    const span mesh = entity_attachment(entity, SPECIES_MESH);
    const span texture = entity_attachment(entity, SPECIES_TEXTURE);
    if ((mesh.size && !mesh_is_sound(mesh)) || (texture.size && !texture_is_sound(texture)))
        return failure(error, SWARD_MALFORMED, "species \"%s\" has a broken mesh or texture", entity->name);
    if (((const species *)entity)->form == FORM_MESH && !mesh.size)
        return failure(error, SWARD_INVALID, "species \"%s\" has form=mesh but no mesh; pass --mesh FILE",
                       entity->name);
    return SWARD_OK;
}

const entity_class species_class = {
    .noun = "species",
    .plural = "species",
    .size = sizeof(species),
    .fields = species_fields,
    .most = SPECIES_PER_LEVEL,
    .most_id = UINT32_MAX,
    .check = check_species,
};

const preset_share *preset_shares(const preset *preset, size_t *count)
{
    const span bytes = entity_attachment(&preset->entity, PRESET_SHARES);
    *count = bytes.size / sizeof(preset_share);
    return (const void *)bytes.data;
}

static sward_status check_preset(const entity *entity, const level *level, sward_error *error)
{
    size_t count;
    const preset_share *shares = preset_shares((const preset *)entity, &count);
    if (count == 0)
        return failure(error, SWARD_INVALID, "preset \"%s\" needs at least one SPECIES=WEIGHT", entity->name);
    if (count > SPECIES_PER_SURFACE)
        return failure(error, SWARD_TOO_LARGE, "preset \"%s\" has %zu species; a surface can grow at most %d",
                       entity->name, count, SPECIES_PER_SURFACE);
    for (size_t i = 0; i < count; i++) {
        if (shares[i].weight == 0 || (i > 0 && shares[i].species <= shares[i - 1].species))
            return failure(error, SWARD_INVALID,
                           "preset \"%s\" needs each species once, with a weight above 0", entity->name);
        if (!level_species(level, shares[i].species))
            return failure(error, SWARD_CONFLICT,
                           "preset \"%s\" needs species %u; take the species out of the preset first, with a "
                           "weight of 0",
                           entity->name, shares[i].species);
    }
    return SWARD_OK;
}

const entity_class preset_class = {
    .noun = "preset",
    .plural = "presets",
    .size = sizeof(preset),
    .fields = (const field[]){{0}},
    .most = UINT8_MAX,
    .most_id = UINT8_MAX,
    .check = check_preset,
};

static bool species_set_add(species_set *set, uint32_t id)
{
    size_t at = 0;
    while (at < set->count && set->ids[at] < id)
        at++;
    if (at < set->count && set->ids[at] == id)
        return true;
    if (set->count == SPECIES_PER_SURFACE)
        return false;
    memmove(&set->ids[at + 1], &set->ids[at], (set->count++ - at) * sizeof id);
    set->ids[at] = id;
    return true;
}

bool palette_species(const palette *palette, const catalog *presets, species_set *set)
{
    set->count = 0;
    for (size_t i = 0; i < presets->count; i++) {
        if (!palette_has(palette, presets->entities[i]->id))
            continue;
        size_t count;
        const preset_share *shares = preset_shares((const preset *)presets->entities[i], &count);
        for (size_t j = 0; j < count; j++)
            if (!species_set_add(set, shares[j].species))
                return false;
    }
    return true;
}
