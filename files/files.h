/* Whole files, and folders. */
#ifndef SWARD_FILES_FILES_H
#define SWARD_FILES_FILES_H

#include "base/bytes.h"
#include "base/error.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* In UTF-8. The size is Linux's PATH_MAX, since that of Windows would refuse paths that it can open. */
typedef struct file_path {
    char text[4096];
} file_path;

static inline file_path path_in(const char *folder, const char *name)
{
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

/* "cannot VERB PATH", and what errno says. */
#define system_failure(error, verb, path) \
    failure((error), SWARD_IO, "cannot %s %s: %s", (verb), (path), strerror(errno))

/* Replaces what `bytes` holds, and leaves a zero byte after the end. "-" is standard input. */
sward_status file_read(const char *path, size_t limit, buffer *bytes, sward_error *error);

bool file_holds(const char *path, span bytes);

/* Replaces a file in one step. */
sward_status file_write(const char *path, span bytes, sward_error *error);

/* Where this process may write what is then renamed to `path`. */
file_path file_draft_path(const char *path);

/* A file that is not there is no failure. */
sward_status file_remove(const char *path, sward_error *error);

/* Makes the folders that `path` lies in. */
sward_status folders_make(const char *path, sward_error *error);

/* `name` is a path within the folder that is being walked. */
typedef sward_status folder_visitor(void *context, const char *name, bool is_folder, sward_error *error);

/* Visits all that is in a folder, each folder after what it holds, and last "" for the folder itself. It
 * follows no link, and does nothing if there is no such folder. */
sward_status folder_walk(const char *folder, folder_visitor *visit, void *context, sward_error *error);

/* With all that it holds. */
sward_status folder_remove(const char *folder, sward_error *error);

#endif
