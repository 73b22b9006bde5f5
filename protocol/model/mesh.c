#include "model/mesh.h"

#include "base/exact.h"
#include "model/level.h"

#define AT(member) offsetof(mesh, member)

/* clang-format off */
static const field fields[] = {
    {"sector", AT(sector), FIELD_INTEGER, 1, FIELD_INTERNAL, 0, UINT32_MAX, {{0}},
     "the id of its sector", NULL},
    {"plot", AT(plot), FIELD_INTEGER, 2, FIELD_INTERNAL | FIELD_SHAPES_TERRAIN, 0, ATLAS_SIDE, {{0}},
     "the corner of its texels in the atlas", NULL},
    {"at", AT(at), FIELD_NUMBER, 3, FIELD_SHAPES_TERRAIN, -GEOMETRY_REACH_M, GEOMETRY_REACH_M, {{0}},
     "metres from its sector's origin", NULL},
    {"rotate", AT(rotate_degrees), FIELD_NUMBER, 3, FIELD_SHAPES_TERRAIN, -36000, 36000, {{0}},
     "degrees about X, Y and Z; it turns about Z, then X, then Y", NULL},
    {"scale", AT(scale), FIELD_NUMBER, 3, FIELD_UNIFORM, -1e4, 1e4, {{1, 1, 1}},
     "along its own X, Y and Z, or one number for all; a negative one mirrors", NULL},
    {"texel-size", AT(texel_m), FIELD_NUMBER, 1, FIELD_OPTIONAL, 0.01, 4, {{FIELD_NONE}},
     "metres across a texel of its paint; none takes its sector's", NULL},
    {"paintable", AT(paintable), FIELD_SWITCH, 1, FIELD_SHAPES_TERRAIN, 0, 1, {{1}},
     "off keeps brushes and grass off it, and keeps what was painted for later", NULL},
    {"seed", AT(seed), FIELD_INTEGER, 1, FIELD_PLACES, 0, UINT32_MAX, {{0}},
     "another seed sows it afresh; a new mesh's comes from its name", NULL},
    {"barren-colour", AT(barren_colour), FIELD_NUMBER, 3, FIELD_RENDERS | FIELD_OPTIONAL, 0, 1, {{FIELD_NONE}},
     "sRGB, where it is not painted; none keeps the file's own look", NULL},
    {"enriched-colour", AT(enriched_colour), FIELD_NUMBER, 3, FIELD_RENDERS | FIELD_OPTIONAL, 0, 1, {{FIELD_NONE}},
     "sRGB, where it is painted; none takes its sector's living-colour", NULL},
    {"texture-size", AT(texture_m), FIELD_NUMBER, 1, FIELD_RENDERS | FIELD_OPTIONAL, 0.01, 1000, {{FIELD_NONE}},
     "metres that its barren and enriched textures span; none follows its UVs", NULL},
    {0},
};
/* clang-format on */

bool mesh_read_facet(const mesh *mesh, const facet *facet, facet_vertex *vertices)
{
    if (!mesh_read(mesh, facet->offset, facet_bounds_at(facet) - facet->offset, vertices))
        return false;
    for (facet_vertex *vertex = vertices; vertex < vertices + facet->vertex_count; vertex++) {
        for (int axis = 0; axis < 3; axis++)
            vertex->position[axis] =
                (float)exact_clamp(vertex->position[axis], facet->low[axis], facet->high[axis]);
        if (vertex->image >= mesh_header(mesh)->image_count)
            vertex->image = NO_IMAGE;
    }
    facet_triangle *triangles = (void *)(vertices + facet->vertex_count);
    for (facet_triangle *triangle = triangles; triangle < triangles + facet->triangle_count; triangle++)
        for (int corner = 0; corner < 3; corner++)
            if (triangle->corners[corner] >= facet->vertex_count)
                triangle->corners[corner] = 0;
    return true;
}

bool mesh_has_arrived(const mesh *mesh)
{
    for (unsigned slot = MESH_GEOMETRY; slot <= MESH_ENRICHED; slot++)
        if (!pages_are_resident(mesh->entity.attachments[slot]))
            return false;
    return true;
}

static bool header_is_sound(const geometry_header *header, size_t geometry_size)
{
    const bool plot_fits = header->plot_width > 0 && header->plot_width <= PLOT_MAX_SIDE &&
                           header->plot_height > 0 && header->plot_height <= PLOT_MAX_SIDE &&
                           header->plot_width % TILE_SIDE == 0 && header->plot_height % TILE_SIDE == 0;
    return plot_fits && header->facet_count > 0 && header->facet_count <= GEOMETRY_MAX_FACETS &&
           header->image_count <= GEOMETRY_MAX_IMAGES && header->texel_m > 0 &&
           header->texel_m <= FACET_MAX_EXTENT_M && geometry_size <= GEOMETRY_MAX_BYTES &&
           geometry_size >= sizeof *header + header->facet_count * sizeof(facet);
}

