/* What can be wrong with a bake, and where its files come from. */
#ifndef SWARD_BAKE_H
#define SWARD_BAKE_H

#include "sward/error.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A bake is in the first of these that applies. The numbers are the exit codes of `sward validate`. */
typedef enum sward_bake_state {
    SWARD_BAKE_MISSING_BAKE = 10,        /* no metadata for a surface that needs it */
    SWARD_BAKE_MISSING_PAYLOAD = 14,     /* metadata, but no payload */
    SWARD_BAKE_UNSUPPORTED_FORMAT = 13,  /* a format that this reader lacks */
    SWARD_BAKE_CORRUPT = 12,             /* unreadable metadata, a wrong checksum, or a broken structure */
    SWARD_BAKE_GPU_STRIDE_MISMATCH = 17, /* made for another size of GPU record */
    SWARD_BAKE_TERRAIN_MISMATCH = 15,    /* made for another surface, or other heights or size */
    SWARD_BAKE_SETTINGS_MISMATCH = 16,   /* placement settings or species differ */
    SWARD_BAKE_STALE = 11,               /* painting, volumes or the algorithm have moved on */
    SWARD_BAKE_VALID = 0
} sward_bake_state;

/* Such as "missing-bake"; "unknown" for a number from a later version. */
SWARD_API const char *sward_bake_state_name(sward_bake_state state);

/* A read-only set of files, such as a folder or a game's archive. Names are UTF-8, with "/" between folders.
 * Several files may be open at once. `error` is never NULL, and is to be filled on failure. */
typedef struct sward_files {
    void *user;

    /* Sets `*file` to anything that `read` and `close` know it by. SWARD_NOT_FOUND if there is none. */
    sward_status (*open)(void *user, const char *name, void **file, uint64_t *size, sward_error *error);

    /* Reads exactly `size` bytes, which lie within the file. */
    sward_status (*read)(void *user, void *file, uint64_t offset, void *bytes, size_t size,
                         sward_error *error);

    void (*close)(void *user, void *file);
} sward_files;

#ifdef __cplusplus
}
#endif

#endif
