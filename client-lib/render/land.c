#include "render/land.h"

#include "render/settings.h"
#include "sward/sector.h"

#include <stdlib.h>
#include <string.h>

/* The wind that bends grass half as far as any can, in metres a second. */
#define HALF_BENDING_WIND 7.0

/* Gusts come down from the faster air above. */
#define GUST_PACE 1.6

static land *land_of(table_entry *entry)
{
    return entry ? CONTAINER_OF(entry, land, entry) : NULL;
}

land *lands_find(const lands *lands, uint32_t surface)
{
    return land_of(table_find(&lands->by_surface, (hash128){surface, 0}));
}

land *lands_next(const lands *lands, const land *previous)
{
    return land_of(table_next(&lands->by_surface, previous ? &previous->entry : NULL));
}

/* Marks what volumes clear as stale within a part of the land, given in shares of its sides. */
static void note_clearing(land *land, const double low[2], const double high[2])
{
    map_texture *map = &land->maps[UNIT_CLEARINGS];
    const double width = map->texels.x1, height = map->texels.z1;
    if (low[0] < 1 && low[1] < 1 && high[0] > 0 && high[1] > 0)
        stale_add(&map->stale,
                  (texel_rect){(int32_t)(fmax(low[0], 0) * width), (int32_t)(fmax(low[1], 0) * height),
                               (int32_t)ceil(fmin(high[0], 1) * width),
                               (int32_t)ceil(fmin(high[1], 1) * height)});
}

void lands_note_texels(lands *lands, const sward_event *event)
{
    land *land = lands_find(lands, event->surface);
    if (!land)
        return;
    for (int i = 0; i < LAND_MAPS; i++)
        map_texture_note(&land->maps[i], event);
    if (event->channel != SWARD_CHANNEL_TERRAIN)
        return;
    const sward_rect at = event->texels;
    stale_add(&land->patches.stale, (texel_rect){at.x0, at.z0, at.x1, at.z1});
    const float *last = land->looks.last_sample;
    note_clearing(land, (double[]){(at.x0 - 1.0) / last[0], (at.z0 - 1.0) / last[1]},
                  (double[]){(double)at.x1 / last[0], (double)at.z1 / last[1]});
}

static void note_volume(lands *lands, const sward_clearing *clearing)
{
    for (land *land = lands_next(lands, NULL); land; land = lands_next(lands, land)) {
        if (land->is_sector)
            continue;
        double low[2], high[2];
        for (int axis = 0; axis < 2; axis++) {
            const double start = land->origin[2 * axis], size_m = land->patches.layout.size_m[axis];
            low[axis] = (clearing->low[2 * axis] - start) / size_m;
            high[axis] = (clearing->high[2 * axis] - start) / size_m;
        }
        note_clearing(land, low, high);
    }
}

/* Only the ground under volumes that came, went or changed is worked out again. */
static sward_status review_clearings(lands *lands, const sward_scene *scene, sward_error *error)
{
    const sward_clearing *known = (const void *)lands->clearings.data;
    const size_t known_count = lands->clearings.size / sizeof *known;
    buffer found = {0};
    size_t at = 0;
    uint32_t volume;
    for (size_t i = 0; (volume = sward_scene_id(scene, SWARD_KIND_VOLUME, i)); i++) {
        sward_clearing clearing = {.size = sizeof clearing};
        if (!sward_scene_clearing(scene, volume, &clearing))
            continue;
        put_bytes(&found, &clearing, sizeof clearing);
        while (at < known_count && known[at].volume < volume)
            note_volume(lands, &known[at++]);
        if (at < known_count && known[at].volume == volume && known[at].revision == clearing.revision)
            at++;
        else
            note_volume(lands, &clearing);
    }
    while (at < known_count)
        note_volume(lands, &known[at++]);
    if (found.failed) {
        buffer_free(&found);
        return out_of_memory(error);
    }
    buffer_free(&lands->clearings);
    lands->clearings = found;
    return SWARD_OK;
}

static land *lands_add(lands *lands, uint32_t surface, bool is_sector)
{
    land *land = malloc(sizeof *land);
    if (!land)
        return NULL;
    *land = (struct land){
        .entry.key = {surface, 0}, .surface = surface, .is_sector = is_sector, .patches.surface = surface};
    for (int i = 0; i < LAND_MAPS; i++)
        land->maps[i] = (map_texture){.surface = surface, .unit = (texture_unit)i};
    table_add(&lands->by_surface, &land->entry);
    return land;
}

static void lands_remove(lands *lands, land *land)
{
    table_remove(&lands->by_surface, &land->entry);
    for (int i = 0; i < LAND_MAPS; i++)
        map_texture_free(&land->maps[i]);
    patch_tree_free(&land->patches);
    glDeleteBuffers(1, &land->block);
    free(land);
}

static void review_maps(land *land, uploader *uploader, bool level_has_clearings)
{
    setting_numbers((settings){uploader->scene, SWARD_KIND_SURFACE, land->surface}, "origin", land->origin);
    for (int i = 0; i < LAND_MAPS; i++)
        map_texture_review(&land->maps[i], uploader, level_has_clearings && !land->is_sector);
    if (land->is_sector)
        return;
    const bool has_moved = memcmp(land->origin, land->patches.origin, sizeof land->origin) != 0;
    patch_tree_review(&land->patches, uploader->scene);
    if (has_moved || !land->patches.root)
        note_clearing(land, (double[]){0, 0}, (double[]){1, 1});
}

