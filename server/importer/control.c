#include "importer/kinds.h"

#include "importer/formats/formats.h"
#include "importer/map.h"

#include <stdlib.h>

/* A control channel has the number of the component that holds it. */
static const uint8_t neutral[COMPONENT_COUNT] = {
    [SWARD_CHANNEL_DENSITY] = 255,
    [SWARD_CHANNEL_HEIGHT] = 128,
    [SWARD_CHANNEL_DRYNESS] = 0,
    [SWARD_CHANNEL_WIND] = 128,
};

static uint8_t fill_of(const import_request *request, sward_channel channel)
{
    const choice fill = request->density_fill;
    return channel == SWARD_CHANNEL_DENSITY && fill.given ? (uint8_t)fill.value : neutral[channel];
}

/* Whether the first `components` trade off against each other to make 255, as the weights of ground textures
 * do. Editors round each weight apart, and may leave a border unpainted. */
static bool sums_to_one(image *map, component components)
{
    const uint8_t *weights[COMPONENT_COUNT];
    unsigned varying = 0;
    for (component c = RED; c < components; c++) {
        weights[c] = map_plane(map, c)->samples;
        varying += !plane_is_all(map_plane(map, c), weights[c][0]);
    }
    if (varying < 2)
        return false;

    const size_t count = plane_count(&map->planes[RED]);
    size_t misses = 0;
    for (size_t i = 0; i < count && misses <= count / 20; i++) {
        int sum = 0;
        for (component c = RED; c < components; c++)
            sum += weights[c][i];
        misses += abs(sum - 255) > 3;
    }
    return misses <= count / 20;
}

static void warn_of_whole_map(image *map, report *report)
{
    const bool has_alpha = image_has(map, ALPHA);
    if (has_alpha && plane_is_all(&map->planes[ALPHA], UINT8_MAX))
        report_warning(report, "its alpha is 255 everywhere, which doubles the wind; "
                               "save it without alpha, or with an alpha of 128, for normal wind");

    if (sums_to_one(map, ALPHA) || (has_alpha && sums_to_one(map, COMPONENT_COUNT)))
        report_warning(report, "its channels add up to 255, so it looks like a splat map, not a control map; "
                               "if it is one, pass --layer ground and --living");
    else if (plane_is_all(image_colour(map, GREEN), 0))
        report_warning(report, "its green is 0 everywhere, and grass of height 0 does not grow; "
                               "if it is a mask, pass --channel density");
    else if (image_is_grey(map))
        report_warning(report, "it is grey, so density, height and dryness all got the same picture; "
                               "if it is a mask, pass --channel");
}

static sward_status put_whole_map(const import_request *request, image *map, plane_size size,
                                  pack_writer *pack, report *report, sward_error *error)
{
    warn_of_whole_map(map, report);
    for (component c = RED; c < COMPONENT_COUNT; c++) {
        if (image_has(map, c))
            TRY(pack_put_layer(pack, (sward_channel)c, fill_of(request, (sward_channel)c), map_plane(map, c),
                               size, error));
        else
            pack_put_empty_layer(pack, (sward_channel)c, neutral[c], size);
    }
    return SWARD_OK;
}

static uint8_t brightest(const plane *mask)
{
    uint8_t most = 0;
    for (size_t i = 0, count = plane_count(mask); i < count; i++)
        most = mask->samples[i] > most ? mask->samples[i] : most;
    return most;
}

static sward_status put_mask(const import_request *request, sward_channel channel, image *map,
                             plane_size size, pack_writer *pack, report *report, sward_error *error)
{
    plane *mask;
    TRY(map_find_mask(map, request->from, &mask, report, error));
    if (brightest(mask) == 1)
        report_warning(report, "it holds only 0 and 1, and a mask runs from 0 to 255; multiply it by 255");
    if (request->invert)
        for (size_t i = 0, count = plane_count(mask); i < count; i++)
            mask->samples[i] = UINT8_MAX - mask->samples[i];
    if (channel == SWARD_CHANNEL_WIND && plane_is_all(mask, UINT8_MAX))
        report_warning(report, "the mask is 255 everywhere, which doubles the wind; 128 is normal wind");
    return pack_put_layer(pack, channel, fill_of(request, channel), mask, size, error);
}

static sward_status put_control(const import_request *request, image *map, pack_writer *pack, report *report,
                                sward_error *error)
{
    TRY(map_from_image(map, report, error));
    const plane_size size = plane_size_or(request->resample, image_size(map));
    map_warn_of_shrinking(map, size, report);
    if (request->channel.given)
        return put_mask(request, request->channel.value, map, size, pack, report, error);

    const bool is_mask = !image_has(map, GREEN) || (!image_has(map, ALPHA) && map_lone_colour(map) == RED);
    if (!is_mask)
        return put_whole_map(request, map, size, pack, report, error);

    report_guess(report, "it is a mask, so it became the density of an otherwise neutral map; "
                         "pass --channel to fill one channel and keep the others");
    report_set(report, "mask", json_true());
    TRY(put_mask(request, SWARD_CHANNEL_DENSITY, map, size, pack, report, error));
    for (sward_channel channel = SWARD_CHANNEL_HEIGHT; channel <= SWARD_CHANNEL_WIND; channel++)
        pack_put_empty_layer(pack, channel, neutral[channel], size);
    return SWARD_OK;
}

sward_status import_control(const import_request *request, pack_writer *pack, report *report,
                            sward_error *error)
{
    if (!request->channel.given && (request->from.given || request->invert))
        return failure(error, SWARD_INVALID, "--from and --invert work on one channel; pass --channel too");
    image map = {0};
    sward_status status = image_read(request, &request->files[0], &map, report, error);
    if (status == SWARD_OK)
        status = put_control(request, &map, pack, report, error);
    image_free(&map);
    return status;
}
