#include "importer/meshes/former.h"

#include "importer/pack.h"
#include "model/mesh.h"

#include <string.h>

#define former_damaged(error) failure((error), SWARD_MALFORMED, "the mesh's stored geometry is damaged")

/* With the model's own check, which needs no more of a mesh than its index and the size of the whole. */
static sward_status check_index(span geometry, sward_error *error)
{
    if (geometry.size < sizeof(geometry_header))
        return former_damaged(error);
    const size_t size = sizeof(geometry_header) + header_of(geometry)->facet_count * sizeof(facet);
    if (size > geometry.size || size > ATTACHMENT_MAX_BYTES)
        return former_damaged(error);
    attachment whole = {.content_size = geometry.size}, *index = attachment_new((span){geometry.data, size});
    if (!index)
        return out_of_memory(error);
    const mesh mesh = {.entity.attachments = {[MESH_INDEX] = index, [MESH_GEOMETRY] = &whole}};
    const sward_status status = mesh_check_geometry(&mesh, error);
    attachment_release(index);
    return status;
}

sward_status former_read(const former_pack *former, buffer *geometry, sward_error *error)
{
    TRY(pack_read_pages(former->path, former->bytes, geometry, error));
    const span bytes = buffer_span(geometry);
    TRY(check_index(bytes, error));
    for (size_t i = 0; i < header_of(bytes)->facet_count; i++)
        if (facets_of(bytes)[i].offset % _Alignof(facet_vertex) != 0)
            return former_damaged(error);
    return SWARD_OK;
}

static sward_status add_facet(stock *stock, span geometry, const facet *facet, const placing *placing,
                              sward_error *error)
{
    const facet_vertex *stored = (const void *)(geometry.data + facet->offset);
    const size_t first = stock_vertex_count(stock);
    for (const facet_vertex *at = stored; at < stored + facet->vertex_count; at++) {
        soup_vertex vertex = {.uv = {at->uv[0], at->uv[1]}, .image = at->image};
        memcpy(vertex.colour, at->colour, sizeof vertex.colour);
        placing_apply(placing, xyz_of(at->position), (xyz){at->normal[0], at->normal[1], at->normal[2]},
                      &vertex);
        put_bytes(&stock->vertices, &vertex, sizeof vertex);
    }
    for (size_t i = 0; i < facet->triangle_count; i++) {
        const uint16_t *at = facet_triangles(facet, stored)[i].corners;
        if (at[0] >= facet->vertex_count || at[1] >= facet->vertex_count || at[2] >= facet->vertex_count)
            return former_damaged(error);
        stock_add_triangle(stock, first, at[0], at[1], at[2], placing_mirrors(placing));
    }
    return stock->vertices.failed || stock->indices.failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status add_image(stock *stock, span geometry, size_t offset, sward_error *error)
{
    reader in = reader_of(geometry);
    take_bytes(&in, offset);
    const size_t width = take_u32(&in), height = take_u32(&in);
    if (in.failed || width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE || width * height * 4 > in.left)
        return former_damaged(error);
    buffer *image = &stock->images[stock->image_count++];
    put_bytes(image, geometry.data + offset, sizeof(image_header) + width * height * 4);
    return image->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status former_restock(span geometry, const double factors[3], stock *stock, sward_error *error)
{
    const geometry_header *header = header_of(geometry);
    const placing placing = placing_scaled(factors[0], factors[1], factors[2]);
    stock->has_uvs = header->flags & GEOMETRY_HAS_UVS;
    for (size_t i = 0; i < header->facet_count; i++)
        TRY(add_facet(stock, geometry, &facets_of(geometry)[i], &placing, error));
    for (size_t i = 0; i < header->image_count; i++)
        TRY(add_image(stock, geometry, header->image_offsets[i], error));
    return SWARD_OK;
}
