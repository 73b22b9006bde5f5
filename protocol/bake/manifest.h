/* A manifest: the JSON file that lists the other files of a bake. The bake's id is the hash of that list. */
#ifndef SWARD_BAKE_MANIFEST_H
#define SWARD_BAKE_MANIFEST_H

#include "bake/level_file.h"
#include "bake/metadata.h"

#define MANIFEST_FORMAT 1
#define MANIFEST_MAX_BYTES (4 << 20)

/* Replaces what `text` holds with the manifest of these surfaces, in any order, and this level file. */
sward_status manifest_write(const metadata *surfaces, size_t count, const level_file_header *level,
                            buffer *text, hash128 *id, sward_error *error);

typedef enum bake_file_kind {
    BAKE_FILE_METADATA,
    BAKE_FILE_PAYLOAD,
    BAKE_FILE_LEVEL
} bake_file_kind;

typedef struct manifest_file {
    bake_name name;
    char surface[NAME_SIZE]; /* empty for the level file */
    bake_file_kind kind;
    uint64_t size;
    hash128 checksum; /* that of its header; for metadata, the hash of all its bytes */
} manifest_file;

typedef struct manifest {
    hash128 id;
    size_t file_count;
    manifest_file *files; /* by name */
} manifest;

/* Checks the id, and that every name is safe as a path. Free it even on failure. */
sward_status manifest_parse(span text, manifest *parsed, sward_error *error);
void manifest_free(manifest *manifest);

/* NULL if the bake has no such file. */
const manifest_file *manifest_find(const manifest *manifest, const char *name);

#endif
