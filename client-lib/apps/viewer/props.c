#include "apps/viewer/props.h"

#include <math.h>
#include <string.h>

sward_light lantern_at(const double position[3])
{
    return (sward_light){.size = sizeof(sward_light),
                         .type = SWARD_LIGHT_POINT,
                         .colour = {3.2F, 1.6F, 0.55F},
                         .position = {position[0], position[1], position[2]},
                         .range_m = 14};
}

sward_light torch_from(const double position[3], const double target[3])
{
    sward_light torch = {.size = sizeof(sward_light),
                         .type = SWARD_LIGHT_SPOT,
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

sward_stomp_source person(uint64_t id, const double feet[3], float radius_m, float height_m)
{
    sward_stomp_source body = sward_stomp_source_defaults();
    body.id = id;
    memcpy(body.position, feet, sizeof body.position);
    body.collider = (sward_collider){SWARD_COLLIDER_CAPSULE, {0, height_m / 2, 0}, {2 * radius_m, height_m}};
    body.radii_m[0] = body.radii_m[1] = radius_m + 0.5F;
    body.flatten = 0.85F;
    return body;
}

bool ground_near(const sward_scene *scene, double x, double y, double z, double *ground)
{
    double under = -INFINITY, over = INFINITY, each;
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++) {
        if (sward_scene_ground(scene, surface, x, z, &each)) {
            under = each <= y ? fmax(under, each) : under;
            over = fmin(over, each);
        }
    }
    *ground = isfinite(under) ? under : over;
    return isfinite(*ground);
}
