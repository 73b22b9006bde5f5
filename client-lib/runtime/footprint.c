#include "runtime/footprint.h"

#include "base/exact.h"

#include <stdlib.h>
#include <string.h>

sward_footprint sward_footprint_defaults(void)
{
    return (sward_footprint){.size = sizeof(sward_footprint), .size_m = {1, 1}};
}

void footprints_free(footprints *footprints)
{
    list_for_each (link, &footprints->laid)
        free(CONTAINER_OF(link, footprint, link));
    buffer_free(&footprints->over);
    buffer_free(&footprints->sown);
    buffer_free(&footprints->records);
}

static bool within_reach(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(numbers[i] >= -2 * WORLD_REACH_M && numbers[i] <= 2 * WORLD_REACH_M))
            return false;
    return true;
}

static sward_status check_shape(const sward_footprint *shape, sward_error *error)
{
    const bool polygon = shape->shape == SWARD_FOOTPRINT_POLYGON;
    if ((unsigned)shape->shape > SWARD_FOOTPRINT_MASK)
        return failure(error, SWARD_INVALID, "%d is not a sward_footprint_shape", (int)shape->shape);
    if (polygon &&
        (!shape->points || shape->point_count < 3 || shape->point_count > SWARD_FOOTPRINT_MAX_POINTS))
        return failure(error, SWARD_INVALID, "a polygon footprint needs 3 to %d points",
                       SWARD_FOOTPRINT_MAX_POINTS);
    if (shape->shape == SWARD_FOOTPRINT_MASK &&
        (!shape->mask || shape->mask_width - 1 >= SWARD_FOOTPRINT_MAX_MASK_SIDE ||
         shape->mask_height - 1 >= SWARD_FOOTPRINT_MAX_MASK_SIDE))
        return failure(error, SWARD_INVALID, "a mask footprint needs a mask with sides of 1 to %d",
                       SWARD_FOOTPRINT_MAX_MASK_SIDE);
    if (!within_reach((const double[]){shape->x, shape->z, shape->degrees}, 3) ||
        !(polygon ? within_reach(shape->points, 2 * (size_t)shape->point_count)
                  : within_reach(shape->size_m, 2) && shape->size_m[0] > 0 && shape->size_m[1] > 0))
        return failure(error, SWARD_INVALID, "a footprint needs a size above 0, and numbers within %g of 0",
                       2 * WORLD_REACH_M);
    return SWARD_OK;
}

static sward_status check_flora(const footprints *footprints, const level *level, const footprint *new,
                                sward_error *error)
{
    if (new->shape.surface != 0 && !level_surface(level, new->shape.surface))
        return failure(error, SWARD_NOT_FOUND, "the bake has no surface with id %u", new->shape.surface);
    if (new->shape.preset == 0)
        return SWARD_OK;
    if (!level_preset(level, new->shape.preset))
        return failure(error, SWARD_NOT_FOUND, "the bake has no preset with id %u", new->shape.preset);

    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(level, i);
        if (!footprint_is_on(new, surface) || rect_is_empty(surface_chunks_around(surface, new->bounds)))
            continue;
        palette palette = surface_palette(surface);
        palette_add(&palette, (uint8_t) new->shape.preset);
        list_for_each (link, &footprints->laid) {
            const footprint *other = CONTAINER_OF(link, footprint, link);
            if (footprint_is_on(other, surface) &&
                !rect_is_empty(surface_chunks_around(surface, other->bounds)))
                palette_add(&palette, (uint8_t)other->shape.preset);
        }
        species_set growing;
        if (!palette_species(&palette, level->catalogs[ENTITY_PRESET], &growing))
            return failure(error, SWARD_TOO_LARGE, "with this footprint, %s would grow more than %d species",
                           surface->entity.name, SPECIES_PER_SURFACE);
    }
    return SWARD_OK;
}

