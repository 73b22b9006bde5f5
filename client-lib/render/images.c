#include "render/images.h"

#include "sward/sector.h"

#include <stdlib.h>

typedef struct shared_image {
    table_entry entry;
    GLuint texture;
    bool is_used;
} shared_image;

static sward_status upload_image(uploader *uploader, uint32_t mesh, uint32_t number, GLuint *texture,
                                 sward_error *error)
{
    sward_grid grid;
    TRY(sward_scene_read_image(uploader->scene, mesh, number, &grid, NULL, error));
    const texel_rect texels = {0, 0, grid.width, grid.height};
    uint8_t *bytes = uploader_stage(uploader, 4 * rect_area(texels));
    if (!bytes)
        return out_of_memory(error);
    TRY(sward_scene_read_image(uploader->scene, mesh, number, &grid, bytes, error));
    upload_tiling_texture(uploader, texture, GL_SRGB8_ALPHA8, texels, bytes);
    return SWARD_OK;
}

sward_status images_take(table *images, uploader *uploader, uint32_t mesh, uint32_t number, uint64_t revision,
                         GLuint *texture, sward_error *error)
{
    /* The barren and the enriched image have revisions of their own, so one file may serve as both. */
    const hash128 key = {revision, number < SWARD_IMAGE_BARREN ? number : SWARD_IMAGE_BARREN};
    table_entry *found = table_find(images, key);
    shared_image *image = found ? CONTAINER_OF(found, shared_image, entry) : calloc(1, sizeof *image);
    if (!image)
        return out_of_memory(error);
    if (!found) {
        image->entry.key = key;
        table_add(images, &image->entry);
    }
    image->is_used = true;
    if (!image->texture)
        TRY(upload_image(uploader, mesh, number, &image->texture, error));
    *texture = image->texture;
    return SWARD_OK;
}

void images_sweep(table *images)
{
    for (table_entry *entry = table_next(images, NULL), *next; entry; entry = next) {
        next = table_next(images, entry);
        shared_image *image = CONTAINER_OF(entry, shared_image, entry);
        if (image->is_used) {
            image->is_used = false;
        } else {
            table_remove(images, entry);
            glDeleteTextures(1, &image->texture);
            free(image);
        }
    }
}
