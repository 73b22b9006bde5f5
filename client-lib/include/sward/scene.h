/* A scene: what a program holds of a level. Settings, heights, maps and blades are read from it, and events
 * say when they change. Anything that a call returns by pointer lasts until the scene next changes. */
#ifndef SWARD_SCENE_H
#define SWARD_SCENE_H

#include "sward/blade.h"
#include "sward/brush.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sward_scene sward_scene;

/* --- Surfaces, species, presets, volumes and meshes --- */

typedef enum sward_kind {
    SWARD_KIND_LEVEL = 0, /* there is one, with id 1 */
    SWARD_KIND_SPECIES = 1,
    SWARD_KIND_PRESET = 2, /* its id is its byte in preset maps */
    SWARD_KIND_SURFACE = 3,
    SWARD_KIND_VOLUME = 4,
    SWARD_KIND_MESH = 5 /* see sward/sector.h */
} sward_kind;

/* The id of the thing at `index`, by rising id; 0 past the last. */
SWARD_API uint32_t sward_scene_id(const sward_scene *scene, sward_kind kind, size_t index);

/* Looks up an id by name, and suggests the nearest name if there is none. */
SWARD_API sward_status sward_scene_find(const sward_scene *scene, sward_kind kind, const char *name,
                                        uint32_t *id, sward_error *error);

/* NULL if there is no such thing. */
SWARD_API const char *sward_scene_name(const sward_scene *scene, sward_kind kind, uint32_t id);

/* Reads a setting by the name that `sward set` knows it by, such as "origin" or "wind-speed". A switch is 0
 * or 1, and a choice is its place in the documented list. Returns how many numbers were written: 0 if the
 * setting is unknown or is "none". */
SWARD_API int sward_scene_setting(const sward_scene *scene, sward_kind kind, uint32_t id, const char *name,
                                  double numbers[3]);

/* Where in the world the roots on a surface can be, and those of one chunk. Y may be infinite on a terrain.
 * False if there is no such thing, or it is a sector without meshes. */
SWARD_API bool sward_scene_bounds(const sward_scene *scene, uint32_t surface, double low[3], double high[3]);
SWARD_API bool sward_scene_chunk_bounds(const sward_scene *scene, uint32_t surface, uint32_t chunk,
                                        double low[3], double high[3]);

/* --- Heights and maps --- */

/* Holds x0 <= column < x1 and z0 <= row < z1. */
typedef struct sward_rect {
    int32_t x0, z0, x1, z1;
} sward_rect;

typedef enum sward_sample_type {
    SWARD_SAMPLE_U8 = 0, /* all channels but SWARD_CHANNEL_TERRAIN */
    SWARD_SAMPLE_U16 = 1,
    SWARD_SAMPLE_I16 = 2,
    SWARD_SAMPLE_F32 = 3
} sward_sample_type;

typedef struct sward_grid {
    int32_t width, height;
    sward_sample_type type;
} sward_grid;

/* Returns whether the surface has the channel. If it has not, `grid` is what painting it would make, or 0 x 0
 * if it cannot be painted. */
SWARD_API bool sward_scene_grid(const sward_scene *scene, uint32_t surface, sward_channel channel,
                                sward_grid *grid);

/* Copies samples out, row by row. Those that have never been in the view read as neutral, or as height
 * sample 0; so does a channel that painting has yet to make. */
SWARD_API sward_status sward_scene_read_texels(const sward_scene *scene, uint32_t surface,
                                               sward_channel channel, sward_rect texels, void *samples,
                                               sward_error *error);

/* The same for SWARD_CHANNEL_TERRAIN, in metres above the surface's origin. A hole is NaN. */
SWARD_API sward_status sward_scene_read_heights(const sward_scene *scene, uint32_t surface,
                                                sward_rect samples, float *metres, sward_error *error);

/* The world Y of a terrain's triangle at world X and Z, or of a sector's topmost. False off the surface, or
 * over a hole. */
SWARD_API bool sward_scene_ground(const sward_scene *scene, uint32_t surface, double x, double z, double *y);

/* The preset brush's pick tool: the id of the preset that grows at world X and Z. It is 0 where the map is
 * empty, and off the surface; keep the selection then. For a wall or an underside, see sward_scene_cast. */
