/* A canvas: an OpenGL ES 3 context and a multisampled framebuffer, on a machine that may have no display. */
#ifndef SWARD_VIEWER_CANVAS_H
#define SWARD_VIEWER_CANVAS_H

#include "base/error.h"

#include <stdint.h>

typedef struct canvas canvas;

/* It has as many samples a pixel as the driver allows, up to `most_samples`. Leaves the context current and
 * the framebuffer bound. */
sward_status canvas_open(int32_t width, int32_t height, int32_t most_samples, canvas **canvas,
                         sward_error *error);

/* Accepts NULL. */
void canvas_close(canvas *canvas);

/* What the driver calls itself. */
const char *canvas_device(const canvas *canvas);

/* RGBA, bottom row first. The pixels last until the next call. */
sward_status canvas_read(canvas *canvas, const uint8_t **pixels, sward_error *error);

sward_status canvas_write_png(canvas *canvas, const char *path, sward_error *error);

#endif
