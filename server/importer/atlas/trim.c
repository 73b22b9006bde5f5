#include "importer/atlas/trim.h"

#include "importer/atlas/space.h"

#include <string.h>

#define LEAST_AREA_M2 1e-12
#define LEAST_SLIMNESS 1e-7 /* area over the longest edge squared; below it, the normal is rounding noise */
#define MOST_AREA_M2 3e6    /* what the facets hold, since not all come out full */

#define UNITS_HINT "if it is not in metres, pass a scale such as scale=0.01"

typedef struct outline {
    double area_m2, longest_squared;
    int longest; /* the corner that the longest edge starts from */
} outline;

static outline outline_of(const trimmed *mesh, const uint32_t corners[3])
{
    xyz at[3];
    for (int i = 0; i < 3; i++)
        at[i] = xyz_of(trimmed_vertex(mesh, corners[i])->position);
    outline outline = {.area_m2 = xyz_length(xyz_facing(at[0], at[1], at[2]))};
    for (int i = 0; i < 3; i++) {
        const double squared = xyz_distance_squared(at[i], at[(i + 1) % 3]);
        if (squared > outline.longest_squared) {
            outline.longest_squared = squared;
            outline.longest = i;
        }
    }
    return outline;
}

static bool is_degenerate(outline outline)
{
    return outline.area_m2 < exact_max(LEAST_AREA_M2, outline.longest_squared * LEAST_SLIMNESS);
}

static void average(const float *a, const float *b, float *mean, int count)
{
    for (int i = 0; i < count; i++)
        mean[i] = (a[i] + b[i]) / 2;
}

static soup_vertex midpoint(const soup_vertex *a, const soup_vertex *b, uint8_t image)
{
    soup_vertex middle = {.image = image};
    average(a->position, b->position, middle.position, 3);
    average(a->normal, b->normal, middle.normal, 3);
    average(a->uv, b->uv, middle.uv, 2);
    average(a->lightmap, b->lightmap, middle.lightmap, 2);
    for (int i = 0; i < 3; i++)
        middle.colour[i] = (uint8_t)((a->colour[i] + b->colour[i] + 1) / 2);
    return middle;
}

/* Whether and where an edge is halved depends on its ends alone, so both of its sides agree and no
 * T-junction is made. */
static void add_split(trimmed *mesh, const uint32_t corners[3], atlas_outcome *outcome)
{
    const outline outline = outline_of(mesh, corners);
    if (is_degenerate(outline) || mesh->triangle_count > GEOMETRY_MAX_TRIANGLES)
        return;
    if (outline.longest_squared <= TRIM_MAX_EDGE_M * TRIM_MAX_EDGE_M) {
        put_bytes(&mesh->indices, corners, 3 * sizeof *corners);
        mesh->triangle_count++;
        outcome->area_m2 += outline.area_m2;
        return;
    }

    const int ends[2] = {(outline.longest + 1) % 3, outline.longest};
    const soup_vertex middle =
        midpoint(trimmed_vertex(mesh, corners[ends[0]]), trimmed_vertex(mesh, corners[ends[1]]),
                 trimmed_vertex(mesh, corners[0])->image);
    const size_t index = mesh->soup->vertex_count + mesh->midpoints.size / sizeof middle;
    put_bytes(&mesh->midpoints, &middle, sizeof middle);
    for (int i = 0; i < 2 && !mesh->midpoints.failed; i++) {
        uint32_t half[3];
        memcpy(half, corners, sizeof half);
        half[ends[i]] = (uint32_t)index;
        add_split(mesh, half, outcome);
    }
}

/* How far along any axis a triangle gets from the origin; infinite if it is not finite. */
static double reach_of(const soup *soup, const uint32_t corners[3])
{
    double reach_m = 0;
    for (int i = 0; i < 9; i++) {
        const double part = soup->vertices[corners[i / 3]].position[i % 3];
        reach_m = isfinite(part) ? exact_max(reach_m, fabs(part)) : INFINITY;
    }
    return reach_m;
}

