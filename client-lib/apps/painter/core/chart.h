/* A channel as a square picture, seen from above or as it lies in a sector's atlas. */
#ifndef SWARD_PAINTER_CHART_H
#define SWARD_PAINTER_CHART_H

#include "base/bytes.h"
#include "model/surface.h"
#include "sward/scene.h"

/* Replaces `rgba` with the nearest texels to `side` x `side` places, which span `part`: X0, Z0, X1 and Z1 as
 * shares of the terrain. Row 0 is the low Z. Where the channel is neutral it is clear if `neutral_is_clear`.
 * False if memory ran out. */
bool chart_paint(const sward_scene *scene, const surface *terrain, sward_channel channel,
                 const double part[4], int side, bool neutral_is_clear, buffer *rgba);

/* The colour of each byte of a channel. */
typedef uint8_t chart_palette[256][4];
void chart_palette_of(const surface *surface, sward_channel channel, bool neutral_is_clear,
                      chart_palette palette);

#define CHART_POSITIONS (-1)

/* A part of a sector's atlas, which may reach beyond it: a channel, or with CHART_POSITIONS the world-space
 * map. That has X, Y and Z across the sector's bounds as red, green and blue, and is clear where no mesh is.
 */
bool chart_atlas(const sward_scene *scene, const surface *sector, int channel, texel_rect part, int side,
                 buffer *rgba);

#endif
