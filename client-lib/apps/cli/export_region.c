/* Walking a region square by square, so that the scene holds little of it at a time. */
#include "apps/cli/export.h"
#include "apps/cli/progress.h"
#include "model/layout.h"
#include "model/sector.h"

#include <math.h>
#include <stdlib.h>

#define BLADES_PER_SQUARE 5e5
#define SQUARE_MAX_SIDE_M 512
#define CANDIDATES_MAX 2e9

typedef struct walk {
    const export_source *source;
    const export_choice *choice;
    const export_format *format;
    export_file *file;
    buffer chunks, blades;
    progress progress;
    double done, total; /* in blades at full density */
} walk;

/* What is to be walked of a terrain, or of one mesh of a sector. */
typedef struct part {
    uint32_t surface, mesh;
    bounds box;
    double side_m, candidates;
} part;

static double area_of(const bounds *box)
{
    return fmax(box->high[0] - box->low[0], 0) * fmax(box->high[2] - box->low[2], 0);
}

/* A square holds no root that is on its far edges, so the box must reach past the last. */
static bounds with_margin(bounds box)
{
    for (int axis = 0; axis < 3; axis += 2) {
        box.low[axis] -= 1;
        box.high[axis] += 1;
    }
    return box;
}

/* `per_m2` is the most blades that there can be to a square metre, seen from above. */
static void plan_part(walk *walk, part part, double per_m2, buffer *parts)
{
    for (int axis = 0; axis < 3; axis += 2) {
        part.box.low[axis] = fmax(part.box.low[axis], walk->choice->region.low[axis]);
        part.box.high[axis] = fmin(part.box.high[axis], walk->choice->region.high[axis]);
    }
    part.side_m = fmin(ceil(sqrt(BLADES_PER_SQUARE / per_m2)), SQUARE_MAX_SIDE_M);
    part.candidates = area_of(&part.box) * per_m2;
    if (part.candidates > 0)
        put_bytes(parts, &part, sizeof part);
    walk->total += part.candidates;
}

static void plan_surface(walk *walk, const surface *surface, buffer *parts)
{
    const uint32_t id = surface->entity.id;
    if (walk->choice->surface && strcmp(walk->choice->surface, surface->entity.name) != 0)
        return;
    if (!surface_is_sector(surface)) {
        plan_part(walk, (part){id, .box = with_margin(surface_bounds(surface))}, surface->density, parts);
        return;
    }
    sector_for_each (each, surface->sector) {
        const bounds box = with_margin(bounds_moved(each->bounds, surface->origin));
        if (each->mesh->paintable)
            plan_part(walk, (part){id, each->mesh->entity.id, .box = box},
                      surface->density * each->area_m2 / area_of(&box), parts);
    }
}

static int by_number(const void *first, const void *second)
{
    const held_chunk *a = first, *b = second;
    return (a->id.number > b->id.number) - (a->id.number < b->id.number);
}

/* In order, so that the same grass makes the same file. */
static void list_chunks(const sward_scene *scene, uint32_t surface, const placed_mesh *mesh, buffer *chunks)
{
    buffer_clear(chunks);
    for (table_entry *entry = table_next(&scene->chunks, NULL); entry;
         entry = table_next(&scene->chunks, entry)) {
        const held_chunk *held = CONTAINER_OF(entry, held_chunk, entry);
        if (held->id.surface == surface && (!mesh || held->id.number - mesh->first_chunk < mesh->chunk_count))
            put_bytes(chunks, held, sizeof *held);
    }
    if (chunks->size > 0)
        qsort(chunks->data, chunks->size / sizeof(held_chunk), sizeof(held_chunk), by_number);
}

static sward_status gather(walk *walk, const held_chunk *held, const export_patch *patch,
                           const bounds *square, sward_error *error)
{
    const run *run = chunk_run(held->blades, patch->species->id);
    const double end = held->blades->candidates * walk->choice->share;
    for (uint32_t i = 0; run && i < run->count && run->blades[i].id < end; i++) {
        const double x = patch->origin[0] + run->blades[i].root[0],
                     z = patch->origin[2] + run->blades[i].root[2];
        if (x < square->low[0] || x >= square->high[0] || z < square->low[2] || z >= square->high[2])
            continue;
        exported_blade taken = {.chunk = held->id.number, .record = run->blades[i]};
        TRY(sward_scene_read_instances(walk->source->scene, held->id.surface, held->id.number, run->species,
                                       i, 1, &taken.instance, error));
        put_bytes(&walk->blades, &taken, sizeof taken);
    }
    return SWARD_OK;
}

