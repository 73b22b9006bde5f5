/* What a renderer reads from a scene beside settings, maps and blades. A program that draws with
 * libsward-render needs none of it. */
#ifndef SWARD_LOOKS_H
#define SWARD_LOOKS_H

#include "sward/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The values of a species' setting "form". */
typedef enum sward_form {
    SWARD_FORM_BLADE = 0,
    SWARD_FORM_FLOWER = 1,
    SWARD_FORM_FERN = 2,
    SWARD_FORM_REED = 3,
    SWARD_FORM_MESH = 4
} sward_form;

/* Of a plant whose root is at the origin and whose top is at y = 1. */
typedef struct sward_plant_vertex {
    float position[3], normal[3];
    float uv[2]; /* (0, 0) is the start of the texture's first row */
} sward_plant_vertex;

/* A species' own mesh and texture. The counts and sizes of one that it lacks are 0. */
typedef struct sward_plant {
    uint32_t size;     /* set this to the size of the struct */
    uint64_t revision; /* changes when the mesh or the texture does */
    uint32_t vertex_count, triangle_count;
    const sward_plant_vertex *vertices;
    const uint16_t *indices; /* three to a triangle */
    uint32_t texture_width, texture_height;
    const uint8_t *texels; /* RGBA in sRGB, top row first */
} sward_plant;

SWARD_API void sward_scene_plant(const sward_scene *scene, uint32_t species, sward_plant *plant);

/* The share of a preset's plants that are of a species, 0..1. */
SWARD_API double sward_scene_preset_share(const sward_scene *scene, uint32_t preset, uint32_t species);

/* The longest that a plant on the surface can be, however it is painted. */
SWARD_API double sward_scene_tallest(const sward_scene *scene, uint32_t surface);

/* How many records of a run are in the leading 1/64, 1/16 and 1/4 of its chunk, and in all. Parts that the
 * scene holds count the same whether it holds the rest or not, so thin a run by these. */
SWARD_API void sward_scene_run_tiers(const sward_scene *scene, uint32_t surface, uint32_t chunk,
                                     uint32_t species, uint32_t ends[4]);

/* A volume that acts on density or height, and so can leave the ground bare. */
typedef struct sward_clearing {
    uint32_t size; /* set this to the size of the struct */
    uint32_t volume;
    uint64_t revision;      /* changes when the volume does */
    double low[3], high[3]; /* its bounds in the world */
} sward_clearing;

/* False if the volume is not one. */
SWARD_API bool sward_scene_clearing(const sward_scene *scene, uint32_t volume, sward_clearing *clearing);

/* What such volumes make of a terrain's density, at the centres of `texels` of a grid that spans it. Each
 * texel is two bytes: the density where the map's is full, and where it is 0. */
SWARD_API sward_status sward_scene_read_clearings(const sward_scene *scene, uint32_t surface, sward_grid grid,
                                                  sward_rect texels, uint8_t *bytes, sward_error *error);

/* A box, sphere or capsule that acts on dryness or wind, in the world. */
typedef struct sward_shader_volume {
    uint32_t size;  /* in the first of an array, set this to the size of the struct */
    uint32_t shape; /* 0, 1 or 2, in that order */
    uint32_t mode;  /* 0 multiplies, 1 adds and 2 overrides */
    double centre[3];
    double axes[3][3]; /* its own X, Y and Z */
    double half_m[3];  /* along them; a capsule's are its radius, half its height and its radius */
    double blend_m;
    double dryness, wind;     /* NaN for one that it leaves alone */
    double wind_direction[2]; /* X and Z, turned with the volume; of length 1, or 0 if it is left alone */
} sward_shader_volume;

/* Finds those whose bounds meet a box of the world, in the order that they apply. `*count` is the room in
 * `volumes`, and becomes how many were written. If they do not all fit, the last to apply are kept. */
SWARD_API sward_status sward_scene_shader_volumes(const sward_scene *scene, const double low[3],
                                                  const double high[3], sward_shader_volume *volumes,
                                                  size_t *count, sward_error *error);

#ifdef __cplusplus
}
#endif

#endif
