/* The GPU's copy of each run of blades: a buffer with room to spare, patched in place. */
#ifndef SWARD_RENDER_RUNS_H
#define SWARD_RENDER_RUNS_H

#include "base/list.h"
#include "base/table.h"
#include "render/volumes.h"

typedef struct gpu_run {
    table_entry entry;
    uint32_t surface, chunk, species;
    uint32_t count, capacity;
    GLuint buffer;

    list stale_link;
    uint32_t stale_first, stale_end;

    box roots; /* on its surface */
    float tallest_m, widest_m;
    volume_list volumes;
} gpu_run;

typedef struct gpu_runs {
    table all;
    list stale;
} gpu_runs;

void gpu_runs_init(gpu_runs *runs);
void gpu_runs_free(gpu_runs *runs);

/* Notes a SWARD_EVENT_BLADES. False if memory ran out. */
bool gpu_runs_note(gpu_runs *runs, const sward_event *event);

/* Uploads what was noted. */
sward_status gpu_runs_update(gpu_runs *runs, uploader *uploader, sward_error *error);

/* Finds the volumes of every run again. None may be stale. */
sward_status gpu_runs_review(gpu_runs *runs, const sward_scene *scene, sward_error *error);

/* The run after `previous`, or the first if that is NULL. */
gpu_run *gpu_runs_next(const gpu_runs *runs, const gpu_run *previous);

#endif
