/* Everything that one chunk's blades depend on, copied out of a level into one block without pointers.
 *
 * The block can go to any thread while the level moves on. Its hash is the chunk's input key: it changes
 * only if something within the chunk's reach did, and it comes back when an edit is undone. */
#ifndef SWARD_PLACEMENT_INPUTS_H
#define SWARD_PLACEMENT_INPUTS_H

#include "model/layout.h"
#include "model/level.h"

/* Items that follow the header in the block. */
typedef struct inputs_list {
    uint32_t offset, count;
} inputs_list;

/* The part of a layer that the chunk reads. If its samples are all alike, it is one sample and zeros. */
typedef struct window {
    sample_axis axes[2];
    texel_rect texels;
    inputs_list samples;
} window;

/* The maps that are filtered, in the order that volumes act on them. */
typedef enum influence {
    INFLUENCE_DENSITY,
    INFLUENCE_HEIGHT,
    INFLUENCE_DRYNESS,
    INFLUENCE_COVER,
    INFLUENCE_COUNT
} influence;

/* A species' shape, in the steps that records count in. */
typedef enum trait {
    TRAIT_HEIGHT,
    TRAIT_HEIGHT_VARIATION,
    TRAIT_WIDTH,
    TRAIT_WIDTH_VARIATION,
    TRAIT_LEAN,
    TRAIT_LEAN_VARIATION,
    TRAIT_COUNT
} trait;

typedef struct species_input {
    uint32_t id;
    float traits[TRAIT_COUNT];
} species_input;

/* Where the preset is `preset` and a candidate's lot, of 0..65535, is at least `least_lot`, `species` (a
 * place in the chunk's list) grows, unless a later entry says otherwise. */
typedef struct mix_input {
    int32_t preset, least_lot, species;
} mix_input;

typedef struct segment_input {
    float x0, z0, x1, z1;
} segment_input;

/* In the surface's local metres. */
typedef struct volume_input {
    uint32_t shape, mode;
    uint32_t acts_on; /* a bit for each influence */
    float values[INFLUENCE_COVER];
    float centre[3], axes[3][3], half_m[3], blend_m;
    inputs_list segments; /* those of an outline that matter to this chunk */
} volume_input;

/* The facet that a sector's chunk is. */
typedef struct facet_input {
    float at[3], axes[3][3]; /* of its mesh, from the sector's origin */
    float corner[3];         /* the low corner of that mesh, along its own axes */
    float upright, least_up; /* nothing grows where the normal's Y is less */
    inputs_list vertices, triangles;
} facet_input;

/* Every member is 4 bytes wide, so there is no padding to hash. */
typedef struct chunk_inputs {
    uint32_t size; /* of the whole block */
    uint32_t algorithm, seed, candidates;
    int32_t chunk_x, chunk_z; /* on a sector: 0, and the facet's number in its mesh */
    float chunk_m, size_m[2];
    float survival; /* takes the whole number of candidates down to the exact density */
    float pull_m, clump_m, clumping;
    float max_gradient_squared, min_altitude_m, max_altitude_m;
    uint32_t sample_type, diagonal;
    height_scale height_scale;
    window heights, presets, influences[INFLUENCE_COUNT];
    inputs_list species, mixes, volumes;
    inputs_list facet; /* one on a sector, unless nothing can grow there */
} chunk_inputs;

/* Allocates `*inputs`, to be freed with free(). SWARD_NOT_READY means that tiles are wanted. */
sward_status chunk_inputs_gather(const level *level, const surface *surface, uint32_t chunk_number,
                                 chunk_inputs **inputs, sward_error *error);

static inline hash128 chunk_inputs_key(const chunk_inputs *inputs)
{
    return hash_bytes(inputs, inputs->size);
}

static inline const void *inputs_items(const chunk_inputs *inputs, inputs_list items)
{
    return (const uint8_t *)inputs + items.offset;
}

#endif
