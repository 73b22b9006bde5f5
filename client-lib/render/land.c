#include "render/land.h"

#include "render/settings.h"

#include <stdlib.h>

/* The wind that bends grass half as far as any can, in metres a second. */
#define HALF_BENDING_WIND 7.0

static const struct {
    sward_channel channel;
    uint8_t neutral;
} map_channels[LAND_MAPS] = {
    [UNIT_DENSITY] = {SWARD_CHANNEL_DENSITY, 255}, [UNIT_DRYNESS] = {SWARD_CHANNEL_DRYNESS, 0},
    [UNIT_WIND] = {SWARD_CHANNEL_WIND, 128},       [UNIT_PRESETS] = {SWARD_CHANNEL_PRESETS, 0},
    [UNIT_COVER] = {SWARD_CHANNEL_COVER, 255},
};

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

void lands_note_texels(lands *lands, const sward_event *event)
{
    land *land = lands_find(lands, event->surface);
    if (!land)
        return;
    const texel_rect texels = {event->texels.x0, event->texels.z0, event->texels.x1, event->texels.z1};
    if (event->channel == SWARD_CHANNEL_TERRAIN)
        stale_add(&land->patches.stale, texels);
    for (int i = 0; i < LAND_MAPS; i++)
        if (event->channel == land->maps[i].channel)
            stale_add(&land->maps[i].stale, texels);
}

static land *lands_add(lands *lands, uint32_t surface)
{
    land *land = malloc(sizeof *land);
    if (!land)
        return NULL;
    *land = (struct land){.entry.key = {surface, 0}, .patches.surface = surface};
    for (int i = 0; i < LAND_MAPS; i++)
        land->maps[i] = (map_texture){.surface = surface, .channel = map_channels[i].channel};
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

static void review_land(land *land, uploader *uploader)
{
    const settings surface = {uploader->scene, SWARD_KIND_SURFACE, land->patches.surface};
    patch_tree_review(&land->patches, uploader->scene);
    const uint8_t default_preset = (uint8_t)setting_number(surface, "default-preset");
    for (int i = 0; i < LAND_MAPS; i++)
        map_texture_review(&land->maps[i], uploader,
                           i == UNIT_PRESETS ? default_preset : map_channels[i].neutral);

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
    setting_colour(surface, "bare-colour", looks->bare_colour);
    for (int axis = 0; axis < 2; axis++) {
        looks->size_m[axis] = (float)land->patches.layout.size_m[axis];
        looks->cell_m[axis] = land->patches.cell_m[axis];
        looks->last_sample[axis] = (float)(land->patches.layout.samples[axis] - 1);
        looks->wind_direction[axis] = length > 0 ? (float)(toward[axis] / length) : 1;
    }
}

sward_status lands_review(lands *lands, uploader *uploader, sward_error *error)
{
    for (land *land = lands_next(lands, NULL), *next; land; land = next) {
        next = lands_next(lands, land);
        if (!sward_scene_name(uploader->scene, SWARD_KIND_SURFACE, land->patches.surface))
            lands_remove(lands, land);
    }
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(uploader->scene, SWARD_KIND_SURFACE, i)); i++) {
        land *land = lands_find(lands, surface);
        land = land ? land : lands_add(lands, surface);
        if (!land)
            return out_of_memory(error);
        review_land(land, uploader);
    }
    return SWARD_OK;
}

sward_status lands_update(lands *lands, uploader *uploader, const camera *camera, double time_s,
                          sward_error *error)
{
    for (land *land = lands_next(lands, NULL); land; land = lands_next(lands, land)) {
        land_block *looks = &land->looks;
        for (int i = 0; i < 3; i++)
            looks->offset[i] = (float)(land->patches.origin[i] - camera->eye[i]);
        for (int i = 0; i < 2; i++)
            looks->gust_drift[i] =
                (float)fmod(looks->wind_direction[i] * land->wind_speed * time_s, GUST_PERIOD_M);
        block_write(&land->block, looks, sizeof *looks);

        for (int i = 0; i < LAND_MAPS; i++)
            TRY(map_texture_update(&land->maps[i], uploader, error));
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
}

unsigned land_bind(const land *land)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LAND, land->block);
    for (texture_unit unit = 0; unit < LAND_MAPS; unit++)
        texture_bind(unit, land->maps[unit].texture);
    return (land->maps[UNIT_DRYNESS].painted ? FEATURE_DRYNESS_MAP : 0U) |
           (land->maps[UNIT_WIND].painted ? FEATURE_WIND_MAP : 0U);
}
