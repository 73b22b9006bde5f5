/* A field of boulders, as a GLB. Each is a lumpy ball made from a cube, with a lightmap island for each side.
 */
#include "bench/rig.h"
#include "files/files.h"
#include "importer/atlas/space.h"
#include "scenes/scenes.h"

#define CUTS 25
#define SIDE_VERTICES ((CUTS + 1) * (CUTS + 1))
#define SIDE_TRIANGLES (2 * CUTS * CUTS)
#define BOULDERS_ACROSS 12
#define ISLANDS_ACROSS 32

typedef struct stored_vertex {
    float position[3], normal[3], uv[2], lightmap[2];
} stored_vertex;

/* `side` counts through all the boulders, and `u` and `v` go from 0 to 1. */
static stored_vertex vertex_at(uint32_t side, double u, double v)
{
    const uint32_t boulder = side / 6, row = boulder / BOULDERS_ACROSS, shelf = side / ISLANDS_ACROSS;
    const double sign = side % 2 ? -1 : 1;
    const double parts[3] = {sign * tan((u - 0.5) * M_PI / 2), tan((v - 0.5) * M_PI / 2), sign};
    const xyz on_cube = {parts[side % 3], parts[(side + 1) % 3], parts[(side + 2) % 3]};
    const xyz out = xyz_unit_or(on_cube, on_cube);
    const double radius_m = 2 + 0.15 * sin(5 * out.x + boulder) * sin(4 * out.y + 3 * out.z);

    stored_vertex vertex = {.uv = {(float)u, (float)v},
                            .lightmap = {(float)((side % ISLANDS_ACROSS + 0.9 * u) / ISLANDS_ACROSS),
                                         (float)((shelf + 0.9 * v) / ISLANDS_ACROSS)}};
    xyz_store(xyz_step((xyz){5.0 * (boulder % BOULDERS_ACROSS), 0, 5.0 * row}, out, radius_m),
              vertex.position);
    xyz_store(out, vertex.normal);
    return vertex;
}

/* All the vertices, and then all the triangles. */
static void put_sides(buffer *out, uint32_t sides, extent *around)
{
    for (uint32_t i = 0; i < sides * SIDE_VERTICES; i++) {
        const uint32_t column = i % (CUTS + 1), row = i % SIDE_VERTICES / (CUTS + 1);
        const stored_vertex vertex = vertex_at(i / SIDE_VERTICES, (double)column / CUTS, (double)row / CUTS);
        extent_add(around, vertex.position);
        put_bytes(out, &vertex, sizeof vertex);
    }
    for (uint32_t i = 0; i < sides * SIDE_VERTICES; i++)
        if (i % (CUTS + 1) < CUTS && i % SIDE_VERTICES / (CUTS + 1) < CUTS)
            put_bytes(out, (uint32_t[]){i, i + 1, i + CUTS + 2, i, i + CUTS + 2, i + CUTS + 1}, 6 * sizeof i);
}

static void put_description(buffer *out, uint32_t sides, const extent *around, size_t data_bytes)
{
    const uint32_t vertices = sides * SIDE_VERTICES;
    const size_t vertex_bytes = vertices * sizeof(stored_vertex);
    char text[2048];
    snprintf(text, sizeof text,
             "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], "
             "'meshes': [{'primitives': [{'indices': 4, "
             "'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 2, 'TEXCOORD_1': 3}}]}], "
             "'buffers': [{'byteLength': %zu}], "
             "'bufferViews': [{'buffer': 0, 'byteLength': %zu, 'byteStride': %zu}, "
             "{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu}], "
             "'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': %u, "
             "'min': [%.9g, %.9g, %.9g], 'max': [%.9g, %.9g, %.9g]}, "
             "{'bufferView': 0, 'byteOffset': 12, 'componentType': 5126, 'type': 'VEC3', 'count': %u}, "
             "{'bufferView': 0, 'byteOffset': 24, 'componentType': 5126, 'type': 'VEC2', 'count': %u}, "
             "{'bufferView': 0, 'byteOffset': 32, 'componentType': 5126, 'type': 'VEC2', 'count': %u}, "
             "{'bufferView': 1, 'componentType': 5125, 'type': 'SCALAR', 'count': %u}]}",
             data_bytes, vertex_bytes, sizeof(stored_vertex), vertex_bytes, data_bytes - vertex_bytes,
             vertices, around->low[0], around->low[1], around->low[2], around->high[0], around->high[1],
             around->high[2], vertices, vertices, vertices, 3 * sides * SIDE_TRIANGLES);
    for (const char *at = text; *at; at++)
        put_u8(out, *at == '\'' ? '"' : (uint8_t)*at);
    put_bytes(out, "   ", -out->size % 4);
}

static void put_chunk(buffer *out, const char *type, buffer *content)
{
    put_u32(out, (uint32_t)content->size);
    put_bytes(out, type, 4);
    put_bytes(out, content->data, content->size);
    out->failed |= content->failed;
    buffer_free(content);
}

scratch_file write_boulders(const bench *bench, uint32_t least_triangles)
{
    const uint32_t sides = (least_triangles + 6 * SIDE_TRIANGLES - 1) / (6 * SIDE_TRIANGLES) * 6;
    buffer data = {0}, description = {0}, glb = {0};
    extent around = EXTENT_EMPTY;
    put_sides(&data, sides, &around);
    put_description(&description, sides, &around, data.size);

    put_bytes(&glb, "glTF", 4);
    put_u32(&glb, 2);
    put_u32(&glb, (uint32_t)(28 + description.size + data.size));
    put_chunk(&glb, "JSON", &description);
    put_chunk(&glb, "BIN", &data);
    if (glb.failed)
        bench_fail("out of memory");
    const scratch_file file = scratch_named(bench, "boulders.glb");
    sward_error error;
    must(file_write(file.path, buffer_span(&glb), &error), &error);
    buffer_free(&glb);
    return file;
}
