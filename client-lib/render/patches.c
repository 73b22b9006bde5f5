#include "render/patches.h"

#include "render/settings.h"

#include <stdlib.h>
#include <string.h>

/* Children are kept out to this many times the distance at which they are drawn. */
#define KEEP_FACTOR 1.5F

static void patch_free(patch **slot)
{
    patch *patch = *slot;
    if (!patch)
        return;
    for (int i = 0; i < 4; i++)
        patch_free(&patch->children[i]);
    glDeleteTextures(1, &patch->texture);
    volume_list_free(&patch->volumes);
    free(patch);
    *slot = NULL;
}

/* The terrain's sample in a column (axis 0) or row (axis 1) of the patch's heights. */
static int32_t sample_at(const patch_tree *tree, const patch *patch, int axis, int32_t place)
{
    const int32_t sample = (axis == 0 ? patch->x : patch->z) + (place - PATCH_BORDER) * patch->stride;
    return max_i32(0, min_i32(sample, tree->layout.samples[axis] - 1));
}

/* The patch's heights that come from any of `samples`. */
static texel_rect places_of(const patch_tree *tree, const patch *patch, texel_rect samples)
{
    texel_rect places = {0};
    for (int32_t place = 0; place < PATCH_SIDE; place++) {
        places.x0 += sample_at(tree, patch, 0, place) < samples.x0;
        places.x1 += sample_at(tree, patch, 0, place) < samples.x1;
        places.z0 += sample_at(tree, patch, 1, place) < samples.z0;
        places.z1 += sample_at(tree, patch, 1, place) < samples.z1;
    }
    return places;
}

static void measure_patch(const patch_tree *tree, patch *patch)
{
    box *bounds = &patch->bounds;
    *bounds = EMPTY_BOX;
    for (int axis = 0; axis < 2; axis++) {
        bounds->low[2 * axis] = (float)sample_at(tree, patch, axis, PATCH_BORDER) * tree->cell_m[axis];
        bounds->high[2 * axis] =
            (float)sample_at(tree, patch, axis, PATCH_BORDER + PATCH_CELLS) * tree->cell_m[axis];
    }
    for (int i = 0; i < PATCH_SIDE * PATCH_SIDE; i++) {
        if (patch->heights[i] < HOLE_M) {
            bounds->low[1] = fminf(bounds->low[1], patch->heights[i]);
            bounds->high[1] = fmaxf(bounds->high[1], patch->heights[i]);
        }
    }
}

static sward_status read_places(const patch_tree *tree, patch *patch, uploader *uploader, texel_rect places,
                                sward_error *error)
{
    const int32_t first = sample_at(tree, patch, 0, places.x0);
    const int32_t end = sample_at(tree, patch, 0, places.x1 - 1) + 1;
    float *row = uploader_stage(uploader, (size_t)(end - first) * sizeof *row);
    if (!row)
        return out_of_memory(error);

    float changed[PATCH_SIDE * PATCH_SIDE];
    for (int32_t z = places.z0; z < places.z1; z++) {
        const int32_t sample = sample_at(tree, patch, 1, z);
        TRY(sward_scene_read_heights(uploader->scene, tree->surface,
                                     (sward_rect){first, sample, end, sample + 1}, row, error));
        for (int32_t x = places.x0; x < places.x1; x++) {
            const float height = row[sample_at(tree, patch, 0, x) - first];
            patch->heights[z * PATCH_SIDE + x] = changed[rect_index(places, x, z)] =
                isnan(height) ? (float)HOLE_M : height;
        }
    }
    glBindTexture(GL_TEXTURE_2D, patch->texture);
    upload_texels(uploader, GL_R32F, places, changed);
    measure_patch(tree, patch);
    return volume_list_gather(&patch->volumes, uploader->scene, tree->origin, &patch->bounds, error);
}

