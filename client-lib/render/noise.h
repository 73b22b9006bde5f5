/* The one texture that all procedural detail comes from. */
#ifndef SWARD_RENDER_NOISE_H
#define SWARD_RENDER_NOISE_H

#include "render/gpu.h"

/* It tiles, and each channel has a mean of about a half. Red is smooth, with 16 features across; green is
 * fractal; blue is a mat of fallen stalks; alpha is grit and pebbles. */
sward_status noise_texture_make(GLuint *texture, uploader *uploader, sward_error *error);

#endif
