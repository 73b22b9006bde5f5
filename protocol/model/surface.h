/* A surface: what grass grows on, with all its maps. layout.h has its geometry. */
#ifndef SWARD_MODEL_SURFACE_H
#define SWARD_MODEL_SURFACE_H

#include "model/species.h"
#include "model/wash.h"
#include "sward/brush.h"

#define CONTROL_CHANNELS 4
#define PAINTED_CHANNELS (SWARD_CHANNEL_PRESETS + 1)
#define GROUND_LAYERS (SWARD_CHANNEL_COUNT - SWARD_CHANNEL_GROUND_0)

#define CHUNK_MAX_CANDIDATES (1 << 18)

/* The most samples of any layer that may lie along the side of one chunk. */
#define CHUNK_MAX_SAMPLES 2048

enum surface_attachment {
    SURFACE_PALETTE, /* a palette with at least every byte that the preset map holds */
    SURFACE_PLOTS,   /* a plot_map of the tiles that a sector's meshes have ever had */
    SURFACE_ATTACHMENTS
};

typedef enum surface_kind {
    SURFACE_TERRAIN,
    SURFACE_SECTOR
} surface_kind;

typedef struct surface {
    entity entity;
    uint32_t kind; /* a surface_kind */

    double origin[3], size_m[2], height_range_m[2], nodata, chunk_m;
    uint32_t diagonal;
    double upright, texel_m;

    double density, max_slope, min_altitude_m, max_altitude_m, clump_m, clumping;
    int64_t seed, default_preset;

    double wind_speed, wind_direction[2], draw_distance_m, detail_distance_m;
    double living_colour[3], dead_colour[3], bare_colour[3], other_bare_colours[3][3];

    bool needs_bake, follow;

    int64_t map_size[2]; /* for maps yet to be made; 0 for automatic */
    int64_t map_id;      /* 0 while there is no control map */
    bool map_linked;
    int64_t living_layers, dead_layers; /* one bit for each ground layer */

    layer channels[SWARD_CHANNEL_COUNT];
    wash_stack *washes[PAINTED_CHANNELS]; /* NULL where no stroke is open */
    struct sector *sector;                /* of a sector, once its level is sealed */
} surface;

extern const entity_class surface_class;

static inline bool surface_is_sector(const surface *surface)
{
    return surface->kind == SURFACE_SECTOR;
}

/* By surface_kind, then NULL. */
extern const char *const surface_kind_names[];

/* Whether a setting means anything to a surface of this kind. */
static inline bool surface_has_field(const surface *surface, const field *field)
{
    return !(field->flags & (surface_is_sector(surface) ? FIELD_OF_TERRAINS : FIELD_OF_SECTORS));
}

/* By sward_channel, then NULL. */
extern const char *const channel_names[];

/* The groups of channels that are imported and exported together. */
typedef enum map_kind {
    MAP_CONTROL,
    MAP_PRESETS,
    MAP_GROUND
} map_kind;

/* By map_kind, then NULL. */
extern const char *const map_names[];

/* The byte that a channel has where there is no map. */
uint8_t surface_neutral(const surface *surface, sward_channel channel);

/* The shape that a painted channel has, or that its first stroke will give it. */
layer_shape surface_map_shape(const surface *surface, sward_channel channel);

/* The seed of a new surface. */
uint32_t surface_seed_for(const char *name);

/* Every preset that may grow on the surface. */
palette surface_palette(const surface *surface);

/* Adds the bytes that a preset map holds. False if tiles are evicted. */
bool palette_add_map(palette *palette, const layer *map);

/* Whether all of its palette exists, and grows few enough species. */
sward_status surface_check_presets(const surface *surface, const struct level *level, sward_error *error);

/* Whether a channel can change blade records. */
static inline bool channel_places(sward_channel channel)
{
    return channel != SWARD_CHANNEL_WIND && channel < SWARD_CHANNEL_GROUND_0;
}

#endif
