/* A channel as a square picture, seen from above. */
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

#endif
