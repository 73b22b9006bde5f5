#include "commands/charting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_SCALE 1e-4

/* Leaves room for a number. */
#define STEM_MAX_BYTES (NAME_MAX_BYTES - 16)

static sward_status read_setting(const level *level, json_t *settings, const char *name, double *numbers,
                                 sward_error *error)
{
    const field *field = field_find(mesh_class.fields, name);
    field_value value;
    if (!setting_in(settings, name))
        return SWARD_OK;
    TRY(setting_from_json(level, field, setting_in(settings, name), &value, error));
    memcpy(numbers, value.numbers, field->count * sizeof *numbers);
    return SWARD_OK;
}

sward_status charting_read(const level *level, const mesh *was, json_t *settings, charting *wished,
                           sward_error *error)
{
    buffer unused = {0};
    const sward_status status = put_user_settings(&unused, level, ENTITY_MESH, 0, settings, error);
    buffer_free(&unused);
    TRY(status);

    *wished = was ? (charting){{was->scale[0], was->scale[1], was->scale[2]}, was->texel_m}
                  : (charting){{1, 1, 1}, FIELD_NONE};
    TRY(read_setting(level, settings, "scale", wished->scale, error));
    for (int axis = 0; axis < 3; axis++)
        if (fabs(wished->scale[axis]) < LEAST_SCALE)
            return failure(error, SWARD_INVALID,
                           "a scale of %g would flatten the mesh; it must be at least %g",
                           wished->scale[axis], LEAST_SCALE);
    return read_setting(level, settings, "texel-size", &wished->texel_m, error);
}

bool charting_is_of(const charting *charting, const mesh *mesh)
{
    return charting->scale[0] == mesh->scale[0] && charting->scale[1] == mesh->scale[1] &&
           charting->scale[2] == mesh->scale[2] &&
           (charting->texel_m == mesh->texel_m || (is_none(charting->texel_m) && is_none(mesh->texel_m)));
}

json_t *scale_to_json(const level *level, const double scale[3])
{
    return json_pack("[fff]", level_world(level)->left_handed ? -scale[0] : scale[0], scale[1], scale[2]);
}

sward_status charting_request(json_t *request, const level *level, const charting *charting,
                              double sector_texel_m, sward_error *error)
{
    const double texel_m = is_none(charting->texel_m) ? sector_texel_m : charting->texel_m;
    json_t *wish = json_pack("{so sf sb}", "scale", scale_to_json(level, charting->scale), "texel-size",
                             is_none(texel_m) ? MESH_DEFAULT_TEXEL_M : texel_m, "exact", !is_none(texel_m));
    return json_object_update_new(request, wish) == 0 ? SWARD_OK : out_of_memory(error);
}

sward_status call_find_mesh(call *call, const level *level, const mesh **found, sward_error *error)
{
    const entity *named;
    TRY(call_find(call, level, ENTITY_MESH, "name", &named, error));
    *found = (const mesh *)named;
    const char *sector = level_surface(level, (uint32_t)(*found)->sector)->entity.name, *said = sector;
    if (call_argument(call, "surface"))
        TRY(call_text(call, "surface", &said, error));
    return strcmp(said, sector) == 0
               ? SWARD_OK
               : failure(error, SWARD_NOT_FOUND, "mesh \"%s\" is in the sector \"%s\", not in \"%.96s\"",
                         named->name, sector, said);
}

static bool is_taken(const level *level, const json_t *taken, const char *name)
{
    return json_object_get(taken, name) || catalog_find_name(level->catalogs[ENTITY_MESH], name);
}

/* One past the highest N of the meshes named BASE-N. Trying each number in turn would be quadratic. */
static unsigned next_number(const level *level, const char *base)
{
    const size_t length = strlen(base);
    unsigned long highest = 1;
    for (size_t i = 0; i < level_count(level, ENTITY_MESH); i++) {
        const char *name = level->catalogs[ENTITY_MESH]->entities[i]->name;
        if (strncmp(name, base, length) != 0 || name[length] != '-')
            continue;
        char *end;
        const unsigned long number = strtoul(name + length + 1, &end, 10);
        if (!*end && number > highest && number < INT32_MAX)
            highest = number;
    }
    return (unsigned)highest + 1;
}

static void make_up_name(const level *level, const char *stem, const json_t *taken, char name[NAME_SIZE])
{
    char base[NAME_SIZE];
    snprintf(base, sizeof base, "%.*s", STEM_MAX_BYTES, stem);
    text_make_printable(base);
    if (check_new_name(base, ENTITY_MESH, NULL) != SWARD_OK)
        snprintf(base, sizeof base, "mesh");
    snprintf(name, NAME_SIZE, "%s", base);
    for (unsigned number = next_number(level, base); is_taken(level, taken, name); number++)
        snprintf(name, NAME_SIZE, "%s-%u", base, number);
}

sward_status mesh_choose_name(const level *level, const json_t *given, const char *stem, json_t *taken,
                              char name[NAME_SIZE], sward_error *error)
{
    const char *text = json_string_value(given);
    if (text) {
        TRY(check_new_name(text, ENTITY_MESH, error));
        if (is_taken(level, taken, text))
            return failure(
                error, SWARD_CONFLICT,
                "the level already has a mesh \"%s\"; choose another name, or run \"sward mesh replace\"",
                text);
        snprintf(name, NAME_SIZE, "%s", text);
    } else if (given && !json_is_null(given)) {
        return failure(error, SWARD_INVALID, "the name of a mesh must be text");
    } else {
        make_up_name(level, stem, taken, name);
    }
    return !taken || json_object_set_new(taken, name, json_true()) == 0 ? SWARD_OK : out_of_memory(error);
}
