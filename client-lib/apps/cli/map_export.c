/* sward map export */
#include "apps/cli/live.h"
#include "files/files.h"
#include "model/ground.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* One file's worth of a map. */
typedef struct picture {
    const surface *surface;
    map_kind kind;
    int first_layer; /* of a ground map */
    int32_t width, height;
    int channels;
    bool flipped;
} picture;

static void read_row(const picture *picture, int32_t z, uint8_t *planes, uint8_t *pixels)
{
    const surface *surface = picture->surface;
    const size_t width = (size_t)picture->width;
    if (picture->kind == MAP_GROUND)
        ground_read_row(surface, z, planes);
    for (int i = 0; i < picture->channels; i++) {
        const sward_channel channel = picture->kind == MAP_PRESETS ? SWARD_CHANNEL_PRESETS : (sward_channel)i;
        uint8_t *plane = planes + (size_t)(picture->first_layer + i) * width;
        if (picture->kind != MAP_GROUND) {
            const layer stand_in = {.shape = surface_map_shape(surface, channel)};
            layer_read(layer_exists(&surface->channels[channel]) ? &surface->channels[channel] : &stand_in,
                       (texel_rect){0, z, picture->width, z + 1}, plane);
        }
        for (size_t x = 0; x < width; x++)
            pixels[x * (size_t)picture->channels + (size_t)i] = plane[x];
    }
}

static void on_png_bytes(png_structp png, png_bytep bytes, size_t size)
{
    put_bytes(png_get_io_ptr(png), bytes, size);
}

/* No gamma or profile is written: a map is data. libpng fails only for want of memory. */
static bool encode(const picture *picture, uint8_t *rows, buffer *file)
{
    static const int colour_types[] = {[1] = PNG_COLOR_TYPE_GRAY,
                                       [2] = PNG_COLOR_TYPE_GRAY_ALPHA,
                                       [3] = PNG_COLOR_TYPE_RGB,
                                       [4] = PNG_COLOR_TYPE_RGBA};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info || setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    png_set_write_fn(png, file, on_png_bytes, NULL);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 colour_types[picture->channels], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int32_t row = 0; row < picture->height; row++) {
        read_row(picture, picture->flipped ? picture->height - 1 - row : row,
                 rows + (size_t)picture->width * 4, rows);
        png_write_row(png, rows);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return !file->failed;
}

static sward_status write_picture(const picture *picture, const char *path, sward_error *error)
{
    uint8_t *rows = malloc((size_t)picture->width * (4 + GROUND_LAYERS));
    buffer file = {0};
    const sward_status status = rows && encode(picture, rows, &file)
                                    ? file_write(path, buffer_span(&file), error)
                                    : out_of_memory(error);
    free(rows);
    buffer_free(&file);
    return status;
}

static sward_status export_map(invocation *call, live *live, void *user, sward_error *error)
{
    picture picture = {.kind = *(map_kind *)user, .flipped = flag_value(call, "flip-rows") != NULL};
    TRY(live_surface(call, live, &picture.surface, error));
    const double *origin = picture.surface->origin;
    const double *size_m = picture.surface->size_m;
    TRY(live_look(
        live,
        ground_view(origin[0] + size_m[0] / 2, origin[2] + size_m[1] / 2, fmax(size_m[0], size_m[1]) / 2),
        error));
    TRY(live_surface(call, live, &picture.surface, error));

    const ground_layout ground = ground_layout_of(picture.surface);
    const layer_shape shape = surface_map_shape(
        picture.surface, picture.kind == MAP_PRESETS ? SWARD_CHANNEL_PRESETS : SWARD_CHANNEL_DENSITY);
    const size_t file_count = picture.kind == MAP_GROUND ? ground.file_count : 1;
    picture.width = picture.kind == MAP_GROUND ? ground.width : shape.width;
    picture.height = picture.kind == MAP_GROUND ? ground.height : shape.height;
    if (call->arguments.word_count != file_count)
        return misuse(call, error, "this map of %s takes %zu file%s, not %zu", call->surface, file_count,
                      file_count == 1 ? "" : "s", call->arguments.word_count);

    call->reply = json_pack("{si si s[]}", "width", picture.width, "height", picture.height, "files");
    for (size_t i = 0; i < file_count; i++) {
        picture.first_layer = (int)i * 4;
        picture.channels = picture.kind == MAP_GROUND    ? ground.channels[i]
                           : picture.kind == MAP_PRESETS ? 1
                                                         : CONTROL_CHANNELS;
        TRY(write_picture(&picture, call->arguments.words[i], error));
        json_array_append_new(json_object_get(call->reply, "files"),
                              json_from_word(call->arguments.words[i]));
    }
    return SWARD_OK;
}

sward_status run_map_export(invocation *call, sward_error *error)
{
    unsigned index = MAP_CONTROL;
    if (flag_value(call, "layer"))
        TRY(as_misuse(call, choice_find(map_names, flag_value(call, "layer"), "--layer", &index, error)));
    for (size_t i = 0; i < call->arguments.word_count; i++) {
        const char *extension = strrchr(call->arguments.words[i], '.');
        if (extension && !strchr(extension, '/') && !text_equal_any_case(extension, ".png"))
            return misuse(call, error, "maps are exported as PNG, so name the file .png, not %.16s",
                          extension);
    }
    return with_live(call, NULL, export_map, &(map_kind){(map_kind)index}, error);
}
