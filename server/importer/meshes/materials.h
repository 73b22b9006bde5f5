/* What a file's materials give a mesh: a base colour, and a texture that multiplies it. */
#ifndef SWARD_IMPORTER_MESHES_MATERIALS_H
#define SWARD_IMPORTER_MESHES_MATERIALS_H

#include "importer/meshes/shelf.h"
#include "importer/meshes/stock.h"
#include "importer/report.h"

#include <assimp/scene.h>

typedef struct material {
    float colour[3]; /* linear */
    uint8_t image;   /* of the stock, or NO_IMAGE */
    unsigned uv_set;
    struct aiVector2D uv_scale, uv_shift;
} material;

/* The textures that have been asked for, so that each is read, or complained of, once. */
typedef struct materials {
    const struct aiScene *scene;
    const shelf *shelf;
    stock *stock;
    report *report;
    bool is_gltf;
    json_t *images; /* from a texture's name to its image */
    size_t missing, left_out;
} materials;

/* A texture that cannot be had is a warning, and leaves its material grey. */
sward_status material_read(materials *materials, unsigned number, material *material, sward_error *error);

/* Warns of what has not been mentioned yet, and frees. */
void materials_end(materials *materials);

#endif
