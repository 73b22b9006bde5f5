#include "soups.h"

#include "testing.h"

double pot_roll(pot *pot, double low, double high)
{
    pot->seed = hash_bytes(&pot->seed, sizeof pot->seed).low;
    return low + (high - low) * (double)(pot->seed >> 11) * 0x1p-53;
}

soup_vertex *pot_add(pot *pot, xyz a, xyz b, xyz c)
{
    const xyz corners[3] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        soup_vertex vertex = {.colour = {200, 200, 200}, .image = NO_IMAGE};
        xyz_store(corners[i], vertex.position);
        put_u32(&pot->indices, (uint32_t)(pot->vertices.size / sizeof vertex));
        put_bytes(&pot->vertices, &vertex, sizeof vertex);
    }
    return (soup_vertex *)(pot->vertices.data + pot->vertices.size) - 3;
}

xyz shape_floor(double u, double v, double size_m)
{
    return (xyz){u * size_m, 0, -v * size_m};
}

xyz shape_ball(double u, double v, double size_m)
{
    const double ring = exact_sin_degrees(180 * v);
    return xyz_times((xyz){exact_sin_degrees(360 * u) * ring, -exact_cos_degrees(180 * v),
                           exact_cos_degrees(360 * u) * ring},
                     size_m / 2);
}

/* As long as it is round, so its UVs are not stretched. */
xyz shape_tube(double u, double v, double size_m)
{
    return xyz_times((xyz){exact_sin_degrees(360 * u), 2 * M_PI * v, exact_cos_degrees(360 * u)},
                     size_m / (2 * M_PI));
}

/* Three gentle turns, which all face up and lie over each other. */
xyz shape_ramp(double u, double v, double size_m)
{
    const double radius = 0.5 - v / 4;
    return xyz_times((xyz){exact_sin_degrees(1080 * u) * radius, u / 2, exact_cos_degrees(1080 * u) * radius},
                     size_m);
}

xyz shape_crumple(double u, double v, double size_m)
{
    const double both[2] = {u, v};
    return (xyz){u * size_m, (double)(hash_bytes(both, sizeof both).low % 1000) * size_m / 30000,
                 -v * size_m};
}

/* Long, thin and aslant. */
xyz shape_ribbon(double u, double v, double size_m)
{
    return (xyz){u * size_m * 4, u * size_m + v / 20, u * size_m * 3};
}

void pot_add_shape(pot *pot, shape *shape, double size_m, xyz at, int columns, int rows)
{
    static const int halves[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    for (int i = 0; i < 2 * columns * rows; i++) {
        const int column = i / 2 % columns, row = i / 2 / columns;
        soup_vertex *vertices = pot_add(pot, at, at, at);
        for (int corner = 0; corner < 3; corner++) {
            const double u = (double)(column + halves[i % 2][corner][0]) / columns;
            const double v = (double)(row + halves[i % 2][corner][1]) / rows;
            xyz_store(xyz_step(at, shape(u, v, size_m), 1), vertices[corner].position);
            vertices[corner].lightmap[0] = (float)u;
            vertices[corner].lightmap[1] = (float)v;
        }
    }
}

soup pot_soup(const pot *pot)
{
    return (soup){(const soup_vertex *)pot->vertices.data, pot->vertices.size / sizeof(soup_vertex),
                  (const uint32_t *)pot->indices.data, pot->indices.size / (3 * sizeof(uint32_t)),
                  .has_lightmap = pot->has_lightmap};
}

void pot_free(pot *pot)
{
    buffer_free(&pot->vertices);
    buffer_free(&pot->indices);
}

const facet_vertex *corner_in(const buffer *geometry, const facet *facet, size_t corner)
{
    const facet_triangle *triangles = (const facet_triangle *)(geometry->data + facet_triangles_at(facet));
    const uint16_t index = triangles[corner / 3].corners[corner % 3];
    assert_true(index < facet->vertex_count);
    return (const facet_vertex *)(geometry->data + facet->offset) + index;
}

static const spot *spot_in(const buffer *geometry, const facet *facet, int32_t x, int32_t z)
{
    assert_true(x >= 0 && x < facet->width && z >= 0 && z < facet->height);
    const size_t block = facet_block_of(facet, x, z);
    return (const spot *)(geometry->data + facet_spots_at(facet, block)) + z % BLOCK_SIDE * BLOCK_SIDE +
           x % BLOCK_SIDE;
}

static xyz place_of(const facet *facet, const spot *spot)
{
    float place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] =
            facet->low[axis] + (facet->high[axis] - facet->low[axis]) * (float)spot->at[axis] / SPOT_STEPS;
    return xyz_of(place);
}

