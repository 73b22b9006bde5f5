/* The host's lights. */
#ifndef SWARD_RENDER_LIGHTS_H
#define SWARD_RENDER_LIGHTS_H

#include "render/programs.h"

/* Zeroed is none. */
typedef struct lights {
    GLuint block, shadow_map;
    unsigned features; /* that they call for */
    bool has_sun;
    sward_light sun; /* the one that takes the place of the level's */
} lights;

sward_status lights_update(lights *lights, const sward_frame *frame, sward_error *error);
void lights_bind(const lights *lights);
void lights_free(lights *lights);

#endif
