#include "importer/request.h"

#include "base/text.h"
#include "model/geometry.h"

#include <math.h>
#include <string.h>

#define LEAST_SCALE 1e-6

#define wrong_value(error, key, expected) \
    failure((error), SWARD_INVALID, "\"%s\" in the request must be %s", (key), (expected))

/* Each reader leaves its result alone if the key is absent or null. */
static json_t *member(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static bool is_between(json_t *value, double low, double high)
{
    const double number = json_number_value(value);
    return json_is_number(value) && number >= low && number <= high && number == (double)(int64_t)number;
}

static sward_status read_flag(json_t *object, const char *key, bool *flag, sward_error *error)
{
    json_t *value = member(object, key);
    *flag = json_is_true(value);
    return !value || json_is_boolean(value) ? SWARD_OK : wrong_value(error, key, "true or false");
}

static sward_status read_limit(json_t *object, const char *key, uint64_t *limit, sward_error *error)
{
    json_t *value = member(object, key);
    if (value && !is_between(value, 0, 0x1p62))
        return wrong_value(error, key, "a whole number");
    *limit = (uint64_t)json_number_value(value);
    return SWARD_OK;
}

static sward_status read_choice(json_t *object, const char *key, const char *const *words, choice *choice,
                                sward_error *error)
{
    json_t *value = member(object, key);
    if (!value)
        return SWARD_OK;
    if (!json_is_string(value))
        return wrong_value(error, key, "a string");
    choice->given = true;
    return choice_find(words, json_string_value(value), key, &choice->value, error);
}

static sward_status size_from(json_t *width, json_t *height, const char *key, plane_size *size,
                              sward_error *error)
{
    if (!is_between(width, 0, INT32_MAX) || !is_between(height, 0, INT32_MAX))
        return wrong_value(error, key, "a width and a height");
    *size = (plane_size){(int32_t)json_number_value(width), (int32_t)json_number_value(height)};
    if (size->width > LAYER_MAX_SIDE || size->height > LAYER_MAX_SIDE)
        return failure(error, SWARD_TOO_LARGE, "%s is %d x %d, and the limit is %d on a side", key,
                       size->width, size->height, LAYER_MAX_SIDE);
    if ((size->width == 0) != (size->height == 0))
        return failure(error, SWARD_INVALID, "%s is %d x %d, which is empty", key, size->width, size->height);
    return SWARD_OK;
}

static sward_status read_size(json_t *object, const char *key, plane_size *size, sward_error *error)
{
    json_t *value = member(object, key);
    if (value && json_array_size(value) != 2)
        return wrong_value(error, key, "a width and a height");
    return value ? size_from(json_array_get(value, 0), json_array_get(value, 1), key, size, error) : SWARD_OK;
}

static sward_status read_ground_set(json_t *object, const char *key, uint32_t *set, sward_error *error)
{
    json_t *list = member(object, key), *layer;
    if (list && !json_is_array(list))
        return wrong_value(error, key, "a list");
    size_t i;
    json_array_foreach (list, i, layer) {
        if (!is_between(layer, 0, GROUND_LAYER_COUNT - 1))
            return wrong_value(error, key, "a list of ground layers, from 0 to 15");
        *set |= 1U << (unsigned)json_number_value(layer);
    }
    return SWARD_OK;
}

static size_t most_files(import_kind kind)
{
    return kind == IMPORT_MESH ? REQUEST_MAX_FILES : kind == IMPORT_GROUND ? GROUND_MAX_FILES : 1;
}

static sward_status read_files(json_t *object, import_request *request, sward_error *error)
{
    json_t *list = member(object, "files");
    request->file_count = json_array_size(list);
    if (request->file_count == 0 && !(request->kind == IMPORT_MESH && member(object, "former")))
        return wrong_value(error, "files", "a list of files");
    if (request->file_count > most_files(request->kind))
        return failure(
            error, SWARD_INVALID,
            "%zu files were given; a ground map takes up to %d, a mesh up to %d with its buffers and "
            "textures, and anything else takes one",
            request->file_count, GROUND_MAX_FILES, REQUEST_MAX_FILES);

    for (size_t i = 0; i < request->file_count; i++) {
        input_file *file = &request->files[i];
        if (json_unpack(json_array_get(list, i), "{ss s?s !}", "path", &file->path, "name", &file->name) != 0)
            return wrong_value(error, "files", "a list of objects with a path and a name");
        if (!file->name)
            file->name = file->path;
    }
    return SWARD_OK;
}

static bool is_layer_of_bytes(json_t *layer)
{
    const char *type = json_string_value(member(layer, "type"));
    return is_between(member(layer, "channel"), 0, SWARD_CHANNEL_COUNT - 1) &&
           is_between(member(layer, "fill"), 0, UINT8_MAX) && type && strcmp(type, "u8") == 0;
}

static sward_status read_layers(json_t *object, layer_shape *shapes, sward_error *error)
{
    json_t *list = member(object, "layers"), *layer;
    size_t i;
    json_array_foreach (list, i, layer) {
        json_t *channel = member(layer, "channel"), *fill = member(layer, "fill");
        plane_size size;
        TRY(size_from(member(layer, "width"), member(layer, "height"), "layers", &size, error));
        if (!is_layer_of_bytes(layer) || size.width == 0)
            return wrong_value(error, "layers",
                               "a list of u8 layers, each with a channel, a size and a fill");
        shapes[(size_t)json_number_value(channel)] =
            (layer_shape){size.width, size.height, SAMPLE_U8, (uint8_t)json_number_value(fill)};
    }
    return SWARD_OK;
}

static sward_status check_key(const char *key, sward_error *error)
{
    static const char *const keys[] = {
        "kind",     "files",        "pack",       "flip-rows",  "memory-limit", "seconds",
        "raw-size", "raw-type",     "byte-order", "nodata",     "has-range",    "channel",
        "from",     "invert",       "resample",   "living",     "dead",         "dryness-size",
        "layers",   "density-fill", "scale",      "texel-size", "exact",        "former",
    };
    suggestion nearest = {.word = key};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strcmp(key, keys[i]) == 0)
            return SWARD_OK;
        suggestion_offer(&nearest, keys[i]);
    }
    return failure(error, SWARD_INVALID, "the request has an unknown key \"%.64s\"%s", key,
                   suggestion_phrase(&nearest));
}

