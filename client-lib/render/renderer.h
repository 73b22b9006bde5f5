/* The inside of a sward_renderer. renderer.c follows the scene and begins frames; passes.c draws them. */
#ifndef SWARD_RENDER_RENDERER_H
#define SWARD_RENDER_RENDERER_H

#include "render/grass.h"
#include "render/ground.h"
#include "render/lights.h"
#include "render/sun.h"

/* What motion vectors compare. */
typedef struct moment {
    camera camera;
    double time_s, beat, beat_strength;
} moment;

struct sward_renderer {
    uploader uploader;
    bool restores_state;
    bool is_behind, settings_stale;
    bool event_lost; /* for want of memory */

    sun sun;
    lights lights;
    lands lands;
    meshes meshes;
    plants plants;
    gpu_runs runs;
    batches batches;

    programs programs;
    ground_grid grid;
    GLuint noise, frame_block, view_block;

    /* Of the frame that last began. */
    bool has_begun, has_shadows;
    int32_t width, height;
    moment now, before;
    grass_plan plan;
    sward_render_counters counters;
};

#endif
