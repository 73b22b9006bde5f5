/* The runtime: a bake in a shipped game. It needs no daemon and no network, and it writes nothing.
 *
 *     sward_error error;
 *     sward_runtime *runtime;
 *     sward_runtime_options options = sward_runtime_defaults();
 *     options.folder = "content/valley";
 *     options.on_event = on_event;
 *     if (sward_runtime_open(&options, &runtime, &error) != SWARD_OK)
 *         return complain(error.message);
 *
 *     while (my_next_frame()) {
 *         sward_area area = sward_area_around(player.x, player.z, my_quality.grass_distance_m);
 *         area.most_chunks = 4;
 *         if (sward_runtime_load(runtime, &area, &error) != SWARD_OK)
 *             return complain(error.message);
 *     }
 *     sward_runtime_close(runtime);
 *
 * Its scene tells of blades with the same events as a replica's. Link libsward-runtime, or all of libsward.
 * A runtime belongs to one thread at a time, and its callbacks may read its scene but not call it otherwise.
 */
#ifndef SWARD_RUNTIME_H
#define SWARD_RUNTIME_H

#include "sward/bake.h"
#include "sward/sector.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sward_runtime sward_runtime;

typedef struct sward_runtime_options {
    uint32_t size; /* of this struct */

    /* Give one of these two; each is copied. sward/download.h turns a URL into a folder. */
    const char *folder;
    const sward_files *files;

    bool fallback;   /* place the blades of an invalid bake from its inputs; off by default */
    bool full_check; /* check every byte on opening; otherwise each run is checked as it is read */
    uint32_t
        gpu_stride; /* a bake for a GPU record of another size is invalid; sward_gpu_blade's by default */

    sward_event_function *on_event; /* may be NULL */
    void *user;
} sward_runtime_options;

SWARD_API sward_runtime_options sward_runtime_defaults(void);

/* Validates the bake, and announces its settings, heights and maps, but loads no blades. An invalid bake is
 * no failure here: the runtime then reports its state, and is ready only if it can fall back. */
SWARD_API sward_status sward_runtime_open(const sward_runtime_options *options, sward_runtime **runtime,
                                          sward_error *error);

/* Accepts NULL. */
SWARD_API void sward_runtime_close(sward_runtime *runtime);

/* The same for the runtime's life. */
SWARD_API const sward_scene *sward_runtime_scene(const sward_runtime *runtime);

typedef struct sward_runtime_state {
    uint32_t size;          /* set this to the size of the struct */
    sward_bake_state bake;  /* damage that comes to light later changes it */
    const char *message;    /* what differs and what to do; lasts until the next call */
    bool ready;             /* while it is not, whatever needs blades fails with that message */
    uint64_t baked_blades;  /* in the valid payloads, for reserving memory */
    uint64_t chunks_read;   /* from payloads, so far */
    uint64_t chunks_placed; /* from the inputs, so far */
    uint64_t chunks_left;   /* of the last area, for later calls to load */
} sward_runtime_state;

SWARD_API void sward_runtime_get_state(const sward_runtime *runtime, sward_runtime_state *state);

/* --- Loading --- */

/* The chunks that reach within a radius of a point, seen from above. */
typedef struct sward_area {
    uint32_t size;        /* of this struct */
    double x, z;          /* in the world */
    double radius_m;      /* may be INFINITY; a negative one holds nothing */
    uint32_t most_chunks; /* that one sward_runtime_load may add; 0 for no limit */
} sward_area;

SWARD_API sward_area sward_area_around(double x, double z, double radius_m);

/* Makes the scene hold the chunks of `area`, nearest first, and drops the others. NULL is everywhere. When
 * the last one arrives, SWARD_EVENT_SYNCED follows. A call with nothing to do reads nothing. */
SWARD_API sward_status sward_runtime_load(sward_runtime *runtime, const sward_area *area, sward_error *error);

