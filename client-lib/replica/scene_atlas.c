/* The part of sward/sector.h that says where in the world a sector's maps are. */
#include "model/axes.h"
#include "model/world_map.h"
#include "placement/roots.h"
#include "replica/scene.h"
#include "sward/sector.h"

#include <math.h>

static sward_status find_sector(const sward_scene *scene, uint32_t id, const surface **found,
                                sward_error *error)
{
    *found = level_surface(scene->level, id);
    return *found && surface_is_sector(*found)
               ? SWARD_OK
               : failure(error, SWARD_NOT_FOUND, "the scene has no sector %u", id);
}

typedef struct positions {
    const surface *sector;
    texel_rect texels;
    float *metres;
} positions;

static sward_status copy_positions(void *context, const map_block *block, sward_error *error)
{
    (void)error;
    const positions *wanted = context;
    const texel_rect part = rect_intersection(block->texels, wanted->texels);
    for (int32_t z = part.z0; z < part.z1; z++) {
        for (int32_t x = part.x0; x < part.x1; x++) {
            double at[3];
            const bool used = block_position(block, rect_index(block->texels, x, z), at);
            for (size_t axis = 0; used && axis < 3; axis++)
                wanted->metres[3 * rect_index(wanted->texels, x, z) + axis] =
                    (float)(at[axis] - wanted->sector->origin[axis]);
        }
    }
    return SWARD_OK;
}

sward_status sward_scene_read_positions(const sward_scene *scene, uint32_t sector, sward_rect texels,
                                        float *metres, sward_error *error)
{
    positions wanted = {.texels = rect_from_public(texels), .metres = metres};
    TRY(find_sector(scene, sector, &wanted.sector, error));
    const texel_rect used = wanted.sector->sector->used;
    if (!rect_encloses(used, wanted.texels))
        return failure(error, SWARD_INVALID, "%d,%d to %d,%d is not a rectangle within %d x %d texels",
                       texels.x0, texels.z0, texels.x1, texels.z1, used.x1, used.z1);
    for (size_t i = 0; i < 3 * rect_area(wanted.texels); i++)
        metres[i] = NAN;
    const block_search search = {BOUNDS_EVERYWHERE, wanted.texels, .visit = copy_positions,
                                 .context = &wanted};
    return world_map_search(wanted.sector, &search, error);
}

sward_status sward_scene_read_roots(const sward_scene *scene, uint32_t sector, uint32_t chunk,
                                    uint32_t species, uint32_t first, uint32_t count, float *texels,
                                    sward_error *error)
{
    const surface *found;
    const blade *blades;
    TRY(find_sector(scene, sector, &found, error));
    if (count == 0)
        return SWARD_OK;
    TRY(scene_find_blades(scene, (chunk_id){sector, chunk}, species, first, count, &blades, error));
    if (chunk >= found->sector->chunk_count)
        return failure(error, SWARD_NOT_FOUND, "the mesh of chunk %u of sector %u is gone", chunk, sector);
    return sector_locate_roots(scene->level, found, chunk, blades, count, texels, error);
}

typedef struct tally {
    const double *centre;
    double radius_m;
    const layer *mask;
    double area_m2, enriched_m2;
} tally;

static sward_status tally_block(void *context, const map_block *block, sward_error *error)
{
    (void)error;
    tally *tally = context;
    uint8_t mask[BLOCK_TEXELS] = {0};
    if (layer_exists(tally->mask))
        layer_read(tally->mask, block->texels, mask);
    uint64_t area = 0, enriched = 0;
    for (size_t i = 0; i < BLOCK_TEXELS; i++) {
        double away[3];
        const bool used = block_position(block, i, away);
        for (int axis = 0; axis < 3; axis++)
            away[axis] -= tally->centre[axis];
        const uint32_t share =
            used && dot3(away, away) <= tally->radius_m * tally->radius_m ? block->spots[i].area : 0;
        area += share;
        enriched += (uint64_t)share * mask[i];
    }
    const double texel_m = mesh_header(block->placed->mesh)->texel_m;
    tally->area_m2 += (double)area * texel_m * texel_m / SPOT_AREA_STEPS;
    tally->enriched_m2 += (double)enriched * texel_m * texel_m / SPOT_AREA_STEPS / UINT8_MAX;
    return SWARD_OK;
}

double sward_scene_enrichment(const sward_scene *scene, uint32_t sector, const double centre[3],
                              double radius_m)
{
    tally tally = {.centre = centre, .radius_m = radius_m};
    const bounds around = {{-radius_m, -radius_m, -radius_m}, {radius_m, radius_m, radius_m}};
    const block_search search = {bounds_moved(around, centre), RECT_EVERYWHERE, .paintable_only = true,
                                 .visit = tally_block, .context = &tally};
    for (size_t i = 0; i < level_count(scene->level, ENTITY_SURFACE); i++) {
        const surface *each = level_surface_at(scene->level, i);
        tally.mask = &each->channels[SWARD_CHANNEL_DENSITY];
        if (surface_is_sector(each) && (sector == 0 || sector == each->entity.id))
            world_map_search(each, &search, NULL);
    }
    return tally.area_m2 > 0 ? exact_min(tally.enriched_m2 / tally.area_m2, 1) : 0;
}
