#include "apps/cli/folder.h"

#include "document/json.h"
#include "document/level_document.h"
#include "files/files.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOB_MAX_BYTES (256 << 20)

/* Git must not take a tile for text, and change its line ends. */
static const char attributes[] = "*.tile binary\n*.mesh binary\n*.texture binary\n*.json text eol=lf\n";

typedef struct folder {
    const char *path;
    json_t *names; /* the set of those in this export */
    size_t written, removed;
} folder;

typedef struct file_path {
    char text[PATH_MAX];
} file_path;

static file_path path_in(const char *folder, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static sward_status write_blob(void *context, const char *name, span bytes, sward_error *error)
{
    folder *folder = context;
    const file_path path = path_in(folder->path, name);
    if (!file_holds(path.text, bytes)) {
        TRY(folders_make(path.text, error));
        TRY(file_write(path.text, bytes, error));
        folder->written++;
    }
    return json_object_set_new(folder->names, name, json_true()) == 0 ? SWARD_OK : out_of_memory(error);
}

static sward_status read_blob(void *context, const char *name, buffer *bytes, sward_error *error)
{
    return file_read(path_in(((const folder *)context)->path, name).text, BLOB_MAX_BYTES, bytes, error);
}

static bool is_blob_name(const char *name)
{
    const char *extension = strrchr(name, '.');
    return strcmp(name, "surface.json") == 0 ||
           (extension && (strcmp(extension, ".tile") == 0 || strcmp(extension, ".mesh") == 0 ||
                          strcmp(extension, ".texture") == 0));
}

/* Only what an export could have written is removed, and links are not followed. */
static void remove_stale(folder *folder, const char *subfolder)
{
    const file_path path = path_in(folder->path, subfolder);
    struct stat facts;
    DIR *listing = lstat(path.text, &facts) == 0 && S_ISDIR(facts.st_mode) ? opendir(path.text) : NULL;
    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        const file_path name = path_in(subfolder, entry->d_name);
        if (entry->d_name[0] == '.' || json_object_get(folder->names, name.text))
            continue;
        if (is_blob_name(entry->d_name))
            folder->removed += unlinkat(dirfd(listing), entry->d_name, 0) == 0;
        else
            remove_stale(folder, name.text);
    }
    closedir(listing);
    rmdir(path.text); /* if that left it empty */
}

/* What an export writes first tells a folder that it was interrupted in from somebody else's. */
static sward_status check_destination(const char *path, sward_error *error)
{
    if (!*path || strlen(path) > PATH_MAX - 256)
        return failure(error, SWARD_INVALID, "the folder's name is empty or too long");
    if (access(path_in(path, DOCUMENT_INDEX).text, F_OK) == 0 ||
        access(path_in(path, "volumes.json").text, F_OK) == 0)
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
    TRY(check_destination(path, error));
    if (!replace)
        TRY(check_same_level(level, path, error));
    folder folder = {.path = path, .names = json_object()};
    sward_status status = level_to_document(level, write_blob, &folder, error);
    if (status == SWARD_OK && access(path_in(path, ".gitattributes").text, F_OK) != 0)
        status = file_write(path_in(path, ".gitattributes").text,
                            (span){(const uint8_t *)attributes, sizeof attributes - 1}, error);
    if (status == SWARD_OK) {
        remove_stale(&folder, "surfaces");
        remove_stale(&folder, "species");
    }
    *changes = (folder_changes){json_object_size(folder.names), folder.written, folder.removed};
    json_decref(folder.names);
    return status;
}

sward_status level_from_folder(const char *path, tile_pool *pool, level **loaded, sward_error *error)
{
    return level_from_document(pool, read_blob, &(folder){.path = path}, loaded, error);
}
