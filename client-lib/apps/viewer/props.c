#include "apps/viewer/props.h"

#include "sward/sector.h"

#include <math.h>
#include <string.h>

/* A floor is looked for this far up and down, past this many ceilings. */
#define REACH_M 1e5
#define MOST_CEILINGS 16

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

/* The Y of the first triangle that faces up, above a place if `way` is 1 and below it if -1; else infinite.
 */
static double floor_toward(const sward_scene *scene, double x, double y, double z, double way)
{
    sward_hit hit = {.size = sizeof hit};
    for (int i = 0; i < MOST_CEILINGS &&
                    sward_scene_cast(scene, 0, (double[]){x, y, z}, (double[]){0, way, 0}, REACH_M, &hit);
         i++) {
        if (hit.normal[1] > 0)
            return hit.position[1];
        y = hit.position[1] + way * 1e-3;
    }
    return way * INFINITY;
}

static bool nearest_ground(const sward_scene *scene, double x, double y, double z, bool has_floors,
                           double *ground)
{
    double under = has_floors ? floor_toward(scene, x, y, z, -1) : -INFINITY, over = INFINITY, each;
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++) {
        if (!sward_scene_is_sector(scene, surface) && sward_scene_ground(scene, surface, x, z, &each)) {
            under = each <= y ? fmax(under, each) : under;
            over = fmin(over, each);
        }
    }
    *ground = isfinite(under) ? under : has_floors ? fmin(over, floor_toward(scene, x, y, z, 1)) : over;
    return isfinite(*ground);
}

bool ground_near(const sward_scene *scene, double x, double y, double z, double *ground)
{
    return nearest_ground(scene, x, y, z, true, ground);
}

bool terrain_near(const sward_scene *scene, double x, double y, double z, double *ground)
{
    return nearest_ground(scene, x, y, z, false, ground);
}
