/* A sheet as the bytes of a facet. */
#include "importer/atlas/gather.h"
#include "importer/atlas/sheet.h"
#include "importer/atlas/twins.h"

#include <stdlib.h>

#define MOST_PADDING_M ((FACET_MAX_EXTENT_M - GATHER_MAX_EXTENT_M) / 2.0F - 0.125F)

_Static_assert(sizeof(facet_vertex) == sizeof(twin_key), "a vertex is its own key");

static int8_t normal_part(double part)
{
    return (int8_t)(part * 127 + (part < 0 ? -0.5 : 0.5));
}

static facet_vertex vertex_of(const sheet *sheet, const face *face, int corner)
{
    const soup_vertex *given = face->corners[corner];
    const berth *chart = &sheet->charts[face->chart];
    const xyz normal = xyz_unit_or(xyz_of(given->normal), face->normal);
    const uint8_t image = face->corners[0]->image;
    facet_vertex vertex = {
        .texel = {(uint16_t)((chart->x + face->flat[corner].x) * TEXEL_STEPS + 0.5),
                  (uint16_t)((chart->z + face->flat[corner].y) * TEXEL_STEPS + 0.5)},
        .normal = {normal_part(normal.x), normal_part(normal.y), normal_part(normal.z)},
        .image = image < sheet->soup->image_count ? image : NO_IMAGE,
    };
    memcpy(vertex.position, given->position, sizeof vertex.position);
    memcpy(vertex.colour, given->colour, sizeof vertex.colour);
    for (int i = 0; i < 2; i++)
        vertex.uv[i] = sheet->soup->has_uvs && isfinite(given->uv[i]) ? given->uv[i] : 0;
    return vertex;
}

static sward_status put_triangles(buffer *out, const sheet *sheet, facet *facet, sward_error *error)
{
    twins *vertices = malloc(sizeof *vertices);
    if (!vertices)
        return out_of_memory(error);
    twins_reset(vertices, sheet->face_count);
    facet_triangle triangles[FACET_MAX_TRIANGLES];
    double area_m2 = 0;
    for (size_t i = 0; i < sheet->face_count; i++) {
        triangles[i].reserved = 0;
        for (int corner = 0; corner < 3; corner++) {
            const facet_vertex vertex = vertex_of(sheet, &sheet->faces[i], corner);
            twin_key key;
            memcpy(&key, &vertex, sizeof key);
            triangles[i].corners[corner] = twins_number(vertices, &key);
        }
        area_m2 += sheet->faces[i].area_m2;
    }
    facet->area_m2 = (float)area_m2;
    facet->vertex_count = vertices->count;
    facet->triangle_count = (uint16_t)sheet->face_count;
    put_bytes(out, vertices->keys, vertices->count * sizeof(facet_vertex));
    put_bytes(out, triangles, sheet->face_count * sizeof triangles[0]);
    free(vertices);
    return SWARD_OK;
}

/* Only the padding of texels over 3 m can reach past the limit, and its spots are then drawn in. */
static void find_bounds(const sheet *sheet, facet *facet)
{
    extent corners = EXTENT_EMPTY;
    for (size_t i = 0; i < 3 * sheet->face_count; i++)
        extent_add(&corners, sheet->faces[i / 3].corners[i % 3]->position);
    extent all = corners;
    const cell *cells = (const cell *)sheet->cells.data;
    for (size_t i = 0; i < sheet->cells.size / sizeof *cells; i++)
        if (cells[i].gap != CELL_UNUSED)
            extent_add(&all, cells[i].at);
    for (int axis = 0; axis < 3; axis++) {
        facet->low[axis] = fmaxf(all.low[axis], corners.low[axis] - MOST_PADDING_M);
        facet->high[axis] = fminf(all.high[axis], corners.high[axis] + MOST_PADDING_M);
    }
}

typedef struct spotter {
    const facet *facet;
    block_bounds *bounds;
    spot *spots;
    double steps_per_m[3];
    double owed; /* area that rounding has left over, which goes to the next spot */
} spotter;

static void put_spot(spotter *spotter, const cell *cell, int32_t x, int32_t z)
{
    const size_t block = facet_block_of(spotter->facet, x, z);
    spot *spot =
        &spotter->spots[block * BLOCK_TEXELS + (size_t)(z % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE)];
    block_bounds *bounds = &spotter->bounds[block];
    for (int axis = 0; axis < 3; axis++) {
        const double steps =
            ((double)cell->at[axis] - spotter->facet->low[axis]) * spotter->steps_per_m[axis];
        const uint16_t at = spot->at[axis] = (uint16_t)exact_clamp(steps + 0.5, 0, SPOT_STEPS);
        bounds->low[axis] = at < bounds->low[axis] ? at : bounds->low[axis];
        bounds->high[axis] = at > bounds->high[axis] ? at : bounds->high[axis];
    }
    spotter->owed += (double)cell->area * SPOT_AREA_STEPS;
    spot->area = cell->area > 0 ? (uint16_t)exact_clamp(spotter->owed + 0.5, 0, SPOT_UNUSED - 1) : 0;
    spotter->owed -= spot->area;
}

static void put_spots(uint8_t *room, const sheet *sheet, const facet *facet)
{
    const size_t blocks = facet_block_count(facet);
    spotter spotter = {facet, (block_bounds *)room, .spots = (spot *)(room + blocks * sizeof(block_bounds))};
    for (int axis = 0; axis < 3; axis++)
        if (facet->high[axis] > facet->low[axis])
            spotter.steps_per_m[axis] = SPOT_STEPS / ((double)facet->high[axis] - facet->low[axis]);
    for (size_t i = 0; i < blocks; i++)
        spotter.bounds[i] = (block_bounds){.low = {SPOT_STEPS, SPOT_STEPS, SPOT_STEPS}};
    for (size_t i = 0; i < blocks * BLOCK_TEXELS; i++)
        spotter.spots[i] = (spot){.area = SPOT_UNUSED};

    for (size_t i = 0; i < sheet->chart_count; i++) {
        const berth *chart = &sheet->charts[i];
        const cell *cell = (const struct cell *)sheet->cells.data + sheet->first_cells[i];
        for (int32_t z = 0; z < chart->height; z++)
            for (int32_t x = 0; x < chart->width; x++, cell++)
                if (cell->gap != CELL_UNUSED)
                    put_spot(&spotter, cell, chart->x + x, chart->z + z);
    }
}

sward_status body_put(buffer *out, const sheet *sheet, berth whole, facet *facet, sward_error *error)
{
    *facet = (struct facet){
        .offset = (uint32_t)out->size, .width = (uint16_t)whole.width, .height = (uint16_t)whole.height};
    find_bounds(sheet, facet);
    TRY(put_triangles(out, sheet, facet, error));
    uint8_t *room =
        buffer_extend(out, facet_spots_at(facet, facet_block_count(facet)) - facet_bounds_at(facet));
    if (!room)
        return out_of_memory(error);
    put_spots(room, sheet, facet);
    return SWARD_OK;
}
