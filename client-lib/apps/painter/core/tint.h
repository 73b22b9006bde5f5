/* The overlay: a channel's chart, laid over the terrains around the camera's pivot, and over meshes. */
#ifndef SWARD_PAINTER_TINT_H
#define SWARD_PAINTER_TINT_H

#include "apps/painter/core/tint_meshes.h"

#define NO_TINT (-1)
#define TINT_MOST_TERRAINS 16

/* The part of one terrain that is covered. */
typedef struct tint_sheet {
    uint32_t surface;
    double part[4]; /* as for a chart */
    bool has_heights, has_chart;
    GLuint heights, chart;
} tint_sheet;

typedef struct tint {
    int channel;
    GLuint sheet_program, mesh_program, vertex_array;
    tint_meshes meshes;
    tint_sheet sheets[TINT_MOST_TERRAINS];
    buffer staging;
} tint;

void tint_note(tint *tint, const sward_event *event);
void tint_set_channel(tint *tint, int channel);

/* For a context that has gone. */
void tint_forget(tint *tint);

/* Over the picture that `renderer` has just drawn of that camera. */
sward_status tint_draw(tint *tint, const sward_scene *scene, const camera *camera,
                       const sward_renderer *renderer, sward_error *error);

#endif
