/* One channel of a surface as a texture. It is a single texel for as long as the channel is all neutral. */
#ifndef SWARD_RENDER_MAPS_H
#define SWARD_RENDER_MAPS_H

#include "render/gpu.h"
#include "render/stale.h"

/* Set `surface` and `channel`, and zero the rest. */
typedef struct map_texture {
    uint32_t surface;
    sward_channel channel;
    texel_rect texels; /* empty if the surface lacks the channel */
    uint8_t neutral;
    int32_t stride; /* 1, unless the map is larger than a texture can be */
    bool painted;
    GLuint texture;
    stale_texels stale;
} map_texture;

/* Starts afresh if the channel has another grid, or another neutral byte, than it had. */
void map_texture_review(map_texture *map, uploader *uploader, uint8_t neutral);

sward_status map_texture_update(map_texture *map, uploader *uploader, sward_error *error);
void map_texture_free(map_texture *map);

#endif
