/* The shader programs. Each variant is compiled when it is first needed, and has only the features that it is
 * asked for, so what a level does not use costs nothing. */
#ifndef SWARD_RENDER_PROGRAMS_H
#define SWARD_RENDER_PROGRAMS_H

#include "render/gpu.h"
#include "render/view.h"

typedef enum subject {
    SUBJECT_PLANT,
    SUBJECT_GROUND,
    SUBJECT_SKY,
    SUBJECT_COUNT
} subject;

enum feature {
    FEATURE_DRYNESS_MAP = 1 << 0,
    FEATURE_WIND_MAP = 1 << 1,
    FEATURE_VOLUMES = 1 << 2,
    FEATURE_TEXTURE = 1 << 3,
    FEATURE_SETS = 1 << 4
};

/* What changes from one draw to the next. The rest is in blocks. */
typedef enum uniform {
    UNIFORM_TO_CLIP,
    UNIFORM_RUN_LENGTH,
    UNIFORM_PATCH,
    UNIFORM_MORPH,
    UNIFORM_VOLUMES,
    UNIFORM_VOLUME_COUNT,
    UNIFORM_COUNT
} uniform;

typedef struct program {
    GLuint name;
    GLint uniforms[UNIFORM_COUNT];
} program;

/* Zeroed is none yet. */
typedef struct programs {
    program variants[SUBJECT_COUNT][SHADING_COUNT][FEATURE_SETS];
} programs;

void programs_free(programs *programs);

/* The drawing of one view. */
typedef struct drawing {
    programs *programs;
    const camera *camera;
    view view;
    const program *program; /* the one in use */
    sward_render_counters counters;
} drawing;

sward_status drawing_use(drawing *drawing, subject subject, unsigned features, sward_error *error);

#endif
