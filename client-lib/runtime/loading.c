/* Which chunks a runtime holds, and keeping them in step with its footprints. */
#include "runtime/runtime.h"

#include "base/exact.h"

#include <math.h>
#include <stdlib.h>

sward_area sward_area_around(double x, double z, double radius_m)
{
    return (sward_area){.size = sizeof(sward_area), .x = x, .z = z, .radius_m = radius_m};
}

static sward_status take_area(const sward_runtime *runtime, const sward_area *given, sward_area *area,
                              sward_error *error)
{
    *area = sward_area_around(0, 0, INFINITY);
    if (given)
        copy_sized(area, sizeof *area, given, given->size);
    if ((given && given->size == 0) || !isfinite(area->x) || !isfinite(area->z) || isnan(area->radius_m))
        return failure(error, SWARD_INVALID, "an area comes from sward_area_around(), with a finite centre");
    return runtime_check_ready(runtime, error);
}

static double distance_to(const sward_area *area, const supply *supply, uint32_t number)
{
    const bounds box = surface_chunk_bounds(supply->surface, number);
    const double dx = area->x - exact_clamp(area->x, box.low[0], box.high[0]);
    const double dz = area->z - exact_clamp(area->z, box.low[2], box.high[2]);
    return exact_sqrt(dx * dx + dz * dz);
}

/* A walk over the chunks within a box, by surface and number. Set `box`, and zero the rest. */
typedef struct chunk_walk {
    bounds box;
    supply *supply;
    uint32_t number;
    chunk_rect chunks;
    size_t next_supply, next_chunk;
} chunk_walk;

static bool walk_next(const sward_runtime *runtime, chunk_walk *walk)
{
    while (walk->next_chunk == rect_area(walk->chunks)) {
        if (walk->next_supply == runtime->supply_count)
            return false;
        walk->supply = &runtime->supplies[walk->next_supply++];
        walk->chunks = surface_chunks_around(walk->supply->surface, walk->box);
        walk->next_chunk = 0;
    }
    const size_t at = walk->next_chunk++, width = rect_width(walk->chunks);
    walk->number =
        (uint32_t)rect_index(surface_chunks(walk->supply->surface), walk->chunks.x0 + (int32_t)(at % width),
                             walk->chunks.z0 + (int32_t)(at / width));
    return true;
}

static chunk_walk walk_around(const sward_area *area)
{
    return (chunk_walk){.box = bounds_around(area->x, area->z, area->radius_m)};
}

static chunk_id id_of(const supply *supply, uint32_t number)
{
    return (chunk_id){supply->surface->entity.id, number};
}

loaded_chunk *runtime_find_loaded(const sward_runtime *runtime, chunk_id id)
{
    table_entry *entry = table_find(&runtime->loaded, chunk_id_key(id));
    return entry ? CONTAINER_OF(entry, loaded_chunk, entry) : NULL;
}

static sward_status refresh(sward_runtime *runtime, supply *supply, uint32_t number, sward_error *error)
{
    chunk made;
    TRY(runtime_chunk(runtime, supply, number, &made, error));
    const bool bare = made.run_count == 0 && !scene_chunk(&runtime->scene, id_of(supply, number));
    if (bare)
        return SWARD_OK;
    chunk *copy = chunk_copy(&made);
    if (!copy)
        return out_of_memory(error);
    /* To a listener, a chunk of no bytes is one that left the view. */
    return scene_set_chunk(&runtime->scene, id_of(supply, number), copy,
                           sizeof made + chunk_blade_count(&made) * sizeof(blade), error);
}

static sward_status load_chunk(sward_runtime *runtime, supply *supply, uint32_t number, sward_error *error)
{
    loaded_chunk *loaded = malloc(sizeof *loaded);
    const sward_status status = loaded ? refresh(runtime, supply, number, error) : out_of_memory(error);
    if (status != SWARD_OK) {
        free(loaded);
        return status;
    }
    *loaded =
        (loaded_chunk){.entry.key = chunk_id_key(id_of(supply, number)), .supply = supply, .number = number};
    list_init(&loaded->stale);
    table_add(&runtime->loaded, &loaded->entry);
    return SWARD_OK;
}

static void drop(sward_runtime *runtime, loaded_chunk *loaded)
{
    scene_set_chunk(&runtime->scene, id_of(loaded->supply, loaded->number), NULL, 0, NULL);
    table_remove(&runtime->loaded, &loaded->entry);
    free(loaded);
}

static void drop_outside(sward_runtime *runtime, const sward_area *area)
{
    for (table_entry *entry = table_next(&runtime->loaded, NULL), *next; entry; entry = next) {
        next = table_next(&runtime->loaded, entry);
        loaded_chunk *loaded = CONTAINER_OF(entry, loaded_chunk, entry);
        if (distance_to(area, loaded->supply, loaded->number) > area->radius_m)
            drop(runtime, loaded);
    }
}

typedef struct wanted_chunk {
    double distance_m;
    supply *supply;
    uint32_t number;
} wanted_chunk;

