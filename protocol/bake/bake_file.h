/* One open file of a bake, wherever it lies. */
#ifndef SWARD_BAKE_BAKE_FILE_H
#define SWARD_BAKE_BAKE_FILE_H

#include "base/error.h"
#include "base/hash.h"
#include "sward/bake.h"

/* Zeroed is closed. */
typedef struct bake_file {
    char name[192];
    uint64_t size;
    const sward_files *files; /* NULL for one in memory */
    void *handle;
    const uint8_t *memory;
} bake_file;

/* SWARD_NOT_FOUND if there is none. `files` must outlive it. */
sward_status bake_file_open(const sward_files *files, const char *name, bake_file *file, sward_error *error);
bake_file bake_file_in_memory(const char *name, span bytes);
void bake_file_close(bake_file *file);

/* SWARD_CORRUPT if the bytes lie past the end. */
sward_status bake_file_read(const bake_file *file, uint64_t offset, void *bytes, size_t size,
                            sward_error *error);

/* The same, replacing what `bytes` holds. */
sward_status bake_file_read_into(const bake_file *file, uint64_t offset, uint64_t size, buffer *bytes,
                                 sward_error *error);

/* Opens, reads and closes a file of at most `limit` bytes. */
sward_status bake_file_read_whole(const sward_files *files, const char *name, size_t limit, buffer *bytes,
                                  sward_error *error);

/* Reads a header that starts with `magic` and a u32 format of 1 to `newest`, and ends with its own hash. */
sward_status bake_file_read_header(const bake_file *file, const char *magic, uint32_t newest, void *header,
                                   size_t size, sward_error *error);

/* Refuses a file of another size. */
sward_status bake_file_check_size(const bake_file *file, uint64_t size, sward_error *error);

#define bake_file_broken(file, error, why) \
    failure((error), SWARD_CORRUPT, "%s is damaged: %s", (file)->name, (why))

#endif
