/* Whole files. */
#ifndef SWARD_FILES_FILES_H
#define SWARD_FILES_FILES_H

#include "base/bytes.h"
#include "base/error.h"

/* Replaces what `bytes` holds, and leaves a zero byte after the end. "-" is standard input. */
sward_status file_read(const char *path, size_t limit, buffer *bytes, sward_error *error);

bool file_holds(const char *path, span bytes);

/* Replaces a file in one step. */
sward_status file_write(const char *path, span bytes, sward_error *error);

/* Makes the folders that `path` lies in. */
sward_status folders_make(const char *path, sward_error *error);

#endif
