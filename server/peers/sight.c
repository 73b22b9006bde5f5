#include "peers/sight.h"

#include "base/exact.h"
#include "model/layout.h"

#include <math.h>
#include <stdlib.h>

/* A chunk is thinned only once it is this much further away than where it would be sent so. */
#define SWAY 1.2

typedef struct sighted_chunk {
    double distance_squared;
    chunk_id id;
} sighted_chunk;

static int compare_distances(const void *a, const void *b)
{
    const sighted_chunk *first = a;
    const sighted_chunk *second = b;
    if (first->distance_squared != second->distance_squared)
        return first->distance_squared < second->distance_squared ? -1 : 1;
    if (first->id.surface != second->id.surface)
        return first->id.surface < second->id.surface ? -1 : 1;
    return first->id.number < second->id.number ? -1 : 1;
}

/* From `local_m` to the nearest place in a row or column of chunks. */
static double gap_m(const surface *surface, double local_m, int32_t chunk)
{
    return exact_max(0, fabs(local_m - (chunk + 0.5) * surface->chunk_m) - surface->chunk_m / 2);
}

static sward_status sight(const view *view, sighted_chunk chunk, buffer *sighted, sward_error *error)
{
    if (chunk.distance_squared > view->blades_radius_m * view->blades_radius_m)
        return SWARD_OK;
    if (sighted->size == VIEW_MAX_CHUNKS * sizeof chunk)
        return failure(error, SWARD_TOO_LARGE,
                       "the view takes in more than %d chunks; look at a smaller radius", VIEW_MAX_CHUNKS);
    put_bytes(sighted, &chunk, sizeof chunk);
    return sighted->failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status sight_sector(const surface *sector, const view *view, buffer *sighted, sward_error *error)
{
    const chunk_rect near =
        surface_chunks_around(sector, bounds_around(view->x, view->z, view->blades_radius_m));
    for (uint32_t number = (uint32_t)near.x0; number < (uint32_t)near.x1; number++) {
        const bounds box = surface_chunk_bounds(sector, number);
        const double dx = view->x - exact_clamp(view->x, box.low[0], box.high[0]);
        const double dz = view->z - exact_clamp(view->z, box.low[2], box.high[2]);
        TRY(sight(view, (sighted_chunk){dx * dx + dz * dz, {sector->entity.id, number}}, sighted, error));
    }
    return SWARD_OK;
}

static sward_status sight_terrain(const surface *surface, const view *view, buffer *sighted,
                                  sward_error *error)
{
    const double radius_m = view->blades_radius_m;
    const chunk_rect all = terrain_chunks(surface);
    const chunk_rect near = terrain_chunks_in(surface, bounds_around(view->x, view->z, radius_m));
    for (int32_t z = near.z0; z < near.z1; z++) {
        const double dz = gap_m(surface, view->z - surface->origin[2], z);
        const double half_chord_m = sqrt(exact_max(radius_m * radius_m - dz * dz, 0));
        const chunk_rect row = terrain_chunks_in(surface, bounds_around(view->x, view->z, half_chord_m));
        for (int32_t x = row.x0; x < row.x1; x++) {
            const double dx = gap_m(surface, view->x - surface->origin[0], x);
            const sighted_chunk chunk = {dx * dx + dz * dz,
                                         {surface->entity.id, (uint32_t)rect_index(all, x, z)}};
            TRY(sight(view, chunk, sighted, error));
        }
    }
    return SWARD_OK;
}

/* A quarter of the blades, three times as far away, are still as many to a pixel as a renderer draws. */
static uint8_t cut_at(const view *view, double distance_m)
{
    uint8_t cut = 0;
    for (double limit_m = view->whole_radius_m; cut < RUN_TIERS - 1 && distance_m > limit_m; cut++)
        limit_m *= 3;
    return cut;
}

sward_status chunks_in_sight(const level *level, const view *view, buffer *chunks, sward_error *error)
{
    buffer sighted = {0};
    sward_status status = SWARD_OK;
    for (size_t i = 0;
         i < level_count(level, ENTITY_SURFACE) && view->blades_radius_m >= 0 && status == SWARD_OK; i++) {
        const surface *surface = level_surface_at(level, i);
        status = (surface_is_sector(surface) ? sight_sector : sight_terrain)(surface, view, &sighted, error);
    }

    sighted_chunk *sorted = (void *)sighted.data;
    const size_t count = status == SWARD_OK ? sighted.size / sizeof *sorted : 0;
    if (count > 1)
        qsort(sorted, count, sizeof *sorted, compare_distances);
    for (size_t i = 0; i < count; i++) {
        const double distance_m = sqrt(sorted[i].distance_squared);
        put_bytes(chunks,
                  &(wanted_chunk){sorted[i].id, cut_at(view, distance_m), cut_at(view, distance_m / SWAY)},
                  sizeof(wanted_chunk));
    }
    buffer_free(&sighted);
    return chunks->failed ? out_of_memory(error) : status;
}
