#include "importer/kinds.h"

#include "importer/formats/formats.h"
#include "importer/map.h"

static void report_values(const plane *indices, report *report)
{
    bool used[UINT8_MAX + 1] = {false};
    for (size_t i = 0, count = plane_count(indices); i < count; i++)
        used[indices->samples[i]] = true;

    json_t *values = json_array();
    for (int value = 0; value <= UINT8_MAX; value++)
        if (used[value] && json_array_append_new(values, json_integer(value)) != 0)
            report->failed = true;
    report_set(report, "values", values);
}

static sward_status put_presets(const import_request *request, image *map, pack_writer *pack, report *report,
                                sward_error *error)
{
    plane *indices = &map->planes[RED];
    if (indices->type != SAMPLE_U8)
        return failure(error, SWARD_UNSUPPORTED,
                       "a preset map holds one byte per texel, and this is %s; save it with 8 bits",
                       map->format);
    if (map->palette.count == 0 || request->from.given) {
        TRY(map_from_image(map, report, error));
        TRY(map_find_mask(map, request->from, &indices, report, error));
    }

    const plane_size size = plane_size_or(request->resample, indices->size);
    map_warn_of_shrinking(map, size, report);
    report_values(indices, report);
    return pack_put_layer(pack, SWARD_CHANNEL_PRESETS, 0, indices, size, error);
}

sward_status import_presets(const import_request *request, pack_writer *pack, report *report,
                            sward_error *error)
{
    if (request->invert)
        return failure(error, SWARD_INVALID, "the bytes of a preset map name presets; leave out --invert");
    image map = {0};
    sward_status status = image_read(request, &request->files[0], &map, report, error);
    if (status == SWARD_OK)
        status = put_presets(request, &map, pack, report, error);
    image_free(&map);
    return status;
}
