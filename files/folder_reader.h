/* Reading a folder that a stage may be changing. This is all of files/ that a game needs, and all that is
 * built for Windows. */
#ifndef SWARD_FILES_FOLDER_READER_H
#define SWARD_FILES_FOLDER_READER_H

#include "files/open_file.h"
#include "sward/bake.h"

#define STAGE_READY ".sward/ready"
#define STAGE_GONE ".gone"

/* The empty file that stands, in a stage, for one that is to go. */
file_path stage_gone_marker(const char *name);

typedef struct folder_reader {
    file_path folder, ready;
    bool has_ready;
} folder_reader;

/* The files of a folder. `reader` holds their state, and must outlive them. */
sward_files folder_files(const char *folder, folder_reader *reader);

#endif
