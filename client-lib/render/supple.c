#include "render/supple.h"

#include "base/hash.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

/* Edges are halved down to this length, or to a longer one if that would add too many triangles. */
#define SHORTEST_EDGE_M 0.4F
#define MOST_ADDED_TRIANGLES (1 << 17)

void triangles_free(triangles *mesh)
{
    buffer_free(&mesh->vertices);
    buffer_free(&mesh->corners);
    buffer_free(&mesh->anchors);
}

static sward_mesh_vertex midway(const sward_mesh_vertex *a, const sward_mesh_vertex *b)
{
    sward_mesh_vertex middle = {.image = a->image};
    for (int i = 0; i < 3; i++) {
        middle.position[i] = (a->position[i] + b->position[i]) / 2;
        middle.normal[i] = (a->normal[i] + b->normal[i]) / 2;
        middle.colour[i] = (uint8_t)((a->colour[i] + b->colour[i]) / 2);
    }
    for (int i = 0; i < 2; i++) {
        middle.uv[i] = (a->uv[i] + b->uv[i]) / 2;
        middle.texel[i] = (a->texel[i] + b->texel[i]) / 2;
    }
    return middle;
}

typedef struct halving {
    buffer *vertices, corners;
    float edge_m;
    size_t most_bytes; /* of vertices: each one that is added adds a triangle */
} halving;

static bool halving_has_stopped(const halving *halving)
{
    return halving->vertices->failed || halving->vertices->size > halving->most_bytes;
}

/* Where an edge is cut depends on its ends alone, so the triangles on both sides of it agree. */
static void halve(halving *halving, mesh_triangle triangle)
{
    sward_mesh_vertex *vertices = (void *)halving->vertices->data;
    const uint32_t *corners = triangle.corners;
    float longest = halving->edge_m * halving->edge_m;
    int from = -1;
    for (int i = 0; i < 3; i++) {
        const float squared =
            glm_vec3_distance2(vertices[corners[i]].position, vertices[corners[(i + 1) % 3]].position);
        from = squared > longest ? i : from;
        longest = fmaxf(longest, squared);
    }
    if (from < 0) {
        put_bytes(&halving->corners, &triangle, sizeof triangle);
        return;
    }
    const uint32_t a = corners[from], b = corners[(from + 1) % 3], c = corners[(from + 2) % 3];
    const uint32_t added = (uint32_t)(halving->vertices->size / sizeof *vertices);
    const sward_mesh_vertex middle = midway(&vertices[a], &vertices[b]);
    put_bytes(halving->vertices, &middle, sizeof middle);
    if (halving_has_stopped(halving))
        return;
    halve(halving, (mesh_triangle){{a, added, c}});
    halve(halving, (mesh_triangle){{added, b, c}});
}

static bool halve_all(triangles *mesh)
{
    const size_t own_bytes = mesh->vertices.size;
    halving halving = {.vertices = &mesh->vertices,
                       .edge_m = SHORTEST_EDGE_M,
                       .most_bytes = own_bytes + MOST_ADDED_TRIANGLES * sizeof(sward_mesh_vertex)};
    do {
        mesh->vertices.size = own_bytes;
        buffer_clear(&halving.corners);
        for (size_t i = 0; i < triangles_count(mesh) && !halving_has_stopped(&halving); i++)
            halve(&halving, triangles_corners(mesh)[i]);
        halving.edge_m *= 1.5F;
    } while (!mesh->vertices.failed && halving_has_stopped(&halving));
    buffer_free(&mesh->corners);
    mesh->corners = halving.corners;
    return !mesh->vertices.failed && !mesh->corners.failed;
}

/* `firsts` is an open hash table of vertices, counted from 1, with a power of two of slots. */
static uint32_t first_at_position(const sward_mesh_vertex *vertices, uint32_t vertex, uint32_t *firsts,
                                  size_t slots)
{
    /* Adding 0 makes -0 and 0 the same bytes. */
    const float *at = vertices[vertex].position, key[3] = {at[0] + 0.0F, at[1] + 0.0F, at[2] + 0.0F};
    for (size_t slot = (size_t)hash_bytes(key, sizeof key).low;; slot++) {
        uint32_t *first = &firsts[slot & (slots - 1)];
        *first = *first ? *first : vertex + 1;
        const float *other = vertices[*first - 1].position;
        if (*first == vertex + 1 || (other[0] == at[0] && other[1] == at[1] && other[2] == at[2]))
            return *first - 1;
    }
}

static bool drop_anchors(triangles *mesh)
{
    const sward_mesh_vertex *vertices = triangles_vertices(mesh);
    const size_t count = mesh->vertices.size / sizeof *vertices;
    size_t slots = 2;
    while (slots < 2 * count)
        slots *= 2;
    uint32_t *firsts = calloc(slots, sizeof *firsts);
    map_place *anchors = (void *)buffer_extend(&mesh->anchors, count * sizeof *anchors);
    const bool has_room = firsts && anchors;
    for (uint32_t i = 0; has_room && i < count; i++)
        anchors[i] = map_place_of(vertices[first_at_position(vertices, i, firsts, slots)].texel);
    free(firsts);
    return has_room;
}

bool triangles_make_supple(triangles *mesh)
{
    return halve_all(mesh) && drop_anchors(mesh);
}

/* --- Finding triangles --- */