static sward_status add_patch(walk *walk, export_patch patch, const bounds *square, sward_error *error)
{
    buffer_clear(&walk->blades);
    for (size_t at = 0; at < walk->chunks.size; at += sizeof(held_chunk))
        TRY(gather(walk, (const void *)(walk->chunks.data + at), &patch, square, error));
    if (walk->chunks.failed || walk->blades.failed)
        return out_of_memory(error);
    if (walk->blades.size == 0)
        return SWARD_OK;

    sward_model *model;
    TRY(sward_model_create(walk->source->scene, patch.species->id, walk->choice->coarseness, &model, error));
    patch.model = model;
    patch.blades = (const void *)walk->blades.data;
    patch.count = walk->blades.size / sizeof *patch.blades;
    walk->file->blades += patch.count;
    const sward_status status = walk->format->add(walk->file, &patch, error);
    sward_model_destroy(model);
    return status;
}

static sward_status add_square(walk *walk, const part *part, const bounds *square, sward_error *error)
{
    const sward_scene *scene = walk->source->scene;
    const double half_x = (square->high[0] - square->low[0]) / 2,
                 half_z = (square->high[2] - square->low[2]) / 2;
    TRY(walk->source->look(walk->source->context, square->low[0] + half_x, square->low[2] + half_z,
                           hypot(half_x, half_z), error));
    const surface *surface = level_surface(scene->level, part->surface);
    const placed_mesh *mesh =
        surface && surface_is_sector(surface) ? sector_find_mesh(surface->sector, part->mesh) : NULL;
    if (!surface || (part->mesh && !mesh))
        return failure(error, SWARD_CONFLICT,
                       "a surface or mesh was removed during the export; run it again");
    list_chunks(scene, part->surface, mesh, &walk->chunks);
    const catalog *kinds = scene->level->catalogs[ENTITY_SPECIES];
    export_patch patch = {.surface = &surface->entity, .origin = surface->origin};
    for (size_t i = 0; i < kinds->count; i++) {
        patch.species = kinds->entities[i];
        TRY(add_patch(walk, patch, square, error));
    }
    return SWARD_OK;
}

/* The edge before square number `index`, along an axis. Neighbours get the very same number for it. */
static double edge_of(const part *part, int axis, int index)
{
    return fmin(part->box.low[axis] + index * part->side_m, part->box.high[axis]);
}

static sward_status add_part(walk *walk, const part *part, sward_error *error)
{
    for (int z = 0; edge_of(part, 2, z) < part->box.high[2]; z++)
        for (int x = 0; edge_of(part, 0, x) < part->box.high[0]; x++) {
            const bounds square = {{edge_of(part, 0, x), -UNBOUNDED, edge_of(part, 2, z)},
                                   {edge_of(part, 0, x + 1), UNBOUNDED, edge_of(part, 2, z + 1)}};
            TRY(add_square(walk, part, &square, error));
            walk->done += part->candidates * area_of(&square) / area_of(&part->box);
            progress_show(&walk->progress, walk->done, walk->total);
        }
    return SWARD_OK;
}

static sward_status add_parts(walk *walk, buffer *parts, sward_error *error)
{
    const level *level = walk->source->scene->level;
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++)
        plan_surface(walk, level_surface_at(level, i), parts);
    if (parts->failed)
        return out_of_memory(error);
    if (walk->total > CANDIDATES_MAX)
        return failure(error, SWARD_TOO_LARGE,
                       "the region has room for %.0f blades, past the limit of %.0f; pass a smaller --region",
                       walk->total, CANDIDATES_MAX);
    for (size_t at = 0; at < parts->size; at += sizeof(part))
        TRY(add_part(walk, (const void *)(parts->data + at), error));
    return walk->file->blades > 0 ? SWARD_OK
                                  : failure(error, SWARD_NOT_FOUND,
                                            "no grass grows there, so %s was not written", walk->file->path);
}

sward_status export_region(const export_source *source, const export_choice *choice,
                           const export_format *format, export_file *file, sward_error *error)
{
    uint32_t id;
    if (choice->surface)
        TRY(sward_scene_find(source->scene, SWARD_KIND_SURFACE, choice->surface, &id, error));
    double numbers[3];
    file->left_handed =
        sward_scene_setting(source->scene, SWARD_KIND_LEVEL, 1, "left-handed", numbers) && numbers[0] != 0;

    walk walk = {source, choice, format, file, .progress = progress_start("exporting")};
    buffer parts = {0};
    const sward_status status = add_parts(&walk, &parts, error);
    progress_end(&walk.progress);
    buffer_free(&parts);
    buffer_free(&walk.chunks);
    buffer_free(&walk.blades);
    return status;
}
