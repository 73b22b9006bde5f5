#include "files/level_folder.h"

#include "bake/validation.h"
#include "document/level_document.h"

#include <dirent.h>

#define ATTRIBUTES_NAME ".gitattributes"

/* Git must not take a tile for text, and change its line ends. */
static const char attributes[] = "*.tile binary\n*.mesh binary\n*.texture binary\n*.json text eol=lf\n";

/* An export that was interrupted may have only some of its files in place. */
sward_status level_folder_check(const char *path, sward_error *error)
{
    static const char *const signs[] = {DOCUMENT_INDEX, "volumes.json", STAGE_READY};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (path_exists(path_in(path, signs[i]).text))
            return SWARD_OK;
    DIR *listing = opendir(path);
    const struct dirent *entry = listing ? readdir(listing) : NULL;
    while (entry && entry->d_name[0] == '.')
        entry = readdir(listing);
    const sward_status status =
        entry ? failure(error, SWARD_CONFLICT,
                        "%s holds %.100s and no exported level; name a new or empty folder", path,
                        entry->d_name)
              : SWARD_OK;
    if (listing)
        closedir(listing);
    return status;
}

typedef struct exporting {
    stage *stage;
    const char *prefix;
    json_t *names;   /* the set of those staged, with the prefix */
    file_path swept; /* the subfolder that is being swept, likewise */
} exporting;

static file_path prefixed(const exporting *exporting, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s%s", exporting->prefix, name);
    return path;
}

static sward_status stage_blob(void *context, const char *name, span bytes, sward_error *error)
{
    exporting *exporting = context;
    const file_path path = prefixed(exporting, name);
    TRY(stage_put(exporting->stage, path.text, bytes, error));
    return json_object_set_new(exporting->names, path.text, json_true()) == 0 ? SWARD_OK
                                                                              : out_of_memory(error);
}

static bool is_blob_name(const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    const char *extension = strrchr(name, '.');
    return strcmp(name, "surface.json") == 0 ||
           (extension && extension != name &&
            (strcmp(extension, ".tile") == 0 || strcmp(extension, ".mesh") == 0 ||
             strcmp(extension, ".texture") == 0));
}

/* Only what an export could have written is removed. */
static sward_status sweep(void *context, const char *name, bool is_folder, sward_error *error)
{
    exporting *exporting = context;
    const file_path path = path_in(exporting->swept.text, name);
    return is_folder || !is_blob_name(path.text) || json_object_get(exporting->names, path.text)
               ? SWARD_OK
               : stage_remove(exporting->stage, path.text, error);
}

static sward_status stage_all(exporting *exporting, const level *level, sward_error *error)
{
    static const char *const subfolders[] = {"surfaces", "species"};
    const char *folder = exporting->stage->folder.text;
    TRY(level_to_document(level, stage_blob, exporting, error));
    for (size_t i = 0; i < COUNT_OF(subfolders); i++) {
        exporting->swept = prefixed(exporting, subfolders[i]);
        TRY(folder_walk(path_in(folder, exporting->swept.text).text, sweep, exporting, error));
    }
    const file_path name = prefixed(exporting, ATTRIBUTES_NAME);
    if (path_exists(path_in(folder, name.text).text))
        return SWARD_OK;
    TRY(stage_put(exporting->stage, name.text, (span){(const uint8_t *)attributes, sizeof attributes - 1},
                  error));
    return json_object_set_new(exporting->names, name.text, json_true()) == 0 ? SWARD_OK
                                                                              : out_of_memory(error);
}

sward_status level_folder_stage(stage *stage, const char *prefix, const level *level, size_t *file_count,
                                sward_error *error)
{
    exporting exporting = {.stage = stage, .prefix = prefix, .names = json_object()};
    const sward_status status = stage_all(&exporting, level, error);
    *file_count = json_object_size(exporting.names);
    json_decref(exporting.names);
    return status;
}

sward_status level_folder_read(const char *path, tile_pool *pool, sample_care care, level **loaded,
                               sward_error *error)
{
    folder_reader reader;
    const sward_files files = folder_files(path, &reader);
    return exported_level_read(&files, "", pool, care, loaded, error);
}
