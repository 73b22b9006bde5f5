/* The sun: its light, and the maps of the shadows that it casts. */
#ifndef SWARD_RENDER_SUN_H
#define SWARD_RENDER_SUN_H

#include "render/gpu.h"
#include "render/view.h"

/* Blades cast shadows in the near map alone. Further out, shaders darken them toward the root instead. */
typedef enum cascade {
    CASCADE_NEAR,
    CASCADE_FAR,
    CASCADE_COUNT
} cascade;

typedef struct sun {
    vec3 direction; /* toward it */
    vec3 light;     /* linear */
    float daylight; /* how bright the sky is, 0..1 */
    int32_t map_size;
    GLuint maps, framebuffers[CASCADE_COUNT];
} sun;

/* A `map_size` of 0 makes no maps. Changes the draw framebuffer. */
sward_status sun_init(sun *sun, int32_t map_size, sward_error *error);
void sun_free(sun *sun);

/* Follows the level's settings, or else a directional light of the host's. */
void sun_review(sun *sun, const sward_scene *scene, const sward_light *replacement);

/* What a map covers: a square ahead of the camera, which moves by whole texels so that shadows keep still. */
view sun_view(const sun *sun, cascade cascade, const camera *camera);

float sun_texel_m(const sun *sun, cascade cascade);

#endif
