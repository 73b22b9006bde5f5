/* The part of sward/sector.h that reads meshes. */
#include "base/sized.h"
#include "model/sector.h"
#include "replica/scene.h"
#include "sward/sector.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(SWARD_IMAGE_BARREN == GEOMETRY_MAX_IMAGES && SWARD_IMAGE_NONE == NO_IMAGE,
               "public numbers are the stored ones");

bool sward_scene_is_sector(const sward_scene *scene, uint32_t surface)
{
    const struct surface *found = level_surface(scene->level, surface);
    return found && surface_is_sector(found);
}

bool sward_scene_mesh(const sward_scene *scene, uint32_t id, sward_mesh *mesh)
{
    const struct mesh *found = level_mesh(scene->level, id);
    if (!found)
        return false;
    const surface *sector = level_surface(scene->level, (uint32_t)found->sector);
    const placed_mesh *placed = sector_find_mesh(sector->sector, id);
    const bounds box = bounds_moved(placed->bounds, sector->origin);
    sward_mesh whole = {
        .sector = sector->entity.id,
        .revision = entity_attachment_hash(&found->entity, MESH_GEOMETRY).low,
        .barren_revision = entity_attachment_hash(&found->entity, MESH_BARREN).low,
        .enriched_revision = entity_attachment_hash(&found->entity, MESH_ENRICHED).low,
        .image_count = mesh_header(found)->image_count,
        .arrived = mesh_has_arrived(found),
        .has_uvs = mesh_header(found)->flags & GEOMETRY_HAS_UVS,
        .area_m2 = placed->area_m2,
        .plot = {placed->plot.x0, placed->plot.z0, placed->plot.x1, placed->plot.z1},
        .first_chunk = placed->first_chunk,
        .chunk_count = placed->chunk_count,
    };
    for (uint32_t i = 0; i < placed->chunk_count; i++) {
        whole.vertex_count += mesh_facets(found)[i].vertex_count;
        whole.triangle_count += mesh_facets(found)[i].triangle_count;
    }
    for (int axis = 0; axis < 3; axis++)
        whole.origin[axis] = sector->origin[axis] + found->at[axis];
    memcpy(whole.axes, placed->axes, sizeof whole.axes);
    memcpy(whole.low, box.low, sizeof whole.low);
    memcpy(whole.high, box.high, sizeof whole.high);
    copy_sized(mesh, mesh->size, &whole, sizeof whole);
    return true;
}

static sward_status find_mesh(const sward_scene *scene, uint32_t id, const mesh **found, sward_error *error)
{
    *found = level_mesh(scene->level, id);
    return *found ? SWARD_OK : failure(error, SWARD_NOT_FOUND, "the scene has no mesh %u", id);
}

#define not_arrived(mesh, error) \
    failure((error), SWARD_NOT_READY, "mesh \"%s\" has not arrived yet", (mesh)->entity.name)

static sward_mesh_vertex vertex_from(const facet *facet, const facet_vertex *stored)
{
    sward_mesh_vertex vertex = {.texel = {(float)facet->x + (float)stored->texel[0] / TEXEL_STEPS,
                                          (float)facet->z + (float)stored->texel[1] / TEXEL_STEPS},
                                .uv = {stored->uv[0], stored->uv[1]},
                                .image = stored->image};
    for (int i = 0; i < 3; i++) {
        vertex.position[i] = stored->position[i];
        vertex.normal[i] = (float)stored->normal[i] / INT8_MAX;
        vertex.colour[i] = stored->colour[i];
    }
    return vertex;
}

static bool read_facets(const mesh *mesh, facet_body *body, sward_mesh_vertex *vertices, uint32_t *indices)
{
    uint32_t first = 0;
    for (const facet *each = mesh_facets(mesh); each < mesh_facets(mesh) + mesh_header(mesh)->facet_count;
         each++) {
        if (!mesh_read_facet(mesh, each, body->vertices))
            return false;
        const facet_triangle *triangles = facet_triangles(each, body->vertices);
        for (size_t i = 0; i < each->vertex_count; i++)
            vertices[first + i] = vertex_from(each, &body->vertices[i]);
        for (size_t i = 0; i < 3 * (size_t)each->triangle_count; i++)
            *indices++ = first + triangles[i / 3].corners[i % 3];
        first += each->vertex_count;
    }
    return true;
}

sward_status sward_scene_read_mesh(const sward_scene *scene, uint32_t id, sward_mesh_vertex *vertices,
                                   uint32_t *indices, sward_error *error)
{
    const mesh *found;
    TRY(find_mesh(scene, id, &found, error));
    facet_body *body = malloc(sizeof *body);
    const sward_status status = !body                                         ? out_of_memory(error)
                                : read_facets(found, body, vertices, indices) ? SWARD_OK
                                                                              : not_arrived(found, error);
    free(body);
    return status;
}

sward_status sward_scene_read_image(const sward_scene *scene, uint32_t mesh, uint32_t image, sward_grid *grid,
                                    uint8_t *texels, sward_error *error)
{
    const struct mesh *found;
    TRY(find_mesh(scene, mesh, &found, error));
    const bool own = image < mesh_header(found)->image_count;
    const attachment *list = own                             ? found->entity.attachments[MESH_GEOMETRY]
                             : image == SWARD_IMAGE_BARREN   ? found->entity.attachments[MESH_BARREN]
                             : image == SWARD_IMAGE_ENRICHED ? found->entity.attachments[MESH_ENRICHED]
                                                             : NULL;
    if (!list)
        return failure(error, SWARD_NOT_FOUND, "mesh \"%s\" has no image %u", found->entity.name, image);

    image_header header = {0};
    const uint64_t start = (own ? mesh_header(found)->image_offsets[image] : 0) + (uint64_t)sizeof header;
    if (start <= list->content_size &&
        !pages_read(list, (size_t)start - sizeof header, sizeof header, &header))
        return not_arrived(found, error);
    const size_t size = (size_t)header.width * header.height * 4;
    if (header.width > IMAGE_MAX_SIDE || header.height > IMAGE_MAX_SIDE || size == 0 ||
        start + size > list->content_size)
        return failure(error, SWARD_MALFORMED, "image %u of mesh \"%s\" is cut short or out of range", image,
                       found->entity.name);
    *grid = (sward_grid){(int32_t)header.width, (int32_t)header.height, SWARD_SAMPLE_U8};
    return !texels || pages_read(list, (size_t)start, size, texels) ? SWARD_OK : not_arrived(found, error);
}
