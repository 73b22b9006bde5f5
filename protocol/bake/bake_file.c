#include "bake/bake_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAGIC_BYTES 8

/* A host's callback may fail without saying why, or leave its message unterminated. */
static sward_status from_host(sward_status status, const char *name, const sward_error *cause,
                              sward_error *error)
{
    if (status == SWARD_OK)
        return SWARD_OK;
    return *cause->message ? failure(error, status, "%.*s", (int)sizeof cause->message - 1, cause->message)
                           : failure(error, status, "cannot read %s: %s", name, sward_status_name(status));
}

sward_status bake_file_open(const sward_files *files, const char *name, bake_file *file, sward_error *error)
{
    *file = (bake_file){0};
    snprintf(file->name, sizeof file->name, "%s", name);
    sward_error cause = {0};
    TRY(from_host(files->open(files->user, name, &file->handle, &file->size, &cause), name, &cause, error));
    file->files = files;
    return SWARD_OK;
}

bake_file bake_file_in_memory(const char *name, span bytes)
{
    bake_file file = {.size = bytes.size, .memory = bytes.data};
    snprintf(file.name, sizeof file.name, "%s", name);
    return file;
}

void bake_file_close(bake_file *file)
{
    if (file->files)
        file->files->close(file->files->user, file->handle);
    file->files = NULL;
    file->size = 0;
}

static sward_status check_range(const bake_file *file, uint64_t offset, uint64_t size, sward_error *error)
{
    return offset <= file->size && size <= file->size - offset
               ? SWARD_OK
               : bake_file_broken(file, error, "it is cut short");
}

sward_status bake_file_read(const bake_file *file, uint64_t offset, void *bytes, size_t size,
                            sward_error *error)
{
    TRY(check_range(file, offset, size, error));
    if (size == 0)
        return SWARD_OK;
    if (!file->files) {
        memcpy(bytes, file->memory + offset, size);
        return SWARD_OK;
    }
    sward_error cause = {0};
    return from_host(file->files->read(file->files->user, file->handle, offset, bytes, size, &cause),
                     file->name, &cause, error);
}

sward_status bake_file_read_into(const bake_file *file, uint64_t offset, uint64_t size, buffer *bytes,
                                 sward_error *error)
{
    TRY(check_range(file, offset, size, error));
    buffer_clear(bytes);
    if (size > SIZE_MAX / 2 || !buffer_extend(bytes, (size_t)size))
        return out_of_memory(error);
    return bake_file_read(file, offset, bytes->data, bytes->size, error);
}

sward_status bake_file_read_whole(const sward_files *files, const char *name, size_t limit, buffer *bytes,
                                  sward_error *error)
{
    bake_file file;
    TRY(bake_file_open(files, name, &file, error));
    const sward_status status =
        file.size > limit ? failure(error, SWARD_TOO_LARGE, "%s is past the limit of %zu bytes", name, limit)
                          : bake_file_read_into(&file, 0, file.size, bytes, error);
    bake_file_close(&file);
    return status;
}

sward_status bake_file_read_header(const bake_file *file, const char *magic, uint32_t newest, void *header,
                                   size_t size, sward_error *error)
{
    uint32_t format;
    TRY(bake_file_read(file, 0, header, MAGIC_BYTES + sizeof format, error));
    memcpy(&format, (const char *)header + MAGIC_BYTES, sizeof format);
    if (memcmp(header, "version ", MAGIC_BYTES) == 0)
        return failure(error, SWARD_CORRUPT, "%s is a Git LFS pointer; run \"git lfs pull\"", file->name);
    if (memcmp(header, magic, MAGIC_BYTES) != 0)
        return failure(error, SWARD_CORRUPT, "%s is damaged: it does not start with %s", file->name, magic);
    if (format < 1 || format > newest)
        return failure(error, SWARD_UNSUPPORTED, "%s is of format %u, and this version reads up to format %u",
                       file->name, format, newest);

    hash128 checksum;
    TRY(bake_file_read(file, 0, header, size, error));
    memcpy(&checksum, (const char *)header + size - sizeof checksum, sizeof checksum);
    return hash_equal(checksum, hash_bytes(header, size - sizeof checksum))
               ? SWARD_OK
               : bake_file_broken(file, error, "its header does not match its checksum");
}

sward_status bake_file_check_size(const bake_file *file, uint64_t size, sward_error *error)
{
    if (file->size == size)
        return SWARD_OK;
    return failure(error, SWARD_CORRUPT, "%s is %s: it has %" PRIu64 " bytes, and should have %" PRIu64,
                   file->name, file->size < size ? "cut short" : "too long", file->size, size);
}
