#include "render/batches.h"

#include "render/plants.h"

#include <stdlib.h>
#include <string.h>

#define SLICE_RANK (BATCH_MOST_RANK / BATCH_SLICES)

static batch *batch_of(table_entry *entry)
{
    return entry ? CONTAINER_OF(entry, batch, entry) : NULL;
}

batch *batches_next(const batches *batches, const batch *previous)
{
    return batch_of(table_next(&batches->all, previous ? &previous->entry : NULL));
}

static void remove_batch(batches *batches, batch *batch)
{
    table_remove(&batches->all, &batch->entry);
    glDeleteBuffers(2, (GLuint[]){batch->buffer, batch->roots.buffer});
    volume_list_free(&batch->volumes);
    free(batch);
}

void batches_free(batches *batches)
{
    for (batch *batch = batches_next(batches, NULL), *next; batch; batch = next) {
        next = batches_next(batches, batch);
        remove_batch(batches, batch);
    }
    table_free(&batches->all);
}

static uint32_t chunks_across(const land *land)
{
    return land->is_sector ? BATCH_SIDE : (uint32_t)ceil(land->patches.layout.size_m[0] / land->chunk_m);
}

static void find_middle(batch *batch, const land *land, const sward_scene *scene)
{
    const uint32_t across = chunks_across(land);
    const uint32_t column = batch->square % across * BATCH_SIDE, row = batch->square / across * BATCH_SIDE;
    box bounds = EMPTY_BOX;
    for (uint32_t i = 0; i < COUNT_OF(batch->runs); i++) {
        double corners[2][3];
        const uint32_t x = column + i % BATCH_SIDE, z = row + i / BATCH_SIDE;
        if (x >= across ||
            !sward_scene_chunk_bounds(scene, land->surface, z * across + x, corners[0], corners[1]))
            continue;
        for (int end = 0; end < 2; end++)
            box_include(&bounds, (vec3){(float)(corners[end][0] - land->origin[0]),
                                        (float)(corners[end][1] - land->origin[1]),
                                        (float)(corners[end][2] - land->origin[2])});
    }
    glm_vec3_center(bounds.low, bounds.high, batch->middle);
}

static bool enlist(batches *batches, gpu_run *run, const land *land)
{
    const uint32_t across = chunks_across(land);
    const uint32_t column = run->chunk % across, row = run->chunk / across;
    const uint32_t square = row / BATCH_SIDE * across + column / BATCH_SIDE;
    const hash128 key = {(uint64_t)run->species << 32 | square, run->surface};
    batch *batch = batch_of(table_find(&batches->all, key));
    if (!batch) {
        batch = malloc(sizeof *batch);
        if (!batch)
            return false;
        *batch = (struct batch){
            .entry.key = key, .surface = run->surface, .species = run->species, .square = square};
        table_add(&batches->all, &batch->entry);
    }
    batch->runs[row % BATCH_SIDE * BATCH_SIDE + column % BATCH_SIDE] = run;
    return true;
}

/* Returns whether its runs have changed. */
static bool measure(batch *batch)
{
    uint64_t revisions[COUNT_OF(batch->runs)] = {0};
    batch->run_count = 0;
    batch->blade_count = 0;
    batch->extent = (extent){.roots = EMPTY_BOX};
    for (size_t i = 0; i < COUNT_OF(batch->runs); i++) {
        const gpu_run *run = batch->runs[i];
        if (!run)
            continue;
        revisions[i] = run->revision;
        batch->run_count++;
        batch->blade_count += run->count;
        box_add(&batch->extent.roots, &run->extent.roots);
        batch->extent.tallest_m = fmaxf(batch->extent.tallest_m, run->extent.tallest_m);
        batch->extent.widest_m = fmaxf(batch->extent.widest_m, run->extent.widest_m);
    }
    const uint64_t before = batch->revision;
    batch->revision = hash_bytes(revisions, sizeof revisions).low;
    return batch->revision != before;
}

sward_status batches_review(batches *batches, const gpu_runs *runs, const lands *lands,
                            const sward_scene *scene, bool settings_changed, sward_error *error)
{
    if (batches->runs_revision == runs->revision && !settings_changed)
        return SWARD_OK;
    for (batch *batch = batches_next(batches, NULL); batch; batch = batches_next(batches, batch))
        memset(batch->runs, 0, sizeof batch->runs);
    for (gpu_run *run = gpu_runs_next(runs, NULL); run; run = gpu_runs_next(runs, run)) {
        /* Blades can outlast their surface by a few messages. */
        const land *land = lands_find(lands, run->surface);
        if (land && !enlist(batches, run, land))
            return out_of_memory(error);
    }
    for (batch *batch = batches_next(batches, NULL), *next; batch; batch = next) {
        next = batches_next(batches, batch);
        const bool changed = measure(batch);
        if (batch->run_count == 0) {
            remove_batch(batches, batch);
        } else if (changed || settings_changed) {
            const land *land = lands_find(lands, batch->surface);
            find_middle(batch, land, scene);
            TRY(volume_list_gather(&batch->volumes, scene, land->origin, &batch->extent.roots, error));
        }
    }
    batches->runs_revision = runs->revision;
    return SWARD_OK;
}

