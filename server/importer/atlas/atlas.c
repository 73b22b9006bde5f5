#include "importer/atlas/atlas.h"

#include "base/rect.h"
#include "importer/atlas/gather.h"
#include "importer/atlas/sheet.h"
#include "model/tile.h"

#include <stdlib.h>
#include <string.h>

#define BEST_FILL 0.9    /* no mesh fills more of a plot than this, so finer texels are not tried */
#define USUAL_FILL 0.6   /* for a first guess at coarser ones */
#define CROWDED_FILL 0.2 /* below this it is the charts' number that takes the room, not their area */
#define COARSEST_M 32.0

typedef struct builder {
    trimmed mesh;
    gathering gathering;
    sheet sheet;
    facet facets[GEOMETRY_MAX_FACETS];
    berth berths[GEOMETRY_MAX_FACETS]; /* in blocks */
    berth plot;                        /* likewise */
    int32_t most_side;                 /* in texels */

    /* Of the latest attempt. */
    size_t chart_count;
    double excess; /* the room that it would have taken, over what there is */
    double fill;   /* of the facets so far */
} builder;

static void load_sheet(builder *builder, size_t facet)
{
    const uint32_t *starts = &builder->gathering.starts[facet];
    sheet *sheet = &builder->sheet;
    sheet->face_count = starts[1] - starts[0];
    for (size_t i = 0; i < sheet->face_count; i++) {
        face *face = &sheet->faces[i];
        for (int corner = 0; corner < 3; corner++) {
            face->corners[corner] =
                trimmed_corner(&builder->mesh, builder->gathering.order[starts[0] + i], corner);
            face->at[corner] = xyz_of(face->corners[corner]->position);
        }
        const xyz facing = xyz_facing(face->at[0], face->at[1], face->at[2]);
        face->area_m2 = xyz_length(facing);
        face->normal = xyz_times(facing, 1 / face->area_m2);
        face->chart = NO_CHART;
    }
}

/* Here and below, SWARD_TOO_LARGE asks for coarser texels, and `excess` says by how much. */
static sward_status put_facet(builder *builder, size_t number, buffer *out, sward_error *error)
{
    sheet *sheet = &builder->sheet;
    load_sheet(builder, number);
    builder->excess = 4;
    TRY(unwrap(sheet, error));
    berth whole = {0};
    const sward_status status =
        arrange(sheet->charts, sheet->chart_count, BLOCK_SIDE, FACET_MAX_SIDE, &whole, error);
    builder->excess = exact_min((double)whole.height / FACET_MAX_SIDE, 1.25);
    TRY(status);
    builder->chart_count += sheet->chart_count;
    builder->berths[number] = (berth){.width = whole.width / BLOCK_SIDE, .height = whole.height / BLOCK_SIDE};
    return body_put(out, sheet, whole, &builder->facets[number], error);
}

static sward_status put_facets(builder *builder, buffer *out, sward_error *error)
{
    const size_t count = builder->gathering.facet_count;
    const double room = (double)builder->most_side * builder->most_side, texel_m = builder->sheet.texel_m;
    builder->chart_count = 0;
    builder->sheet.lightmap_m2 = 0;
    memset(builder->sheet.faults_m2, 0, sizeof builder->sheet.faults_m2);
    buffer_clear(out);
    if (!buffer_extend(out, sizeof(geometry_header) + count * sizeof(facet)))
        return out_of_memory(error);

    double taken = 0, area_m2 = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(put_facet(builder, i, out, error));
        taken += (double)builder->facets[i].width * builder->facets[i].height;
        area_m2 += builder->facets[i].area_m2;
        builder->fill = area_m2 / (texel_m * texel_m * taken);
        builder->excess = exact_min(taken / room * (double)count / (double)(i + 1), 4);
        if (taken > room)
            return SWARD_TOO_LARGE;
    }
    const int32_t most = builder->most_side / BLOCK_SIDE;
    const sward_status status =
        arrange(builder->berths, count, TILE_SIDE / BLOCK_SIDE, most, &builder->plot, error);
    builder->excess = exact_min((double)builder->plot.height / most, 1.25);
    return status;
}

/* Up to two figures, which a person can read and type. */
static double round_up_texel(double texel_m)
{
    const double per_m = texel_m < 0.1 ? 1000 : texel_m < 1 ? 100 : 10;
    return ceil(texel_m * per_m) / per_m;
}

/* Charts every facet with the finest texels, from `texel_m` up, at which they all fit. */
static sward_status fit(builder *builder, double texel_m, double area_m2, buffer *out, sward_error *error)
{
    sheet *sheet = &builder->sheet;
    const double if_full_m = exact_sqrt(area_m2) / builder->most_side;
    sheet->texel_m = texel_m >= if_full_m / exact_sqrt(BEST_FILL)
                         ? texel_m
                         : round_up_texel(if_full_m / exact_sqrt(USUAL_FILL));
    for (int attempt = 1; sheet->texel_m <= COARSEST_M; attempt++) {
        builder->fill = 1;
        const sward_status status = put_facets(builder, out, error);
        if (status != SWARD_TOO_LARGE)
            return status;
        if (builder->fill < CROWDED_FILL && !sheet->crowded)
            sheet->crowded = true;
        else
            sheet->texel_m =
                round_up_texel(sheet->texel_m * exact_sqrt(builder->excess) * (1 + 0.04 * attempt));
    }
    return failure(
        error, SWARD_TOO_LARGE,
        "its %zu triangles are in too many pieces for a paint map of %d x %d; decimate or split it",
        builder->mesh.triangle_count, builder->most_side, builder->most_side);
}

