/* Opening a bake, and getting one chunk out of it. */
#include "runtime/runtime.h"

#include <stdlib.h>

/* A payload that stays open can be read even once a fetch has replaced it, but a process has few files. */
#define PAYLOADS_KEPT_OPEN 64

sward_runtime_options sward_runtime_defaults(void)
{
    return (sward_runtime_options){.size = sizeof(sward_runtime_options),
                                   .gpu_stride = sizeof(sward_gpu_blade)};
}

static bool stays_open(const sward_runtime *runtime, const supply *supply)
{
    return supply->valid && !supply->baked.head_only && supply - runtime->supplies < PAYLOADS_KEPT_OPEN;
}

static sward_status judge_supply(const level *level, const validation *validation, supply *supply,
                                 verdict *found, sward_error *error)
{
    const char *name = supply->surface->entity.name;
    fingerprints present;
    TRY(surface_fingerprints(level, supply->surface, PLACEMENT_ALGORITHM, &present, error));
    TRY(baked_surface_open(validation, name, &supply->baked, found, error));
    baked_surface_compare(&supply->baked, name, &present, found);
    sward_error cause;
    if (found->state == SWARD_BAKE_VALID &&
        payload_index_read(&supply->baked.payload, &supply->runs, &cause) != SWARD_OK)
        return verdict_add_failure(found, &cause, error);
    return SWARD_OK;
}

static sward_status open_supplies(sward_runtime *runtime, const validation *validation, sward_error *error)
{
    const level *level = runtime->scene.level;
    runtime->supplies = calloc(level_count(level, ENTITY_SURFACE) + 1, sizeof *runtime->supplies);
    if (!runtime->supplies)
        return out_of_memory(error);
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        supply *supply = &runtime->supplies[runtime->supply_count++];
        supply->surface = level_surface_at(level, i);
        if (!supply->surface->needs_bake)
            continue;
        verdict found = {0};
        TRY(judge_supply(level, validation, supply, &found, error));
        verdict_merge(&runtime->verdict, &found);
        supply->valid = found.state == SWARD_BAKE_VALID;
        if (!stays_open(runtime, supply))
            bake_file_close(&supply->baked.payload.file);
    }
    return SWARD_OK;
}

static sward_status open_bake(sward_runtime *runtime, const sward_runtime_options *options,
                              sward_error *error)
{
    sward_scene *scene = &runtime->scene;
    TRY(scene_init(scene, options->on_event, options->user, error));
    TRY(kernel_choose(NULL, &runtime->placer.kernel, error));
    level *loaded;
    sward_error cause;
    if (baked_level_read(&runtime->files, &scene->pool, SAMPLES_KEPT, &loaded, &cause) != SWARD_OK)
        return verdict_add_level_failure(&runtime->verdict, options->folder, &cause, error);
    level_release(scene->level);
    scene->level = loaded;
    runtime->baked = level_retain(loaded);

    const validation validation = {.files = &runtime->files,
                                   .quick = !options->full_check,
                                   .heads_suffice = true,
                                   .gpu_stride = options->gpu_stride};
    TRY(open_supplies(runtime, &validation, error));
    sward_scene_replay(scene, options->on_event, options->user);
    return SWARD_OK;
}

sward_status sward_runtime_open(const sward_runtime_options *options, sward_runtime **runtime,
                                sward_error *error)
{
    sward_runtime_options chosen = sward_runtime_defaults();
    copy_sized(&chosen, sizeof chosen, options, options->size);
    if ((chosen.folder && *chosen.folder) == (chosen.files != NULL))
        return failure(error, SWARD_INVALID,
                       "give a runtime either a folder or files, in options from "
                       "sward_runtime_defaults()");
    if (chosen.files && !(chosen.files->open && chosen.files->read && chosen.files->close))
        return failure(error, SWARD_INVALID, "a runtime's files need all of open, read and close");

    sward_runtime *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(error);
    made->files = chosen.files ? *chosen.files : folder_files(chosen.folder, &made->folder);
    made->fallback = chosen.fallback;
    list_init(&made->footprints.laid);
    const sward_status status = open_bake(made, &chosen, error);
    if (status == SWARD_OK)
        *runtime = made;
    else
        sward_runtime_close(made);
    return status;
}

