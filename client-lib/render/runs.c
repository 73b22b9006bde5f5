#include "render/runs.h"

#include "render/settings.h"

#include <stdlib.h>

static gpu_run *run_of(table_entry *entry)
{
    return entry ? CONTAINER_OF(entry, gpu_run, entry) : NULL;
}

gpu_run *gpu_runs_next(const gpu_runs *runs, const gpu_run *previous)
{
    return run_of(table_next(&runs->all, previous ? &previous->entry : NULL));
}

void gpu_runs_init(gpu_runs *runs)
{
    *runs = (gpu_runs){0};
    list_init(&runs->stale);
}

static void remove_run(gpu_runs *runs, gpu_run *run)
{
    table_remove(&runs->all, &run->entry);
    list_remove(&run->stale_link);
    glDeleteBuffers(2, (GLuint[]){run->buffer, run->roots.buffer});
    volume_list_free(&run->volumes);
    free(run);
}

void gpu_runs_free(gpu_runs *runs)
{
    for (gpu_run *run = gpu_runs_next(runs, NULL), *next; run; run = next) {
        next = gpu_runs_next(runs, run);
        remove_run(runs, run);
    }
    table_free(&runs->all);
}

bool gpu_runs_note(gpu_runs *runs, const sward_event *event)
{
    const hash128 key = {(uint64_t)event->species << 32 | event->chunk, event->surface};
    gpu_run *run = run_of(table_find(&runs->all, key));
    if (!run) {
        run = malloc(sizeof *run);
        if (!run)
            return false;
        *run = (gpu_run){
            .entry.key = key, .surface = event->surface, .chunk = event->chunk, .species = event->species};
        list_init(&run->stale_link);
        table_add(&runs->all, &run->entry);
    }
    list_append(&runs->stale, &run->stale_link);
    if (run->stale_first >= run->stale_end) {
        run->stale_first = UINT32_MAX;
        run->stale_end = 0;
    }
    if (event->count > 0 && event->first < run->stale_first)
        run->stale_first = event->first;
    if (event->count > 0 && event->first + event->count > run->stale_end)
        run->stale_end = event->first + event->count;
    run->count = event->total;
    return true;
}

static void measure_run(gpu_run *run, const sward_gpu_blade *blades)
{
    box roots = EMPTY_BOX;
    int32_t tallest = 0, widest = 0;
    for (const sward_gpu_blade *blade = blades; blade < blades + run->count; blade++) {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            roots.low[i] = glm_min(roots.low[i], blade->root[i]);
            roots.high[i] = glm_max(roots.high[i], blade->root[i]);
        }
        tallest = max_i32(tallest, blade->height);
        widest = max_i32(widest, blade->width);
    }
    run->extent =
        (extent){roots, (float)tallest / SWARD_HEIGHT_STEPS_PER_M, (float)widest / SWARD_WIDTH_STEPS_PER_M};
}

static sward_status gather_volumes(gpu_run *run, const sward_scene *scene, sward_error *error)
{
    double origin[3];
    setting_numbers((settings){scene, SWARD_KIND_SURFACE, run->surface}, "origin", origin);
    return volume_list_gather(&run->volumes, scene, origin, &run->extent.roots, error);
}

/* Stages `count` records of the run. */
static sward_status stage_blades(const gpu_run *run, uploader *uploader, uint32_t first, uint32_t count,
                                 sward_gpu_blade **blades, sward_error *error)
{
    *blades = uploader_stage(uploader, count * sizeof **blades);
    if (!*blades)
        return out_of_memory(error);
    return sward_scene_read_blades(uploader->scene, run->surface, run->chunk, run->species, first, count,
                                   *blades, error);
}

/* All of the run is read, so that its bounds shrink as well as grow. */
static sward_status update_run(gpu_run *run, uploader *uploader, sward_error *error)
{
    sward_gpu_blade *blades;
    TRY(stage_blades(run, uploader, 0, run->count, &blades, error));
    measure_run(run, blades);
    sward_scene_run_tiers(uploader->scene, run->surface, run->chunk, run->species, run->tier_ends);
    return gather_volumes(run, uploader->scene, error);
}

static sward_status upload_roots(gpu_run *run, const root_source *source, sward_error *error)
{
    root_place *places = uploader_stage(source->uploader, run->count * sizeof *places);
    if (!places)
        return out_of_memory(error);
    roots_read(source, run->chunk, run->species, run->count, places);
    root_buffer_fill(&run->roots, source, run->revision, places, run->count);
    return SWARD_OK;
}

sward_status gpu_run_upload(gpu_run *run, const root_source *source, sward_error *error)
{
    uploader *uploader = source->uploader;
    if (run->count > run->capacity) {
        /* A run that has outgrown its buffer is being painted, and will likely grow again. */
        run->capacity = run->count + run->count / (run->capacity ? 2 : 16);
        run->stale_first = 0;
        run->stale_end = run->count;
        vertices_reserve(&run->buffer, run->capacity * sizeof(sward_gpu_blade));
    }
    const uint32_t first = run->stale_first;
    const uint32_t end = run->stale_end < run->count ? run->stale_end : run->count;
    if (first < end) {
        sward_gpu_blade *blades;
        TRY(stage_blades(run, uploader, first, end - first, &blades, error));
        glBindBuffer(GL_ARRAY_BUFFER, run->buffer);
        upload_range(uploader, GL_ARRAY_BUFFER, first * sizeof *blades, (end - first) * sizeof *blades,
                     blades);
    }
    run->stale_first = run->stale_end = 0;
    return root_buffer_is_stale(&run->roots, source->land, run->revision) ? upload_roots(run, source, error)
                                                                          : SWARD_OK;
}

sward_status gpu_runs_update(gpu_runs *runs, uploader *uploader, sward_error *error)
{
    list_for_each (link, &runs->stale) {
        gpu_run *run = CONTAINER_OF(link, gpu_run, stale_link);
        run->revision = ++runs->revision;
        if (run->count == 0) {
            remove_run(runs, run);
            continue;
        }
        TRY(update_run(run, uploader, error));
        list_remove(link);
    }
    return SWARD_OK;
}

uint32_t gpu_run_prefix(const gpu_run *run, float rank)
{
    int tier = 0;
    while (tier < RUN_TIER_COUNT - 1 && rank > tier_rank(tier))
        tier++;
    const uint32_t first = tier > 0 ? run->tier_ends[tier - 1] : 0;
    const float share = fminf(1, (rank - tier_rank(tier - 1)) / (tier_rank(tier) - tier_rank(tier - 1)));
    return first + (uint32_t)ceilf(share * (float)(run->tier_ends[tier] - first));
}

sward_status gpu_runs_review(gpu_runs *runs, const sward_scene *scene, sward_error *error)
{
    for (gpu_run *run = gpu_runs_next(runs, NULL); run; run = gpu_runs_next(runs, run))
        TRY(gather_volumes(run, scene, error));
    return SWARD_OK;
}