typedef struct charted_triangle {
    float texels[3][2];
    map_place anchors[3];
} charted_triangle;

static rect cells_under(const charted_triangle *triangle, int32_t cell_texels)
{
    rect cells = {0};
    for (int i = 0; i < 3; i++) {
        const int32_t x = max_i32(0, (int32_t)triangle->texels[i][0]) / cell_texels;
        const int32_t z = max_i32(0, (int32_t)triangle->texels[i][1]) / cell_texels;
        cells = rect_union(cells, (rect){x, z, x + 1, z + 1});
    }
    return cells;
}

/* Takes the finest grid that lists a triangle only a few times, and returns how long all lists are. */
static size_t choose_grid(triangle_finder *finder, size_t count)
{
    for (finder->cell_texels = 4;; finder->cell_texels *= 2) {
        size_t listed = 0;
        finder->columns = finder->rows = 1;
        for (size_t i = 0; i < count; i++) {
            const rect cells = cells_under(&finder->triangles[i], finder->cell_texels);
            listed += rect_area(cells);
            finder->columns = max_i32(finder->columns, cells.x1);
            finder->rows = max_i32(finder->rows, cells.z1);
        }
        if (listed <= 5 * count)
            return listed;
    }
}

/* Moves on the end of each cell that a triangle is listed in. Without `listed`, that only counts them. */
static void list_triangles(triangle_finder *finder, size_t count, uint32_t *ends, uint32_t *listed)
{
    for (uint32_t i = 0; i < count; i++) {
        const rect cells = cells_under(&finder->triangles[i], finder->cell_texels);
        for (int32_t z = cells.z0; z < cells.z1; z++) {
            for (int32_t x = cells.x0; x < cells.x1; x++) {
                const uint32_t at = ends[z * finder->columns + x]++;
                if (listed)
                    listed[at] = i;
            }
        }
    }
}

bool triangle_finder_make(triangle_finder *finder, const triangles *mesh)
{
    triangle_finder_free(finder);
    const size_t count = triangles_count(mesh);
    const map_place *anchors = (const void *)mesh->anchors.data;
    finder->triangles = calloc(count + 1, sizeof *finder->triangles);
    if (!finder->triangles)
        return false;
    for (size_t i = 0; i < 3 * count; i++) {
        const uint32_t vertex = triangles_corners(mesh)[i / 3].corners[i % 3];
        memcpy(finder->triangles[i / 3].texels[i % 3], triangles_vertices(mesh)[vertex].texel, sizeof(vec2));
        finder->triangles[i / 3].anchors[i % 3] = anchors[vertex];
    }
    finder->listed = calloc(choose_grid(finder, count) + 1, sizeof *finder->listed);
    const size_t cells = (size_t)finder->columns * (size_t)finder->rows;
    finder->cell_ends = calloc(cells + 1, sizeof *finder->cell_ends);
    if (!finder->listed || !finder->cell_ends)
        return false;
    list_triangles(finder, count, finder->cell_ends + 1, NULL);
    for (size_t cell = 1; cell < cells; cell++)
        finder->cell_ends[cell] += finder->cell_ends[cell - 1];
    list_triangles(finder, count, finder->cell_ends, finder->listed);
    return true;
}

void triangle_finder_free(triangle_finder *finder)
{
    free(finder->triangles);
    free(finder->cell_ends);
    free(finder->listed);
    *finder = (triangle_finder){0};
}

/* Returns the least of the three corners' shares, which is negative outside the triangle. */
static float shares_in(const charted_triangle *triangle, const float texel[2], float shares[2])
{
    vec2 to_second, to_third, to_texel;
    for (int i = 0; i < 2; i++) {
        to_second[i] = triangle->texels[1][i] - triangle->texels[0][i];
        to_third[i] = triangle->texels[2][i] - triangle->texels[0][i];
        to_texel[i] = texel[i] - triangle->texels[0][i];
    }
    const float area = glm_vec2_cross(to_second, to_third);
    if (area == 0)
        return -INFINITY;
    shares[0] = glm_vec2_cross(to_texel, to_third) / area;
    shares[1] = glm_vec2_cross(to_second, to_texel) / area;
    return fminf(fminf(shares[0], shares[1]), 1 - shares[0] - shares[1]);
}

void triangle_finder_find(const triangle_finder *finder, const float texel[2], map_place anchors[3],
                          float shares[2])
{
    const rect grid = {0, 0, finder->columns, finder->rows};
    const int32_t x = (int32_t)texel[0] / finder->cell_texels, z = (int32_t)texel[1] / finder->cell_texels;
    if (x < 0 || z < 0 || x >= grid.x1 || z >= grid.z1)
        return;
    const size_t cell = rect_index(grid, x, z);

    /* Rounding can put a root just outside every triangle. */
    float deepest = -1;
    for (uint32_t i = cell ? finder->cell_ends[cell - 1] : 0; i < finder->cell_ends[cell] && deepest < 0;
         i++) {
        const charted_triangle *triangle = &finder->triangles[finder->listed[i]];
        float found[2] = {0};
        const float depth = shares_in(triangle, texel, found);
        if (depth > deepest) {
            deepest = depth;
            memcpy(anchors, triangle->anchors, sizeof triangle->anchors);
            memcpy(shares, found, sizeof found);
        }
    }
}
