/* A species' own mesh and texture, as its attachments hold them. */
#ifndef SWARD_MODEL_PLANT_H
#define SWARD_MODEL_PLANT_H

enum species_attachment {
    SPECIES_MESH,    /* u32 vertices, u32 triangles, a plant_vertex each, then three u16 each */
    SPECIES_TEXTURE, /* u32 width, u32 height, then RGBA8 in sRGB, top row first */
    SPECIES_ATTACHMENTS
};

#define PLANT_MAX_VERTICES 4096
#define PLANT_MAX_TRIANGLES 4096
#define PLANT_MAX_TEXTURE_SIDE 512

/* Of any species. */
#define PLANT_MIN_HEIGHT_M 0.02
#define PLANT_MAX_HEIGHT_M 4

/* In a mesh whose root is at the origin and whose top is at y = 1. */
typedef struct plant_vertex {
    float position[3], normal[3], uv[2];
} plant_vertex;

#endif