static int nearest_first(const void *first, const void *second)
{
    const wanted_chunk *a = first, *b = second;
    if (a->distance_m != b->distance_m)
        return a->distance_m < b->distance_m ? -1 : 1;
    return a->supply != b->supply ? (a->supply > b->supply) - (a->supply < b->supply)
                                  : (a->number > b->number) - (a->number < b->number);
}

static sward_status load_wanted(sward_runtime *runtime, wanted_chunk *wanted, size_t count, size_t most,
                                sward_error *error)
{
    runtime->chunks_left = count;
    if (count == 0)
        return SWARD_OK;
    qsort(wanted, count, sizeof *wanted, nearest_first);
    for (size_t i = 0; i < count && (most == 0 || i < most); i++, runtime->chunks_left--)
        TRY(load_chunk(runtime, wanted[i].supply, wanted[i].number, error));
    if (runtime->chunks_left == 0)
        scene_announce(&runtime->scene, &(sward_event){.type = SWARD_EVENT_SYNCED});
    return SWARD_OK;
}

sward_status sward_runtime_load(sward_runtime *runtime, const sward_area *area, sward_error *error)
{
    sward_area taken;
    TRY(take_area(runtime, area, &taken, error));
    drop_outside(runtime, &taken);
    buffer wanted = {0};
    for (chunk_walk walk = walk_around(&taken); walk_next(runtime, &walk);) {
        const wanted_chunk each = {distance_to(&taken, walk.supply, walk.number), walk.supply, walk.number};
        if (each.distance_m <= taken.radius_m &&
            !runtime_find_loaded(runtime, id_of(walk.supply, walk.number)))
            put_bytes(&wanted, &each, sizeof each);
    }
    const sward_status status =
        wanted.failed ? out_of_memory(error)
                      : load_wanted(runtime, (void *)wanted.data, wanted.size / sizeof(wanted_chunk),
                                    taken.most_chunks, error);
    buffer_free(&wanted);
    return status;
}

sward_status sward_runtime_stream(sward_runtime *runtime, const sward_area *area,
                                  sward_run_function *room_for, void *user, sward_error *error)
{
    sward_area taken;
    TRY(take_area(runtime, area, &taken, error));
    for (chunk_walk walk = walk_around(&taken); walk_next(runtime, &walk);) {
        if (distance_to(&taken, walk.supply, walk.number) > taken.radius_m)
            continue;
        chunk made;
        TRY(runtime_chunk(runtime, walk.supply, walk.number, &made, error));
        for (const run *run = made.runs; run < made.runs + made.run_count; run++) {
            sward_run offered = {walk.supply->surface->entity.id, walk.number, run->species, run->count};
            sward_gpu_blade *room = room_for(user, &offered);
            if (room)
                blades_to_gpu(run->blades, offered.count < run->count ? offered.count : run->count, room);
        }
    }
    return SWARD_OK;
}

void runtime_redo(sward_runtime *runtime, loaded_chunk *loaded, sward_status *status, sward_error *error)
{
    if (*status == SWARD_OK)
        *status = refresh(runtime, loaded->supply, loaded->number, error);
    if (*status != SWARD_OK)
        drop(runtime, loaded);
}

static sward_status redo_under(sward_runtime *runtime, const footprint *footprint, sward_error *error)
{
    sward_status status = SWARD_OK;
    for (chunk_walk walk = {.box = footprint->bounds}; walk_next(runtime, &walk);) {
        loaded_chunk *loaded = runtime_find_loaded(runtime, id_of(walk.supply, walk.number));
        if (loaded && footprint_is_on(footprint, walk.supply->surface))
            runtime_redo(runtime, loaded, &status, error);
    }
    return status;
}

static sward_status lift(sward_runtime *runtime, footprint *footprint, sward_error *error)
{
    list_remove(&footprint->link);
    const sward_status status = redo_under(runtime, footprint, error);
    free(footprint);
    return status;
}

sward_status sward_runtime_lay(sward_runtime *runtime, const sward_footprint *footprint, uint64_t *id,
                               sward_error *error)
{
    TRY(runtime_check_ready(runtime, error));
    sward_footprint taken = sward_footprint_defaults();
    copy_sized(&taken, sizeof taken, footprint, footprint->size);
    if (footprint->size == 0)
        return failure(error, SWARD_INVALID, "start a footprint from sward_footprint_defaults()");
    struct footprint *laid;
    TRY(footprints_add(&runtime->footprints, runtime->scene.level, &taken, &laid, error));
    const sward_status status = redo_under(runtime, laid, error);
    if (status == SWARD_OK)
        *id = laid->id;
    else
        lift(runtime, laid, NULL);
    return status;
}

sward_status sward_runtime_lift(sward_runtime *runtime, uint64_t id, sward_error *error)
{
    list_for_each (link, &runtime->footprints.laid)
        if (CONTAINER_OF(link, footprint, link)->id == id)
            return lift(runtime, CONTAINER_OF(link, footprint, link), error);
    return failure(error, SWARD_NOT_FOUND, "no footprint with id %llu is laid", (unsigned long long)id);
}
