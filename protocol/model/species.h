/* Species, the kinds of plant; and presets, the weighted mixes of them. */
#ifndef SWARD_MODEL_SPECIES_H
#define SWARD_MODEL_SPECIES_H

#include "model/entity.h"
#include "model/plant.h"

/* The most that may grow on one surface, and so in one preset or chunk. */
#define SPECIES_PER_SURFACE 16
#define SPECIES_PER_LEVEL 255

typedef enum plant_form {
    FORM_BLADE,
    FORM_FLOWER,
    FORM_FERN,
    FORM_REED,
    FORM_MESH /* the user's own */
} plant_form;

typedef struct species {
    entity entity;
    double height_m, height_variation, width_m, width_variation, lean_degrees, lean_variation;
    uint32_t form; /* a plant_form */
    double root_colour[3], tip_colour[3], bloom_colour[3], curve, stiffness;
} species;

typedef struct preset_share {
    uint32_t species;
    uint32_t weight; /* in PRESET_WEIGHT_STEPS; never 0 */
} preset_share;

/* Its id is its byte in preset maps. */
typedef struct preset {
    entity entity;
} preset;

enum preset_attachment {
    PRESET_SHARES /* preset_shares, by rising species id */
};

#define PRESET_WEIGHT_STEPS 10000
#define PRESET_MAX_WEIGHT 1e5

extern const entity_class species_class, preset_class;

const preset_share *preset_shares(const preset *preset, size_t *count);

/* A set of preset bytes. */
typedef struct palette {
    uint8_t bits[32];
} palette;

static inline void palette_add(palette *palette, uint8_t byte)
{
    palette->bits[byte / 8] |= (uint8_t)(1U << byte % 8);
}

static inline bool palette_has(const palette *palette, uint32_t byte)
{
    return (palette->bits[byte / 8] >> byte % 8) & 1;
}

typedef struct species_set {
    size_t count;
    uint32_t ids[SPECIES_PER_SURFACE]; /* rising */
} species_set;

/* The species that the presets of a palette grow. False if they are too many. */
bool palette_species(const palette *palette, const catalog *presets, species_set *set);

#endif
