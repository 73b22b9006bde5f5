/* A stone is a box with a cushion on each side that can be seen:
 *
 *        .-----------.        the face, which stands out a little, and not evenly
 *       /             \       the rim, which darkens toward a joint
 *      +---------------+      the box, whose corners its neighbours share
 *
 * Stones that share corners are charted together, which keeps the geometry small. */
#include "demo/masonry.h"

#include "base/array.h"
#include "base/hash.h"

#include <string.h>

#define RIM_M 0.055
#define VOUSSOIR_M 0.45 /* from an arch's opening outward */
#define FLUTES 12
#define COLUMN_RADIUS_M 0.36

/* Bit 0 of a corner's number is set at the high end of the stone's first axis, and so on. */
typedef struct stone {
    xyz corners[8];
    bool hidden[3][2]; /* the low and the high side of each axis */
} stone;

static double between(masonry *masonry, double low, double high)
{
    masonry->draws++;
    return low +
           (high - low) * (double)(hash_bytes(&masonry->draws, sizeof masonry->draws).low >> 40) / (1 << 24);
}

/* Sandstone, from warm to grey, as sRGB. */
static xyz next_colour(masonry *masonry)
{
    const double warmth = between(masonry, 0, 1);
    return xyz_times(xyz_step((xyz){130, 124, 113}, (xyz){19, 6, -10}, warmth), between(masonry, 0.84, 1.06));
}

static uint32_t put_vertex(masonry *masonry, xyz at, xyz normal, xyz colour)
{
    soup_vertex vertex = {.colour = {(uint8_t)colour.x, (uint8_t)colour.y, (uint8_t)colour.z},
                          .image = NO_IMAGE};
    xyz_store(at, vertex.position);
    xyz_store(xyz_unit_or(normal, (xyz){0, 1, 0}), vertex.normal);
    const size_t index = masonry->vertices.size / sizeof vertex;
    put_bytes(&masonry->vertices, &vertex, sizeof vertex);
    return (uint32_t)index;
}

static void put_quad(masonry *masonry, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t indices[] = {a, b, c, a, c, d};
    put_bytes(&masonry->indices, indices, sizeof indices);
}

static xyz way_to(xyz from, xyz to)
{
    return xyz_unit_or(xyz_minus(to, from), (xyz){0});
}

