/* Finding the state of a bake from its files.
 *
 * Each function merges what it finds into `found`. It fails only when it cannot tell, for lack of memory. */
#ifndef SWARD_BAKE_VALIDATION_H
#define SWARD_BAKE_VALIDATION_H

#include "bake/metadata.h"
#include "bake/payload_reader.h"
#include "bake/verdict.h"
#include "document/samples.h"

typedef struct validation {
    const sward_files *files;
    bool quick;          /* heads and metadata, but no records */
    bool heads_suffice;  /* a payload's head may stand in for it, as when only the inputs are shipped */
    uint32_t gpu_stride; /* the consumer's */
} validation;

/* The verdict that a failure to read one of a bake's files amounts to. */
sward_status verdict_add_failure(verdict *found, const sward_error *cause, sward_error *error);

/* The same for a failure of baked_level_read. `place` names the bake, and may be NULL. */
sward_status verdict_add_level_failure(verdict *found, const char *place, const sward_error *cause,
                                       sward_error *error);

/* Reads the exported level that `files` has under `prefix`. SWARD_NOT_FOUND only if there is none at all. */
sward_status exported_level_read(const sward_files *files, const char *prefix, tile_pool *pool,
                                 sample_care care, level **loaded, sward_error *error);

/* Reads a bake's own level, from its folder or else its level file, into a pool without tiles. Likewise. */
sward_status baked_level_read(const sward_files *files, tile_pool *pool, sample_care care, level **loaded,
                              sward_error *error);

typedef struct baked_surface {
    bool sound; /* its files are whole and agree with each other; only then does the rest mean anything */
    bool head_only;
    metadata metadata;
    payload_reader payload; /* close its file, whatever happened */
} baked_surface;

/* Opens and checks the files of the surface of that name, which tells all states but the last four. */
sward_status baked_surface_open(const validation *validation, const char *name, baked_surface *baked,
                                verdict *found, sward_error *error);

/* Tells the rest, for a surface that now has these fingerprints. */
void baked_surface_compare(const baked_surface *baked, const char *name, const fingerprints *present,
                           verdict *found);

/* SWARD_CORRUPT unless a chunk that was placed from a bake's inputs is the one that was baked. */
sward_status placed_chunk_check(const surface *surface, const stored_chunk *stored, const chunk *placed,
                                sward_error *error);

#endif