static void review_looks(land *land, const sward_scene *scene)
{
    static const char *const bare_names[] = {"bare-colour", "bare-colour-2", "bare-colour-3",
                                             "bare-colour-4"};
    const settings surface = {scene, SWARD_KIND_SURFACE, land->surface};
    double chunk_m[3], toward[3];
    setting_numbers(surface, "chunk-size", chunk_m);
    land->chunk_m = chunk_m[0];
    setting_numbers(surface, "wind-direction", toward);
    const double length = hypot(toward[0], toward[1]);
    land->wind_speed = length > 0 ? setting_number(surface, "wind-speed") : 0;

    land_block *looks = &land->looks;
    looks->wind_strength = (float)(land->wind_speed / (land->wind_speed + HALF_BENDING_WIND));
    looks->detail_distance_m = setting_number(surface, "detail-distance");
    looks->draw_distance_m = setting_number(surface, "draw-distance");
    looks->other_diagonal = setting_number(surface, "diagonal");
    looks->altitudes_m[0] = setting_or(surface, "min-altitude", -1e9F);
    looks->altitudes_m[1] = setting_or(surface, "max-altitude", 1e9F);
    looks->least_upward = cosf(setting_or(surface, "max-slope", 180) * (float)M_PI / 180);
    setting_colour(surface, "living-colour", looks->living_colour);
    setting_colour(surface, "dead-colour", looks->dead_colour);
    for (size_t i = 0; i < COUNT_OF(bare_names); i++)
        setting_colour(surface, bare_names[i], looks->bare_colours[i]);
    looks->grows = setting_number(surface, "density") > 0;
    sward_grid atlas;
    sward_scene_grid(scene, land->surface, SWARD_CHANNEL_DENSITY, &atlas);
    for (int axis = 0; axis < 2; axis++) {
        const int32_t texels = max_i32(axis ? atlas.height : atlas.width, 1);
        looks->map_span[axis] = land->is_sector ? (float)texels : (float)land->patches.layout.size_m[axis];
        looks->cell_m[axis] = land->patches.cell_m[axis];
        looks->last_sample[axis] = (float)(land->patches.layout.samples[axis] - 1);
        looks->wind_direction[axis] = length > 0 ? (float)(toward[axis] / length) : 1;
    }
}

sward_status lands_review(lands *lands, uploader *uploader, sward_error *error)
{
    for (land *land = lands_next(lands, NULL), *next; land; land = next) {
        next = lands_next(lands, land);
        if (!sward_scene_name(uploader->scene, SWARD_KIND_SURFACE, land->surface) ||
            land->is_sector != sward_scene_is_sector(uploader->scene, land->surface))
            lands_remove(lands, land);
    }
    TRY(review_clearings(lands, uploader->scene, error));
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(uploader->scene, SWARD_KIND_SURFACE, i)); i++) {
        land *land = lands_find(lands, surface);
        land = land ? land : lands_add(lands, surface, sward_scene_is_sector(uploader->scene, surface));
        if (!land)
            return out_of_memory(error);
        review_maps(land, uploader, lands->clearings.size > 0);
        review_looks(land, uploader->scene);
    }
    return SWARD_OK;
}

sward_status lands_update(lands *lands, uploader *uploader, const sward_frame *frame, double time_before_s,
                          bool has_beat, sward_error *error)
{
    for (land *land = lands_next(lands, NULL); land; land = lands_next(lands, land)) {
        land_block *looks = &land->looks;
        for (int i = 0; i < 3; i++)
            looks->offset[i] = (float)(land->origin[i] - frame->eye[i]);
        for (int i = 0; i < 2; i++)
            looks->gust_drift_m[i] = (float)fmod(
                GUST_PACE * land->wind_speed * (i == 0 ? frame->time_s : time_before_s), GUST_PERIOD_M);
        land->stomps = (sward_stomp_map){.size = sizeof land->stomps};
        if (frame->stomps && !land->is_sector)
            sward_stomps_map(frame->stomps, land->surface, NULL, &land->stomps);
        looks->stomp_texel_m = land->stomps.texel_m;
        block_write(&land->block, looks, sizeof *looks);

        for (int i = 0; i < LAND_MAPS; i++)
            TRY(map_texture_update(&land->maps[i], uploader, error));
        land->sways = has_beat && land->is_sector && land->maps[UNIT_DENSITY].painted;
        if (!land->is_sector)
            TRY(patch_tree_update(&land->patches, uploader, looks->offset, error));
    }
    return SWARD_OK;
}

void lands_free(lands *lands)
{
    for (land *land = lands_next(lands, NULL), *next; land; land = next) {
        next = lands_next(lands, land);
        lands_remove(lands, land);
    }
    table_free(&lands->by_surface);
    buffer_free(&lands->clearings);
}

unsigned land_bind(const land *land)
{
    static const unsigned if_painted[LAND_MAPS] = {[UNIT_DRYNESS] = FEATURE_DRYNESS_MAP,
                                                   [UNIT_WIND] = FEATURE_WIND_MAP,
                                                   [UNIT_LAYERS] = FEATURE_LAYERS,
                                                   [UNIT_CLEARINGS] = FEATURE_CLEARINGS};
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LAND, land->block);
    unsigned features = (land->is_sector ? FEATURE_SECTOR : 0U) | (land->sways ? FEATURE_BEAT : 0U);
    for (texture_unit unit = 0; unit < LAND_MAPS; unit++) {
        texture_bind(unit, land->maps[unit].texture);
        features |= land->maps[unit].painted ? if_painted[unit] : 0;
    }
    if (land->stomps.pages) {
        texture_bind(UNIT_STOMP_PAGES, land->stomps.pages);
        texture_bind(UNIT_STOMP_TILES, land->stomps.tiles);
        texture_bind(UNIT_STOMP_TILES_BEFORE, land->stomps.tiles_before);
    }
    return features;
}