/* The four texels that filtering reads there are all near a point, and one is very near. */
static void assert_filtered_nearby(const buffer *geometry, const facet *facet, xyz point, xy texel)
{
    double nearest = INFINITY;
    for (int i = 0; i < 4; i++) {
        const spot *spot =
            spot_in(geometry, facet, exact_floor(texel.x - 0.5) + i % 2, exact_floor(texel.y - 0.5) + i / 2);
        assert_int_not_equal(spot->area, SPOT_UNUSED);
        const double texels =
            xyz_length(xyz_minus(place_of(facet, spot), point)) / header_in(geometry)->texel_m;
        assert_between(texels, 0, 2.5);
        nearest = exact_min(nearest, texels);
    }
    assert_between(nearest, 0, 1.5);
}

static xyz position_in(const buffer *geometry, const facet *facet, size_t corner)
{
    return xyz_of(corner_in(geometry, facet, corner)->position);
}

/* At its corners, along its edges and within it. Returns its area. */
static double assert_triangle_has_spots(const buffer *geometry, const facet *facet, size_t triangle,
                                        pot *dice)
{
    const double area_m2 = xyz_length(xyz_facing(position_in(geometry, facet, 3 * triangle),
                                                 position_in(geometry, facet, 3 * triangle + 1),
                                                 position_in(geometry, facet, 3 * triangle + 2)));
    assert_true(area_m2 > 0);
    const double texel_m = header_in(geometry)->texel_m;
    for (int sample = 0; sample < 7 + sqrt(area_m2) / texel_m; sample++) {
        double weights[3] = {1, sample < 3 ? 0 : pot_roll(dice, 0, 2), sample < 6 ? 0 : pot_roll(dice, 0, 2)};
        xyz point = {0, 0, 0};
        xy texel = {0, 0};
        for (int i = 0; i < 3; i++) {
            const facet_vertex *vertex = corner_in(geometry, facet, 3 * triangle + (size_t)(sample + i) % 3);
            const double weight = weights[i] / (weights[0] + weights[1] + weights[2]);
            point = xyz_step(point, xyz_of(vertex->position), weight);
            texel.x += weight * vertex->texel[0] / TEXEL_STEPS;
            texel.y += weight * vertex->texel[1] / TEXEL_STEPS;
            for (int axis = 0; axis < 3; axis++)
                assert_between(vertex->position[axis], facet->low[axis], facet->high[axis]);
        }
        assert_filtered_nearby(geometry, facet, point, texel);
    }
    return area_m2;
}

/* Returns their area in texels. */
static double assert_blocks_bound_their_spots(const buffer *geometry, const facet *facet)
{
    const block_bounds *stored = (const block_bounds *)(geometry->data + facet_bounds_at(facet));
    double area = 0;
    for (size_t block = 0; block < facet_block_count(facet); block++) {
        const spot *spots = (const spot *)(geometry->data + facet_spots_at(facet, block));
        block_bounds found = {.low = {SPOT_STEPS, SPOT_STEPS, SPOT_STEPS}};
        for (const spot *spot = spots; spot < spots + BLOCK_TEXELS; spot++) {
            for (int axis = 0; axis < 3 && spot->area != SPOT_UNUSED; axis++) {
                found.low[axis] = (uint16_t)min_i32(found.low[axis], spot->at[axis]);
                found.high[axis] = (uint16_t)max_i32(found.high[axis], spot->at[axis]);
            }
            area += spot->area != SPOT_UNUSED ? spot->area : 0;
        }
        assert_memory_equal(&found, &stored[block], sizeof found);
    }
    return area / SPOT_AREA_STEPS;
}