static sward_status read_shared_keys(json_t *json, import_request *request, sward_error *error)
{
    static const char *const kinds[] = {"heights",    "control",       "presets", "ground",       "resample",
                                        "plant-mesh", "plant-texture", "mesh",    "mesh-texture", NULL};
    choice kind = {0};
    TRY(read_choice(json, "kind", kinds, &kind, error));
    request->kind = kind.value;
    request->pack = json_string_value(member(json, "pack"));
    if (!kind.given || !request->pack)
        return failure(error, SWARD_INVALID, "the request must be an object with a \"kind\" and a \"pack\"");
    TRY(read_files(json, request, error));
    TRY(read_flag(json, "flip-rows", &request->flip_rows, error));
    TRY(read_limit(json, "memory-limit", &request->memory_limit, error));
    return read_limit(json, "seconds", &request->seconds, error);
}

static sward_status read_height_keys(json_t *json, import_request *request, sward_error *error)
{
    static const char *const orders[] = {"little", "big", NULL};
    json_t *nodata = member(json, "nodata");
    if (nodata && !json_is_number(nodata))
        return wrong_value(error, "nodata", "a number");
    request->has_nodata = nodata != NULL;
    request->nodata = json_number_value(nodata);
    TRY(read_size(json, "raw-size", &request->raw.size, error));
    TRY(read_choice(json, "raw-type", sample_type_names, &request->raw.type, error));
    TRY(read_choice(json, "byte-order", orders, &request->raw.order, error));
    return read_flag(json, "has-range", &request->has_range, error);
}

static sward_status read_map_keys(json_t *json, import_request *request, sward_error *error)
{
    static const char *const channels[] = {"density", "height", "dryness", "wind", NULL};
    json_t *fill = member(json, "density-fill");
    if (fill && !is_between(fill, 0, UINT8_MAX))
        return wrong_value(error, "density-fill", "a byte");
    request->density_fill = (choice){fill != NULL, (unsigned)json_number_value(fill)};
    TRY(read_choice(json, "channel", channels, &request->channel, error));
    TRY(read_choice(json, "from", component_letters, &request->from, error));
    TRY(read_flag(json, "invert", &request->invert, error));
    TRY(read_size(json, "resample", &request->resample, error));
    TRY(read_ground_set(json, "living", &request->living, error));
    TRY(read_ground_set(json, "dead", &request->dead, error));
    request->wants_dryness = member(json, "dryness-size") != NULL;
    TRY(read_size(json, "dryness-size", &request->dryness_size, error));
    return read_layers(json, request->layers, error);
}

static sward_status read_scale(json_t *object, double scale[3], sward_error *error)
{
    json_t *list = member(object, "scale");
    scale[0] = scale[1] = scale[2] = 1;
    if (list && json_unpack(list, "[FFF!]", &scale[0], &scale[1], &scale[2]) != 0)
        return wrong_value(error, "scale", "three numbers");
    for (int axis = 0; axis < 3; axis++)
        if (fabs(scale[axis]) < LEAST_SCALE)
            return failure(error, SWARD_INVALID,
                           "a scale of %g flattens the mesh; keep it at least %g from 0", scale[axis],
                           LEAST_SCALE);
    return SWARD_OK;
}

static sward_status read_former(json_t *json, former_pack *former, sward_error *error)
{
    former->path = json_string_value(member(json, "path"));
    TRY(read_limit(json, "bytes", &former->bytes, error));
    if (!former->path || former->bytes == 0 || former->bytes > GEOMETRY_MAX_BYTES)
        return wrong_value(error, "former", "an object with the path of a pack, and the bytes of a geometry");
    json_t *layer;
    size_t i;
    json_array_foreach (member(json, "layers"), i, layer) {
        if (!is_layer_of_bytes(layer))
            return wrong_value(error, "layers", "a list of u8 layers, each with a channel and a fill");
        former->fills[(size_t)json_number_value(member(layer, "channel"))] =
            (choice){true, (unsigned)json_number_value(member(layer, "fill"))};
    }
    return read_scale(json, former->scale, error);
}

static sward_status read_mesh_keys(json_t *json, import_request *request, sward_error *error)
{
    json_t *texel = member(json, "texel-size"), *former = member(json, "former");
    if (texel && !json_is_number(texel))
        return wrong_value(error, "texel-size", "a number");
    request->texel_m = json_number_value(texel);
    TRY(read_scale(json, request->scale, error));
    TRY(read_flag(json, "exact", &request->exact, error));
    return former ? read_former(former, &request->former, error) : SWARD_OK;
}

sward_status import_request_parse(json_t *json, import_request *request, sward_error *error)
{
    *request = (import_request){0};
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        TRY(check_key(json_object_iter_key(at), error));
    TRY(read_shared_keys(json, request, error));
    TRY(read_height_keys(json, request, error));
    TRY(read_map_keys(json, request, error));
    return read_mesh_keys(json, request, error);
}

const char *import_request_advice(const import_request *request)
{
    return request->kind == IMPORT_MESH ? "decimate it, or split it into several meshes"
                                        : "scale it down, or split it over several terrains";
}
