/* What fetching a bake into a folder and baking into one have in common. */
#ifndef SWARD_FILES_BAKE_FOLDER_H
#define SWARD_FILES_BAKE_FOLDER_H

#include "bake/manifest.h"
#include "bake/payload_writer.h"
#include "files/stage.h"

/* stage_open, unless the folder has a "level" that is not one. */
sward_status bake_folder_open(const char *path, stage *stage, sward_error *error);

byte_sink file_sink(open_file *file);

/* Whether the folder has that payload already, with every byte sound. */
bool bake_folder_has_payload(const stage *stage, const char *name, hash128 checksum);

/* Once metadata, and payloads or else their heads, are staged: stages the level and the manifest, and the
 * removal of what the folder's earlier bake had and this one has not. */
sward_status bake_folder_finish(stage *stage, span manifest_text, const level *level, bool inputs_only,
                                sward_error *error);

#endif
