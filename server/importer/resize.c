#include "importer/kinds.h"

static sward_status put_resized(const import_request *request, sward_channel channel, pack_writer *pack,
                                sward_error *error)
{
    const layer_shape shape = request->layers[channel];
    const choice asked = request->density_fill;
    const uint8_t fill = channel == SWARD_CHANNEL_DENSITY && asked.given ? (uint8_t)asked.value : shape.fill;
    plane plane;
    TRY(plane_create(&plane, (plane_size){shape.width, shape.height}, shape.type, shape.fill, error));
    sward_status status = pack_read_layer(request->files[0].path, channel, &plane, error);
    if (status == SWARD_OK && request->flip_rows)
        plane_flip_rows(&plane);
    if (status == SWARD_OK)
        status = pack_put_layer(pack, channel, fill, &plane, request->resample, error);
    plane_free(&plane);
    return status;
}

sward_status import_resized(const import_request *request, pack_writer *pack, report *report,
                            sward_error *error)
{
    sward_channel first = 0;
    while (first < SWARD_CHANNEL_COUNT && request->layers[first].width == 0)
        first++;
    if (first == SWARD_CHANNEL_COUNT || request->resample.width == 0)
        return failure(error, SWARD_INVALID, "a request to resample needs \"layers\" and \"resample\"");

    report->subject = request->files[0].name;
    report_file(report, "tile pack",
                (plane_size){request->layers[first].width, request->layers[first].height});
    for (sward_channel channel = first; channel < SWARD_CHANNEL_COUNT; channel++)
        if (request->layers[channel].width > 0)
            TRY(put_resized(request, channel, pack, error));
    return SWARD_OK;
}