/* The runtime's own, so it may gain members without a `size`. */
typedef struct sward_run {
    uint32_t surface, chunk, species;
    uint32_t count; /* never 0; lower it to take a leading part, which covers the chunk evenly */
} sward_run;

/* Returns room for `run->count` records, such as a mapped GPU buffer; or NULL to pass the run over. */
typedef sward_gpu_blade *sward_run_function(void *user, sward_run *run);

/* Converts the runs of `area` straight into the game's memory, by surface and chunk. NULL is everywhere. It
 * keeps none of them, and leaves the scene alone. */
SWARD_API sward_status sward_runtime_stream(sward_runtime *runtime, const sward_area *area,
                                            sward_run_function *room_for, void *user, sward_error *error);

/* --- Painting sectors ---
 *
 * The loaded chunks that a change reaches are placed again at once, and events say so. Those that come later
 * have it too. sward_scene_enrichment tells how much of a place is painted. Bad arguments change nothing. A
 * chunk that cannot be made is dropped until the next load, and the call fails, but the change stands. */

/* One whole stroke of a sphere through `count` points, exactly as an artist's would be. It may paint any
 * channel of the control map; density is the mask. A `sector` of 0 is all of them. */
SWARD_API sward_status sward_runtime_paint(sward_runtime *runtime, uint32_t sector, const sward_brush *brush,
                                           const sward_point *points, size_t count, sward_error *error);

/* Gives the texels that differ from the bake's, for a save game. The bytes last until the next save, or until
 * the runtime closes. */
SWARD_API sward_status sward_runtime_save_mask(sward_runtime *runtime, const void **bytes, size_t *size,
                                               sward_error *error);

/* Replaces all the game's painting with what was saved, from this bake or another. A saved mesh is skipped
 * unless the bake has one of its name and geometry, wherever that stands; `skipped` counts those, and may be
 * NULL. Damaged bytes are refused. */
SWARD_API sward_status sward_runtime_restore_mask(sward_runtime *runtime, const void *bytes, size_t size,
                                                  uint32_t *skipped, sward_error *error);

/* --- Footprints --- */

typedef enum sward_footprint_shape {
    SWARD_FOOTPRINT_RECTANGLE = 0,
    SWARD_FOOTPRINT_POLYGON = 1,
    SWARD_FOOTPRINT_MASK = 2
} sward_footprint_shape;

#define SWARD_FOOTPRINT_MAX_POINTS 4096
#define SWARD_FOOTPRINT_MAX_MASK_SIDE 4096

/* A patch of ground, seen from above. What it points to is copied. */
typedef struct sward_footprint {
    uint32_t size; /* of this struct */
    sward_footprint_shape shape;
    uint32_t surface; /* an id; 0 for every surface */
    uint32_t preset;  /* the id of what grows there instead; 0 for nothing */
    double x, z;      /* in the world: the centre, or where a polygon's points count from */
    double degrees;   /* its turn about Y, as for a volume */
    double size_m[2]; /* full extents of a rectangle or mask, along its own X and Z */

    const double *points; /* of a polygon: an X and a Z for each of three or more */
    uint32_t point_count;

    const uint8_t *mask; /* row by row from its low X and Z; it covers where a byte is 128 or more */
    uint32_t mask_width, mask_height;
} sward_footprint;

/* A rectangle of 1 m by 1 m at the origin that clears every surface. */
SWARD_API sward_footprint sward_footprint_defaults(void);

/* Takes away the blades whose roots are under a footprint, or replaces them. Only the loaded chunks under it
 * are redone, and chunks that come later have it too. Where footprints overlap, the last laid wins. */
SWARD_API sward_status sward_runtime_lay(sward_runtime *runtime, const sward_footprint *footprint,
                                         uint64_t *id, sward_error *error);

/* Brings back the very blades that were there. */
SWARD_API sward_status sward_runtime_lift(sward_runtime *runtime, uint64_t id, sward_error *error);

#ifdef __cplusplus
}
#endif

#endif