SWARD_API uint32_t sward_scene_preset_at(const sward_scene *scene, uint32_t surface, double x, double z);

/* --- Blades ---
 *
 * A terrain's chunks are numbered row by row, with ceil(size X / chunk-size) in a row; a sector's go mesh by
 * mesh. A run is one species in one chunk. Any leading part of a run covers its chunk evenly, so draw fewer
 * to draw it from afar. */

/* Converts records `first` to `first + count - 1` of a run, which must have them. */
SWARD_API sward_status sward_scene_read_blades(const sward_scene *scene, uint32_t surface, uint32_t chunk,
                                               uint32_t species, uint32_t first, uint32_t count,
                                               sward_gpu_blade *records, sward_error *error);

/* In all chunks that the scene holds. */
SWARD_API uint64_t sward_scene_blade_count(const sward_scene *scene);

/* Hashes the blades held of a surface, as 32 hex digits. With all of it in view, this is a bake's "content".
 */
SWARD_API void sward_scene_content(const sward_scene *scene, uint32_t surface, char digits[33]);

/* --- Events --- */

/* Ignore types that you do not know. */
typedef enum sward_event_type {
    /* Surfaces, species, presets, volumes or meshes came, went or changed, or a channel got another grid.
     * Samples of a new grid are neutral until SWARD_EVENT_TEXELS says otherwise. */
    SWARD_EVENT_SETTINGS = 1,

    /* `texels` of `channel` of `surface` changed. */
    SWARD_EVENT_TEXELS = 2,

    /* The run of `species` in `chunk` of `surface` now has `total` records, perhaps 0. Those from `first`,
     * for `count`, differ from before. With a `thinning` of 4, 16 or 64, they are only that leading part of a
     * far chunk; with 1, all of it. */
    SWARD_EVENT_BLADES = 3,

    /* Follows the SWARD_EVENT_BLADES of one patch, which took `bytes` and leaves `total` blades in the chunk.
     * `bytes` is 0 if the chunk left the view. */
    SWARD_EVENT_CHUNK = 4,

    /* The scene holds all that is in view, own edits included, as of edit number `sequence` of the level. */
    SWARD_EVENT_SYNCED = 5,

    /* Own edit `batch` is the level's edit number `sequence`; is safe on disk; was refused, for `error`. Each
     * batch ends in exactly one of the last two. After a lost connection it may be applied anew, or be found
     * durable with a `sequence` of 0. */
    SWARD_EVENT_APPLIED = 6,
    SWARD_EVENT_DURABLE = 7,
    SWARD_EVENT_REFUSED = 8,

    /* Own request or upload `batch` is done, and safe on disk if it was an edit. `reply` is a JSON object. If
     * a lost connection took the reply to an edit, it is {"repeated": true}. */
    SWARD_EVENT_REPLY = 9,

    /* The daemon has welcomed the replica; the connection was lost, for `error`. The scene stays as it is. */
    SWARD_EVENT_ONLINE = 10,
    SWARD_EVENT_OFFLINE = 11,

    /* Colleagues or locks changed: see sward/team.h. */
    SWARD_EVENT_TEAM = 12,

    /* While the scene is not synced, as under a moving brush or camera: what it does hold shows every edit up
     * to number `sequence`. */
    SWARD_EVENT_PROGRESS = 13,

    /* The triangles and images of `mesh` of `surface` can be read now, for the first time since they changed.
     */
    SWARD_EVENT_MESH = 14
} sward_event_type;

/* Members that a type does not name are zero. */
typedef struct sward_event {
    sward_event_type type;
    uint32_t surface;
    sward_channel channel;
    sward_rect texels;
    uint32_t chunk, species;
    uint32_t first, count, total, thinning;
    uint64_t bytes;
    uint64_t batch, sequence;
    const sward_error *error;
    const char *reply;
    uint32_t mesh;
} sward_event;

/* May read the scene, paint and subscribe, but must not poll, receive, close or destroy. */
typedef void sward_event_function(void *user, const sward_scene *scene, const sward_event *event);

/* Tells `on_event` of everything in the scene, as if it had just arrived: for a listener that starts late, or
 * has lost its copy. */
SWARD_API void sward_scene_replay(const sward_scene *scene, sward_event_function *on_event, void *user);

#ifdef __cplusplus
}
#endif

#endif
