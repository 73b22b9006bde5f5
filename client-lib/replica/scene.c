#include "replica/scene.h"

#include "edit/changes.h"
#include "edit/describe.h"

#include <stdlib.h>
#include <string.h>

sward_status scene_init(sward_scene *scene, sward_event_function *on_event, void *user, sward_error *error)
{
    *scene = (sward_scene){.on_event = on_event, .user = user};
    tile_pool_init(&scene->pool);
    scene->level = level_new(&scene->pool);
    return scene->level ? SWARD_OK : out_of_memory(error);
}

void scene_free(sward_scene *scene)
{
    for (table_entry *entry = table_next(&scene->chunks, NULL), *next; entry; entry = next) {
        next = table_next(&scene->chunks, entry);
        held_chunk *held = CONTAINER_OF(entry, held_chunk, entry);
        free(held->blades);
        free(held);
    }
    table_free(&scene->chunks);
    buffer_free(&scene->awaited_meshes);
    level_release(scene->level);
    tile_pool_free(&scene->pool);
}

/* Who is being told. */
typedef struct audience {
    const sward_scene *scene;
    sward_event_function *on_event;
    void *user;
} audience;

static audience own_audience(const sward_scene *scene)
{
    return (audience){scene, scene->on_event, scene->user};
}

static void tell(const audience *audience, const sward_event *event)
{
    if (audience->on_event)
        audience->on_event(audience->user, audience->scene, event);
}

void scene_announce(const sward_scene *scene, const sward_event *event)
{
    const audience audience = own_audience(scene);
    tell(&audience, event);
}

static void tell_texels(void *audience, const surface *surface, sward_channel channel, texel_rect texels)
{
    texels = rect_intersection(texels, surface_texels(surface, channel));
    if (rect_is_empty(texels))
        return;
    tell(audience, &(sward_event){.type = SWARD_EVENT_TEXELS,
                                  .surface = surface->entity.id,
                                  .channel = channel,
                                  .texels = {texels.x0, texels.z0, texels.x1, texels.z1}});
}

static void tell_maps(audience *audience, const surface *surface)
{
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT; channel++)
        if (layer_exists(&surface->channels[channel]))
            tell_texels(audience, surface, channel, RECT_EVERYWHERE);
}

/* To a listener, an atlas of which more or less is in use is a new grid. */
static void tell_new_atlases(audience *audience, const level *before, const level *after)
{
    for (catalog_walk walk = level_walk(before, after, ENTITY_SURFACE); catalog_walk_next(&walk);) {
        const surface *was = (const surface *)walk.was, *is = (const surface *)walk.is;
        if (was && is && surface_is_sector(was) && surface_is_sector(is) &&
            memcmp(&was->sector->used, &is->sector->used, sizeof(texel_rect)) != 0)
            tell_maps(audience, is);
    }
}

static void tell_mesh(const audience *audience, const mesh *mesh)
{
    tell(audience, &(sward_event){
                       .type = SWARD_EVENT_MESH, .surface = (uint32_t)mesh->sector, .mesh = mesh->entity.id});
}

static bool pages_differ(const entity *was, const entity *is)
{
    for (unsigned slot = MESH_GEOMETRY; slot <= MESH_ENRICHED; slot++)
        if (!was || !hash_equal(entity_attachment_hash(was, slot), entity_attachment_hash(is, slot)))
            return true;
    return false;
}

static size_t place_among_awaited(const sward_scene *scene, uint32_t id)
{
    size_t at = 0;
    while (at < scene->awaited_meshes.size && memcmp(scene->awaited_meshes.data + at, &id, sizeof id) != 0)
        at += sizeof id;
    return at;
}

/* Pages are filled in where they lie, so that their arrival is no difference between two levels. */
static void tell_arrivals(sward_scene *scene, const level *before, const level *after)
{
    buffer *awaited = &scene->awaited_meshes;
    const audience audience = own_audience(scene);
    for (catalog_walk walk = level_walk(before, after, ENTITY_MESH); catalog_walk_next(&walk);)
        if (walk.is && pages_differ(walk.was, walk.is) &&
            place_among_awaited(scene, walk.is->id) == awaited->size)
            put_u32(awaited, walk.is->id);
    awaited->failed = false;
    for (size_t at = 0; at < awaited->size;) {
        uint32_t id;
        memcpy(&id, awaited->data + at, sizeof id);
        const mesh *mesh = level_mesh(after, id);
        if (mesh && !mesh_has_arrived(mesh)) {
            at += sizeof id;
            continue;
        }
        awaited->size -= sizeof id;
        memmove(awaited->data + at, awaited->data + awaited->size, sizeof id);
        if (mesh)
            tell_mesh(&audience, mesh);
    }
}

static bool structure_differs(const level *before, const level *after)
{
    buffer steps = {0};
    describe_structure(&steps, before, after);
    const bool differs = steps.size > 0 || steps.failed;
    buffer_free(&steps);
    return differs;
}

void scene_show(sward_scene *scene, level *shown)
{
    level *before = scene->level;
    audience audience = own_audience(scene);

    /* A listener that paints has the scene show yet another. */
    scene->level = level_retain(shown);
    if (structure_differs(before, shown))
        tell(&audience, &(sward_event){.type = SWARD_EVENT_SETTINGS});
    tell_new_atlases(&audience, before, shown);
    changed_texels(before, shown, tell_texels, &audience);
    tell_arrivals(scene, before, shown);
    level_release(before);
    level_release(shown);
}

