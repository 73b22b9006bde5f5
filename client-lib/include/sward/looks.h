/* What a renderer reads from a scene beside settings, maps and blades. */
#ifndef SWARD_LOOKS_H
#define SWARD_LOOKS_H

#include "sward/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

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

/* A box, sphere or capsule that acts on dryness or wind, in the world. */
typedef struct sward_shader_volume {
    uint32_t shape, mode; /* as the settings of those names */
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