static sward_status patch_create(const patch_tree *tree, uploader *uploader, int32_t x, int32_t z,
                                 int32_t stride, patch **slot, sward_error *error)
{
    patch *patch = *slot = malloc(sizeof *patch);
    if (!patch)
        return out_of_memory(error);
    *patch = (struct patch){.x = x, .z = z, .stride = stride};
    texture_replace(&patch->texture, GL_R32F, PATCH_SIDE, PATCH_SIDE, GL_NEAREST);
    const sward_status status =
        read_places(tree, patch, uploader, (texel_rect){0, 0, PATCH_SIDE, PATCH_SIDE}, error);
    if (status != SWARD_OK)
        patch_free(slot);
    return status;
}

static sward_status refresh_patch(const patch_tree *tree, patch *patch, uploader *uploader,
                                  sward_error *error)
{
    for (size_t i = 0; i < tree->stale.count; i++) {
        const texel_rect places = places_of(tree, patch, tree->stale.rects[i]);
        if (!rect_is_empty(places))
            TRY(read_places(tree, patch, uploader, places, error));
    }
    if (tree->volumes_stale)
        TRY(volume_list_gather(&patch->volumes, uploader->scene, tree->origin, &patch->bounds, error));
    for (int i = 0; i < 4; i++)
        if (patch->children[i])
            TRY(refresh_patch(tree, patch->children[i], uploader, error));
    return SWARD_OK;
}

static sward_status split_patch(const patch_tree *tree, patch *patch, uploader *uploader, const vec3 offset,
                                sward_error *error)
{
    box level = patch->bounds;
    level.low[1] = level.high[1] = patch_tree_clearance_m(tree, offset) - offset[1];
    const float sides = box_distance(&level, offset) / patch_side_m(tree, patch);
    patch->is_split = patch->stride > 1 && sides < SPLIT_SIDES;

    const int32_t stride = patch->stride / 2;
    for (int i = 0; i < 4; i++) {
        const int32_t x = patch->x + i % 2 * stride * PATCH_CELLS;
        const int32_t z = patch->z + i / 2 * stride * PATCH_CELLS;
        if (sides > SPLIT_SIDES * KEEP_FACTOR)
            patch_free(&patch->children[i]);
        if (!patch->is_split || x >= tree->layout.samples[0] - 1 || z >= tree->layout.samples[1] - 1)
            continue;
        if (!patch->children[i])
            TRY(patch_create(tree, uploader, x, z, stride, &patch->children[i], error));
        TRY(split_patch(tree, patch->children[i], uploader, offset, error));
    }
    return SWARD_OK;
}

void patch_tree_review(patch_tree *tree, const sward_scene *scene)
{
    const settings surface = {scene, SWARD_KIND_SURFACE, tree->surface};
    sward_grid grid;
    sward_scene_grid(scene, tree->surface, SWARD_CHANNEL_TERRAIN, &grid);
    struct terrain_layout layout = {.samples = {grid.width, grid.height}, .sample_type = (int32_t)grid.type};
    setting_numbers(surface, "size", layout.size_m);
    setting_numbers(surface, "height-range", layout.height_range_m);
    layout.has_nodata = sward_scene_setting(scene, surface.kind, surface.id, "nodata", layout.nodata);
    if (memcmp(&layout, &tree->layout, sizeof layout) != 0)
        patch_free(&tree->root);

    tree->layout = layout;
    for (int axis = 0; axis < 2; axis++)
        tree->cell_m[axis] = (float)(layout.size_m[axis] / (layout.samples[axis] - 1));
    setting_numbers(surface, "origin", tree->origin);
    tree->volumes_stale = true;
}

sward_status patch_tree_update(patch_tree *tree, uploader *uploader, const vec3 offset, sward_error *error)
{
    if (!tree->root) {
        int32_t stride = 1;
        while (stride * PATCH_CELLS < max_i32(tree->layout.samples[0], tree->layout.samples[1]) - 1)
            stride *= 2;
        TRY(patch_create(tree, uploader, 0, 0, stride, &tree->root, error));
    } else if (tree->stale.count > 0 || tree->volumes_stale) {
        TRY(refresh_patch(tree, tree->root, uploader, error));
    }
    tree->stale.count = 0;
    tree->volumes_stale = false;
    return split_patch(tree, tree->root, uploader, offset, error);
}

void patch_tree_free(patch_tree *tree)
{
    patch_free(&tree->root);
}
