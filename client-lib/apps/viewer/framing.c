#include "apps/viewer/framing.h"

#include "apps/viewer/sector_framing.h"
#include "sward/sector.h"

#include <math.h>
#include <string.h>

#define SPOTS_A_SIDE 129
#define HEADINGS 16

/* Maps do not tell all that keeps grass away, so a spot is asked for its blades before it is chosen. */
#define PROBES_PER_TERRAIN 12
#define MOST_TERRAINS 8

typedef struct terrain {
    const sward_scene *scene;
    uint32_t id;
    double origin[3], size_m[3];
} terrain;

/* A place on a terrain: `u` and `v` run from 0 to 1 across it. */
typedef struct spot {
    double u, v;
    double at[3];
    double merit; /* 0 if there is no ground */
} spot;

static double setting_or(const terrain *terrain, const char *name, double otherwise)
{
    double numbers[3] = {otherwise};
    sward_scene_setting(terrain->scene, SWARD_KIND_SURFACE, terrain->id, name, numbers);
    return numbers[0];
}

static double area_of(const terrain *terrain)
{
    return terrain->size_m[0] * terrain->size_m[1];
}

/* Fills `largest` by falling area, and returns how many there are. */
static size_t find_largest(const sward_scene *scene, terrain largest[MOST_TERRAINS + 1])
{
    size_t count = 0;
    terrain next = {.scene = scene};
    for (size_t i = 0; (next.id = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++) {
        if (sward_scene_is_sector(scene, next.id))
            continue;
        sward_scene_setting(scene, SWARD_KIND_SURFACE, next.id, "origin", next.origin);
        sward_scene_setting(scene, SWARD_KIND_SURFACE, next.id, "size", next.size_m);
        size_t at = count;
        for (; at > 0 && area_of(&largest[at - 1]) < area_of(&next); at--)
            largest[at] = largest[at - 1];
        largest[at] = next;
        count += count < MOST_TERRAINS;
    }
    return count;
}

static double byte_at(const terrain *terrain, const spot *spot, sward_channel channel)
{
    sward_grid grid;
    uint8_t byte = UINT8_MAX;
    if (sward_scene_grid(terrain->scene, terrain->id, channel, &grid)) {
        const int32_t x = (int32_t)(spot->u * grid.width), z = (int32_t)(spot->v * grid.height);
        sward_scene_read_texels(terrain->scene, terrain->id, channel, (sward_rect){x, z, x + 1, z + 1}, &byte,
                                NULL);
    }
    return byte;
}

static double ground_or(const terrain *terrain, double x, double z, double otherwise)
{
    double y;
    return sward_scene_ground(terrain->scene, terrain->id, x, z, &y) ? y : otherwise;
}

static spot spot_at(const terrain *terrain, double u, double v)
{
    const double x = terrain->origin[0] + u * terrain->size_m[0];
    const double z = terrain->origin[2] + v * terrain->size_m[1];
    spot spot = {u, v, {x, ground_or(terrain, x, z, NAN), z}, 0};
    const double y = spot.at[1];
    if (isnan(y))
        return spot;

    const double altitude_m = y - terrain->origin[1];
    const double gradient = hypot(ground_or(terrain, x + 1, z, y) - y, ground_or(terrain, x, z + 1, y) - y);
    const bool allowed = atan(gradient) * 180 / M_PI <= setting_or(terrain, "max-slope", 90) &&
                         altitude_m >= setting_or(terrain, "min-altitude", -INFINITY) &&
                         altitude_m <= setting_or(terrain, "max-altitude", INFINITY) &&
                         byte_at(terrain, &spot, SWARD_CHANNEL_PRESETS) != 0;
    const double growth = byte_at(terrain, &spot, SWARD_CHANNEL_DENSITY) / 255 *
                          byte_at(terrain, &spot, SWARD_CHANNEL_COVER) / 255 *
                          fmin(1, byte_at(terrain, &spot, SWARD_CHANNEL_HEIGHT) / 128);
    spot.merit = (allowed * growth + 1e-6) / ((1 + gradient) * (1 + 4 * hypot(u - 0.5, v - 0.5)));
    return spot;
}

/* The best spot that is not near one of those `probed`. */
static spot best_spot(const terrain *terrain, const spot *probed, size_t probed_count)
{
    spot best = {0};
    for (int row = 0; row < SPOTS_A_SIDE; row++) {
        for (int column = 0; column < SPOTS_A_SIDE; column++) {
            spot spot = spot_at(terrain, (column + 0.5) / SPOTS_A_SIDE, (row + 0.5) / SPOTS_A_SIDE);
            for (size_t i = 0; i < probed_count; i++)
                spot.merit *= hypot(spot.u - probed[i].u, spot.v - probed[i].v) > 0.15;
            best = spot.merit > best.merit ? spot : best;
        }
    }
    return best;
}

/* How high an eye `back_m` from the spot must be, above it, to see over the ground between them. */
static double rise_needed_m(const terrain *terrain, const spot *spot, double heading, double back_m)
{
    double rise_m = 0.22 * back_m + 0.6;
    for (int step = 4; step <= 16; step++) {
        const double share = step / 16.0;
        const double y = ground_or(terrain, spot->at[0] - cos(heading) * back_m * share,
                                   spot->at[2] - sin(heading) * back_m * share, -INFINITY);
        rise_m = fmax(rise_m, (y - spot->at[1]) / share + 0.16 * back_m + 0.6);
    }
    return rise_m;
}

/* Looks across the sunlight, which shows blades best, unless a slope or the terrain's edge says otherwise. */
static void aim_at(const terrain *terrain, const spot *spot, sward_frame *frame)
{
    double sun[3] = {0};
    sward_scene_setting(terrain->scene, SWARD_KIND_LEVEL, 1, "sun-azimuth", sun);
    const double back_m = fmin(fmin(12, setting_or(terrain, "draw-distance", 200) / 3),
                               0.4 * fmin(terrain->size_m[0], terrain->size_m[1]) + 0.5);
    double least_cost = INFINITY;
    for (int i = 0; i < HEADINGS; i++) {
        const double turn = 2 * M_PI * i / HEADINGS;
        const double heading = (sun[0] + 55) * M_PI / 180 + turn;
        const double rise_m = rise_needed_m(terrain, spot, heading, back_m);
        const double outward = (spot->u - 0.5) * cos(heading) + (spot->v - 0.5) * sin(heading);
        const double cost = 4 * rise_m / back_m + 4 * outward - 0.5 * cos(turn);
        if (cost < least_cost) {
            least_cost = cost;
            frame->eye[0] = spot->at[0] - cos(heading) * back_m;
            frame->eye[1] = spot->at[1] + rise_m;
            frame->eye[2] = spot->at[2] - sin(heading) * back_m;
        }
    }
    memcpy(frame->target, spot->at, sizeof frame->target);
    frame->target[1] += 0.08 * back_m;
}

/* Aims at the terrain if it has grass, or if `*aimed` is false and it has any ground at all. */
static sward_status try_terrain(visit *visit, const terrain *terrain, sward_frame *frame, bool *aimed,
                                bool *has_grass, sward_error *error)
{
    TRY(visit_look(visit, terrain->origin[0] + terrain->size_m[0] / 2,
                   terrain->origin[2] + terrain->size_m[1] / 2, -1, error));
    spot probed[PROBES_PER_TERRAIN];
    for (size_t i = 0; i < PROBES_PER_TERRAIN && !*has_grass; i++) {
        const spot spot = probed[i] = best_spot(terrain, probed, i);
        if (spot.merit == 0)
            break;
        TRY(visit_look(visit, spot.at[0], spot.at[2], 1, error));
        *has_grass = sward_scene_blade_count(visit->scene) > 0;
        if (*has_grass || !*aimed)
            aim_at(terrain, &spot, frame);
        *aimed = true;
    }
    return SWARD_OK;
}

sward_status frame_level(visit *visit, sward_frame *frame, sward_error *error)
{
    bool aimed, has_grass;
    TRY(frame_sectors(visit, frame, &aimed, &has_grass, error));
    terrain terrains[MOST_TERRAINS + 1];
    const size_t count = find_largest(visit->scene, terrains);
    for (size_t i = 0; i < count && !has_grass; i++)
        TRY(try_terrain(visit, &terrains[i], frame, &aimed, &has_grass, error));
    return SWARD_OK;
}
