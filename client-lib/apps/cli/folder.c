#include "apps/cli/folder.h"

#include "document/json.h"
#include "document/level_document.h"
#include "files/level_folder.h"

/* A folder has no name of a level in it, so that a copy exports alike. But one whose surfaces are all strange
 * to this level is surely another's. */
static sward_status check_same_level(const level *level, const char *path, sward_error *error)
{
    json_t *index = json_load_file(path_in(path, DOCUMENT_INDEX).text, 0, NULL);
    const json_t *surfaces = json_object_get(index, "surfaces");
    bool familiar = json_array_size(surfaces) == 0;
    for (size_t i = 0; i < json_array_size(surfaces); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(surfaces, i), "name"));
        familiar |= name && catalog_find_name(level->catalogs[ENTITY_SURFACE], name);
    }
    json_decref(index);
    return familiar ? SWARD_OK
                    : failure(error, SWARD_CONFLICT,
                              "%s seems to hold another level, as it has none of this one's surfaces; pass "
                              "--replace to overwrite it",
                              path);
}

sward_status level_to_folder(const level *level, const char *path, bool replace, folder_changes *changes,
                             sward_error *error)
{
    if (*path)
        TRY(level_folder_check(path, error));
    if (*path && !replace)
        TRY(check_same_level(level, path, error));
    stage stage;
    TRY(stage_open(path, &stage, error));
    TRY(stage_close(&stage, level_folder_stage(&stage, "", level, &changes->files, error), error));
    changes->written = stage.written;
    changes->removed = stage.removed;
    return SWARD_OK;
}

sward_status level_from_folder(const char *path, tile_pool *pool, level **loaded, sward_error *error)
{
    return level_folder_read(path, pool, SAMPLES_KEPT, loaded, error);
}
