#include "importer/kinds.h"

#include "importer/formats/formats.h"
#include "importer/map.h"
#include "importer/resample.h"
#include "model/plant.h"

#include <string.h>

static plane_size fitted(plane_size size)
{
    const int32_t longest = max_i32(size.width, size.height);
    if (longest <= PLANT_MAX_TEXTURE_SIDE)
        return size;
    return (plane_size){max_i32(1, size.width * PLANT_MAX_TEXTURE_SIDE / longest),
                        max_i32(1, size.height * PLANT_MAX_TEXTURE_SIDE / longest)};
}

static sward_status interleave(const plane *source, plane_size size, uint8_t *pixels, sward_error *error)
{
    resampler resampler;
    const sward_status status = resampler_init(&resampler, source, size, RESAMPLE_BLEND, error);
    for (int32_t y = 0; y < size.height && status == SWARD_OK; y++) {
        uint8_t row[PLANT_MAX_TEXTURE_SIDE];
        resampler_row(&resampler, y, row);
        for (int32_t x = 0; x < size.width; x++, pixels += COMPONENT_COUNT)
            *pixels = row[x];
    }
    resampler_free(&resampler);
    return status;
}

static sward_status put_texture(image *picture, buffer *out, report *report, sward_error *error)
{
    TRY(map_from_image(picture, report, error));
    const plane_size size = fitted(image_size(picture));
    if (!plane_size_equal(size, image_size(picture)))
        report_warning(report, "a plant is small on screen, so this was scaled down to %d x %d", size.width,
                       size.height);

    const size_t bytes = (size_t)size.width * (size_t)size.height * COMPONENT_COUNT;
    put_u32(out, (uint32_t)size.width);
    put_u32(out, (uint32_t)size.height);
    uint8_t *pixels = buffer_extend(out, bytes);
    if (!pixels)
        return out_of_memory(error);
    memset(pixels, UINT8_MAX, bytes);
    for (component component = RED; component < COMPONENT_COUNT; component++)
        if (component != ALPHA || image_has(picture, ALPHA))
            TRY(interleave(map_plane(picture, component), size, pixels + component, error));
    return SWARD_OK;
}

sward_status import_plant_texture(const import_request *request, pack_writer *pack, report *report,
                                  sward_error *error)
{
    image picture = {0};
    sward_status status = image_read(request, &request->files[0], &picture, report, error);
    if (status == SWARD_OK)
        status = put_texture(&picture, &pack->packed, report, error);
    image_free(&picture);
    return status == SWARD_OK ? pack_flush(pack, error) : status;
}
