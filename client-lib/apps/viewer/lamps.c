#include "apps/viewer/lamps.h"

sward_light lantern_at(const double position[3])
{
    return (sward_light){.type = SWARD_LIGHT_POINT,
                         .colour = {3.2F, 1.6F, 0.55F},
                         .position = {position[0], position[1], position[2]},
                         .range_m = 14};
}

sward_light torch_from(const double position[3], const double target[3])
{
    sward_light torch = {.type = SWARD_LIGHT_SPOT,
                         .colour = {16, 17, 19},
                         .range_m = 50,
                         .inner_degrees = 8,
                         .outer_degrees = 17};
    for (int i = 0; i < 3; i++) {
        torch.position[i] = position[i];
        torch.direction[i] = (float)(target[i] - position[i]);
    }
    return torch;
}
