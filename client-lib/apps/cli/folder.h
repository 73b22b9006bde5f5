/* Exporting a level to a folder, and importing it from one. */
#ifndef SWARD_CLI_FOLDER_H
#define SWARD_CLI_FOLDER_H

#include "model/level.h"

typedef struct folder_changes {
    size_t files, written, removed;
} folder_changes;

/* Leaves alone the files that would not change, and removes those of an earlier export that are no longer
 * part of the level. Refuses a folder that holds something else; and without `replace`, one that holds
 * another level. */
sward_status level_to_folder(const level *level, const char *path, bool replace, folder_changes *changes,
                             sward_error *error);

sward_status level_from_folder(const char *path, tile_pool *pool, level **loaded, sward_error *error);

#endif
