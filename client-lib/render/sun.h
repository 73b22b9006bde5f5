/* The sun: its light, and the maps of the shadows that it casts. */
#ifndef SWARD_RENDER_SUN_H
#define SWARD_RENDER_SUN_H

#include "render/gpu.h"
#include "render/view.h"

/* Blades cast shadows in the near map alone. Further out, shaders darken them toward the root instead.
 * Terrains have the far one. Meshes need finer maps than that and darker shadows than blades, so they have
 * two of their own, which are made when a scene first has a mesh. */
typedef enum cascade {
    CASCADE_NEAR,
    CASCADE_FAR,
    CASCADE_MESHES_NEAR,
    CASCADE_MESHES_FAR,
    CASCADE_COUNT
} cascade;

typedef struct sun {
    vec3 direction; /* toward it */
    vec3 light;     /* linear */
    float daylight; /* how bright the sky is, 0..1 */
    int32_t map_size;
    int layers;
    float radii_m[CASCADE_COUNT]; /* half the side of each map; 0 for one that is not in use */
    bool fits_meshes;             /* their far map holds them all, and so stays around their `middle` */
    double middle[3];
    GLuint maps, framebuffers[CASCADE_COUNT];
} sun;

/* A `map_size` of 0 makes no maps. Changes the draw framebuffer. */
sward_status sun_init(sun *sun, int32_t map_size, sward_error *error);
void sun_free(sun *sun);

/* Sizes the meshes' maps for a box of the world, or for no meshes if `low` is NULL. May change the draw
 * framebuffer. */
sward_status sun_cover_meshes(sun *sun, const double low[3], const double high[3], sward_error *error);

/* Follows the level's settings, or else a directional light of the host's. */
void sun_review(sun *sun, const sward_scene *scene, const sward_light *replacement);

/* What a map covers: a square ahead of the camera, which moves by whole texels so that shadows keep still.
 * The map must be in use. */
view sun_view(const sun *sun, cascade cascade, const camera *camera);

float sun_texel_m(const sun *sun, cascade cascade);

#endif
