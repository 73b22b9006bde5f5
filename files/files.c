#include "files/files.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

sward_status file_read(const char *path, size_t limit, buffer *bytes, sward_error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!file)
        return failure(error, errno == ENOENT ? SWARD_NOT_FOUND : SWARD_IO, "cannot read %s: %s", path,
                       strerror(errno));
    buffer_clear(bytes);
    uint8_t piece[65536];
    for (size_t size = 1; size > 0 && bytes->size <= limit && !bytes->failed;) {
        size = fread(piece, 1, sizeof piece, file);
        put_bytes(bytes, piece, size);
    }
    const int fault = ferror(file) ? errno : 0;
    if (file != stdin)
        fclose(file);
    if (fault)
        return failure(error, SWARD_IO, "cannot read %s: %s", path, strerror(fault));
    if (bytes->size > limit)
        return failure(error, SWARD_TOO_LARGE, "%s is past the limit of %zu bytes", path, limit);
    put_u8(bytes, 0);
    if (bytes->failed)
        return out_of_memory(error);
    bytes->size--;
    return SWARD_OK;
}

bool file_holds(const char *path, span bytes)
{
    buffer there = {0};
    const bool same = file_read(path, bytes.size, &there, NULL) == SWARD_OK && there.size == bytes.size &&
                      (bytes.size == 0 || memcmp(there.data, bytes.data, bytes.size) == 0);
    buffer_free(&there);
    return same;
}

static bool write_whole(const char *path, span bytes)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        return false;
    const bool written = fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    return (fclose(file) == 0) && written;
}

file_path file_draft_path(const char *path)
{
    file_path draft;
    snprintf(draft.text, sizeof draft.text, "%.*s.%ld.part", PATH_MAX - 32, path, (long)getpid());
    return draft;
}

sward_status file_remove(const char *path, sward_error *error)
{
    return unlink(path) == 0 || errno == ENOENT ? SWARD_OK : system_failure(error, "remove", path);
}

sward_status file_write(const char *path, span bytes, sward_error *error)
{
    /* Something like /dev/stdout is written to, not replaced. */
    struct stat facts;
    const bool special = stat(path, &facts) == 0 && !S_ISREG(facts.st_mode);
    const file_path draft = file_draft_path(path);
    if (special ? write_whole(path, bytes) : write_whole(draft.text, bytes) && rename(draft.text, path) == 0)
        return SWARD_OK;
    const int fault = errno;
    unlink(draft.text);
    return failure(error, SWARD_IO, "cannot write %s: %s", path, strerror(fault));
}

sward_status folders_make(const char *path, sward_error *error)
{
    for (const char *slash = strchr(path + (*path == '/'), '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return system_failure(error, "create", folder);
    }
    return SWARD_OK;
}

static int is_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static sward_status walk_from(const char *folder, const char *name, folder_visitor *visit, void *context,
                              sward_error *error)
{
    const file_path path = path_in(folder, name);
    struct stat facts;
    if (lstat(*name ? path.text : folder, &facts) != 0)
        return errno == ENOENT || errno == ENOTDIR ? SWARD_OK : system_failure(error, "read", path.text);
    if (!S_ISDIR(facts.st_mode))
        return *name ? visit(context, name, false, error) : SWARD_OK;

    /* The list is taken first, since visitors move and remove what it names. */
    struct dirent **entries;
    const int count = scandir(path.text, &entries, is_entry, NULL);
    if (count < 0)
        return system_failure(error, "read", path.text);
    sward_status status = SWARD_OK;
    for (int i = 0; i < count; i++) {
        const file_path inner = path_in(name, entries[i]->d_name);
        if (status == SWARD_OK)
            status = walk_from(folder, inner.text + !*name, visit, context, error);
        free(entries[i]);
    }
    free(entries);
    return status == SWARD_OK ? visit(context, name, true, error) : status;
}

sward_status folder_walk(const char *folder, folder_visitor *visit, void *context, sward_error *error)
{
    return walk_from(folder, "", visit, context, error);
}

static sward_status remove_entry(void *folder, const char *name, bool is_folder, sward_error *error)
{
    const file_path path = path_in(folder, name);
    return (is_folder ? rmdir(path.text) : unlink(path.text)) == 0
               ? SWARD_OK
               : system_failure(error, "remove", path.text);
}

sward_status folder_remove(const char *folder, sward_error *error)
{
    return folder_walk(folder, remove_entry, (void *)folder, error);
}
