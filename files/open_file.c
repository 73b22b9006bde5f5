#include "files/open_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

sward_status file_open(const char *path, file_use use, open_file *file, sward_error *error)
{
    /* Opening a pipe must not wait for its other end. */
    static const int modes[] = {[FILE_TO_READ] = O_RDONLY,
                                [FILE_TO_CONTINUE] = O_RDWR | O_CREAT,
                                [FILE_TO_REPLACE] = O_RDWR | O_CREAT | O_TRUNC};
    const int mode = modes[use] | O_CLOEXEC | O_NONBLOCK;
    snprintf(file->path.text, sizeof file->path.text, "%s", path);
    file->descriptor = open(path, mode, 0666);
    if (file->descriptor < 0 && errno == ENOENT && use != FILE_TO_READ) {
        TRY(folders_make(path, error));
        file->descriptor = open(path, mode, 0666);
    }
    if (file->descriptor < 0 && use == FILE_TO_READ && (errno == ENOENT || errno == ENOTDIR))
        return failure(error, SWARD_NOT_FOUND, "cannot read %s: %s", path, strerror(errno));
    if (file->descriptor < 0)
        return system_failure(error, use == FILE_TO_READ ? "read" : "write", path);

    struct stat facts;
    if (fstat(file->descriptor, &facts) != 0 || !S_ISREG(facts.st_mode))
        return file_close(file, failure(error, SWARD_IO, "%s is not a file", path), error);
    file->size = (uint64_t)facts.st_size;
    return SWARD_OK;
}

sward_status file_read_at(const open_file *file, uint64_t offset, void *bytes, size_t size,
                          sward_error *error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t more =
            pread(file->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (more == 0)
            return failure(error, SWARD_IO, "%s was cut short while it was being read", file->path.text);
        if (more < 0 && errno != EINTR)
            return system_failure(error, "read", file->path.text);
        done += more > 0 ? (size_t)more : 0;
    }
    return SWARD_OK;
}

sward_status file_write_at(const open_file *file, uint64_t offset, span bytes, sward_error *error)
{
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t more =
            pwrite(file->descriptor, bytes.data + done, bytes.size - done, (off_t)(offset + done));
        if (more < 0 && errno != EINTR)
            return system_failure(error, "write", file->path.text);
        done += more > 0 ? (size_t)more : 0;
    }
    return SWARD_OK;
}

sward_status file_set_size(const open_file *file, uint64_t size, sward_error *error)
{
    return ftruncate(file->descriptor, (off_t)size) == 0 ? SWARD_OK
                                                         : system_failure(error, "write", file->path.text);
}

sward_status file_close(open_file *file, sward_status status, sward_error *error)
{
    const bool closed = close(file->descriptor) == 0;
    file->descriptor = -1;
    return closed || status != SWARD_OK ? status : system_failure(error, "write", file->path.text);
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

sward_status path_sync(const char *path, sward_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    /* Some network file systems cannot sync a folder, and say so with EINVAL. */
    const sward_status status = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL)
                                    ? SWARD_OK
                                    : system_failure(error, "write", path);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}
