#include "render/shapes.h"

#include <stdlib.h>
#include <string.h>

#define PIECE_TRIANGLES 2048

/* In the order of their locations in shaders/mesh.vert.glsl. */
static const attribute vertex_attributes[] = {
    {3, GL_FLOAT, offsetof(sward_mesh_vertex, position)},
    {3, GL_FLOAT, offsetof(sward_mesh_vertex, normal)},
    {2, GL_FLOAT, offsetof(sward_mesh_vertex, uv)},
    {2, GL_FLOAT, offsetof(sward_mesh_vertex, texel)},
    {4, GL_UNSIGNED_BYTE, offsetof(sward_mesh_vertex, colour)},
};
static const attribute anchor_attribute = {2, GL_UNSIGNED_SHORT, 0};

static void skin_free(skin *skin)
{
    glDeleteVertexArrays(1, &skin->vertex_array);
    glDeleteBuffers(3, (GLuint[]){skin->vertices, skin->anchors, skin->indices});
    buffer_free(&skin->pieces);
    *skin = (struct skin){0};
}

static void shape_free(shape *shape)
{
    skin_free(&shape->rigid);
    skin_free(&shape->supple);
    triangle_finder_free(&shape->finder);
    free(shape);
}

static void sort_by_image(const triangles *mesh, mesh_triangle *sorted)
{
    const sward_mesh_vertex *vertices = triangles_vertices(mesh);
    const mesh_triangle *all = triangles_corners(mesh);
    size_t next[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < triangles_count(mesh); i++)
        next[vertices[all[i].corners[0]].image + 1]++;
    for (size_t image = 1; image < COUNT_OF(next); image++)
        next[image] += next[image - 1];
    for (size_t i = 0; i < triangles_count(mesh); i++)
        sorted[next[vertices[all[i].corners[0]].image]++] = all[i];
}

static void cut_into_pieces(const sward_mesh_vertex *vertices, const mesh_triangle *sorted, size_t count,
                            buffer *pieces)
{
    for (uint32_t at = 0; at < count;) {
        piece piece = {.bounds = EMPTY_BOX, .first = at, .image = vertices[sorted[at].corners[0]].image};
        for (; at < count && piece.count < PIECE_TRIANGLES &&
               vertices[sorted[at].corners[0]].image == piece.image;
             at++, piece.count++)
            for (int i = 0; i < 3; i++)
                box_include(&piece.bounds, vertices[sorted[at].corners[i]].position);
        put_bytes(pieces, &piece, sizeof piece);
    }
}

static sward_status skin_upload(skin *skin, uploader *uploader, const triangles *mesh, sward_error *error)
{
    mesh_triangle *sorted = malloc(mesh->corners.size);
    if (!sorted)
        return out_of_memory(error);
    sort_by_image(mesh, sorted);
    cut_into_pieces(triangles_vertices(mesh), sorted, triangles_count(mesh), &skin->pieces);

    glGenVertexArrays(1, &skin->vertex_array);
    glBindVertexArray(skin->vertex_array);
    skin->indices =
        upload_buffer(uploader, GL_ELEMENT_ARRAY_BUFFER, (span){(void *)sorted, mesh->corners.size});
    free(sorted);
    skin->vertices = upload_buffer(uploader, GL_ARRAY_BUFFER, buffer_span(&mesh->vertices));
    attributes_enable(vertex_attributes, COUNT_OF(vertex_attributes), 0, sizeof(sward_mesh_vertex), 0);
    if (mesh->anchors.size > 0) {
        skin->anchors = upload_buffer(uploader, GL_ARRAY_BUFFER, buffer_span(&mesh->anchors));
        attributes_enable(&anchor_attribute, 1, COUNT_OF(vertex_attributes), sizeof(map_place), 0);
    }
    return skin->pieces.failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status read_triangles(const sward_scene *scene, uint32_t id, triangles *read, sward_error *error)
{
    sward_mesh mesh = {.size = sizeof mesh};
    sward_scene_mesh(scene, id, &mesh);
    void *vertices = buffer_extend(&read->vertices, mesh.vertex_count * sizeof(sward_mesh_vertex));
    void *corners = buffer_extend(&read->corners, mesh.triangle_count * sizeof(mesh_triangle));
    return vertices && corners ? sward_scene_read_mesh(scene, id, vertices, corners, error)
                               : out_of_memory(error);
}

/* With a finder to fill, the skin is a supple one. */
static sward_status skin_make(skin *skin, triangle_finder *finder, uploader *uploader, uint32_t id,
                              sward_error *error)
{
    triangles mesh = {0};
    sward_status status = read_triangles(uploader->scene, id, &mesh, error);
    if (status == SWARD_OK && finder &&
        !(triangles_make_supple(&mesh) && triangle_finder_make(finder, &mesh)))
        status = out_of_memory(error);
    if (status == SWARD_OK)
        status = skin_upload(skin, uploader, &mesh, error);
    if (status != SWARD_OK)
        skin_free(skin);
    triangles_free(&mesh);
    return status;
}

sward_status shapes_take(table *shapes, uploader *uploader, uint32_t id, const sward_mesh *mesh,
                         shape **taken, sward_error *error)
{
    const hash128 key = {mesh->revision, 0};
    table_entry *found = table_find(shapes, key);
    shape *shape = found ? CONTAINER_OF(found, struct shape, entry) : calloc(1, sizeof *shape);
    if (!shape)
        return out_of_memory(error);
    if (!found) {
        shape->entry.key = key;
        table_add(shapes, &shape->entry);
    }
    shape->is_used = true;
    *taken = shape;
    return shape->rigid.vertex_array ? SWARD_OK : skin_make(&shape->rigid, NULL, uploader, id, error);
}

sward_status shape_make_supple(shape *shape, uploader *uploader, uint32_t id, sward_error *error)
{
    return shape->supple.vertex_array ? SWARD_OK
                                      : skin_make(&shape->supple, &shape->finder, uploader, id, error);
}

void shapes_sweep(table *shapes)
{
    for (table_entry *entry = table_next(shapes, NULL), *next; entry; entry = next) {
        next = table_next(shapes, entry);
        shape *shape = CONTAINER_OF(entry, struct shape, entry);
        if (shape->is_used) {
            shape->is_used = false;
        } else {
            table_remove(shapes, entry);
            shape_free(shape);
        }
    }
}
