/* The overlay's part on sectors: their meshes again, coloured by a channel of the atlas. */
#ifndef SWARD_PAINTER_TINT_MESHES_H
#define SWARD_PAINTER_TINT_MESHES_H

#include "apps/painter/core/camera.h"
#include "render/gpu.h"

/* Zeroed is none. Both hold only what the last picture needed. */
typedef struct tint_meshes {
    buffer shapes, atlases;
    buffer staging;
} tint_meshes;

void tint_meshes_note(tint_meshes *meshes, const sward_event *event, int channel);

/* Lets go of what has not been drawn since the last call; or, without a context, of all. */
void tint_meshes_sweep(tint_meshes *meshes);
void tint_meshes_forget(tint_meshes *meshes);

/* With `program` in use, which is tint_mesh.vert.glsl and tint_mesh.frag.glsl. */
sward_status tint_meshes_draw(tint_meshes *meshes, GLuint program, const sward_scene *scene, vector eye,
                              sward_channel channel, sward_error *error);

#endif
