/* OpenEXR, through tinyexr, which decodes every channel of the file at once. */
#include "importer/formats/readers.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

/* The file's channels that make the image: one grey, or red, green and blue. */
typedef struct exr_choice {
    unsigned count;
    int channels[3];
} exr_choice;

static sward_status exr_failure(int code, const char *complaint, sward_error *error)
{
    char cause[128];
    snprintf(cause, sizeof cause, "%s", complaint ? complaint : "it ends too soon");
    cause[strcspn(cause, ".\n")] = '\0';
    FreeEXRErrorMessage(complaint);
    if (code == TINYEXR_ERROR_UNSUPPORTED_FORMAT || code == TINYEXR_ERROR_UNSUPPORTED_FEATURE)
        return failure(
            error, SWARD_UNSUPPORTED,
            "this kind of OpenEXR cannot be read (%s); save it with ZIP, PIZ, RLE or no compression", cause);
    return damaged_file(error, "OpenEXR", cause);
}

/* Matches the last part of a name, since a renderer calls red "Layer.Pass.R". -1 if there is none, or if
 * several match and none exactly. */
static int find_channel(const EXRHeader *header, const char *wanted)
{
    int found = -1, matches = 0;
    for (int i = 0; i < header->num_channels; i++) {
        const char *name = header->channels[i].name, *dot = strrchr(name, '.');
        if (text_equal_any_case(name, wanted))
            return i;
        if (dot && text_equal_any_case(dot + 1, wanted)) {
            found = i;
            matches++;
        }
    }
    return matches == 1 ? found : -1;
}

static sward_status choose_channels(const EXRHeader *header, exr_choice *choice, sward_error *error)
{
    *choice =
        (exr_choice){3, {find_channel(header, "R"), find_channel(header, "G"), find_channel(header, "B")}};
    if (choice->channels[RED] >= 0 && choice->channels[GREEN] >= 0 && choice->channels[BLUE] >= 0)
        return SWARD_OK;

    static const char *const names[] = {"height", "Y", "R", "Z"};
    *choice = (exr_choice){1, {header->num_channels == 1 ? 0 : -1}};
    for (size_t i = 0; i < COUNT_OF(names) && choice->channels[0] < 0; i++)
        choice->channels[0] = find_channel(header, names[i]);
    if (choice->channels[0] < 0)
        return failure(error, SWARD_INVALID,
                       "none of its %d channels stands out as the heights; export them alone, as grey or RGB",
                       header->num_channels);
    return SWARD_OK;
}

static sward_status check_channels(const EXRHeader *header, const exr_choice *choice, sward_error *error)
{
    bool readable = true;
    for (int i = 0; i < header->num_channels; i++)
        readable &= header->channels[i].x_sampling == 1 && header->channels[i].y_sampling == 1;
    for (unsigned i = 0; i < choice->count; i++)
        readable &= header->pixel_types[choice->channels[i]] != TINYEXR_PIXELTYPE_UINT;
    if (!readable)
        return failure(error, SWARD_UNSUPPORTED,
                       "it has integer or subsampled channels; save it as half or float, grey or RGB");
    return SWARD_OK;
}

/* tinyexr crashes when an allocation fails, so find out first whether its allocations would. */
static bool has_room_to_decode(const EXRHeader *header, plane_size size)
{
    size_t width = (size_t)size.width, height = (size_t)size.height, spare_rows = 128;
    if (header->tiled) {
        width += (size_t)header->tile_size_x;
        height += (size_t)header->tile_size_y;
        height *= header->tile_level_mode == TINYEXR_TILE_ONE_LEVEL ? 1 : 4;
        spare_rows += 2 * (size_t)header->tile_size_y;
    }
    void *volatile room = calloc(width * (height + spare_rows), (size_t)header->num_channels * sizeof(float));
    const bool found = room != NULL;
    free(room);
    return found;
}

