/* Stomping, in libsward-render: passing objects bend and flatten the grass of terrains, which then recovers.
 * It is all on the GPU, and none of it is saved, baked or sent.
 *
 *     sward_error error;
 *     sward_stomps *stomps;
 *     const sward_stomp_options options = sward_stomp_defaults();
 *     if (sward_stomps_create(scene, &options, &stomps, &error) != SWARD_OK)
 *         return complain(error.message);
 *
 *     sward_stomp_source player = sward_stomp_source_defaults();
 *     player.id = 1;
 *     player.collider = (sward_collider){
 *         .shape = SWARD_COLLIDER_CAPSULE, .centre = {0, 0.9F, 0}, .size = {0.6F, 1.8F}};
 *     frame.stomps = stomps; // see sward/render.h
 *     while (playing) {
 *         my_feet(player.position);
 *         sward_stomps_update(stomps, &player, 1, seconds_since_last_frame, &error);
 *         my_draw(&frame);
 *     }
 *     sward_stomps_destroy(stomps);
 *
 * Stomps belong to a thread and a context as a renderer does, and give back GL state as it does. The context
 * needs EXT_color_buffer_float. docs/stomping.md has the rules. */
#ifndef SWARD_STOMP_H
#define SWARD_STOMP_H

#include "sward/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sward_stomps sward_stomps;

#define SWARD_MOST_STOMP_SOURCES 128

typedef struct sward_stomp_options {
    uint32_t size;                 /* of this struct */
    float bend_rate, flatten_rate; /* of recovery, per second; 0.55 by default, and 0 keeps the marks */
    float clear_threshold;         /* under which a value is rest; 0.02 */
    float teleport_m;              /* a longer step between two updates breaks the trail; 8, at most 64 */
    uint32_t most_sources;         /* accepted in one update; SWARD_MOST_STOMP_SOURCES, or fewer */
    float texel_m;                 /* 0.125, from 0.01 to 16; more on a terrain over 63,488 texels long */
    bool restores_state;           /* as in sward_renderer_options */
} sward_stomp_options;

SWARD_API sward_stomp_options sward_stomp_defaults(void);

/* The scene must outlive them. They take no texture memory until a source is accepted. */
SWARD_API sward_status sward_stomps_create(const sward_scene *scene, const sward_stomp_options *options,
                                           sward_stomps **stomps, sward_error *error);

/* Takes effect from the next update. Another `texel_m` clears the marks. */
SWARD_API sward_status sward_stomps_configure(sward_stomps *stomps, const sward_stomp_options *options,
                                              sward_error *error);

/* Accepts NULL. */
SWARD_API void sward_stomps_destroy(sward_stomps *stomps);

/* --- Sources --- */

typedef enum sward_collider_shape {
    SWARD_COLLIDER_NONE = 0,
    SWARD_COLLIDER_BOX = 1,
    SWARD_COLLIDER_SPHERE = 2, /* size[0] across */
    SWARD_COLLIDER_CAPSULE = 3 /* size[0] across, and size[1] from end to end along its own Y */
} sward_collider_shape;

/* In metres from the source's position, along the source's own axes. */
typedef struct sward_collider {
    sward_collider_shape shape;
    float centre[3], size[3];
} sward_collider;

/* Where a source's contact bounds come from. */
typedef enum sward_contact {
    SWARD_CONTACT_AUTOMATIC = 0, /* the collider if it has one, else the box */
    SWARD_CONTACT_COLLIDER = 1,
    SWARD_CONTACT_BOX = 2
} sward_contact;

typedef struct sward_stomp_source {
    uint32_t size; /* of this struct */
    sward_contact contact;
    uint64_t id;        /* the same in every update and its own, so that its trail joins up */
    double position[3]; /* in the world */
    float rotation[4];  /* a quaternion: X, Y, Z, W */

    sward_collider collider;
    float box_centre[3], box_size[3]; /* the manual box, as in a collider */

    float radii_m[2];    /* of the soft ellipse, along its own X and Z; at most 32 */
    float bend, flatten; /* 0..1 */
    bool active;
    bool tip_clearance; /* a capsule pushes the upper part of blades out of itself */
    bool sweep;         /* the stamp joins the last accepted position to this one */
    bool teleported;    /* breaks the trail in this update, however short the step */
} sward_stomp_source;

/* Active and upright, with a person's box over its position, radii of 0.6 m, bend 1, flatten 0.6, tip
 * clearance and sweep. */
SWARD_API sward_stomp_source sward_stomp_source_defaults(void);

/* Once a frame: lets `elapsed_s` of recovery pass, then stamps the sources. One that is missing has lost
 * contact. A source that makes no sense is counted as invalid, and is no error. All have the first's `size`.
 */
SWARD_API sward_status sward_stomps_update(sward_stomps *stomps, const sward_stomp_source *sources,
                                           size_t count, double elapsed_s, sward_error *error);

/* Puts all grass at rest, and breaks all trails. */
SWARD_API void sward_stomps_clear(sward_stomps *stomps);

/* Of the last update. Each source is counted once: as accepted if any terrain took it. */
typedef struct sward_stomp_counters {
    uint32_t size; /* set this to the size of the struct */
    uint32_t accepted, inactive, outside, above, below, invalid, over_cap;
    uint32_t tiles_awake;   /* not at rest, and so worked on; with 0, updates change no picture */
    uint32_t tiles_evicted; /* put at rest early, oldest first, because 4,096 were awake */
} sward_stomp_counters;

SWARD_API void sward_stomps_get_counters(const sward_stomps *stomps, sward_stomp_counters *counters);

#define SWARD_STOMP_OUTLINE_LINES 44

/* For an editor to draw: the 12 edges of a source's contact bounds, then its ellipse at their bottom, as
 * pairs of points in the world. False for an invalid source. */
SWARD_API bool sward_stomp_outline(const sward_stomp_source *source,
                                   double lines[SWARD_STOMP_OUTLINE_LINES][2][3]);

/* --- The stamp shader --- */

/* Replaces the GLSL function that gives a stamp its shape; docs/stomping.md has its contract. The text is
 * copied, and NULL brings back the built-in one. If it does not compile, the one in use stays. */
SWARD_API sward_status sward_stomps_set_shader(sward_stomps *stomps, const char *source, sward_error *error);

/* The text in use, until it is next replaced. `is_built_in` may be NULL. */
SWARD_API const char *sward_stomps_shader(const sward_stomps *stomps, bool *is_built_in);

/* --- The map --- */

/* A terrain's map, for an engine that draws blades itself with "stomp_map.glsl". Textures are GL names, and
 * change from one update to the next. */
typedef struct sward_stomp_map {
    uint32_t size;                /* set this to the size of the struct */
    float texel_m;                /* texel (i, j) is centred i and j of these from the terrain's origin */
    uint32_t pages;               /* R16UI: where each tile of the terrain is in the two below */
    uint32_t tiles, tiles_before; /* RGBA16F, as of the last update and the one before it */
} sward_stomp_map;

/* False if all of the terrain is at rest, or all of it `within_m`, which may be NULL: X0, Z0, X1 and Z1 in
 * metres from its origin. */
SWARD_API bool sward_stomps_map(const sward_stomps *stomps, uint32_t surface, const float within_m[4],
                                sward_stomp_map *map);

#ifdef __cplusplus
}
#endif

#endif
