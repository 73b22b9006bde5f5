/* JPEG, through stb_image. */
#include "importer/formats/readers.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

static sward_status put_rows(image *image, const uint8_t *pixels, sward_error *error)
{
    const plane_size size = image_size(image);
    for (int32_t y = 0; y < size.height; y++, pixels += (size_t)size.width * image->channels)
        TRY(image_put_pixels(image, (pixel_run){0, y, 1, size.width, pixels, image->channels}, error));
    return SWARD_OK;
}

sward_status read_jpeg(source *source, image *image, report *report, sward_error *error)
{
    (void)report;
    const span bytes = buffer_span(&source->bytes);
    int width, height, channels;
    if (bytes.size > INT_MAX ||
        !stbi_info_from_memory(bytes.data, (int)bytes.size, &width, &height, &channels))
        return damaged_file(error, "JPEG", "its header cannot be read");
    TRY(image_create(image, width, height, SAMPLE_U8, (unsigned)channels, error));
    image_describe(image, "JPEG", 8, "");

    uint8_t *pixels = stbi_load_from_memory(bytes.data, (int)bytes.size, &width, &height, NULL, channels);
    if (!pixels)
        return strcmp(stbi_failure_reason(), "outofmem") == 0
                   ? out_of_memory(error)
                   : damaged_file(error, "JPEG", stbi_failure_reason());
    const sward_status status = put_rows(image, pixels, error);
    stbi_image_free(pixels);
    return status;
}
