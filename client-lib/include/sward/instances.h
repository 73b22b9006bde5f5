/* Grass as rigid instances, for a host that draws one mesh many times and has no vertex shader for blades:
 * Blender, a glTF file, Unity's RenderMeshInstanced or Godot's MultiMesh.
 *
 * Each species has one model, and each blade is that model scaled, then rotated, then moved. Its root and its
 * tip are then where its record has them, and its arch is that of the species' usual lean. A vertex's colour
 * is
 *
 *     lerp(vertex.colour, vertex.straw_colour, instance.straw) * instance.shade
 *
 * in linear light, times the model's texture if it has one. */
#ifndef SWARD_INSTANCES_H
#define SWARD_INSTANCES_H

#include "sward/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sward_instance {
    float position[3]; /* metres from the surface's origin */
    float rotation[4]; /* a unit quaternion: x, y, z, w */
    float scale[3];
    float shade[3]; /* around 1 */
    float straw;    /* 0..1 */
} sward_instance;

/* As sward_scene_read_blades. Read them again, and the model, when the species' settings change. */
SWARD_API sward_status sward_scene_read_instances(const sward_scene *scene, uint32_t surface, uint32_t chunk,
                                                  uint32_t species, uint32_t first, uint32_t count,
                                                  sward_instance *instances, sward_error *error);

/* Of a plant whose root is at the origin, and which grows up Y and leans toward Z. */
typedef struct sward_model_vertex {
    float position[3]; /* metres */
    float normal[3];
    float uv[2];
    float colour[3], straw_colour[3];
} sward_model_vertex;

/* Draw both sides of its triangles. Members may be added at its end. */
typedef struct sward_model {
    uint32_t vertex_count, triangle_count;
    const sward_model_vertex *vertices;
    const uint16_t *indices;                /* three to a triangle, anticlockwise about the normal */
    uint32_t texture_width, texture_height; /* 0 without a texture */
    const uint8_t *texels; /* RGBA in sRGB, top row first, where v is 0; alpha cuts the plant out */
} sward_model;

#define SWARD_MODEL_COARSEST 3

/* From `coarseness` 0 to SWARD_MODEL_COARSEST, a blade has 15, 7, 3 and 1 triangles. The model is a copy, and
 * outlives the scene. */
SWARD_API sward_status sward_model_create(const sward_scene *scene, uint32_t species, uint32_t coarseness,
                                          sward_model **model, sward_error *error);

/* Accepts NULL. */
SWARD_API void sward_model_destroy(sward_model *model);

#ifdef __cplusplus
}
#endif

#endif
