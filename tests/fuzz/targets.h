/* A fuzz target feeds any bytes to one parser, and aborts if a promise about the result is broken. The same
 * targets run under libFuzzer (libfuzzer.c) and under a seeded mutator in every build (seeded.c). */
#ifndef SWARD_FUZZ_TARGETS_H
#define SWARD_FUZZ_TARGETS_H

#include "unit/shelf.h"

typedef struct fuzz_target {
    const char *name;
    bool (*run)(span input); /* whether the parser accepted it */
    void (*sow)(shelf *seeds);
} fuzz_target;

extern const fuzz_target fuzz_messages, fuzz_team;                                         /* messages.c */
extern const fuzz_target fuzz_edits, fuzz_patches, fuzz_tile_packs;                        /* wire.c */
extern const fuzz_target fuzz_payloads, fuzz_level_files, fuzz_bake_json, fuzz_level_json; /* bakes.c */
extern const fuzz_target fuzz_heights;                                                     /* heights.c */
extern const fuzz_target fuzz_saved_masks;                                                 /* masks.c */
extern const fuzz_target fuzz_geometries;                                                  /* geometries.c */

/* NULL past the last. */
static inline const fuzz_target *fuzz_target_at(size_t index)
{
    const fuzz_target *const all[] = {&fuzz_messages,   &fuzz_team,     &fuzz_edits,       &fuzz_patches,
                                      &fuzz_tile_packs, &fuzz_payloads, &fuzz_level_files, &fuzz_bake_json,
                                      &fuzz_level_json, &fuzz_heights,  &fuzz_saved_masks, &fuzz_geometries};
    return index < COUNT_OF(all) ? all[index] : NULL;
}

/* The next seed, empty. */
static inline buffer *new_seed(shelf *seeds)
{
    char name[24];
    snprintf(name, sizeof name, "seed-%zu", seeds->count);
    return shelf_make(seeds, name);
}

#define promise(condition) \
    must((condition) ? SWARD_OK : SWARD_INVALID, &(sward_error){SWARD_INVALID, #condition})

/* Whether a call succeeded. A failure must come with a message. */
static inline bool accepted(sward_status status, const sward_error *error)
{
    promise(status == SWARD_OK || (error->status == status && *error->message));
    return status == SWARD_OK;
}

/* Does with a level what any holder of one may do. */
void exercise_level(const level *level);

#endif
