/* A species' form, as the renderer has it, bent once and for all along the spine of its usual plant. */
#include "sward/instances.h"

#include "instances/direction.h"
#include "instances/srgb.h"
#include "render/forms.h"
#include "replica/scene.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(SWARD_MODEL_COARSEST == DETAIL_LEVELS - 1, "a model is one of a form's levels of detail");

static float between(float from, float to, float share)
{
    return from + (to - from) * share;
}

static void place_vertex(const form_vertex *from, const species *species, sward_model_vertex *to)
{
    const float lean = RADIANS_PER_DEGREE * (float)species->lean_degrees, curve = (float)species->curve;
    const direction tip = {0, cosf(lean), sinf(lean)};
    const direction knee =
        direction_sum(tip, (1 - curve) / 2, (direction){0, 0.42F + 0.58F * tip.y, 0}, curve);
    const float t = from->along, short_of_tip = fminf(t, 0.92F);
    const direction spine = direction_sum(knee, 2 * t * (1 - t), tip, t * t);
    const direction tangent = direction_unit(direction_sum(knee, 1 - 2 * short_of_tip, tip, short_of_tip));
    const direction outward = {0, tangent.z, -tangent.y};

    const float unit_m = (float)(species->form == FORM_MESH ? species->height_m : species->width_m);
    const direction off_spine = direction_sum(tangent, from->offset[1], outward, from->offset[2]);
    const direction position = direction_sum(spine, (float)species->height_m, off_spine, unit_m);
    direction normal = direction_sum(tangent, from->normal[1], outward, from->normal[2]);
    normal = direction_unit((direction){-from->normal[0], normal.y, normal.z});
    memcpy(to->position, (float[]){-from->offset[0] * unit_m, position.y, position.z}, sizeof to->position);
    memcpy(to->normal, &normal, sizeof to->normal);
}

static void colour_vertex(const form_vertex *from, const species *species, bool textured,
                          sward_model_vertex *to)
{
    static const float heart[] = {0.8F, 0.3F, 0.01F};
    static const float straw_root[] = {0.44F, 0.3F, 0.1F}, straw_tip[] = {0.78F, 0.63F, 0.31F};
    for (int i = 0; i < 3; i++) {
        const float leaf = between(linear_from_srgb(species->root_colour[i]),
                                   linear_from_srgb(species->tip_colour[i]), from->along);
        const float bloom = from->bloom > 1 ? heart[i] : linear_from_srgb(species->bloom_colour[i]);
        to->colour[i] = textured ? 1 : between(leaf, bloom, fminf(from->bloom, 1));
        to->straw_colour[i] = between(straw_root[i], straw_tip[i], from->along);
    }
}

/* The renderer does not mind which way a triangle goes round, but other programs light it by that. */
static void wind_about_normal(const sward_model_vertex *vertices, uint16_t corners[3])
{
    direction at[3], normal = {0};
    for (int i = 0; i < 3; i++) {
        const float *own = vertices[corners[i]].normal;
        memcpy(&at[i], vertices[corners[i]].position, sizeof at[i]);
        normal = direction_sum(normal, 1, (direction){own[0], own[1], own[2]}, 1);
    }
    const direction face =
        direction_cross(direction_sum(at[1], 1, at[0], -1), direction_sum(at[2], 1, at[0], -1));
    if (direction_dot(face, normal) < 0)
        memcpy(corners, (uint16_t[]){corners[1], corners[0]}, 2 * sizeof *corners);
}

/* In one block. NULL if memory ran out. */
static sward_model *model_of(const form_mesh *form, struct index_range level, const species *species,
                             const sward_plant *own)
{
    /* The vertices of one level lie together. */
    const uint16_t *used = (const uint16_t *)(const void *)form->indices.data + level.first;
    uint32_t first = UINT16_MAX, end = 0;
    for (size_t i = 0; i < level.count; i++) {
        first = used[i] < first ? used[i] : first;
        end = used[i] >= end ? used[i] + 1U : end;
    }
    const uint32_t count = end > first ? end - first : 0;
    const size_t texture_size = (size_t)own->texture_width * own->texture_height * 4;
    sward_model *model = calloc(1, sizeof *model + count * sizeof *model->vertices +
                                       level.count * sizeof *used + texture_size);
    if (!model)
        return NULL;
    sward_model_vertex *vertices = (void *)(model + 1);
    uint16_t *indices = (void *)(vertices + count);
    *model = (sward_model){
        count, (uint32_t)(level.count / 3), vertices, indices, own->texture_width, own->texture_height, NULL};
    if (texture_size > 0)
        model->texels = memcpy(indices + level.count, own->texels, texture_size);

    for (uint32_t i = 0; i < count; i++) {
        const form_vertex *from = (const form_vertex *)(const void *)form->vertices.data + first + i;
        place_vertex(from, species, &vertices[i]);
        colour_vertex(from, species, texture_size > 0, &vertices[i]);
        vertices[i].uv[0] = species->form == FORM_MESH ? from->uv[0] : (from->uv[0] + 1) / 2;
        vertices[i].uv[1] = species->form == FORM_MESH ? from->uv[1] : 1 - from->along;
    }
    for (size_t i = 0; i < level.count; i++)
        indices[i] = (uint16_t)(used[i] - first);
    for (size_t i = 0; i < level.count; i += 3)
        wind_about_normal(vertices, indices + i);
    return model;
}

sward_status sward_model_create(const sward_scene *scene, uint32_t species, uint32_t coarseness,
                                sward_model **model, sward_error *error)
{
    const struct species *kind = level_species(scene->level, species);
    if (!kind)
        return failure(error, SWARD_NOT_FOUND, "the scene has no species %u", species);
    if (coarseness > SWARD_MODEL_COARSEST)
        return failure(error, SWARD_INVALID, "a model's coarseness is 0 to %d, not %u", SWARD_MODEL_COARSEST,
                       coarseness);
    sward_plant own = {.size = sizeof own};
    if (kind->form == FORM_MESH)
        sward_scene_plant(scene, species, &own);
    form_mesh form = {0};
    form_mesh_build(&form, (sward_form)kind->form, &own);
    sward_model *made = form.vertices.failed || form.indices.failed
                            ? NULL
                            : model_of(&form, form.levels[coarseness], kind, &own);
    form_mesh_free(&form);
    if (!made)
        return out_of_memory(error);
    *model = made;
    return SWARD_OK;
}

void sward_model_destroy(sward_model *model)
{
    free(model);
}
