/* A level document as a folder of files. */
#ifndef SWARD_FILES_LEVEL_FOLDER_H
#define SWARD_FILES_LEVEL_FOLDER_H

#include "document/samples.h"
#include "files/stage.h"
#include "model/level.h"

/* Refuses a folder that holds something other than an exported level. */
sward_status level_folder_check(const char *path, sward_error *error);

/* Stages a level under `prefix`, which is "" or ends in "/", and the removal of what an earlier export left
 * there. `*file_count` becomes the number of its files, changed or not. */
sward_status level_folder_stage(stage *stage, const char *prefix, const level *level, size_t *file_count,
                                sward_error *error);

sward_status level_folder_read(const char *path, tile_pool *pool, sample_care care, level **loaded,
                               sward_error *error);

#endif
