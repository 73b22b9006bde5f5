/* Land: the GPU's copy of each surface but for its blades and its meshes. */
#ifndef SWARD_RENDER_LAND_H
#define SWARD_RENDER_LAND_H

#include "base/table.h"
#include "render/maps.h"
#include "render/patches.h"

#define LAND_MAPS (UNIT_CLEARINGS + 1)

/* The Land block of shaders/blocks.glsl. */
typedef struct land_block {
    float offset[3], detail_distance_m;
    float living_colour[3], draw_distance_m;
    float dead_colour[3], wind_strength;
    float bare_colours[4][4];
    float map_span[2], cell_m[2];
    float wind_direction[2], gust_drift_m[2];
    float last_sample[2], altitudes_m[2];
    float least_upward, other_diagonal, stomp_texel_m, grows;
} land_block;

typedef struct land {
    table_entry entry;
    uint32_t surface;
    bool is_sector;
    double origin[3];
    land_block looks;
    GLuint block;
    double wind_speed;
    map_texture maps[LAND_MAPS]; /* by texture_unit */

    /* A terrain's. */
    double chunk_m;
    patch_tree patches;
    sward_stomp_map stomps; /* without pages while it is all at rest */

    /* A sector's. */
    uint64_t plots_revision; /* changes when any of its roots may have come to lie elsewhere in its maps */
    bool sways;              /* to the beat of this frame or the one before */
} land;

/* Zeroed is none. */
typedef struct lands {
    table by_surface;
    buffer clearings; /* the level's sward_clearings as the maps have them, by rising id */
} lands;

/* NULL if there is none. */
land *lands_find(const lands *lands, uint32_t surface);

/* The land after `previous`, or the first if that is NULL. */
land *lands_next(const lands *lands, const land *previous);

void lands_note_texels(lands *lands, const sward_event *event);

/* Follows the scene's surfaces and their settings. */
sward_status lands_review(lands *lands, uploader *uploader, sward_error *error);

/* Makes every land ready to be drawn in one frame. `has_beat` is true if that or the one before has one. */
sward_status lands_update(lands *lands, uploader *uploader, const sward_frame *frame, double time_before_s,
                          bool has_beat, sward_error *error);

void lands_free(lands *lands);

/* Binds its block and maps, and returns the features that they call for. */
unsigned land_bind(const land *land);

#endif
