#include "importer/kinds.h"

#include "importer/formats/formats.h"
#include "importer/map.h"

/* The weights of the layers named so far. They are u16, since sixteen bytes may add up in each. */
typedef struct grass {
    plane living, dead;
} grass;

typedef struct layer_name {
    char text[8];
} layer_name;

/* As users write the lowest layer of a set: r, g, b, a, then 2r, 2g and so on. */
static layer_name first_layer_name(uint32_t set)
{
    const int layer = __builtin_ctz(set), file = layer / COMPONENT_COUNT;
    layer_name name;
    snprintf(name.text, sizeof name.text, "%.0d%s", file > 0 ? file + 1 : 0,
             component_letters[layer % COMPONENT_COUNT]);
    return name;
}

static uint16_t *sums_of(const plane *plane)
{
    return (uint16_t *)(void *)plane->samples;
}

static sward_status check_named_layers(const import_request *request, sward_error *error)
{
    const uint32_t named = request->living | request->dead, both = request->living & request->dead;
    const uint32_t beyond = named & UINT32_MAX << (request->file_count * COMPONENT_COUNT);
    if (!named)
        return failure(error, SWARD_INVALID, "no layer is named as grass; pass --living r, or another layer");
    if (both)
        return failure(error, SWARD_INVALID, "layer %s is in both --living and --dead; name it in one",
                       first_layer_name(both).text);
    if (beyond)
        return failure(error, SWARD_INVALID,
                       "there is no layer %s in %zu file%s; the layers are r, g, b and a in the first file, "
                       "2r, 2g, 2b and 2a in the second, and so on",
                       first_layer_name(beyond).text, request->file_count,
                       request->file_count > 1 ? "s" : "");
    return SWARD_OK;
}

static void add_weights(plane *total, const plane *weights)
{
    uint16_t *sums = sums_of(total);
    for (size_t i = 0, count = plane_count(total); i < count; i++)
        sums[i] += weights->samples[i];
}

static sward_status put_splat_map(const import_request *request, size_t file, image *map, grass *grass,
                                  pack_writer *pack, report *report, sward_error *error)
{
    TRY(map_from_image(map, report, error));
    const plane_size size = image_size(map);
    if (file == 0) {
        TRY(plane_create(&grass->living, size, SAMPLE_U16, 0, error));
        TRY(plane_create(&grass->dead, size, SAMPLE_U16, 0, error));
    } else if (!plane_size_equal(size, grass->living.size)) {
        return failure(error, SWARD_INVALID, "it is %d x %d, but %.160s is %d x %d; export them at one size",
                       size.width, size.height, request->files[0].name, grass->living.size.width,
                       grass->living.size.height);
    }

    for (component c = RED; c < COMPONENT_COUNT; c++) {
        const unsigned layer = (unsigned)file * COMPONENT_COUNT + c;
        const uint32_t bit = 1U << layer;
        plane *total = request->living & bit ? &grass->living : request->dead & bit ? &grass->dead : NULL;
        if (total && !image_has(map, c))
            return failure(error, SWARD_INVALID, "it is %s, so there is no layer %s; name another in %s",
                           map->format, first_layer_name(bit).text,
                           total == &grass->living ? "--living" : "--dead");
        if (total)
            add_weights(total, map_plane(map, c));
        if (image_has(map, c))
            TRY(pack_put_layer(pack, SWARD_CHANNEL_GROUND_0 + layer, 0, map_plane(map, c), size, error));
    }
    return SWARD_OK;
}

/* In place, living becomes the cover and dead becomes the dryness. */
static void derive_bytes(grass *grass)
{
    for (size_t i = 0, count = plane_count(&grass->living); i < count; i++) {
        const unsigned dead = sums_of(&grass->dead)[i], total = sums_of(&grass->living)[i] + dead;
        grass->living.samples[i] = (uint8_t)(total < UINT8_MAX ? total : UINT8_MAX);
        grass->dead.samples[i] = (uint8_t)(total > 0 ? (UINT8_MAX * dead + total / 2) / total : 0);
    }
    grass->living.type = grass->dead.type = SAMPLE_U8;
}

static sward_status put_ground(const import_request *request, grass *grass, pack_writer *pack, report *report,
                               sward_error *error)
{
    for (size_t file = 0; file < request->file_count; file++) {
        image map = {0};
        sward_status status = image_read(request, &request->files[file], &map, report, error);
        if (status == SWARD_OK)
            status = put_splat_map(request, file, &map, grass, pack, report, error);
        image_free(&map);
        TRY(status);
    }

    derive_bytes(grass);
    const plane *cover = &grass->living, *dryness = &grass->dead;
    report->subject = request->files[0].name;
    if (plane_is_all(cover, 0))
        report_warning(report, "the layers in --living and --dead are 0 everywhere, so no grass will grow");
    TRY(pack_put_layer(pack, SWARD_CHANNEL_COVER, UINT8_MAX, cover, cover->size, error));
    if (!request->wants_dryness)
        return SWARD_OK;
    return pack_put_layer(pack, SWARD_CHANNEL_DRYNESS, 0, dryness,
                          plane_size_or(request->dryness_size, dryness->size), error);
}

sward_status import_ground(const import_request *request, pack_writer *pack, report *report,
                           sward_error *error)
{
    TRY(check_named_layers(request, error));
    grass grass = {0};
    const sward_status status = put_ground(request, &grass, pack, report, error);
    plane_free(&grass.living);
    plane_free(&grass.dead);
    return status;
}
