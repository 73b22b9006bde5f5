#include "apps/painter/core/still.h"

#include "apps/painter/core/vector.h"
#include "bake/level_reader.h"
#include "bake/names.h"
#include "edit/describe.h"
#include "edit/starter.h"
#include "model/layout.h"

#include <math.h>
#include <stdlib.h>

/* A fill ends after so many blades, and each chunk counts for a few more than it has. */
#define BLADES_PER_FILL 400000
#define CHUNK_OVERHEAD_BLADES 1000

#define PATCH_ID UINT32_MAX
#define PATCH_SIDE_M 4
#define BROADEST_M 25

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
    for (table_entry *entry = table_next(&still->bare, NULL), *next; entry; entry = next) {
        next = table_next(&still->bare, entry);
        free(entry);
    }
    table_free(&still->bare);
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
    const bounds box = surface_chunk_bounds(level_surface(level, id.surface), id.number);
    return hypot(x - fmax(box.low[0], fmin(x, box.high[0])), z - fmax(box.low[2], fmin(z, box.high[2])));
}

static sward_status note_bare(still *still, chunk_id id, sward_error *error)
{
    table_entry *entry = malloc(sizeof *entry);
    if (!entry)
        return out_of_memory(error);
    *entry = (table_entry){.key = chunk_id_key(id)};
    table_add(&still->bare, entry);
    return SWARD_OK;
}

static bool is_placed(const still *still, chunk_id id)
{
    return scene_chunk(&still->scene, id) || table_find(&still->bare, chunk_id_key(id));
}

typedef struct search {
    const still *still;
    double x, z, radius_m; /* which shrinks to the nearest so far */
    chunk_id nearest;
} search;

static void consider_chunks(void *context, const surface *surface, chunk_rect chunks)
{
    search *search = context;
    const sward_scene *scene = &search->still->scene;
    for (int32_t row = chunks.z0; surface->needs_bake && row < chunks.z1; row++) {
        for (int32_t column = chunks.x0; column < chunks.x1; column++) {
            const chunk_id id = {surface->entity.id,
                                 (uint32_t)rect_index(surface_chunks(surface), column, row)};
            const double distance_m = is_placed(search->still, id)
                                          ? INFINITY
                                          : distance_to_chunk_m(scene->level, id, search->x, search->z);
            if (distance_m < search->radius_m) {
                search->radius_m = distance_m;
                search->nearest = id;
            }
        }
    }
}

/* Of surface 0 if the still lacks none. */
static chunk_id nearest_missing(const still *still, double x, double z, double radius_m)
{
    const level *level = still->scene.level;
    const bounds around = {{x - radius_m, -UNBOUNDED, z - radius_m}, {x + radius_m, UNBOUNDED, z + radius_m}};
    search search = {still, x, z, radius_m, {0}};
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++)
        surface_chunks_in(level_surface_at(level, i), around, consider_chunks, &search);
    return search.nearest;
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
    for (size_t blades = 0; blades < BLADES_PER_FILL;) {
        const chunk_id id = nearest_missing(still, x, z, radius_m);
        still->unfinished = id.surface != 0;
        if (!still->unfinished)
            break;
        TRY(place(still, id, error));
        const chunk *placed = scene_chunk(&still->scene, id);
        if (!placed)
            TRY(note_bare(still, id, error));
        blades += CHUNK_OVERHEAD_BLADES + (placed ? chunk_blade_count(placed) : 0);
    }
    return SWARD_OK;
}

/* --- Thumbnails --- */

typedef struct sowing {
    const preset_share *shares;
    size_t count;
    double tallest_m;
    double broadest_m; /* of the species that are meshes; 0 if none is */
    double density, side_m;
} sowing;

static double mesh_breadth_m(const sward_scene *scene, const species *species)
{
    sward_plant plant = {.size = sizeof plant};
    sward_scene_plant(scene, species->entity.id, &plant);
    double reach = 0;
    for (uint32_t i = 0; species->form == SWARD_FORM_MESH && i < plant.vertex_count; i++)
        reach = fmax(reach, hypotf(plant.vertices[i].position[0], plant.vertices[i].position[2]));
    return fmin(2 * reach * species->height_m, BROADEST_M);
}

/* Blades make a thicket, and meshes stand far enough apart to be told from each other. */
static void size_up(sowing *sowing, const sward_scene *scene, bool is_mix)
{
    sowing->tallest_m = 0.15;
    sowing->density = is_mix ? 90 : 160;
    for (size_t i = 0; i < sowing->count; i++) {
        const species *each = level_species(scene->level, sowing->shares[i].species);
        const double breadth_m = mesh_breadth_m(scene, each), room_m = fmax(breadth_m, each->height_m);
        sowing->tallest_m = fmax(sowing->tallest_m, each->height_m);
        sowing->broadest_m = fmax(sowing->broadest_m, breadth_m);
        if (breadth_m > 0)
            sowing->density = fmin(sowing->density, (is_mix ? 1.5 : 0.2) / (room_m * room_m));
        else if (!is_mix)
            sowing->density = fmin(sowing->density, 3 / each->width_m);
    }
    sowing->side_m =
        fmax(PATCH_SIDE_M, sowing->broadest_m > 0 ? 10 * fmax(sowing->broadest_m, sowing->tallest_m) : 0);
}

