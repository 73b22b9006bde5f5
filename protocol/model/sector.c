#include "model/sector.h"

#include "model/axes.h"
#include "model/level.h"

#include <stdlib.h>

/* More than rounding to floats can move a root, as a share of its distance from the origin. */
#define ROUNDING_SLACK 0x1p-20

static bounds from_origin(const placed_mesh *placed, const bounds *own)
{
    bounds box;
    for (int axis = 0; axis < 3; axis++) {
        double low = placed->mesh->at[axis], high = low, size = __builtin_fabs(low) + 1;
        for (int i = 0; i < 3; i++) {
            const double one = own->low[i] * placed->axes[i][axis];
            const double other = own->high[i] * placed->axes[i][axis];
            low += exact_min(one, other);
            high += exact_max(one, other);
            size += __builtin_fabs(one);
        }
        box.low[axis] = low - (size + high - low) * ROUNDING_SLACK;
        box.high[axis] = high + (size + high - low) * ROUNDING_SLACK;
    }
    return box;
}

bounds mesh_world_bounds(const surface *surface, const placed_mesh *placed, const bounds *own)
{
    return bounds_moved(from_origin(placed, own), surface->origin);
}

bounds facet_world_bounds(const surface *surface, const placed_mesh *placed, const facet *facet)
{
    const bounds own = facet_bounds(facet);
    return mesh_world_bounds(surface, placed, &own);
}

static void place_mesh(sector *sector, const mesh *mesh)
{
    placed_mesh *placed = &sector->meshes[sector->count++];
    *placed = (placed_mesh){.mesh = mesh,
                            .first_chunk = sector->chunk_count,
                            .chunk_count = mesh_header(mesh)->facet_count,
                            .plot = mesh_plot(mesh),
                            .own = BOUNDS_NOWHERE};
    axes_turned_by(mesh->rotate_degrees, placed->axes);
    for (const facet *each = mesh_facets(mesh); each < mesh_facets(mesh) + placed->chunk_count; each++) {
        const bounds own = facet_bounds(each);
        bounds_include(&placed->own, &own);
        placed->area_m2 += each->area_m2;
        sector->largest_facet_m2 = exact_max(sector->largest_facet_m2, each->area_m2);
    }
    placed->bounds = from_origin(placed, &placed->own);
    bounds_include(&sector->bounds, &placed->bounds);
    sector->chunk_count += placed->chunk_count;
    sector->coarsest_texel_m = exact_max(sector->coarsest_texel_m, mesh_header(mesh)->texel_m);
    sector->used = rect_union(sector->used, placed->plot);
}

/* A mesh that is not sound is left out here, and refused when the level is sealed. */
static sector *sector_new(catalog *meshes, uint32_t id)
{
    size_t most = 0;
    for (size_t i = 0; i < meshes->count; i++)
        most += ((const mesh *)meshes->entities[i])->sector == id;
    sector *made = malloc(sizeof *made + most * sizeof(placed_mesh));
    if (!made)
        return NULL;
    *made = (sector){
        .references = 1, .source = meshes, .used = {0, 0, TILE_SIDE, TILE_SIDE}, .bounds = BOUNDS_NOWHERE};
    meshes->references++;
    plot_map taken = {0};
    for (size_t i = 0; i < meshes->count; i++) {
        const mesh *each = (const mesh *)meshes->entities[i];
        if (each->sector != id || mesh_check_geometry(each, NULL) != SWARD_OK)
            continue;
        place_mesh(made, each);
        if (!plot_map_take(&taken, mesh_plot(each)))
            made->trespasser = each;
    }
    return made;
}

void sector_release(sector *sector)
{
    if (!sector || --sector->references > 0)
        return;
    catalog_release(sector->source);
    free(sector);
}

sward_status level_place_meshes(level *draft, sward_error *error)
{
    catalog *meshes = draft->catalogs[ENTITY_MESH];
    for (size_t i = 0; i < level_count(draft, ENTITY_SURFACE); i++) {
        const surface *shared = level_surface_at(draft, i);
        /* An import can make a terrain of a sector. */
        const catalog *source = surface_is_sector(shared) ? meshes : NULL;
        if ((shared->sector ? shared->sector->source : NULL) == source)
            continue;
        surface *owned = (surface *)catalog_own(&draft->catalogs[ENTITY_SURFACE], shared->entity.id);
        sector *placed = owned && source ? sector_new(meshes, owned->entity.id) : NULL;
        if (!owned || (source && !placed))
            return out_of_memory(error);
        sector_release(owned->sector);
        owned->sector = placed;
    }
    return SWARD_OK;
}

sward_status sector_check(const surface *surface, sward_error *error)
{
    const sector *sector = surface->sector;
    if (surface->density * sector->largest_facet_m2 > CHUNK_MAX_CANDIDATES)
        return failure(error, SWARD_TOO_LARGE, "%s: density %g is past the limit of %d for these meshes",
                       surface->entity.name, surface->density,
                       exact_floor(CHUNK_MAX_CANDIDATES / sector->largest_facet_m2));
    if (sector->chunk_count > SECTOR_MAX_CHUNKS)
        return failure(error, SWARD_TOO_LARGE, "%s would have more than %d chunks; use several sectors",
                       surface->entity.name, SECTOR_MAX_CHUNKS);
    if (sector->trespasser)
        return failure(error, SWARD_CONFLICT,
                       "mesh \"%s\" and another would share texels in the atlas of \"%s\"; add the one that "
                       "is wanted again",
                       sector->trespasser->entity.name, surface->entity.name);
    return SWARD_OK;
}

/* How many meshes have an id, or else a first chunk, of at most `most`. */
static size_t meshes_up_to(const sector *sector, uint32_t most, bool by_id)
{
    size_t low = 0;
    for (size_t high = sector->count; low < high;) {
        const placed_mesh *middle = &sector->meshes[(low + high) / 2];
        if ((by_id ? middle->mesh->entity.id : middle->first_chunk) <= most)
            low = (size_t)(middle - sector->meshes) + 1;
        else
            high = (size_t)(middle - sector->meshes);
    }
    return low;
}

const placed_mesh *sector_find_mesh(const sector *sector, uint32_t id)
{
    const size_t count = meshes_up_to(sector, id, true);
    return count > 0 && sector->meshes[count - 1].mesh->entity.id == id ? &sector->meshes[count - 1] : NULL;
}

const placed_mesh *sector_mesh_of(const sector *sector, uint32_t chunk)
{
    return &sector->meshes[meshes_up_to(sector, chunk, false) - 1];
}

bool meshes_lie_alike(const placed_mesh *was, const placed_mesh *is)
{
    const entity *before = &was->mesh->entity, *after = &is->mesh->entity;
    if (was->first_chunk != is->first_chunk || before == after)
        return was->first_chunk == is->first_chunk;
    return !fields_differ(mesh_class.fields, FIELD_SHAPES_TERRAIN | FIELD_PLACES, before, after) &&
           hash_equal(entity_attachment_hash(before, MESH_INDEX),
                      entity_attachment_hash(after, MESH_INDEX)) &&
           hash_equal(entity_attachment_hash(before, MESH_GEOMETRY),
                      entity_attachment_hash(after, MESH_GEOMETRY));
}

bool sectors_lie_alike(const sector *was, const sector *is)
{
    if (was == is || !was || !is || was->count != is->count)
        return was == is;
    for (size_t i = 0; i < is->count; i++)
        if (!meshes_lie_alike(&was->meshes[i], &is->meshes[i]))
            return false;
    return true;
}
