/* The commands that are one request to the daemon. */
#include "apps/cli/cli.h"
#include "base/number.h"
#include "files/files.h"

#include <string.h>

#define VOLUME_FILE_MAX_BYTES (16 << 20)

static const char *word(const invocation *call, size_t index)
{
    return call->arguments.words[index];
}

sward_status run_with_settings(invocation *call, sward_error *error)
{
    TRY(request_settings_from(call, ENTITY_WORLD, 0, error));
    return request_send(call, error);
}

sward_status run_terrain_add(invocation *call, sward_error *error)
{
    static const char *const file_flags[] = {"raw-size", "raw-type", "byte-order", "nodata", "flip-rows"};
    const char *heights = flag_value(call, "heights");
    const bool flat = flag_value(call, "flat") != NULL;
    if ((heights != NULL) == flat)
        return misuse(call, error, "give either --heights FILE or --flat");
    for (size_t i = 0; i < COUNT_OF(file_flags) && flat; i++)
        if (flag_value(call, file_flags[i]))
            return misuse(call, error, "--%s goes with --heights, not --flat", file_flags[i]);
    TRY(request_settings_from(call, ENTITY_SURFACE, 0, error));
    if (!json_object_get(request_settings(call), "size"))
        return misuse(call, error, "a terrain needs its size in metres: pass --size X,Z");
    json_object_del(call->request, "flat");
    if (json_object_del(call->request, "rotate") == 0)
        TRY(request_setting(call, "rotate", json_null(), error));
    if (heights)
        TRY(request_file(call, "files", heights, error));
    return request_send(call, error);
}

sward_status run_terrain_heights(invocation *call, sward_error *error)
{
    TRY(request_flags(call, ENTITY_SURFACE, error));
    TRY(request_file(call, "files", word(call, 0), error));
    return request_send(call, error);
}

sward_status run_map_import(invocation *call, sward_error *error)
{
    TRY(request_flags(call, ENTITY_WORLD, error));
    for (size_t i = 0; i < call->arguments.word_count; i++)
        TRY(request_file(call, "files", word(call, i), error));
    return request_send(call, error);
}

sward_status run_map_resize(invocation *call, sward_error *error)
{
    double size[2];
    const char *given = call->arguments.word_count ? word(call, 0) : flag_value(call, "size");
    if (!given)
        return misuse(call, error, "give the new size, as in 1024,1024");
    TRY(as_misuse(call, numbers_parse(given, "the size", 2, size, error)));
    TRY(request_flags(call, ENTITY_WORLD, error));
    TRY(request_argument(call, "size", json_from_word(given), error));
    return request_send(call, error);
}

sward_status run_map_copy(invocation *call, sward_error *error)
{
    if (call->arguments.word_count > 0) {
        char level[NAME_SIZE], surface[NAME_SIZE];
        TRY(as_misuse(call, target_parse(word(call, 0), TARGET_SURFACE, level, surface, error)));
        if (strcmp(level, call->level) != 0)
            return misuse(call, error,
                          "a map is copied within one level; between levels, export it and import it");
        TRY(request_argument(call, "to", json_string(surface), error));
        TRY(request_send(call, error));
        memcpy(call->surface, surface, NAME_SIZE);
        return SWARD_OK;
    }
    return request_send(call, error);
}

/* The first word is the name or id of what the command is about. */
sward_status run_named(invocation *call, sward_error *error)
{
    TRY(request_argument(call, "name", json_from_word(word(call, 0)), error));
    return request_send(call, error);
}

sward_status run_species(invocation *call, sward_error *error)
{
    TRY(request_settings_from(call, ENTITY_SPECIES, 1, error));
    if (flag_value(call, "mesh"))
        TRY(request_file(call, "mesh", flag_value(call, "mesh"), error));
    TRY(request_texture(call, "texture", error));
    return run_named(call, error);
}

sward_status run_preset(invocation *call, sward_error *error)
{
    json_t *weights = json_object();
    TRY(request_setting(call, "species", weights, error));
    TRY(request_assignments(call, 1, weights, error));
    return run_named(call, error);
}

/* Points are X,Z words, and may be mixed with KEY=VALUE ones. */
static sward_status request_volume(invocation *call, size_t first_word, sward_error *error)
{
    arguments *arguments = &call->arguments;
    json_t *points = json_array();
    TRY(request_setting(call, "points", points, error));
    size_t kept = first_word;
    for (size_t i = first_word; i < arguments->word_count; i++) {
        double point[2];
        if (strchr(word(call, i), '=')) {
            arguments->words[kept++] = arguments->words[i];
            continue;
        }
        TRY(as_misuse(call, numbers_parse(word(call, i), "a point", 2, point, error)));
        json_array_append_new(points, json_pack("[ff]", point[0], point[1]));
    }
    arguments->word_count = kept;
    if (json_array_size(points) == 0)
        json_object_del(request_settings(call), "points");
    return request_settings_from(call, ENTITY_VOLUME, first_word, error);
}

sward_status run_volume_add(invocation *call, sward_error *error)
{
    TRY(request_volume(call, 0, error));
    const json_t *settings = request_settings(call);
    if (!json_object_get(settings, "shape"))
        return misuse(call, error, "a volume needs --shape box, sphere, capsule, path or polygon");
    if (!json_object_get(settings, "points") &&
        (!json_object_get(settings, "at") || !json_object_get(settings, "size")))
        return misuse(call, error,
                      "a box, sphere or capsule needs --at X,Y,Z and --size X,Y,Z; a path or polygon needs "
                      "its points, as X,Z X,Z ...");
    return request_send(call, error);
}

sward_status run_volume_set(invocation *call, sward_error *error)
{
    if (flag_value(call, "name"))
        return misuse(call, error, "a volume keeps its name; copy it under the new one, and remove it");
    TRY(request_volume(call, 1, error));
    return run_named(call, error);
}

sward_status run_volume_copy(invocation *call, sward_error *error)
{
    TRY(request_volume(call, 1, error));
    TRY(request_argument(call, "from", json_from_word(word(call, 0)), error));
    return request_send(call, error);
}

/* The file is a list of volumes, or an object with one under "volumes", as `volume list --json` prints. */
sward_status run_volume_import(invocation *call, sward_error *error)
{
    buffer text = {0};
    json_t *parsed = NULL;
    sward_status status = file_read(word(call, 0), VOLUME_FILE_MAX_BYTES, &text, error);
    if (status == SWARD_OK)
        status = json_parse(buffer_span(&text), word(call, 0), &parsed, error);
    buffer_free(&text);
    if (status == SWARD_OK && json_is_object(parsed))
        status = json_check_keys(parsed, (const char *const[]){"volumes", NULL}, word(call, 0), error);
    if (status == SWARD_OK)
        json_object_set(call->request, "volumes",
                        json_is_object(parsed) ? json_object_get(parsed, "volumes") : parsed);
    json_decref(parsed);
    return status == SWARD_OK ? request_send(call, error) : status;
}
