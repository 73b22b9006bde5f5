/* What the viewer draws itself, over the renderer's picture: bodies, outlines and text. */
#ifndef SWARD_VIEWER_OVERLAY_H
#define SWARD_VIEWER_OVERLAY_H

#include "base/bytes.h"
#include "base/error.h"
#include "sward/render.h"

/* Its GL objects go with the context. */
typedef struct overlay {
    uint32_t program, vertex_array, vertex_buffer;
    buffer vertices, quads;
    double eye[3];
    float to_clip[16];
    int32_t width, height;
} overlay;

void overlay_init(overlay *overlay);
void overlay_free(overlay *overlay);

/* Call it once the renderer has drawn the frame. */
void overlay_begin(overlay *overlay, const sward_renderer *renderer, const sward_frame *frame);

/* A source whose collider is an upright capsule, in a colour of sRGB bytes. */
void overlay_body(overlay *overlay, const sward_stomp_source *body, const uint8_t colour[3]);

void overlay_outline(overlay *overlay, const sward_stomp_source *source);

/* Lines of ASCII on a dark card, in the top or bottom left corner. */
void overlay_text(overlay *overlay, char *text, bool at_top);

#endif
