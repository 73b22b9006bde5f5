/* The images of meshes as textures, which all meshes that have the same image share. */
#ifndef SWARD_RENDER_IMAGES_H
#define SWARD_RENDER_IMAGES_H

#include "base/table.h"
#include "render/gpu.h"

/* Finds the texture of an image by the revision that covers it, or uploads it, and marks it as used. */
sward_status images_take(table *images, uploader *uploader, uint32_t mesh, uint32_t number, uint64_t revision,
                         GLuint *texture, sward_error *error);

/* Lets go of those that have not been taken since the last sweep. */
void images_sweep(table *images);

#endif
