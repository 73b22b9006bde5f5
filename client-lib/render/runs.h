/* The GPU's copy of each run of blades: a buffer with room to spare, patched in place. A run that is only
 * ever drawn in a batch gets none. */
#ifndef SWARD_RENDER_RUNS_H
#define SWARD_RENDER_RUNS_H

#include "base/list.h"
#include "base/table.h"
#include "render/roots.h"

/* What culling and shading need to know of some blades. */
typedef struct extent {
    box roots; /* on their surface */
    float tallest_m, widest_m;
} extent;

#define RUN_TIER_COUNT 4

typedef struct gpu_run {
    table_entry entry;
    uint32_t surface, chunk, species;
    uint32_t count, capacity;
    uint32_t tier_ends[RUN_TIER_COUNT]; /* see sward_scene_run_tiers */
    GLuint buffer;
    root_buffer roots;

    list stale_link;
    uint32_t stale_first, stale_end; /* the records that its buffer lacks */
    uint64_t revision;               /* no other run, or state of this one, has the same */

    extent extent;
    volume_list volumes;
} gpu_run;

typedef struct gpu_runs {
    table all;
    list stale;
    uint64_t revision; /* changes when any run does */
} gpu_runs;

void gpu_runs_init(gpu_runs *runs);
void gpu_runs_free(gpu_runs *runs);

/* Notes a SWARD_EVENT_BLADES. False if memory ran out. */
bool gpu_runs_note(gpu_runs *runs, const sward_event *event);

/* Measures the runs that were noted, and lets go of the empty ones. */
sward_status gpu_runs_update(gpu_runs *runs, uploader *uploader, sward_error *error);

/* Brings its buffers up to date. */
sward_status gpu_run_upload(gpu_run *run, const root_source *source, sward_error *error);

/* How many leading blades have a rank under `rank`; detail.h says what that is. */
uint32_t gpu_run_prefix(const gpu_run *run, float rank);

/* The rank at which each tier ends. */
static inline float tier_rank(int tier)
{
    return tier < 0 ? 0 : 1.0F / (float)(1 << 2 * (RUN_TIER_COUNT - 1 - tier));
}

/* Finds the volumes of every run again. None may be stale. */
sward_status gpu_runs_review(gpu_runs *runs, const sward_scene *scene, sward_error *error);

/* The run after `previous`, or the first if that is NULL. */
gpu_run *gpu_runs_next(const gpu_runs *runs, const gpu_run *previous);

#endif