static uint32_t slice_end(const gpu_run *run, uint32_t slices)
{
    return run ? gpu_run_prefix(run, (float)slices * SLICE_RANK) : 0;
}

/* Puts the run's blades of each slice at `next` of that slice, and moves that on. */
static void merge_run(const gpu_run *run, const sward_gpu_blade *blades, uint32_t slices, uint32_t *next,
                      ranked_blade *merged)
{
    /* Tiers end where slices do. */
    int tier = 0;
    for (uint32_t slice = 0, i = 0; slice < slices; slice++) {
        tier += (float)slice * SLICE_RANK >= tier_rank(tier);
        const uint32_t first = tier > 0 ? run->tier_ends[tier - 1] : 0, end = slice_end(run, slice + 1);
        const float least = tier_rank(tier - 1);
        const float step = i < end ? (tier_rank(tier) - least) / (float)(run->tier_ends[tier] - first) : 0;
        ranked_blade *to = merged + next[slice];
        next[slice] += end - i;
        for (; i < end; i++, to++) {
            to->blade = blades[i];
            to->rank = least + step * ((float)(i - first) + 0.5F);
        }
    }
}

static sward_status refill(batch *batch, uploader *uploader, uint32_t slices, sward_error *error)
{
    uint32_t next[BATCH_SLICES], total = 0;
    batch->filled_slices = 0;
    batch->roots.blades_revision = 0;
    for (uint32_t slice = 0; slice < slices; slice++) {
        next[slice] = total;
        total = 0;
        for (size_t i = 0; i < COUNT_OF(batch->runs); i++)
            total += slice_end(batch->runs[i], slice + 1);
        batch->slice_ends[slice] = total;
    }
    ranked_blade *merged = uploader_stage(uploader, (total + 1) * (sizeof *merged + sizeof(sward_gpu_blade)));
    if (!merged)
        return out_of_memory(error);
    sward_gpu_blade *read = (void *)(merged + total);
    for (size_t i = 0; i < COUNT_OF(batch->runs); i++) {
        const gpu_run *run = batch->runs[i];
        if (!run)
            continue;
        TRY(sward_scene_read_blades(uploader->scene, run->surface, run->chunk, run->species, 0,
                                    slice_end(run, slices), read, error));
        merge_run(run, read, slices, next, merged);
    }
    if (total > batch->capacity) {
        batch->capacity = total + total / 8;
        vertices_reserve(&batch->buffer, batch->capacity * sizeof *merged);
    }
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    if (total > 0)
        upload_range(uploader, GL_ARRAY_BUFFER, 0, total * sizeof *merged, merged);
    batch->filled_slices = slices;
    batch->filled_revision = batch->revision;
    return SWARD_OK;
}

/* In the order that refill gave the blades. */
static sward_status refill_roots(batch *batch, const root_source *source, sward_error *error)
{
    const uint32_t slices = batch->filled_slices, total = batch->slice_ends[slices - 1];
    root_place *merged = uploader_stage(source->uploader, 2 * (total + 1) * sizeof *merged);
    if (!merged)
        return out_of_memory(error);
    root_place *read = merged + total;
    uint32_t next[BATCH_SLICES] = {0};
    memcpy(next + 1, batch->slice_ends, (slices - 1) * sizeof *next);
    for (size_t i = 0; i < COUNT_OF(batch->runs); i++) {
        const gpu_run *run = batch->runs[i];
        if (!run)
            continue;
        roots_read(source, run->chunk, run->species, slice_end(run, slices), read);
        for (uint32_t slice = 0, at = 0; slice < slices; slice++)
            for (const uint32_t end = slice_end(run, slice + 1); at < end; at++)
                merged[next[slice]++] = read[at];
    }
    root_buffer_fill(&batch->roots, source, batch->revision, merged, total);
    return SWARD_OK;
}

sward_status batch_fill(batch *batch, const root_source *source, float rank, uint32_t *count,
                        sward_error *error)
{
    uploader *uploader = source->uploader;
    const uint32_t slices = (uint32_t)glm_clamp(ceilf(rank / SLICE_RANK), 1, BATCH_SLICES);
    /* An eye that has come nearer will likely come nearer still, so it gets slices to spare. */
    if (batch->filled_revision != batch->revision)
        TRY(refill(batch, uploader, slices, error));
    else if (batch->filled_slices < slices)
        TRY(refill(batch, uploader, (uint32_t)min_i32((int32_t)(slices + slices / 2), BATCH_SLICES), error));
    if (root_buffer_is_stale(&batch->roots, source->land, batch->revision))
        TRY(refill_roots(batch, source, error));
    *count = batch->slice_ends[slices - 1];
    return SWARD_OK;
}