sward_status scene_edit(sward_scene *scene, span edit, sward_error *error)
{
    level *after;
    TRY(edit_apply(scene->level, edit, EDIT_FROM_DAEMON, &after, NULL, error));
    scene_show(scene, after);
    return SWARD_OK;
}

static held_chunk *find_held(const sward_scene *scene, chunk_id id)
{
    table_entry *entry = table_find(&scene->chunks, chunk_id_key(id));
    return entry ? CONTAINER_OF(entry, held_chunk, entry) : NULL;
}

const chunk *scene_chunk(const sward_scene *scene, chunk_id id)
{
    const held_chunk *held = find_held(scene, id);
    return held ? held->blades : NULL;
}

sward_status scene_find_blades(const sward_scene *scene, chunk_id id, uint32_t species, uint32_t first,
                               uint32_t count, const blade **blades, sward_error *error)
{
    const chunk *held = scene_chunk(scene, id);
    const run *run = held ? chunk_run(held, species) : NULL;
    if (!run || first > run->count || count > run->count - first)
        return failure(error, SWARD_NOT_FOUND,
                       "chunk %u of surface %u has %u blades of species %u, not %u from %u", id.number,
                       id.surface, run ? run->count : 0, species, count, first);
    *blades = run->blades + first;
    return SWARD_OK;
}

static void tell_run(const audience *audience, chunk_id id, uint32_t species, const chunk *was,
                     const chunk *is)
{
    const run *before = chunk_run(was, species);
    const run *after = chunk_run(is, species);
    const uint32_t before_count = before ? before->count : 0;
    const uint32_t total = after ? after->count : 0;
    uint32_t first = 0;
    uint32_t end = total;
    while (first < end && first < before_count &&
           memcmp(&before->blades[first], &after->blades[first], sizeof(blade)) == 0)
        first++;
    while (end > first && end <= before_count &&
           memcmp(&before->blades[end - 1], &after->blades[end - 1], sizeof(blade)) == 0)
        end--;
    if (first < end || total != before_count || was->cut != is->cut)
        tell(audience, &(sward_event){.type = SWARD_EVENT_BLADES,
                                      .surface = id.surface,
                                      .chunk = id.number,
                                      .species = species,
                                      .first = first,
                                      .count = end - first,
                                      .total = total,
                                      .thinning = 1U << 2 * is->cut});
}

static void tell_chunk(const audience *audience, chunk_id id, const chunk *before, const chunk *after,
                       size_t bytes)
{
    static const chunk bare;
    before = before ? before : &bare;
    after = after ? after : &bare;
    for (const run *run = before->runs; run < before->runs + before->run_count; run++)
        if (!chunk_run(after, run->species))
            tell_run(audience, id, run->species, before, after);
    for (const run *run = after->runs; run < after->runs + after->run_count; run++)
        tell_run(audience, id, run->species, before, after);
    tell(audience, &(sward_event){.type = SWARD_EVENT_CHUNK,
                                  .surface = id.surface,
                                  .chunk = id.number,
                                  .total = (uint32_t)chunk_blade_count(after),
                                  .bytes = bytes});
}

sward_status scene_set_chunk(sward_scene *scene, chunk_id id, chunk *blades, size_t bytes, sward_error *error)
{
    held_chunk *held = find_held(scene, id);
    if (!held && !blades)
        return SWARD_OK;
    if (!held) {
        held = malloc(sizeof *held);
        if (!held) {
            free(blades);
            return out_of_memory(error);
        }
        *held = (held_chunk){.entry.key = chunk_id_key(id), .id = id};
        table_add(&scene->chunks, &held->entry);
    }

    chunk *before = held->blades;
    held->blades = blades;
    scene->blade_count -= before ? chunk_blade_count(before) : 0;
    scene->blade_count += blades ? chunk_blade_count(blades) : 0;
    if (!blades || blades->run_count == 0) {
        free(blades);
        blades = NULL;
        table_remove(&scene->chunks, &held->entry);
        free(held);
    }
    const audience audience = own_audience(scene);
    tell_chunk(&audience, id, before, blades, bytes);
    if (scene->spare && !*scene->spare)
        *scene->spare = before;
    else
        free(before);
    return SWARD_OK;
}

void sward_scene_replay(const sward_scene *scene, sward_event_function *on_event, void *user)
{
    audience audience = {scene, on_event, user};
    tell(&audience, &(sward_event){.type = SWARD_EVENT_SETTINGS});
    for (size_t i = 0; i < level_count(scene->level, ENTITY_SURFACE); i++)
        tell_maps(&audience, level_surface_at(scene->level, i));
    for (catalog_walk walk = level_walk(NULL, scene->level, ENTITY_MESH); catalog_walk_next(&walk);)
        if (mesh_has_arrived((const mesh *)walk.is))
            tell_mesh(&audience, (const mesh *)walk.is);
    for (table_entry *entry = table_next(&scene->chunks, NULL); entry;
         entry = table_next(&scene->chunks, entry)) {
        const held_chunk *held = CONTAINER_OF(entry, held_chunk, entry);
        tell_chunk(&audience, held->id, NULL, held->blades, 0);
    }
}