void sward_runtime_close(sward_runtime *runtime)
{
    if (!runtime)
        return;
    for (table_entry *entry = table_next(&runtime->loaded, NULL), *next; entry; entry = next) {
        next = table_next(&runtime->loaded, entry);
        free(CONTAINER_OF(entry, loaded_chunk, entry));
    }
    table_free(&runtime->loaded);
    for (size_t i = 0; i < runtime->supply_count; i++) {
        bake_file_close(&runtime->supplies[i].baked.payload.file);
        buffer_free(&runtime->supplies[i].runs);
    }
    free(runtime->supplies);
    footprints_free(&runtime->footprints);
    placer_free(&runtime->placer);
    buffer_free(&runtime->room);
    buffer_free(&runtime->saved);
    level_release(runtime->baked);
    scene_free(&runtime->scene);
    free(runtime);
}

const sward_scene *sward_runtime_scene(const sward_runtime *runtime)
{
    return &runtime->scene;
}

sward_status runtime_check_ready(const sward_runtime *runtime, sward_error *error)
{
    return runtime->baked && runtime->fallback ? SWARD_OK : error_pass_on(&runtime->verdict.reason, error);
}

void sward_runtime_get_state(const sward_runtime *runtime, sward_runtime_state *state)
{
    sward_runtime_state whole = {.bake = runtime->verdict.state,
                                 .message = verdict_message(&runtime->verdict),
                                 .ready = runtime_check_ready(runtime, NULL) == SWARD_OK,
                                 .chunks_read = runtime->chunks_read,
                                 .chunks_placed = runtime->chunks_placed,
                                 .chunks_left = runtime->chunks_left};
    for (size_t i = 0; i < runtime->supply_count; i++)
        whole.baked_blades += runtime->supplies[i].valid ? runtime->supplies[i].baked.metadata.blades : 0;
    copy_sized(state, state->size, &whole, sizeof whole);
}

static sward_status place(sward_runtime *runtime, const surface *surface, uint32_t number, chunk *made,
                          sward_error *error)
{
    runtime->chunks_placed++;
    return placer_place_chunk(&runtime->placer, runtime->scene.level, surface, number, made, error);
}

static sward_status from_bake(sward_runtime *runtime, supply *supply, uint32_t number, chunk *made,
                              sward_error *error)
{
    stored_chunk stored;
    payload_index_find(&supply->runs, number, &stored);
    if (supply->baked.head_only) {
        TRY(place(runtime, supply->surface, number, made, error));
        return placed_chunk_check(supply->surface, &stored, made, error);
    }

    bake_file *file = &supply->baked.payload.file;
    if (!stays_open(runtime, supply))
        TRY(bake_file_open(&runtime->files, supply->baked.metadata.payload.text, file, error));
    const sward_status status =
        payload_read_chunk(&supply->baked.payload, &stored, &runtime->room, made, error);
    if (!stays_open(runtime, supply))
        bake_file_close(file);
    runtime->chunks_read += status == SWARD_OK;
    return status;
}

static sward_status authored_chunk(sward_runtime *runtime, supply *supply, uint32_t number, chunk *made,
                                   sward_error *error)
{
    if (supply->valid) {
        sward_error cause;
        if (from_bake(runtime, supply, number, made, &cause) == SWARD_OK)
            return SWARD_OK;
        TRY(verdict_add_failure(&runtime->verdict, &cause, error));
        TRY(runtime_check_ready(runtime, error));
    }
    return place(runtime, supply->surface, number, made, error);
}

sward_status runtime_chunk(sward_runtime *runtime, supply *supply, uint32_t number, chunk *made,
                           sward_error *error)
{
    const surface *shown = level_surface(runtime->scene.level, supply->surface->entity.id);
    TRY(chunk_is_repainted(supply->surface, shown, number)
            ? place(runtime, shown, number, made, error)
            : authored_chunk(runtime, supply, number, made, error));
    return footprints_apply(&runtime->footprints, &runtime->placer, runtime->scene.level, shown, number, made,
                            error);
}