static bounds bounds_of(const footprint *footprint)
{
    const sward_footprint *shape = &footprint->shape;
    const double w = shape->size_m[0] / 2, d = shape->size_m[1] / 2;
    const double corners[] = {-w, -d, w, -d, w, d, -w, d};
    const bool polygon = shape->shape == SWARD_FOOTPRINT_POLYGON;
    const double *points = polygon ? shape->points : corners;
    bounds box = {{UNBOUNDED, -UNBOUNDED, UNBOUNDED}, {-UNBOUNDED, UNBOUNDED, -UNBOUNDED}};
    for (size_t i = 0; i < (polygon ? shape->point_count : 4); i++) {
        const double u = points[2 * i], v = points[2 * i + 1];
        const double world[] = {shape->x + u * footprint->cos + v * footprint->sin, 0,
                                shape->z - u * footprint->sin + v * footprint->cos};
        for (int axis = 0; axis < 3; axis += 2) {
            box.low[axis] = exact_min(box.low[axis], world[axis]);
            box.high[axis] = exact_max(box.high[axis], world[axis]);
        }
    }
    return box;
}

sward_status footprints_add(footprints *footprints, const level *level, const sward_footprint *shape,
                            footprint **added, sward_error *error)
{
    TRY(check_shape(shape, error));
    span data = {0};
    if (shape->shape == SWARD_FOOTPRINT_POLYGON)
        data = (span){(const uint8_t *)shape->points, 2 * sizeof(double) * shape->point_count};
    if (shape->shape == SWARD_FOOTPRINT_MASK)
        data = (span){shape->mask, (size_t)shape->mask_width * shape->mask_height};
    footprint *made = malloc(sizeof *made + data.size);
    if (!made)
        return out_of_memory(error);
    *made = (footprint){.id = footprints->last_id + 1,
                        .shape = *shape,
                        .sin = exact_sin_degrees(shape->degrees),
                        .cos = exact_cos_degrees(shape->degrees)};
    if (data.size > 0)
        memcpy(made->copied, data.data, data.size);
    made->shape.mask = made->copied;
    made->shape.points = (const void *)made->copied;
    made->bounds = bounds_of(made);

    const sward_status status = check_flora(footprints, level, made, error);
    if (status != SWARD_OK) {
        free(made);
        return status;
    }
    footprints->last_id++;
    list_init(&made->link);
    list_append(&footprints->laid, &made->link);
    *added = made;
    return SWARD_OK;
}

/* By the even-odd rule. */
static bool polygon_holds(const double *points, size_t count, double u, double v)
{
    bool inside = false;
    const double *from = points + 2 * (count - 1);
    for (const double *to = points; to < points + 2 * count; from = to, to += 2)
        if ((from[1] > v) != (to[1] > v) &&
            u < from[0] + (v - from[1]) / (to[1] - from[1]) * (to[0] - from[0]))
            inside = !inside;
    return inside;
}

static bool covers(const footprint *footprint, double x, double z)
{
    const sward_footprint *shape = &footprint->shape;
    const bounds *box = &footprint->bounds;
    if (!(x >= box->low[0] && x <= box->high[0] && z >= box->low[2] && z <= box->high[2]))
        return false;
    const double u = (x - shape->x) * footprint->cos - (z - shape->z) * footprint->sin;
    const double v = (x - shape->x) * footprint->sin + (z - shape->z) * footprint->cos;
    if (shape->shape == SWARD_FOOTPRINT_POLYGON)
        return polygon_holds(shape->points, shape->point_count, u, v);

    const double across = u / shape->size_m[0] + 0.5, down = v / shape->size_m[1] + 0.5;
    if (!(across >= 0 && across < 1 && down >= 0 && down < 1))
        return false;
    return shape->shape == SWARD_FOOTPRINT_RECTANGLE ||
           shape->mask[(size_t)(down * shape->mask_height) * shape->mask_width +
                       (size_t)(across * shape->mask_width)] >= 128;
}

#define AUTHORED (-1)