/* Steps that replace all that the still has with a flat terrain of one chunk, on which those shares grow. */
static void put_patch(buffer *edit, const still *still, const level *level, const sowing *sowing)
{
    for (entity_kind kind = ENTITY_SURFACE; kind > ENTITY_WORLD; kind--)
        for (size_t i = 0; i < level_count(still->scene.level, kind); i++)
            edit_put_remove(edit, kind, still->scene.level->catalogs[kind]->entities[i]->id);
    for (size_t i = 0; i < sowing->count; i++)
        describe_entity(edit, NULL, &level_species(level, sowing->shares[i].species)->entity);
    edit_put_create(edit, ENTITY_PRESET, 1, "sample");
    edit_put_attach(edit, ENTITY_PRESET, 1, PRESET_SHARES,
                    (span){(const uint8_t *)sowing->shares, sowing->count * sizeof *sowing->shares});
    edit_put_flat_terrain(edit, PATCH_ID, "patch", sowing->side_m, sowing->side_m);
    edit_put_set(edit, ENTITY_SURFACE, PATCH_ID, "chunk-size", (field_value){{sowing->side_m}});
    edit_put_set(edit, ENTITY_SURFACE, PATCH_ID, "density", (field_value){{sowing->density}});
}

static void aim_into_thicket(sward_frame *frame, const sowing *sowing)
{
    frame->eye[0] = frame->target[0] = sowing->side_m / 2;
    frame->eye[1] = 1.25 * sowing->tallest_m;
    frame->eye[2] = sowing->side_m + 0.6 * sowing->tallest_m;
    frame->target[1] = 0.55 * sowing->tallest_m;
    frame->target[2] = sowing->side_m - 1.3 * sowing->tallest_m;
}

/* Shows the whole of the plant that is nearest the middle, from a little above. */
static void aim_at_one(sward_frame *frame, const sowing *sowing, const sward_scene *scene)
{
    const double middle_m = sowing->side_m / 2,
                 away_m = 1.5 * fmax(sowing->broadest_m, 1.2 * sowing->tallest_m);
    const uint32_t species = sowing->shares[0].species;
    vector root = {middle_m, 0, middle_m};
    double nearest_m = INFINITY;
    sward_gpu_blade each;
    for (uint32_t i = 0; sward_scene_read_blades(scene, PATCH_ID, 0, species, i, 1, &each, NULL) == SWARD_OK;
         i++) {
        const double distance_m = hypot(each.root[0] - middle_m, each.root[2] - middle_m);
        root = distance_m < nearest_m ? (vector){each.root[0], 0, each.root[2]} : root;
        nearest_m = fmin(nearest_m, distance_m);
    }
    const vector heart = along(root, UPWARD, 0.45 * sowing->tallest_m);
    vector_store(heart, frame->target);
    vector_store(along(heart, (vector){0, 0.45, 0.9}, away_m), frame->eye);
}

sward_status still_sow(still *still, const sward_scene *from, entity_kind kind, uint32_t id,
                       sward_frame *frame, sward_error *error)
{
    if (!catalog_find(from->level->catalogs[kind], id))
        return failure(error, SWARD_NOT_FOUND, "there is no %s %u", entity_classes[kind]->noun, id);
    const preset_share alone = {id, PRESET_WEIGHT_STEPS};
    sowing sowing = {.shares = &alone, .count = 1};
    if (kind == ENTITY_PRESET)
        sowing.shares = preset_shares(level_preset(from->level, id), &sowing.count);
    size_up(&sowing, from, kind == ENTITY_PRESET && sowing.count > 1);

    buffer edit = {0};
    put_patch(&edit, still, from->level, &sowing);
    const chunk_id whole = {PATCH_ID, 0};
    sward_status status =
        edit.failed ? out_of_memory(error) : scene_set_chunk(&still->scene, whole, NULL, 0, error);
    if (status == SWARD_OK)
        status = scene_edit(&still->scene, buffer_span(&edit), error);
    buffer_free(&edit);
    TRY(status);
    TRY(place(still, whole, error));
    if (sowing.broadest_m > 0)
        aim_at_one(frame, &sowing, &still->scene);
    else
        aim_into_thicket(frame, &sowing);
    return SWARD_OK;
}
