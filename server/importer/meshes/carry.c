#include "importer/meshes/carry.h"

#include "importer/meshes/former.h"
#include "importer/meshes/nearest.h"

#define REACH_M 0.25
#define REACH_TEXELS 2.5 /* of the coarser geometry: as far as its padding goes */
#define NO_SOURCE UINT32_MAX

static plane_size plot_of(span geometry)
{
    return (plane_size){(int32_t)header_of(geometry)->plot_width, (int32_t)header_of(geometry)->plot_height};
}

/* Appends a point for each spot in use, which is named by its texel's number in the plot. */
static void put_points(buffer *out, span geometry, const facet *facet, const double factors[3])
{
    const spot *spots = (const void *)(geometry.data + facet_spots_at(facet, 0));
    const size_t across = facet->width / BLOCK_SIDE;
    for (size_t i = 0; i < facet_block_count(facet) * BLOCK_TEXELS; i++) {
        if (spots[i].area == SPOT_UNUSED)
            continue;
        const size_t block = i / BLOCK_TEXELS;
        const size_t x = facet->x + block % across * BLOCK_SIDE + i % BLOCK_SIDE;
        const size_t z = facet->z + block / across * BLOCK_SIDE + i % BLOCK_TEXELS / BLOCK_SIDE;
        point point = {.name = (uint32_t)(z * header_of(geometry)->plot_width + x)};
        for (int axis = 0; axis < 3; axis++) {
            const double step_m = ((double)facet->high[axis] - facet->low[axis]) / SPOT_STEPS;
            point.at[axis] = (float)((facet->low[axis] + spots[i].at[axis] * step_m) / factors[axis]);
        }
        put_bytes(out, &point, sizeof point);
    }
}

/* In the former geometry's metres. */
static float reach_between(span from, span to, const double factors[3])
{
    const double least = exact_min(fabs(factors[0]), exact_min(fabs(factors[1]), fabs(factors[2])));
    const double texel_m = exact_max(header_of(from)->texel_m, header_of(to)->texel_m / least);
    return (float)exact_max(REACH_M, REACH_TEXELS * texel_m);
}

static sward_status match(const point_tree *tree, span to, const double factors[3], float reach_m,
                          uint32_t *sources, sward_error *error)
{
    buffer points = {0};
    const point *found = NULL;
    for (size_t i = 0; i < header_of(to)->facet_count && !points.failed; i++) {
        points.size = 0;
        put_points(&points, to, &facets_of(to)[i], factors);
        for (size_t at = 0; at < points.size; at += sizeof(point)) {
            const point *wanted = (const void *)(points.data + at);
            found = point_tree_nearest(tree, wanted->at, reach_m, found);
            sources[wanted->name] = found ? found->name : NO_SOURCE;
        }
    }
    const bool failed = points.failed;
    buffer_free(&points);
    return failed ? out_of_memory(error) : SWARD_OK;
}

/* For each texel of the new plot, the number of the former texel that it takes after. */
static sward_status find_sources(span from, span to, const double factors[3], plane *sources,
                                 sward_error *error)
{
    TRY(plane_create(sources, plot_of(to), SAMPLE_F32, UINT8_MAX, error)); /* four bytes: NO_SOURCE */
    buffer points = {0};
    for (size_t i = 0; i < header_of(from)->facet_count; i++)
        put_points(&points, from, &facets_of(from)[i], (double[]){1, 1, 1});
    point_tree tree = {0};
    sward_status status =
        points.failed ? out_of_memory(error)
                      : point_tree_init(&tree, (void *)points.data, points.size / sizeof(point), error);
    if (status == SWARD_OK)
        status = match(&tree, to, factors, reach_between(from, to, factors), (void *)sources->samples, error);
    point_tree_free(&tree);
    buffer_free(&points);
    return status;
}

static sward_status put_carried(pack_writer *pack, sward_channel channel, uint8_t fill, const plane *painted,
                                const plane *sources, sward_error *error)
{
    plane carried;
    TRY(plane_create(&carried, sources->size, SAMPLE_U8, fill, error));
    const uint32_t *source = (const void *)sources->samples;
    for (size_t i = 0, count = plane_count(&carried); i < count; i++)
        if (source[i] != NO_SOURCE)
            carried.samples[i] = painted->samples[source[i]];
    const sward_status status = pack_put_layer(pack, channel, fill, &carried, carried.size, error);
    plane_free(&carried);
    return status;
}

sward_status carry_painting(const former_pack *former, span from, span to, const double factors[3],
                            pack_writer *pack, sward_error *error)
{
    plane sources = {0}; /* found for the first layer that has any paint */
    sward_status status = SWARD_OK;
    for (sward_channel channel = 0; channel < SWARD_CHANNEL_COUNT && status == SWARD_OK; channel++) {
        if (!former->fills[channel].given)
            continue;
        const uint8_t fill = (uint8_t)former->fills[channel].value;
        plane painted = {0};
        status = plane_create(&painted, plot_of(from), SAMPLE_U8, fill, error);
        if (status == SWARD_OK)
            status = pack_read_layer(former->path, channel, &painted, error);
        if (status == SWARD_OK && plane_is_all(&painted, fill)) {
            pack_put_empty_layer(pack, channel, fill, plot_of(to));
        } else if (status == SWARD_OK) {
            status = sources.samples ? SWARD_OK : find_sources(from, to, factors, &sources, error);
            if (status == SWARD_OK)
                status = put_carried(pack, channel, fill, &painted, &sources, error);
        }
        plane_free(&painted);
    }
    plane_free(&sources);
    return status;
}
