#include "apps/painter/core/still.h"

#include "bake/level_reader.h"
#include "bake/names.h"
#include "edit/describe.h"
#include "edit/starter.h"
#include "model/terrain.h"

#include <math.h>
#include <stdlib.h>

#define CHUNKS_PER_FILL 24

#define PATCH_ID UINT32_MAX
#define PATCH_SIDE_M 4

static void on_event(void *user, const sward_scene *scene, const sward_event *event)
{
    (void)scene;
    const still *still = user;
    if (still->renderer)
        sward_renderer_note(still->renderer, event);
}

static sward_status open_scene(still *still, span level_file, sward_error *error)
{
    TRY(scene_init(&still->scene, on_event, still, error));
    TRY(kernel_choose(NULL, &still->placer.kernel, error));
    if (level_file.size == 0)
        return SWARD_OK;
    const bake_file file = bake_file_in_memory(LEVEL_FILE_NAME, level_file);
    level *loaded;
    TRY(level_file_read(&file, &still->scene.pool, SAMPLES_KEPT, &loaded, error));
    level_release(still->scene.level);
    still->scene.level = loaded;
    return SWARD_OK;
}

sward_status still_create(span level_file, still **made, sward_error *error)
{
    still *still = calloc(1, sizeof *still);
    if (!still)
        return out_of_memory(error);
    const sward_status status = open_scene(still, level_file, error);
    if (status == SWARD_OK)
        *made = still;
    else
        still_destroy(still);
    return status;
}

void still_drop_renderer(still *still)
{
    if (!still)
        return;
    sward_renderer_destroy(still->renderer);
    still->renderer = NULL;
}

void still_destroy(still *still)
{
    if (!still)
        return;
    still_drop_renderer(still);
    placer_free(&still->placer);
    scene_free(&still->scene);
    free(still);
}

sward_status still_need_renderer(still *still, bool shadows, sward_error *error)
{
    sward_renderer_options options = sward_renderer_defaults();
    options.restores_state = false;
    options.shadow_map_size = shadows ? options.shadow_map_size : 0;
    return still->renderer ? SWARD_OK
                           : sward_renderer_create(&still->scene, &options, &still->renderer, error);
}

static sward_status place(still *still, chunk_id id, sward_error *error)
{
    const level *level = still->scene.level;
    chunk placed;
    TRY(placer_place_chunk(&still->placer, level, level_surface(level, id.surface), id.number, &placed,
                           error));
    chunk *kept = chunk_copy(&placed);
    return kept ? scene_set_chunk(&still->scene, id, kept, 0, error) : out_of_memory(error);
}

static double distance_to_chunk_m(const level *level, chunk_id id, double x, double z)
{
    const surface *terrain = level_surface(level, id.surface);
    const int32_t across = terrain_chunks(terrain).x1;
    const bounds box =
        terrain_chunk_bounds(terrain, (int32_t)id.number % across, (int32_t)id.number / across);
    return hypot(x - fmax(box.low[0], fmin(x, box.high[0])), z - fmax(box.low[2], fmin(z, box.high[2])));
}

/* Of surface 0 if the still lacks none. */
static chunk_id nearest_missing(const still *still, double x, double z, double radius_m)
{
    const level *level = still->scene.level;
    const bounds around = {{x - radius_m, -UNBOUNDED, z - radius_m}, {x + radius_m, UNBOUNDED, z + radius_m}};
    chunk_id nearest = {0};
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *terrain = level_surface_at(level, i);
        const chunk_rect near = terrain_chunks_in(terrain, around);
        for (int32_t row = near.z0; terrain->needs_bake && row < near.z1; row++) {
            for (int32_t column = near.x0; column < near.x1; column++) {
                const chunk_id id = {terrain->entity.id,
                                     (uint32_t)rect_index(terrain_chunks(terrain), column, row)};
                const double distance_m =
                    scene_chunk(&still->scene, id) ? INFINITY : distance_to_chunk_m(level, id, x, z);
                if (distance_m < radius_m) {
                    radius_m = distance_m;
                    nearest = id;
                }
            }
        }
    }
    return nearest;
}

