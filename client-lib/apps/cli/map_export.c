/* sward map export */
#include "apps/cli/live.h"
#include "files/files.h"
#include "model/ground.h"
#include "model/layout.h"
#include "sward/sector.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* After the map_kinds: a sector's world-space map. */
#define MAP_WORLD (MAP_GROUND + 1)

/* No pixel takes more, in a file or while it is read. */
#define PIXEL_BYTES 8
#define SCRATCH_BYTES GROUND_LAYERS

/* One file's worth of a map. */
typedef struct picture {
    const sward_scene *scene;
    const surface *surface;
    unsigned kind;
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

/* Sixteen bits of red, green and blue span the sector's bounds. Alpha is 0 where a texel is on no mesh. */
static void read_world_row(const picture *picture, int32_t z, float *metres, uint8_t *pixels)
{
    const bounds *box = &picture->surface->sector->bounds;
    sward_scene_read_positions(picture->scene, picture->surface->entity.id,
                               (sward_rect){0, z, picture->width, z + 1}, metres, NULL);
    for (int32_t x = 0; x < picture->width; x++, metres += 3) {
        for (int i = 0; i < 4; i++) {
            const double share = i == 3 ? 1 : (metres[i] - box->low[i]) / (box->high[i] - box->low[i]);
            const long sample = isnan(metres[0]) ? 0 : lround(fmin(fmax(share, 0), 1) * UINT16_MAX);
            *pixels++ = (uint8_t)(sample >> 8);
            *pixels++ = (uint8_t)sample;
        }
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
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 picture->kind == MAP_WORLD ? 16 : 8, colour_types[picture->channels], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int32_t row = 0; row < picture->height; row++) {
        const int32_t z = picture->flipped ? picture->height - 1 - row : row;
        void *scratch = rows + (size_t)picture->width * PIXEL_BYTES;
        if (picture->kind == MAP_WORLD)
            read_world_row(picture, z, scratch, rows);
        else
            read_row(picture, z, scratch, rows);
        png_write_row(png, rows);
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return !file->failed;
}

static sward_status write_picture(const picture *picture, const char *path, sward_error *error)
{
    uint8_t *rows = malloc((size_t)picture->width * (PIXEL_BYTES + SCRATCH_BYTES));
    buffer file = {0};
    const sward_status status = rows && encode(picture, rows, &file)
                                    ? file_write(path, buffer_span(&file), error)
                                    : out_of_memory(error);
    free(rows);
    buffer_free(&file);
    return status;
}

/* Waits for all of the surface's maps. */
static sward_status receive_surface(const invocation *call, live *live, picture *picture, sward_error *error)
{
    TRY(live_surface(call, live, &picture->surface, error));
    const bool is_sector = surface_is_sector(picture->surface);
    if (picture->kind == (is_sector ? MAP_GROUND : MAP_WORLD))
        return failure(error, SWARD_INVALID, "only a %s has a %s map", is_sector ? "terrain" : "sector",
                       is_sector ? "ground" : "world-space");
    if (surface_chunk_count(picture->surface) == 0)
        return failure(error, SWARD_NOT_FOUND, "%s has no meshes, and so no maps", call->surface);
    const bounds box = surface_bounds(picture->surface);
    const double across[] = {box.high[0] - box.low[0], box.high[2] - box.low[2]};
    TRY(live_look(
        live,
        ground_view(box.low[0] + across[0] / 2, box.low[2] + across[1] / 2, fmax(across[0], across[1]) / 2),
        error));
    return live_surface(call, live, &picture->surface, error);
}

static sward_status export_map(invocation *call, live *live, void *user, sward_error *error)
{
    picture picture = {
        .scene = live->scene, .kind = *(unsigned *)user, .flipped = flag_value(call, "flip-rows") != NULL};
    TRY(receive_surface(call, live, &picture, error));

    const ground_layout ground = ground_layout_of(picture.surface);
    const texel_rect texels = surface_texels(
        picture.surface, picture.kind == MAP_PRESETS ? SWARD_CHANNEL_PRESETS : SWARD_CHANNEL_DENSITY);
    const size_t file_count = picture.kind == MAP_GROUND ? ground.file_count : 1;
    picture.width = picture.kind == MAP_GROUND ? ground.width : texels.x1;
    picture.height = picture.kind == MAP_GROUND ? ground.height : texels.z1;
    if (call->arguments.word_count != file_count)
        return misuse(call, error, "this map of %s takes %zu file%s, not %zu", call->surface, file_count,
                      file_count == 1 ? "" : "s", call->arguments.word_count);

    call->reply = json_pack("{si si s[]}", "width", picture.width, "height", picture.height, "files");
    if (picture.kind == MAP_WORLD) {
        const bounds box = surface_bounds(picture.surface);
        json_object_update_new(call->reply,
                               json_pack("{s[fff] s[fff]}", "low", box.low[0], box.low[1], box.low[2], "high",
                                         box.high[0], box.high[1], box.high[2]));
    }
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
    const char *const layers[] = {map_names[MAP_CONTROL], map_names[MAP_PRESETS], map_names[MAP_GROUND],
                                  "world", NULL};
    unsigned index = MAP_CONTROL;
    if (flag_value(call, "layer"))
        TRY(as_misuse(call, choice_find(layers, flag_value(call, "layer"), "--layer", &index, error)));
    for (size_t i = 0; i < call->arguments.word_count; i++) {
        const char *extension = strrchr(call->arguments.words[i], '.');
        if (extension && !strchr(extension, '/') && !text_equal_any_case(extension, ".png"))
            return misuse(call, error, "maps are exported as PNG, so name the file .png, not %.16s",
                          extension);
    }
    return with_live(call, NULL, export_map, &index, error);
}
