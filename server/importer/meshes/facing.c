#include "importer/meshes/facing.h"

#include <string.h>

#define OPPOSED_SHARE 0.9 /* of the area, whose normals must oppose its corners' order */

/* A closed shell that faces inward is a room, unless it is thinner than both of these on average. */
#define ROOM_LEAST_M 0.5
#define ROOM_LEAST_SHARE 0.05 /* of the root of its area; a cube has 0.14 */

#define SHEET_MOST_M 0.001 /* any thinner, and it is two sides of one sheet */

/* Of some triangles, less those that are not finite. */
typedef struct tally {
    double area_m2, opposed_m2;
    double volume_m3; /* negative if they face inward */
    uint64_t rim;     /* 0 if each edge is also run the other way, which makes them closed */
} tally;

static uint64_t place_hash(const float position[3])
{
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float part = position[axis] == 0 ? 0 : position[axis]; /* -0 is the same place */
        uint32_t bits;
        memcpy(&bits, &part, sizeof bits);
        hash = (hash ^ hash >> 29 ^ bits) * 0x9E3779B97F4A7C15U + 1;
    }
    return hash;
}

/* Changes sign when its ends are swapped, so twin edges cancel in a sum, and nothing need be welded. */
static uint64_t edge_hash(uint64_t from, uint64_t to)
{
    return from * (to ^ to >> 31) - to * (from ^ from >> 31);
}

static tally tally_of(const stock *stock, stock_mark from, stock_mark to)
{
    const soup_vertex *vertices = (const void *)stock->vertices.data;
    const uint32_t(*triangles)[3] = (const void *)stock->indices.data;
    tally tally = {0};
    for (size_t i = from.triangles; i < to.triangles; i++) {
        xyz at[3];
        uint64_t hashes[3];
        for (int corner = 0; corner < 3; corner++) {
            at[corner] = xyz_of(vertices[triangles[i][corner]].position);
            hashes[corner] = place_hash(vertices[triangles[i][corner]].position);
        }
        const xyz facing = xyz_facing(at[0], at[1], at[2]);
        const double area_m2 = xyz_length(facing);
        if (!isfinite(area_m2))
            continue;
        tally.area_m2 += area_m2;
        tally.opposed_m2 += xyz_dot(facing, xyz_of(vertices[triangles[i][0]].normal)) < 0 ? area_m2 : 0;
        tally.volume_m3 += xyz_dot(facing, at[0]) / 3;
        for (int corner = 0; corner < 3; corner++)
            tally.rim += edge_hash(hashes[corner], hashes[(corner + 1) % 3]);
    }
    return tally;
}

static void reverse_corners(stock *stock, stock_mark from, stock_mark to)
{
    uint32_t(*triangles)[3] = (void *)stock->indices.data;
    for (size_t i = from.triangles; i < to.triangles; i++)
        memcpy(&triangles[i][1], (uint32_t[]){triangles[i][2], triangles[i][1]}, 2 * sizeof(uint32_t));
}

static void reverse_normals(stock *stock, stock_mark from, stock_mark to)
{
    soup_vertex *vertices = (void *)stock->vertices.data;
    for (size_t i = from.vertices; i < to.vertices; i++)
        xyz_store(xyz_times(xyz_of(vertices[i].normal), -1), vertices[i].normal);
}

/* Some engines wind their triangles clockwise, and export them so. The normals then say what was meant. */
static void follow_normals(stock *stock, report *report)
{
    const stock_mark start = {0}, end = stock_end(stock);
    const tally all = tally_of(stock, start, end);
    if (all.opposed_m2 <= all.area_m2 * OPPOSED_SHARE)
        return;
    report_guess(report, "its triangles are wound against its normals, so grass grows on the normals' side");
    reverse_corners(stock, start, end);
}

/* With a two-sided material, an artist never sees that a solid is inside out, normals and all. */
static void turn_solids(stock *stock, report *report)
{
    const stock_mark *ends = (const void *)stock->objects.data;
    size_t solids = 0, rooms = 0;
    stock_mark from = {0};
    for (size_t i = 0; i < stock->objects.size / sizeof *ends; from = ends[i++]) {
        const tally shell = tally_of(stock, from, ends[i]);
        const double inward_m = shell.area_m2 > 0 ? -2 * shell.volume_m3 / shell.area_m2 : 0;
        if (shell.rim != 0 || inward_m < SHEET_MOST_M)
            continue;
        if (inward_m >= exact_min(ROOM_LEAST_M, ROOM_LEAST_SHARE * exact_sqrt(shell.area_m2))) {
            rooms++;
            continue;
        }
        reverse_corners(stock, from, ends[i]);
        reverse_normals(stock, from, ends[i]);
        solids++;
    }
    if (solids > 0)
        report_guess(report,
                     "%zu of its objects faced inward with no room inside, so grass grows on the outside",
                     solids);
    if (rooms > 0)
        report_guess(report,
                     "%zu of its objects faced inward, so grass grows inside, as in a room; if that is "
                     "wrong, flip the faces and export it again",
                     rooms);
}

void face_outward(stock *stock, report *report)
{
    follow_normals(stock, report);
    turn_solids(stock, report);
}