/* The preset of the last footprint over a root; AUTHORED if there is none. */
static int preset_over(const footprints *footprints, const surface *surface, const blade *blade)
{
    const footprint *const *over = (const void *)footprints->over.data;
    for (size_t i = footprints->over.size / sizeof *over; i-- > 0;)
        if (covers(over[i], surface->origin[0] + blade->root[0], surface->origin[2] + blade->root[2]))
            return (int)over[i]->shape.preset;
    return AUTHORED;
}

typedef struct sown_blade {
    uint32_t species;
    blade blade;
} sown_blade;

static void sow_where(footprints *footprints, const surface *surface, const chunk *chunk, int preset)
{
    for (const run *run = chunk->runs; run < chunk->runs + chunk->run_count; run++)
        for (const blade *blade = run->blades; blade < run->blades + run->count; blade++)
            if (preset_over(footprints, surface, blade) == preset)
                put_bytes(&footprints->sown, &(sown_blade){run->species, *blade}, sizeof(sown_blade));
}

static int in_run_order(const void *first, const void *second)
{
    const sown_blade *a = first, *b = second;
    return a->species != b->species ? (a->species > b->species) - (a->species < b->species)
                                    : (a->blade.id > b->blade.id) - (a->blade.id < b->blade.id);
}

static sward_status gather_runs(footprints *footprints, bool sorted, chunk *chunk, sward_error *error)
{
    sown_blade *sown = (void *)footprints->sown.data;
    const size_t count = footprints->sown.size / sizeof *sown;
    buffer_clear(&footprints->records);
    blade *records = (void *)buffer_extend(&footprints->records, count * sizeof *records);
    if (!records || footprints->sown.failed)
        return out_of_memory(error);
    if (!sorted && count > 0)
        qsort(sown, count, sizeof *sown, in_run_order);

    chunk->run_count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool starts_run = i == 0 || sown[i].species != sown[i - 1].species;
        if (starts_run && chunk->run_count == SPECIES_PER_SURFACE)
            return failure(error, SWARD_TOO_LARGE, "a chunk would have more than %d species",
                           SPECIES_PER_SURFACE);
        if (starts_run)
            chunk->runs[chunk->run_count++] = (run){.species = sown[i].species, .blades = &records[i]};
        records[i] = sown[i].blade;
        chunk->runs[chunk->run_count - 1].count++;
    }
    chunk_seal(chunk);
    return SWARD_OK;
}

sward_status footprints_apply(footprints *footprints, placer *placer, const level *level,
                              const surface *surface, uint32_t number, chunk *chunk, sward_error *error)
{
    const bounds reach = surface_chunk_bounds(surface, number);
    palette replacements = {0};
    buffer_clear(&footprints->over);
    list_for_each (link, &footprints->laid) {
        const footprint *each = CONTAINER_OF(link, footprint, link);
        if (footprint_is_on(each, surface) && bounds_overlap(&each->bounds, &reach)) {
            put_bytes(&footprints->over, &each, sizeof each);
            palette_add(&replacements, (uint8_t)each->shape.preset);
        }
    }
    if (footprints->over.failed || footprints->over.size == 0)
        return footprints->over.failed ? out_of_memory(error) : SWARD_OK;

    buffer_clear(&footprints->sown);
    sow_where(footprints, surface, chunk, AUTHORED);
    const size_t authored = footprints->sown.size;

    /* Placement only reads a surface, so a shallow copy can stand in for it. */
    struct surface replanted = *surface;
    replanted.channels[SWARD_CHANNEL_PRESETS] = (layer){0};
    for (int preset = 1; preset <= UINT8_MAX; preset++) {
        if (!palette_has(&replacements, (uint32_t)preset))
            continue;
        replanted.default_preset = preset;
        TRY(placer_place_chunk(placer, level, &replanted, number, chunk, error));
        sow_where(footprints, surface, chunk, preset);
    }
    return gather_runs(footprints, footprints->sown.size == authored, chunk, error);
}