sward_status still_fill(still *still, double x, double z, double radius_m, sward_error *error)
{
    const table *held = &still->scene.chunks;
    for (table_entry *entry = table_next(held, NULL), *next; entry; entry = next) {
        next = table_next(held, entry);
        const chunk_id id = CONTAINER_OF(entry, held_chunk, entry)->id;
        if (distance_to_chunk_m(still->scene.level, id, x, z) > 1.25 * radius_m)
            TRY(scene_set_chunk(&still->scene, id, NULL, 0, error));
    }
    for (int i = 0; i < CHUNKS_PER_FILL; i++) {
        const chunk_id id = nearest_missing(still, x, z, radius_m);
        still->unfinished = id.surface != 0;
        if (!still->unfinished)
            break;
        TRY(place(still, id, error));
    }
    return SWARD_OK;
}

/* Steps that replace all that the still has with a flat terrain, on which one preset of these shares grows.
 */
static void put_patch(buffer *edit, const still *still, const level *level, const preset_share *shares,
                      size_t count)
{
    for (entity_kind kind = ENTITY_SURFACE; kind > ENTITY_WORLD; kind--)
        for (size_t i = 0; i < level_count(still->scene.level, kind); i++)
            edit_put_remove(edit, kind, still->scene.level->catalogs[kind]->entities[i]->id);
    for (size_t i = 0; i < count; i++)
        describe_entity(edit, NULL, &level_species(level, shares[i].species)->entity);
    edit_put_create(edit, ENTITY_PRESET, 1, "sample");
    edit_put_attach(edit, ENTITY_PRESET, 1, PRESET_SHARES,
                    (span){(const uint8_t *)shares, count * sizeof *shares});
    edit_put_flat_terrain(edit, PATCH_ID, "patch", PATCH_SIDE_M, PATCH_SIDE_M);
}

sward_status still_sow(still *still, const level *level, entity_kind kind, uint32_t id, sward_frame *frame,
                       sward_error *error)
{
    if (!catalog_find(level->catalogs[kind], id))
        return failure(error, SWARD_NOT_FOUND, "there is no %s %u", entity_classes[kind]->noun, id);
    size_t count = 1;
    const preset_share alone = {id, PRESET_WEIGHT_STEPS};
    const preset_share *shares =
        kind == ENTITY_PRESET ? preset_shares(level_preset(level, id), &count) : &alone;
    double tallest_m = 0.15, widest_m = 0;
    for (size_t i = 0; i < count; i++) {
        tallest_m = fmax(tallest_m, level_species(level, shares[i].species)->height_m);
        widest_m = fmax(widest_m, level_species(level, shares[i].species)->width_m);
    }

    buffer edit = {0};
    put_patch(&edit, still, level, shares, count);
    edit_put_set(&edit, ENTITY_SURFACE, PATCH_ID, "density",
                 (field_value){{kind == ENTITY_PRESET ? 90 : fmin(160, 3 / widest_m)}});
    const chunk_id whole = {PATCH_ID, 0};
    sward_status status =
        edit.failed ? out_of_memory(error) : scene_set_chunk(&still->scene, whole, NULL, 0, error);
    if (status == SWARD_OK)
        status = scene_edit(&still->scene, buffer_span(&edit), error);
    buffer_free(&edit);
    TRY(status);

    frame->eye[0] = frame->target[0] = PATCH_SIDE_M / 2.0;
    frame->eye[1] = 1.25 * tallest_m;
    frame->eye[2] = PATCH_SIDE_M + 0.6 * tallest_m;
    frame->target[1] = 0.55 * tallest_m;
    frame->target[2] = PATCH_SIDE_M - 1.3 * tallest_m;
    return place(still, whole, error);
}