static void put_cushion(masonry *masonry, const stone *stone, int axis, int side, xyz colour)
{
    static const int anticlockwise[2][4][2] = {{{0, 0}, {0, 1}, {1, 1}, {1, 0}},
                                               {{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const double relief_m = between(masonry, 0.016, 0.03);
    uint32_t face[4], rim[4];
    for (int i = 0; i < 4; i++) {
        const int *ends = anticlockwise[side][i], corner = side << axis | ends[0] << u | ends[1] << v;
        const xyz at = stone->corners[corner], out = way_to(stone->corners[corner ^ 1 << axis], at);
        const xyz in = xyz_step(way_to(at, stone->corners[corner ^ 1 << u]),
                                way_to(at, stone->corners[corner ^ 1 << v]), 1);
        const double wear = between(masonry, 0.7, 1.6);
        const int joints = stone->hidden[u][ends[0]] + stone->hidden[v][ends[1]];
        face[i] = put_vertex(
            masonry, xyz_step(xyz_step(at, in, RIM_M * wear), out, relief_m * between(masonry, 0.7, 1.3)),
            xyz_step(out, in, between(masonry, -0.12, 0.04)),
            xyz_times(colour, between(masonry, 0.93, 1.05)));
        rim[i] = put_vertex(masonry, at, xyz_step(out, in, -0.7), xyz_times(colour, 0.92 - 0.2 * joints));
    }
    put_quad(masonry, face[0], face[1], face[2], face[3]);
    for (int i = 0; i < 4; i++)
        put_quad(masonry, rim[i], rim[(i + 1) % 4], face[(i + 1) % 4], face[i]);
}

static void put_stone(masonry *masonry, const stone *stone)
{
    const xyz colour = next_colour(masonry);
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            if (!stone->hidden[axis][side])
                put_cushion(masonry, stone, axis, side, colour);
}

static stone box_from(xyz corner, xyz first, xyz second, xyz third)
{
    stone box = {0};
    for (int i = 0; i < 8; i++)
        box.corners[i] =
            xyz_step(xyz_step(xyz_step(corner, first, i & 1), second, i >> 1 & 1), third, i >> 2);
    return box;
}

/* --- Drawings --- */

/* Where a drawing lies: the far corner under its first column, and the sides of one cell. */
typedef struct bond {
    const char *const *rows;
    int width, height;
    xyz corner, along, up, through;
    bool is_flat; /* only the near side shows */
} bond;

static bond bond_of(const char *const *drawing)
{
    bond made = {drawing, (int)strlen(drawing[0]), .along = {CELL_M, 0, 0}};
    while (drawing[made.height])
        made.height++;
    return made;
}

/* What lies under the last row counts as stone. */
static bool is_filled(const bond *bond, int row, int from, int to)
{
    if (row < 0 || from < 0 || to > bond->width)
        return false;
    return row == bond->height || (int)strspn(bond->rows[row] + from, "#") >= to - from;
}

static void put_cells(masonry *masonry, const bond *bond, int row, int from, int to)
{
    const xyz corner = xyz_step(xyz_step(bond->corner, bond->along, from), bond->up, bond->height - 1 - row);
    stone stone = box_from(corner, xyz_times(bond->along, to - from), bond->up, bond->through);
    const bool flat = bond->is_flat;
    const bool hidden[3][2] = {
        {flat || is_filled(bond, row, from - 1, from), flat || is_filled(bond, row, to, to + 1)},
        {flat || is_filled(bond, row + 1, from, to), flat || is_filled(bond, row - 1, from, to)},
        {flat, false}};
    memcpy(stone.hidden, hidden, sizeof hidden);
    put_stone(masonry, &stone);
}

static void put_bond(masonry *masonry, const bond *bond)
{
    for (int row = 0; row < bond->height; row++) {
        for (int from = 0; from < bond->width;) {
            const int left = (int)strspn(bond->rows[row] + from, "#");
            const int cells = left <= 4 ? left : (int)between(masonry, 2.4, exact_min(4.9, left - 1));
            if (cells > 0)
                put_cells(masonry, bond, row, from, from + cells);
            from += cells > 0 ? cells : 1;
        }
    }
}

void masonry_wall(masonry *masonry, const char *const *drawing, xyz foot, double thickness_m)
{
    bond wall = bond_of(drawing);
    wall.corner = xyz_minus(foot, (xyz){wall.width * CELL_M / 2, 0, thickness_m / 2});
    wall.up = (xyz){0, COURSE_M, 0};
    wall.through = (xyz){0, 0, thickness_m};
    put_bond(masonry, &wall);
}

void masonry_paving(masonry *masonry, const char *const *drawing, double row_m)
{
    bond floor = bond_of(drawing);
    floor.corner = (xyz){-floor.width * CELL_M / 2, -CELL_M, floor.height * row_m / 2};
    floor.up = (xyz){0, 0, -row_m};
    floor.through = (xyz){0, CELL_M, 0};
    floor.is_flat = true;
    put_bond(masonry, &floor);
}

/* --- Single pieces --- */

void masonry_arch(masonry *masonry, xyz centre, double radius_m, double degrees, double thickness_m)
{
    const int count = exact_round(degrees / 20 * exact_sqrt(radius_m));
    for (int i = 0; i < count; i++) {
        const double proud_m = between(masonry, 0, 0.04);
        stone wedge = {.hidden[1] = {i > 0, i < count - 1}};
        for (int corner = 0; corner < 8; corner++) {
            const double angle = degrees * (i + (corner >> 1 & 1)) / count;
            const xyz out = {exact_cos_degrees(angle), exact_sin_degrees(angle), 0};
            wedge.corners[corner] = xyz_step(centre, out, radius_m + (corner & 1) * (VOUSSOIR_M + proud_m));
            wedge.corners[corner].z += thickness_m * ((corner >> 2) - 0.5);
        }
        put_stone(masonry, &wedge);
    }
}

void masonry_block(masonry *masonry, xyz foot, xyz size_m)
{
    const stone block = box_from(xyz_minus(foot, (xyz){size_m.x / 2, 0, size_m.z / 2}), (xyz){size_m.x, 0, 0},
                                 (xyz){0, size_m.y, 0}, (xyz){0, 0, size_m.z});
    put_stone(masonry, &block);
}

void masonry_drum(masonry *masonry, double bottom_m, double top_m, double jag_m)
{
    /* From the middle of the bottom, out and up, to the middle of the top. */
    static const struct {
        double radius, top, lift_m, normal_y, shade;
    } profile[] = {
        {0, 0, 0, -9, 0.9},     {0.9, 0, 0, -3, 0.8}, {1, 0, 0.035, -0.1, 0.96},
        {1, 1, -0.035, 0.1, 1}, {0.9, 1, 0, 3, 0.8},  {0, 1, 0, 9, 0.95},
    };
    const uint32_t rings = COUNT_OF(profile), spokes = 2 * FLUTES;
    const uint32_t first = (uint32_t)(masonry->vertices.size / sizeof(soup_vertex));
    const xyz colour = xyz_times(next_colour(masonry), 1.08);
    for (uint32_t spoke = 0; spoke < spokes; spoke++) {
        const double angle = 360.0 * spoke / spokes, hollow = spoke % 2;
        const xyz out = {exact_cos_degrees(angle), 0, exact_sin_degrees(angle)};
        const double break_m = jag_m * (out.x + between(masonry, -0.3, 0.3));
        for (uint32_t ring = 0; ring < rings; ring++) {
            const double radius = profile[ring].radius, flute = radius == 1 ? hollow : 0;
            xyz at = xyz_times(out, COLUMN_RADIUS_M * radius * (1 - 0.07 * flute));
            at.y =
                bottom_m + profile[ring].top * (top_m - bottom_m + radius * break_m) + profile[ring].lift_m;
            put_vertex(masonry, at, (xyz){out.x, profile[ring].normal_y, out.z},
                       xyz_times(colour, profile[ring].shade * (1 - 0.2 * flute)));
        }
        const uint32_t here = first + spoke * rings, next = first + (spoke + 1) % spokes * rings;
        for (uint32_t ring = 0; ring + 1 < rings; ring++)
            put_quad(masonry, here + ring, here + ring + 1, next + ring + 1, next + ring);
    }
}

sward_status masonry_finish(masonry *masonry, double texel_m, buffer *geometry, sward_error *error)
{
    const soup stones = {.vertices = (const soup_vertex *)masonry->vertices.data,
                         .vertex_count = masonry->vertices.size / sizeof(soup_vertex),
                         .indices = (const uint32_t *)masonry->indices.data,
                         .triangle_count = masonry->indices.size / sizeof(uint32_t[3])};
    const sward_status status =
        masonry->vertices.failed || masonry->indices.failed
            ? out_of_memory(error)
            : geometry_build(&stones, (atlas_wish){.texel_m = texel_m}, geometry, NULL, error);
    buffer_free(&masonry->vertices);
    buffer_free(&masonry->indices);
    return status;
}
