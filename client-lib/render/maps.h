/* One map of a surface as a texture. It is a single texel until the map is painted. Dryness and wind, which
 * cost every vertex a sample, go back to that when they are all neutral again. */
#ifndef SWARD_RENDER_MAPS_H
#define SWARD_RENDER_MAPS_H

#include "render/gpu.h"
#include "render/stale.h"

/* Set `surface` and `unit`, and zero the rest. */
typedef struct map_texture {
    uint32_t surface;
    texture_unit unit;
    texel_rect texels; /* empty if the surface lacks the map */
    uint8_t neutral;   /* the first byte of a neutral texel; its others are 0 */
    uint32_t layers;   /* for UNIT_LAYERS, a bit for each ground layer that is not grass */
    int32_t stride;    /* 1, unless the map is larger than a texture can be */
    bool painted;
    int32_t witness[2]; /* where paint was last seen, in the texture's texels */
    GLuint texture;
    stale_texels stale;
} map_texture;

/* Starts afresh if the map has another grid, or another meaning, than it had. */
void map_texture_review(map_texture *map, uploader *uploader, bool level_has_clearings);

/* Notes a SWARD_EVENT_TEXELS of its surface. */
void map_texture_note(map_texture *map, const sward_event *event);

sward_status map_texture_update(map_texture *map, uploader *uploader, sward_error *error);
void map_texture_free(map_texture *map);

#endif