/* Refuses what is too large before any time goes into splitting it, and marks the triangles to keep. */
static sward_status survey(const trimmed *mesh, uint8_t *kept, atlas_outcome *outcome, sward_error *error)
{
    const soup *soup = mesh->soup;
    double area_m2 = 0, farthest_m = 0;
    for (size_t i = 0; i < soup->triangle_count; i++) {
        const uint32_t *corners = &soup->indices[3 * i];
        for (int corner = 0; corner < 3; corner++)
            if (corners[corner] >= soup->vertex_count)
                return failure(error, SWARD_MALFORMED,
                               "triangle %zu uses vertex %u, and there are %zu; export it again", i,
                               corners[corner], soup->vertex_count);
        const double reach_m = reach_of(soup, corners);
        const outline outline = outline_of(mesh, corners);
        kept[i] = isfinite(reach_m) && !is_degenerate(outline);
        if (kept[i]) {
            area_m2 += outline.area_m2;
            farthest_m = exact_max(farthest_m, reach_m);
        } else {
            ++*(isfinite(reach_m) ? &outcome->degenerate : &outcome->not_finite);
        }
    }
    if (farthest_m > GEOMETRY_REACH_M - FACET_MAX_EXTENT_M)
        return failure(
            error, SWARD_TOO_LARGE,
            "it reaches %.6g m from its origin, and the limit is %d m; move it nearer, or " UNITS_HINT,
            farthest_m, GEOMETRY_REACH_M - FACET_MAX_EXTENT_M);
    if (area_m2 > MOST_AREA_M2)
        return failure(error, SWARD_TOO_LARGE,
                       "it has %.0f square metres, and the limit is %.0f; split it, or " UNITS_HINT, area_m2,
                       MOST_AREA_M2);
    return SWARD_OK;
}

sward_status trim(const soup *soup, trimmed *mesh, atlas_outcome *outcome, sward_error *error)
{
    *mesh = (trimmed){.soup = soup};
    if (soup->triangle_count == 0)
        return failure(error, SWARD_INVALID, "it has no triangles");
    if (soup->triangle_count > GEOMETRY_MAX_TRIANGLES || soup->vertex_count > INT32_MAX)
        return failure(error, SWARD_TOO_LARGE,
                       "it has %zu triangles, and the limit is %d; decimate or split it",
                       soup->triangle_count, GEOMETRY_MAX_TRIANGLES);

    buffer kept = {0};
    const sward_status status = buffer_extend(&kept, soup->triangle_count)
                                    ? survey(mesh, kept.data, outcome, error)
                                    : out_of_memory(error);
    for (size_t i = 0; i < soup->triangle_count && status == SWARD_OK; i++)
        if (kept.data[i])
            add_split(mesh, &soup->indices[3 * i], outcome);
    buffer_free(&kept);
    TRY(status);

    outcome->triangle_count = mesh->triangle_count;
    if (mesh->indices.failed || mesh->midpoints.failed)
        return out_of_memory(error);
    if (mesh->triangle_count > GEOMETRY_MAX_TRIANGLES)
        return failure(error, SWARD_TOO_LARGE,
                       "with its long edges halved it has more than %d triangles; split it, or " UNITS_HINT,
                       GEOMETRY_MAX_TRIANGLES);
    if (outcome->not_finite == soup->triangle_count)
        return failure(error, SWARD_INVALID,
                       "each of its triangles has a corner that is not a number; export it again");
    if (mesh->triangle_count == 0)
        return failure(error, SWARD_INVALID,
                       "none of its %zu triangles has an area; check its scale, and export it again",
                       soup->triangle_count);
    return SWARD_OK;
}

void trimmed_free(trimmed *mesh)
{
    buffer_free(&mesh->midpoints);
    buffer_free(&mesh->indices);
}
