/* A surface's metadata: the small JSON file that names its payload and says what that was made from. It has
 * no bake's id in it, so a surface that did not change keeps its files. */
#ifndef SWARD_BAKE_METADATA_H
#define SWARD_BAKE_METADATA_H

#include "bake/names.h"
#include "bake/payload.h"
#include "document/json.h"

#define METADATA_MAX_BYTES 65536

typedef struct metadata {
    char surface[NAME_SIZE];
    bake_name payload;
    uint32_t format, gpu_stride, algorithm;
    uint64_t size, blades, chunks;
    hash128 checksum, content;
    fingerprints prints;
} metadata;

metadata metadata_of(const payload_basis *basis, const payload_header *header);

/* Replaces what `text` holds with the file. */
sward_status metadata_write(const metadata *metadata, buffer *text, sward_error *error);

/* SWARD_UNSUPPORTED for a later format, and SWARD_CORRUPT for anything else that is wrong with it. */
sward_status metadata_parse(span text, const char *name, metadata *parsed, sward_error *error);

/* {"terrain", "settings", "painting", "flora", "placement", "rendering"}. NULL if memory ran out. */
json_t *fingerprints_to_json(const fingerprints *prints);
bool fingerprints_from_json(const json_t *object, fingerprints *prints);

/* {SURFACE: {"needs_bake", "fingerprints"}} for every surface. Release `*described` even on failure. */
sward_status level_prints_to_json(const level *level, json_t **described, sward_error *error);

#endif
