/* Plants: the GPU's copy of each species, and the colour that each preset has from afar. */
#ifndef SWARD_RENDER_PLANTS_H
#define SWARD_RENDER_PLANTS_H

#include "render/forms.h"
#include "render/programs.h"

#define MOST_SPECIES 255

typedef struct plant {
    uint32_t species;
    sward_form form;
    uint64_t revision;
    struct index_range levels[DETAIL_LEVELS];
    float reach; /* see form_mesh */
    GLuint vertex_array, vertices, indices, block;
    GLuint texture;        /* 0 if it has none */
    vec3 texture_colour;   /* the mean of what is not cut out */
    vec3 colour_from_afar; /* linear */
} plant;

/* Zeroed is none. */
typedef struct plants {
    size_t count;
    plant all[MOST_SPECIES];
    GLuint palette; /* a texel for each preset byte: the square root of its colour, and whether it grows */
} plants;

/* Follows the scene's species and presets. Pointers to plants do not outlast it. */
sward_status plants_review(plants *plants, uploader *uploader, sward_error *error);

/* NULL if there is none. */
const plant *plants_find(const plants *plants, uint32_t species);

void plants_free(plants *plants);

/* A blade away from its run, whose place in that no longer tells its rank. */
typedef struct ranked_blade {
    sward_gpu_blade blade;
    float rank;
} ranked_blade;

/* Binds the plant with a buffer of sward_gpu_blade, or of ranked_blade, and returns the features that it
 * calls for. */
unsigned plant_bind(const plant *plant, GLuint blades, bool ranked);

#endif
