/* Changing many files of a folder in one step, without touching its others.
 *
 *     FOLDER/.sward/partial/   work that a later run may take up
 *     FOLDER/.sward/draft/     the new files, and an empty NAME.gone for each that is to go
 *     FOLDER/.sward/ready/     the same, once all of it is on the disk
 *
 * The step is the renaming of draft to ready. The files are then moved into place one by one. folder_files
 * looks in ready first, so it finds all the old files or all the new, wherever the writer is killed; and the
 * next writer finishes the moving. */
#ifndef SWARD_FILES_STAGE_H
#define SWARD_FILES_STAGE_H

#include "files/folder_reader.h"

typedef struct stage {
    file_path folder;
    int lock;
    size_t written, removed;
} stage;

/* Makes the folder if need be, and waits for any other writer to be done with it. */
sward_status stage_open(const char *folder, stage *stage, sward_error *error);

/* Takes the step if `status`, how the staging went, is SWARD_OK, and says how it all went. Partial work is
 * kept after a failure, unless it was the disk's. */
sward_status stage_close(stage *stage, sward_status status, sward_error *error);

/* These three take paths within the folder. The first two do nothing if nothing would change. */
sward_status stage_put(stage *stage, const char *name, span bytes, sward_error *error);
sward_status stage_remove(stage *stage, const char *name, sward_error *error);
file_path stage_partial(const stage *stage, const char *name);

/* Makes a partial file, now whole, the new file of that name. No later run can take it up after this. */
sward_status stage_adopt(stage *stage, const char *name, sward_error *error);

#endif