/* Strictly, and by more than the rounding of its corners. */
static bool is_well_inside(const xy corners[3], xy point)
{
    for (int i = 0; i < 3; i++) {
        const xy edge = xy_minus(corners[(i + 1) % 3], corners[i]);
        if (xy_cross(edge, xy_minus(point, corners[i])) <= (fabs(edge.x) + fabs(edge.y)) / 16)
            return false;
    }
    return true;
}

static void assert_no_texel_is_in_two_triangles(const buffer *geometry, const facet *facet)
{
    uint8_t *taken = calloc(facet->width, facet->height);
    for (size_t triangle = 0; triangle < facet->triangle_count; triangle++) {
        xy corners[3];
        texel_rect around = {0};
        for (size_t i = 0; i < 3; i++) {
            const uint16_t *texel = corner_in(geometry, facet, 3 * triangle + i)->texel;
            const int32_t x = texel[0] / TEXEL_STEPS, z = texel[1] / TEXEL_STEPS;
            corners[i] = (xy){(double)texel[0] / TEXEL_STEPS, (double)texel[1] / TEXEL_STEPS};
            around = rect_union(around, (texel_rect){x, z, x + 1, z + 1});
        }
        for (int32_t z = around.z0; z < around.z1; z++)
            for (int32_t x = around.x0; x < around.x1; x++)
                if (is_well_inside(corners, (xy){x + 0.5, z + 0.5}))
                    assert_false(taken[z * facet->width + x]++);
    }
    free(taken);
}

static void assert_facet_is_sound(const buffer *geometry, const facet *facet)
{
    assert_between(facet->triangle_count, 1, FACET_MAX_TRIANGLES);
    assert_between(facet->area_m2, 0, FACET_MAX_AREA_M2);
    assert_between(max_i32(facet->width, facet->height), BLOCK_SIDE, FACET_MAX_SIDE);
    assert_int_equal((facet->x | facet->z | facet->width | facet->height) % BLOCK_SIDE, 0);
    for (int axis = 0; axis < 3; axis++)
        assert_between(facet->high[axis] - facet->low[axis], 0, FACET_MAX_EXTENT_M);

    pot dice = {.seed = facet->offset};
    double area_m2 = 0;
    for (size_t i = 0; i < facet->triangle_count; i++)
        area_m2 += assert_triangle_has_spots(geometry, facet, i, &dice);
    assert_near(facet->area_m2, area_m2, area_m2 * 1e-6);
    const double texels = area_m2 / header_in(geometry)->texel_m / header_in(geometry)->texel_m;
    assert_near(assert_blocks_bound_their_spots(geometry, facet), texels, 0.01 + texels * 1e-4);
    assert_no_texel_is_in_two_triangles(geometry, facet);
}

static texel_rect texels_of(const facet *facet)
{
    return (texel_rect){facet->x, facet->z, facet->x + facet->width, facet->z + facet->height};
}

void assert_sound(const buffer *geometry, double area_m2)
{
    const geometry_header *header = header_in(geometry);
    const facet *facets = facets_in(geometry);
    assert_int_equal((header->plot_width | header->plot_height) % TILE_SIDE, 0);
    size_t end = sizeof *header + header->facet_count * sizeof *facets;
    double sum_m2 = 0;
    for (const facet *facet = facets; facet < facets + header->facet_count; facet++) {
        assert_int_equal(facet->offset, end);
        end = facet_spots_at(facet, facet_block_count(facet));
        assert_true(end <= geometry->size);
        assert_facet_is_sound(geometry, facet);
        sum_m2 += facet->area_m2;
        assert_between(texels_of(facet).x1, 0, header->plot_width);
        assert_between(texels_of(facet).z1, 0, header->plot_height);
        for (const struct facet *other = facets; other < facet; other++)
            assert_true(rect_is_empty(rect_intersection(texels_of(facet), texels_of(other))));
    }
    assert_int_equal(header->image_count > 0 ? header->image_offsets[0] : geometry->size, end);
    assert_near(sum_m2, area_m2, area_m2 * 1e-3);
}
