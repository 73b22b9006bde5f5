#include "model/layout.h"

#include "base/exact.h"

chunk_rect surface_chunks(const surface *surface)
{
    return surface_is_sector(surface) ? (chunk_rect){0, 0, (int32_t)surface->sector->chunk_count, 1}
                                      : terrain_chunks(surface);
}

uint32_t surface_candidates(const surface *surface)
{
    return surface_is_sector(surface)
               ? (uint32_t)exact_ceil(surface->density * surface->sector->largest_facet_m2)
               : terrain_candidates(surface);
}

bounds surface_bounds(const surface *surface)
{
    return surface_is_sector(surface) ? bounds_moved(surface->sector->bounds, surface->origin)
                                      : terrain_bounds(surface);
}

bounds surface_chunk_bounds(const surface *surface, uint32_t number)
{
    if (surface_is_sector(surface)) {
        const placed_mesh *placed = sector_mesh_of(surface->sector, number);
        return facet_world_bounds(surface, placed, &mesh_facets(placed->mesh)[number - placed->first_chunk]);
    }
    const uint32_t across = (uint32_t)terrain_chunks(surface).x1;
    return terrain_chunk_bounds(surface, (int32_t)(number % across), (int32_t)(number / across));
}

texel_rect surface_texels(const surface *surface, sward_channel channel)
{
    const layer_shape shape =
        channel < PAINTED_CHANNELS ? surface_map_shape(surface, channel) : surface->channels[channel].shape;
    return surface_is_sector(surface) && shape.width > 0 ? surface->sector->used
                                                         : (texel_rect){0, 0, shape.width, shape.height};
}

/* The facets that meet both `texels` and, unless it is NULL, `box`. */
static void visit_facets(const surface *surface, texel_rect texels, const bounds *box, chunks_visitor *visit,
                         void *context)
{
    sector_for_each (each, surface->sector) {
        if (!rect_overlaps(each->plot, texels))
            continue;
        const bounds whole = bounds_moved(each->bounds, surface->origin);
        for (uint32_t i = 0; i < each->chunk_count && (!box || bounds_overlap(box, &whole)); i++) {
            const facet *facet = &mesh_facets(each->mesh)[i];
            const int32_t number = (int32_t)(each->first_chunk + i);
            if (!rect_overlaps(facet_texels(each->mesh, facet), texels))
                continue;
            const bounds reach = facet_world_bounds(surface, each, facet);
            if (!box || bounds_overlap(box, &reach))
                visit(context, surface, (chunk_rect){number, 0, number + 1, 1});
        }
    }
}

void surface_chunks_in(const surface *surface, bounds box, chunks_visitor *visit, void *context)
{
    if (surface_is_sector(surface))
        visit_facets(surface, RECT_EVERYWHERE, &box, visit, context);
    else
        visit(context, surface, terrain_chunks_in(surface, box));
}

static void surround(void *around, const surface *surface, chunk_rect chunks)
{
    (void)surface;
    *(chunk_rect *)around = rect_union(*(chunk_rect *)around, chunks);
}

chunk_rect surface_chunks_around(const surface *surface, bounds box)
{
    chunk_rect around = {0};
    surface_chunks_in(surface, box, surround, &around);
    return around;
}

void surface_chunks_under(const surface *surface, sward_channel channel, texel_rect texels,
                          chunks_visitor *visit, void *context)
{
    if (surface_is_sector(surface))
        visit_facets(surface, texels, NULL, visit, context);
    else
        visit(context, surface, terrain_chunks_under(surface, channel, texels));
}