static bool facet_is_sound(const facet *facet, const geometry_header *header, size_t geometry_size)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(facet->low[axis] >= -GEOMETRY_REACH_M && facet->high[axis] <= GEOMETRY_REACH_M &&
              facet->low[axis] <= facet->high[axis] &&
              facet->high[axis] - facet->low[axis] <= FACET_MAX_EXTENT_M))
            return false;
    const bool texels_fit = facet->width > 0 && facet->width <= FACET_MAX_SIDE && facet->height > 0 &&
                            facet->height <= FACET_MAX_SIDE &&
                            (facet->x | facet->z | facet->width | facet->height) % BLOCK_SIDE == 0 &&
                            (uint32_t)facet->x + facet->width <= header->plot_width &&
                            (uint32_t)facet->z + facet->height <= header->plot_height;
    return texels_fit && facet->area_m2 >= 0 && facet->area_m2 <= FACET_MAX_AREA_M2 &&
           facet->vertex_count > 0 && facet->vertex_count <= FACET_MAX_VERTICES &&
           facet->triangle_count > 0 && facet->triangle_count <= FACET_MAX_TRIANGLES &&
           facet->offset <= geometry_size && facet_spots_at(facet, facet_block_count(facet)) <= geometry_size;
}

#define geometry_damaged(error) failure((error), SWARD_MALFORMED, "its geometry is cut short or out of range")

static sward_status check_header(const geometry_header *header, size_t geometry_size, sward_error *error)
{
    if (header->format > GEOMETRY_FORMAT)
        return failure(error, SWARD_UNSUPPORTED,
                       "its geometry has format %u, from a newer version; upgrade sward", header->format);
    return header_is_sound(header, geometry_size) ? SWARD_OK : geometry_damaged(error);
}

sward_status mesh_check_geometry(const mesh *mesh, sward_error *error)
{
    const attachment *index = mesh->entity.attachments[MESH_INDEX];
    const attachment *geometry = mesh->entity.attachments[MESH_GEOMETRY];
    if (!index || !geometry || index->size < sizeof(geometry_header))
        return geometry_damaged(error);
    const geometry_header *header = mesh_header(mesh);
    TRY(check_header(header, geometry->content_size, error));
    if (index->size != sizeof *header + header->facet_count * sizeof(facet))
        return geometry_damaged(error);
    size_t triangles = 0, texels = 0;
    for (const facet *each = mesh_facets(mesh); each < mesh_facets(mesh) + header->facet_count; each++) {
        triangles += each->triangle_count;
        texels += (size_t)each->width * each->height;
        if (!facet_is_sound(each, header, geometry->content_size) || triangles > GEOMETRY_MAX_TRIANGLES ||
            texels > rect_area(mesh_plot(mesh)))
            return geometry_damaged(error);
    }
    if ((mesh->plot[0] | mesh->plot[1]) % TILE_SIDE != 0 ||
        !rect_encloses((texel_rect){0, 0, ATLAS_SIDE, ATLAS_SIDE}, mesh_plot(mesh)))
        return failure(error, SWARD_INVALID, "its plot must start on a tile of the atlas, and end within it");
    return SWARD_OK;
}

sward_status geometry_read_index(const attachment *geometry, buffer *index, sward_error *error)
{
    geometry_header header;
    if (geometry->content_size < sizeof header)
        return geometry_damaged(error);
    if (!pages_read(geometry, 0, sizeof header, &header))
        return tiles_not_ready(error);
    TRY(check_header(&header, geometry->content_size, error));
    const size_t size = sizeof header + header.facet_count * sizeof(facet);
    uint8_t *room = buffer_extend(index, size);
    if (!room)
        return out_of_memory(error);
    return pages_read(geometry, 0, size, room) ? SWARD_OK : tiles_not_ready(error);
}

static sward_status check_mesh(const entity *entity, const level *level, sward_error *error)
{
    const mesh *mesh = (const struct mesh *)entity;
    sward_error cause;
    if (mesh_check_geometry(mesh, &cause) != SWARD_OK)
        return failure(error, cause.status, "mesh \"%s\": %s", entity->name, cause.message);
    const surface *sector = level_surface(level, (uint32_t)mesh->sector);
    if (!sector || !surface_is_sector(sector))
        return failure(error, SWARD_CONFLICT, "mesh \"%s\" needs its sector, which has id %u", entity->name,
                       (uint32_t)mesh->sector);
    return SWARD_OK;
}

const entity_class mesh_class = {
    .noun = "mesh",
    .plural = "meshes",
    .size = sizeof(mesh),
    .fields = fields,
    .most = 8192,
    .most_id = UINT32_MAX,
    .paged = 1 << MESH_GEOMETRY | 1 << MESH_BARREN | 1 << MESH_ENRICHED,
    .check = check_mesh,
};