/* `planes` holds every channel of a block of pixels, in rows of `stride`. */
static sward_status put_block(image *image, const exr_choice *choice, unsigned char **planes, int64_t left,
                              int64_t top, plane_size block, int32_t stride, sward_error *error)
{
    const plane_size size = image_size(image);
    if (left < 0 || top < 0 || left + block.width > size.width || top + block.height > size.height ||
        block.width < 1 || block.width > stride)
        return damaged_file(error, "OpenEXR", "a tile lies outside the image");
    for (unsigned channel = 0; channel < choice->count; channel++) {
        const uint8_t *row = planes[choice->channels[channel]];
        for (int32_t y = 0; y < block.height; y++, row += (size_t)stride * sizeof(float))
            TRY(image_put_channel(
                image, channel, (pixel_run){(int32_t)left, (int32_t)top + y, 1, block.width, row, 1}, error));
    }
    return SWARD_OK;
}

static sward_status put_pixels(image *image, const exr_choice *choice, const EXRHeader *header,
                               const EXRImage *decoded, plane_size size, sward_error *error)
{
    const bool half = header->channels[choice->channels[0]].pixel_type == TINYEXR_PIXELTYPE_HALF;
    TRY(image_create(image, size.width, size.height, SAMPLE_F32, choice->count, error));
    image_describe(image, "OpenEXR", half ? 16 : 32, "float");
    if (!header->tiled)
        return put_block(image, choice, decoded->images, 0, 0, size, size.width, error);

    for (int i = 0; i < decoded->num_tiles; i++) {
        const EXRTile *tile = &decoded->tiles[i];
        TRY(put_block(image, choice, tile->images, (int64_t)tile->offset_x * header->tile_size_x,
                      (int64_t)tile->offset_y * header->tile_size_y, (plane_size){tile->width, tile->height},
                      header->tile_size_x, error));
    }
    return SWARD_OK;
}

static sward_status read_pixels(buffer *bytes, EXRHeader *header, image *image, report *report,
                                sward_error *error)
{
    const EXRBox2i window = header->data_window;
    const int64_t width = (int64_t)window.max_x - window.min_x + 1;
    const int64_t height = (int64_t)window.max_y - window.min_y + 1;
    TRY(image_check_size(width, height, error));
    if (header->tiled)
        TRY(image_check_size(header->tile_size_x, header->tile_size_y, error));
    exr_choice choice;
    TRY(choose_channels(header, &choice, error));
    TRY(check_channels(header, &choice, error));
    if (header->num_channels > (int)choice.count + (find_channel(header, "A") >= 0))
        report_warning(report, "it has %d channels, and the heights were read from %.64s",
                       header->num_channels, header->channels[choice.channels[0]].name);

    const plane_size size = {(int32_t)width, (int32_t)height};
    if (!has_room_to_decode(header, size))
        return out_of_memory(error);
    for (unsigned i = 0; i < choice.count; i++)
        header->requested_pixel_types[choice.channels[i]] = TINYEXR_PIXELTYPE_FLOAT;
    /* The order in which blocks are stored does not move them, but tinyexr would turn the picture over. */
    header->line_order = 0;

    EXRImage decoded;
    InitEXRImage(&decoded);
    if (!header->tiled)
        decoded.num_channels = header->num_channels; /* or a failed load would not free them */
    const char *complaint = NULL;
    const int code = LoadEXRImageFromMemory(&decoded, header, bytes->data, bytes->size, &complaint);
    buffer_free(bytes);
    if (code != TINYEXR_SUCCESS)
        return exr_failure(code, complaint, error);
    const sward_status status = put_pixels(image, &choice, header, &decoded, size, error);
    FreeEXRImage(&decoded);
    return status;
}

sward_status read_exr(source *source, image *image, report *report, sward_error *error)
{
    buffer *bytes = &source->bytes;
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, bytes->data, bytes->size) != TINYEXR_SUCCESS)
        return damaged_file(error, "OpenEXR", "its version cannot be read");
    if (version.multipart || version.non_image)
        return failure(error, SWARD_UNSUPPORTED,
                       "it is a multi-part or deep OpenEXR; save the heights alone, as a flat image");

    EXRHeader header;
    InitEXRHeader(&header);
    const char *complaint = NULL;
    const int code = ParseEXRHeaderFromMemory(&header, &version, bytes->data, bytes->size, &complaint);
    const sward_status status = code == TINYEXR_SUCCESS ? read_pixels(bytes, &header, image, report, error)
                                                        : exr_failure(code, complaint, error);
    FreeEXRHeader(&header);
    return status;
}