static sward_status finish(builder *builder, buffer *out, sward_error *error)
{
    const soup *soup = builder->mesh.soup;
    geometry_header header = {
        .format = GEOMETRY_FORMAT,
        .flags = soup->has_uvs ? GEOMETRY_HAS_UVS : 0,
        .facet_count = (uint32_t)builder->gathering.facet_count,
        .image_count = (uint32_t)soup->image_count,
        .plot_width = (uint32_t)builder->plot.width * BLOCK_SIDE,
        .plot_height = (uint32_t)builder->plot.height * BLOCK_SIDE,
        .texel_m = (float)builder->sheet.texel_m,
    };
    for (size_t i = 0; i < header.facet_count; i++) {
        builder->facets[i].x = (uint16_t)(builder->berths[i].x * BLOCK_SIDE);
        builder->facets[i].z = (uint16_t)(builder->berths[i].z * BLOCK_SIDE);
    }
    for (size_t i = 0; i < soup->image_count; i++) {
        header.image_offsets[i] = (uint32_t)out->size;
        put_bytes(out, soup->images[i].data, soup->images[i].size);
    }
    if (out->failed)
        return out_of_memory(error);
    if (out->size > GEOMETRY_MAX_BYTES)
        return failure(error, SWARD_TOO_LARGE,
                       "with its textures it takes %zu MB, and the limit is %d; decimate or split it",
                       out->size >> 20, GEOMETRY_MAX_BYTES >> 20);
    memcpy(out->data, &header, sizeof header);
    memcpy(out->data + sizeof header, builder->facets, header.facet_count * sizeof(facet));
    return SWARD_OK;
}

static void describe(const builder *builder, atlas_outcome *outcome)
{
    static const char *const faults[LIGHTMAP_FAULT_COUNT] = {
        [LIGHTMAP_MISSING] = "are missing or have no area",
        [LIGHTMAP_STRETCHED] = "are stretched",
        [LIGHTMAP_OVERLAPPING] = "overlap",
        [LIGHTMAP_SHATTERED] = "are in too many small pieces",
    };
    const sheet *sheet = &builder->sheet;
    outcome->chart_count = builder->chart_count;
    outcome->texel_m = sheet->texel_m;
    outcome->lightmap_share = exact_min(sheet->lightmap_m2 / outcome->area_m2, 1);
    double worst_m2 = 0;
    for (size_t i = 0; i < LIGHTMAP_FAULT_COUNT; i++) {
        if (sheet->faults_m2[i] > worst_m2) {
            worst_m2 = sheet->faults_m2[i];
            outcome->lightmap_fault = faults[i];
        }
    }
}

static sward_status check_images(const soup *soup, sward_error *error)
{
    if (soup->image_count > GEOMETRY_MAX_IMAGES)
        return failure(error, SWARD_TOO_LARGE, "it has %zu textures, and the limit is %d", soup->image_count,
                       GEOMETRY_MAX_IMAGES);
    for (size_t i = 0; i < soup->image_count; i++) {
        reader in = reader_of(soup->images[i]);
        const size_t width = take_u32(&in), height = take_u32(&in);
        if (width == 0 || height == 0 || width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE ||
            in.left != width * height * 4)
            return failure(error, SWARD_INVALID, "its texture %zu is not a whole image of at most %d x %d", i,
                           IMAGE_MAX_SIDE, IMAGE_MAX_SIDE);
    }
    return SWARD_OK;
}

/* No facet takes less than a block, however coarse its texels, so very many need more than the usual plot. */
static int32_t most_side_for(size_t facet_count, bool exact)
{
    const int32_t needed =
        exact_ceil(exact_sqrt((double)(facet_count * BLOCK_TEXELS) / USUAL_FILL) / TILE_SIDE);
    return exact ? PLOT_MAX_SIDE : max_i32(ATLAS_USUAL_SIDE, needed * TILE_SIDE);
}

static sward_status build(builder *builder, const soup *soup, atlas_wish wish, buffer *geometry,
                          atlas_outcome *outcome, sward_error *error)
{
    TRY(trim(soup, &builder->mesh, outcome, error));
    TRY(gather(&builder->mesh, &builder->gathering, error));
    builder->most_side = most_side_for(builder->gathering.facet_count, wish.exact);
    TRY(fit(builder, wish.texel_m, outcome->area_m2, geometry, error));
    describe(builder, outcome);
    return finish(builder, geometry, error);
}

sward_status geometry_build(const soup *soup, atlas_wish wish, buffer *geometry, atlas_outcome *outcome,
                            sward_error *error)
{
    const double texel_m = wish.texel_m == 0 ? ATLAS_DEFAULT_TEXEL_M : wish.texel_m;
    if (!((float)texel_m >= (float)ATLAS_MIN_TEXEL_M && texel_m <= ATLAS_MAX_TEXEL_M))
        return failure(error, SWARD_INVALID, "texel-size is %g, and must be from %g to %g m", texel_m,
                       ATLAS_MIN_TEXEL_M, ATLAS_MAX_TEXEL_M);
    TRY(check_images(soup, error));
    builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        return out_of_memory(error);
    builder->sheet.soup = soup;

    atlas_outcome found = {0};
    const sward_status status =
        build(builder, soup, (atlas_wish){texel_m, wish.exact}, geometry, &found, error);
    if (outcome)
        *outcome = found;
    trimmed_free(&builder->mesh);
    free(builder->gathering.order);
    buffer_free(&builder->sheet.cells);
    buffer_free(&builder->sheet.touches);
    free(builder);
    return status;
}
