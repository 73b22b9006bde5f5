/* The lights that `sward render` and `sward view` can add. */
#ifndef SWARD_VIEWER_LAMPS_H
#define SWARD_VIEWER_LAMPS_H

#include "sward/render.h"

sward_light lantern_at(const double position[3]);
sward_light torch_from(const double position[3], const double target[3]);

#endif
