#include "importer/texture.h"

#include "importer/formats/formats.h"
#include "importer/kinds.h"
#include "importer/map.h"
#include "importer/resample.h"
#include "model/geometry.h"
#include "model/plant.h"

#include <string.h>

_Static_assert(PLANT_MAX_TEXTURE_SIDE <= IMAGE_MAX_SIDE, "a row of either fits one array");

static plane_size fitted(plane_size size, int32_t most_side)
{
    const int32_t longest = max_i32(size.width, size.height);
    if (longest <= most_side)
        return size;
    return (plane_size){max_i32(1, size.width * most_side / longest),
                        max_i32(1, size.height * most_side / longest)};
}

static sward_status interleave(const plane *source, plane_size size, uint8_t *pixels, sward_error *error)
{
    resampler resampler;
    const sward_status status = resampler_init(&resampler, source, size, RESAMPLE_BLEND, error);
    for (int32_t y = 0; y < size.height && status == SWARD_OK; y++) {
        uint8_t row[IMAGE_MAX_SIDE];
        resampler_row(&resampler, y, row);
        for (int32_t x = 0; x < size.width; x++, pixels += COMPONENT_COUNT)
            *pixels = row[x];
    }
    resampler_free(&resampler);
    return status;
}

/* Its width, its height and its pixels. */
static sward_status put_texture(image *picture, plane_size size, buffer *out, sward_error *error)
{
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

static sward_status put_plant_texture(image *picture, buffer *out, report *report, sward_error *error)
{
    TRY(map_from_image(picture, report, error));
    const plane_size size = fitted(image_size(picture), PLANT_MAX_TEXTURE_SIDE);
    if (!plane_size_equal(size, image_size(picture)))
        report_warning(report, "a plant is small on screen, so this was scaled down to %d x %d", size.width,
                       size.height);
    return put_texture(picture, size, out, error);
}

sward_status import_plant_texture(const import_request *request, pack_writer *pack, report *report,
                                  sward_error *error)
{
    image picture = {0};
    sward_status status = image_read(request, &request->files[0], &picture, report, error);
    if (status == SWARD_OK)
        status = put_plant_texture(&picture, &pack->packed, report, error);
    image_free(&picture);
    return status == SWARD_OK ? pack_flush(pack, error) : status;
}

static sward_status put_mesh_texture(image *picture, buffer *out, report *report, sward_error *error)
{
    TRY(map_from_image(picture, report, error));
    const plane_size own = image_size(picture), size = fitted(own, IMAGE_MAX_SIDE);
    if (!plane_size_equal(size, own))
        report_guess(report, "it is %d x %d, and was scaled down to %d x %d", own.width, own.height,
                     size.width, size.height);
    return put_texture(picture, size, out, error);
}

sward_status texture_read(FILE *stream, const char *name, buffer *out, report *report, sward_error *error)
{
    image picture = {0};
    sward_status status = image_read_texture(stream, name, &picture, report, error);
    if (status == SWARD_OK)
        status = put_mesh_texture(&picture, out, report, error);
    image_free(&picture);
    return status;
}

sward_status import_mesh_texture(const import_request *request, pack_writer *pack, report *report,
                                 sward_error *error)
{
    const input_file *file = &request->files[0];
    report->subject = file->name;
    buffer texture = {0};
    sward_status status = texture_read(fopen(file->path, "rb"), file->name, &texture, report, error);
    if (status == SWARD_OK)
        status = pack_put_pages(pack, buffer_span(&texture), error);
    buffer_free(&texture);
    return status;
}
