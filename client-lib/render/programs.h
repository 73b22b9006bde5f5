/* The shader programs. Each variant is compiled when it is first needed, and has only the features that it is
 * asked for, so what a level does not use costs nothing. */
#ifndef SWARD_RENDER_PROGRAMS_H
#define SWARD_RENDER_PROGRAMS_H

#include "base/table.h"
#include "render/gpu.h"
#include "render/view.h"

typedef enum subject {
    SUBJECT_PLANT,
    SUBJECT_GROUND,
    SUBJECT_MESH,
    SUBJECT_SKY,
    SUBJECT_COUNT
} subject;

enum feature {
    FEATURE_DRYNESS_MAP = 1 << 0,
    FEATURE_WIND_MAP = 1 << 1,
    FEATURE_VOLUMES = 1 << 2,
    FEATURE_TEXTURE = 1 << 3,
    FEATURE_STOMPS = 1 << 4,
    FEATURE_BATCH = 1 << 5,
    FEATURE_LAYERS = 1 << 6,
    FEATURE_CLEARINGS = 1 << 7,
    FEATURE_LAMPS = 1 << 8,
    FEATURE_OWN_SHADOWS = 1 << 9,
    FEATURE_HOST_SHADOWS = 1 << 10,
    FEATURE_RAW = 1 << 11,
    FEATURE_SECTOR = 1 << 12,
    FEATURE_BEAT = 1 << 13,
    FEATURE_MESH_SHADOWS = 1 << 14,
    FEATURE_ENRICHED_TEXTURE = 1 << 15
};

/* What changes from one draw to the next. The rest is in blocks. */
typedef enum uniform {
    UNIFORM_TIER_ENDS,
    UNIFORM_COARSENING,
    UNIFORM_PATCH,
    UNIFORM_MORPH,
    UNIFORM_VOLUMES,
    UNIFORM_VOLUME_COUNT,
    UNIFORM_COUNT
} uniform;

typedef struct program {
    table_entry entry;
    GLuint name;
    GLint uniforms[UNIFORM_COUNT];
} program;

/* Zeroed is none yet. */
typedef struct programs {
    table variants;
} programs;

void programs_free(programs *programs);

/* The drawing of one view in one pass. */
typedef struct drawing {
    programs *programs;
    const camera *camera;
    view view;
    sward_pass_type pass;
    unsigned features;      /* that all of it has */
    const program *program; /* the one in use */
    const view *mesh_shade; /* all that meshes can cast the sun's shadow on; NULL if they cast none */
    sward_render_counters counters;
} drawing;

/* The feature that shades by meshes, if their shadows may fall in a box that is moved by `offset`. */
static inline unsigned drawing_shade(const drawing *drawing, const box *box, const vec3 offset)
{
    return drawing->mesh_shade && view_sees(drawing->mesh_shade, box, offset) ? FEATURE_MESH_SHADOWS : 0U;
}

sward_status drawing_use(drawing *drawing, subject subject, unsigned features, sward_error *error);

#endif
