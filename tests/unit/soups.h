/* Meshes made to order, and what must hold of any geometry that is built from one. */
#ifndef SWARD_TESTS_SOUPS_H
#define SWARD_TESTS_SOUPS_H

#include "importer/atlas/atlas.h"
#include "importer/atlas/space.h"

/* Unwelded triangles. Zeroed is none. */
typedef struct pot {
    buffer vertices, indices;
    bool has_lightmap;
    uint64_t seed;
} pot;

/* From `low` to `high`, by the pot's seed. */
double pot_roll(pot *pot, double low, double high);

/* Returns the triangle's vertices, which last until the next is added. */
soup_vertex *pot_add(pot *pot, xyz a, xyz b, xyz c);

/* A place for each u and v from 0 to 1. */
typedef xyz shape(double u, double v, double size_m);

shape shape_floor, shape_ball, shape_tube, shape_ramp, shape_crumple, shape_ribbon;

/* In `columns` x `rows` quads, with u and v for its lightmap UVs. */
void pot_add_shape(pot *pot, shape *shape, double size_m, xyz at, int columns, int rows);

soup pot_soup(const pot *pot);
void pot_free(pot *pot);

static inline const geometry_header *header_in(const buffer *geometry)
{
    return (const geometry_header *)geometry->data;
}

static inline const facet *facets_in(const buffer *geometry)
{
    return (const facet *)(header_in(geometry) + 1);
}

/* Corner 3 t + c is corner c of triangle t. */
const facet_vertex *corner_in(const buffer *geometry, const facet *facet, size_t corner);

/* Fails the test unless the geometry keeps every promise of model/geometry.h, and has this area. */
void assert_sound(const buffer *geometry, double area_m2);

#endif
