/* The meshes of sectors: where each is, how it looks, and drawing them. */
#ifndef SWARD_RENDER_MESHES_H
#define SWARD_RENDER_MESHES_H

#include "render/land.h"
#include "render/shapes.h"

/* A mesh that has arrived. */
typedef struct gpu_mesh {
    uint32_t id, first_chunk, chunk_count;
    const land *land;
    shape *shape;
    mat4 to_local; /* from its own axes to its sector's */
    box bounds;    /* in its sector's */
    float plot[2];
    GLuint block;
    GLuint own_images[SWARD_IMAGE_BARREN], barren_image,
        enriched_image; /* 0 for each that it does not show */
    volume_list volumes;
} gpu_mesh;

/* Zeroed is none. */
typedef struct meshes {
    gpu_mesh *all;
    size_t count;
    table shapes, images;
    double low[3], high[3]; /* around them all, in the world */
} meshes;

/* Follows the scene's meshes, and gives each land its `plots_revision`. The lands must have been reviewed,
 * and nothing may be drawn after a failure. */
sward_status meshes_review(meshes *meshes, lands *lands, uploader *uploader, sward_error *error);

/* Makes those supple whose land sways in this frame. */
sward_status meshes_update(meshes *meshes, uploader *uploader, sward_error *error);

/* The one that a chunk is a facet of; NULL if that has not arrived. */
const gpu_mesh *meshes_find(const meshes *meshes, const land *land, uint32_t chunk);

sward_status meshes_draw(const meshes *meshes, drawing *drawing, sward_error *error);

void meshes_free(meshes *meshes);

#endif
