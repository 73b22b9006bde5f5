#include "render/simplify.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

/* Cells along the plant's height at the first coarser level, where a cell is about two pixels. */
#define FINEST_CELLS 48.0F
#define COARSENING 2.6F

#define LEAST_AREA_KEPT 0.75F

/* Vertices far apart in the texture are on different leaves, and merging them would smear it. */
#define TEXTURE_CELLS 4.0F

static uint64_t cell_of(const sward_plant_vertex *vertex, float cells)
{
    const float places[] = {vertex->position[0] * cells, vertex->position[1] * cells,
                            vertex->position[2] * cells, vertex->uv[0] * TEXTURE_CELLS,
                            vertex->uv[1] * TEXTURE_CELLS};
    uint64_t cell = 0;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        cell = cell << 9 | (uint64_t)fminf(fmaxf(places[i] + 256, 0), 511);
    return cell;
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static float area_of(const sward_plant *plant, const uint16_t *stand_ins)
{
    float area = 0;
    for (const uint16_t *corner = plant->indices; corner < plant->indices + 3 * plant->triangle_count;
         corner += 3) {
        vec3 points[3], normal;
        for (int i = 0; i < 3; i++)
            memcpy(points[i], plant->vertices[stand_ins[corner[i]]].position, sizeof(vec3));
        glm_vec3_sub(points[1], points[0], points[1]);
        glm_vec3_sub(points[2], points[0], points[2]);
        glm_vec3_cross(points[1], points[2], normal);
        area += glm_vec3_norm(normal) / 2;
    }
    return area;
}

/* A key is a cell and a vertex in it. The middle vertex of each cell stands for all. */
static void merge(const sward_plant *plant, const uint16_t *before, float cells, uint64_t *keys,
                  uint16_t *after)
{
    const uint32_t count = plant->vertex_count;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = cell_of(&plant->vertices[before[i]], cells) << 16 | i;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] >> 16 == keys[first] >> 16)
            end++;
        for (uint32_t i = first; i < end; i++)
            after[(uint16_t)keys[i]] = before[(uint16_t)keys[(first + end) / 2]];
    }
}

bool simplify(const sward_plant *plant, int levels, uint16_t *stand_ins)
{
    const uint32_t count = plant->vertex_count;
    uint64_t *keys = malloc(count * sizeof *keys);
    if (!keys)
        return false;
    for (uint32_t i = 0; i < count; i++)
        stand_ins[i] = (uint16_t)i;
    const float whole = area_of(plant, stand_ins);
    float cells = FINEST_CELLS;
    for (int level = 1; level < levels; level++, stand_ins += count) {
        merge(plant, stand_ins, cells, keys, stand_ins + count);
        if (area_of(plant, stand_ins + count) < LEAST_AREA_KEPT * whole)
            memcpy(stand_ins + count, stand_ins, count * sizeof *stand_ins);
        cells /= COARSENING;
    }
    free(keys);
    return true;
}
