/* A file that is read and written in parts. open_file_windows.c has only what reading takes. */
#ifndef SWARD_FILES_OPEN_FILE_H
#define SWARD_FILES_OPEN_FILE_H

#include "files/files.h"

typedef struct open_file {
#ifdef _WIN32
    void *handle;
#else
    int descriptor;
#endif
    uint64_t size; /* when it was opened */
    file_path path;
} open_file;

typedef enum file_use {
    FILE_TO_READ,
    FILE_TO_CONTINUE, /* made, with its folders, if need be */
    FILE_TO_REPLACE   /* likewise, and emptied */
} file_use;

/* Only regular files are opened. SWARD_NOT_FOUND if there is none to read. */
sward_status file_open(const char *path, file_use use, open_file *file, sward_error *error);

sward_status file_read_at(const open_file *file, uint64_t offset, void *bytes, size_t size,
                          sward_error *error);
sward_status file_write_at(const open_file *file, uint64_t offset, span bytes, sward_error *error);
sward_status file_set_size(const open_file *file, uint64_t size, sward_error *error);

/* Gives `status`, how the work on the file went; or if that is SWARD_OK, how closing it did. */
sward_status file_close(open_file *file, sward_status status, sward_error *error);

bool path_exists(const char *path);

/* Waits until a file, or a folder's list of names, is on the disk. */
sward_status path_sync(const char *path, sward_error *error);

#endif
