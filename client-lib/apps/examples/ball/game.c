#include "game.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FULL_TURN 6.283185307179586
#define STRIDE_M (1.8 * STEP_S)
#define TURN_PER_STEP (2.6 * STEP_S)
#define HIGHEST_STEP_M 0.25
#define FORESIGHT_M 1.8
#define HEADINGS 12
#define STARTS_A_SIDE 16

sward_status game_failure(sward_error *error, sward_status status, const char *what, const char *why)
{
    snprintf(error->message, sizeof error->message, "%s: %s", what, why);
    return error->status = status;
}

/* --- Rolling --- */

/* Lets `place` fall by up to `drop_m`. False unless it lands on something nearly level. */
static bool land(const game *game, double place[3], double drop_m)
{
    sward_hit hit = {.size = sizeof hit};
    if (!sward_scene_cast(game->scene, game->sector, place, (double[]){0, -1, 0}, drop_m, &hit))
        return false;
    place[1] = hit.position[1];
    return hit.normal[1] > 0.7;
}

/* Where the ball would be after rolling so far. False if a wall or an edge is in the way. */
static bool look_ahead(const game *game, double heading, double distance_m, double place[3])
{
    const double *floor = game->floor;
    const double centre[] = {floor[0], floor[1] + BALL_RADIUS_M, floor[2]},
                 way[] = {cos(heading), 0, sin(heading)};
    sward_hit wall = {.size = sizeof wall};
    for (int i = 0; i < 3; i++)
        place[i] = floor[i] + way[i] * distance_m;
    place[1] += HIGHEST_STEP_M;
    return !sward_scene_cast(game->scene, game->sector, centre, way, distance_m + BALL_RADIUS_M, &wall) &&
           land(game, place, 2 * HIGHEST_STEP_M);
}

/* The turn toward the barest floor nearby. The slight lean to the right settles ties. */
static double seek_bare_stone(const game *game)
{
    double best = 1, least_cost = INFINITY;
    for (int i = 0; i < HEADINGS; i++) {
        const double turn = FULL_TURN * ((double)i / HEADINGS - 0.5);
        double place[3];
        if (!look_ahead(game, game->heading + turn, STRIDE_M, place) ||
            !look_ahead(game, game->heading + turn, FORESIGHT_M, place))
            continue;
        const double cost =
            sward_scene_enrichment(game->scene, game->sector, place, 1) + 0.2 * fabs(turn - 0.1);
        best = cost < least_cost ? turn : best;
        least_cost = fmin(cost, least_cost);
    }
    return best;
}

/* A weak brush, laid again at every step, lets the grass rise behind the ball. It swells on the beat. */
static sward_status spread_grass(const game *game, const double from[3], sward_error *error)
{
    const double *to = game->floor, since_beat = (double)(game->steps % STEPS_PER_BEAT) / STEPS_PER_BEAT;
    const sward_point path[] = {{from[0], from[1], from[2], 1}, {to[0], to[1], to[2], 1}};
    sward_brush brush = sward_brush_defaults();
    brush.radius_m = (float)(1.25 - 0.55 * since_beat);
    brush.strength = 0.12F;
    brush.hardness = 0.4F;
    return sward_runtime_paint(game->runtime, game->sector, &brush, path, 2, error);
}

sward_status game_step(game *game, double turn, sward_error *error)
{
    double from[3], to[3];
    memcpy(from, game->floor, sizeof from);
    game->heading += TURN_PER_STEP * (turn != 0 ? turn : fmax(-1, fmin(seek_bare_stone(game), 1)));
    if (look_ahead(game, game->heading, STRIDE_M, to)) {
        memcpy(game->floor, to, sizeof to);
        game->rolled_m += STRIDE_M;
    } else {
        game->heading += seek_bare_stone(game); /* it bounces */
    }
    game->steps++;
    return spread_grass(game, from, error);
}

double game_enrichment(const game *game)
{
    return sward_scene_enrichment(game->scene, game->sector, game->floor, INFINITY);
}

/* --- Starting --- */

static uint32_t first_sector(const sward_scene *scene)
{
    uint32_t surface;
    for (size_t i = 0; (surface = sward_scene_id(scene, SWARD_KIND_SURFACE, i)); i++)
        if (sward_scene_is_sector(scene, surface))
            break;
    return surface;
}

/* A low place is a floor and not the top of a wall, and one near the middle has room around it. */
static bool find_start(game *game, const double low[3], const double high[3])
{
    double least_cost = INFINITY;
    for (int row = 0; row < STARTS_A_SIDE; row++) {
        for (int column = 0; column < STARTS_A_SIDE; column++) {
            const double u = (column + 0.5) / STARTS_A_SIDE, v = (row + 0.5) / STARTS_A_SIDE;
            double place[] = {low[0] + u * (high[0] - low[0]), high[1] + 1, low[2] + v * (high[2] - low[2])};
            if (!land(game, place, high[1] - low[1] + 2))
                continue;
            const double cost = 3 * sward_scene_enrichment(game->scene, game->sector, place, 3) + place[1] +
                                hypot(u - 0.5, v - 0.5);
            if (cost < least_cost)
                memcpy(game->floor, place, sizeof place);
            least_cost = fmin(cost, least_cost);
        }
    }
    return isfinite(least_cost);
}

sward_status game_start(game *game, sward_runtime *runtime, sward_error *error)
{
    sward_runtime_state state = {.size = sizeof state};
    sward_runtime_get_state(runtime, &state);
    if (!state.ready)
        return game_failure(error, SWARD_NOT_READY, "the bake cannot be played", state.message);

    const sward_scene *scene = sward_runtime_scene(runtime);
    *game = (struct game){.runtime = runtime, .scene = scene, .sector = first_sector(scene)};
    double low[3], high[3];
    if (!sward_scene_bounds(scene, game->sector, low, high) || !find_start(game, low, high))
        return game_failure(error, SWARD_NOT_FOUND, "the ball has nowhere to roll",
                            "the bake needs a sector with a floor");
    const sward_area yard = sward_area_around(game->floor[0], game->floor[2], 40);
    return sward_runtime_load(runtime, &yard, error);
}

/* --- Save games --- */

static sward_status restore_from(sward_runtime *runtime, FILE *file, const char *path, sward_error *error)
{
    const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)size + 1) : NULL;
    uint32_t skipped = 0;
    const sward_status status =
        bytes && fread(bytes, 1, (size_t)size, file) == (size_t)size
            ? sward_runtime_restore_mask(runtime, bytes, (size_t)size, &skipped, error)
            : game_failure(error, SWARD_IO, path, "it cannot be read");
    if (skipped > 0)
        printf("%u meshes have changed since the save, and start afresh\n", skipped);
    free(bytes);
    return status;
}

sward_status game_restore(sward_runtime *runtime, const char *path, sward_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno == ENOENT ? SWARD_OK : game_failure(error, SWARD_IO, path, strerror(errno));
    const sward_status status = restore_from(runtime, file, path, error);
    fclose(file);
    return status;
}

sward_status game_save(sward_runtime *runtime, const char *path, sward_error *error)
{
    const void *bytes;
    size_t size;
    const sward_status status = sward_runtime_save_mask(runtime, &bytes, &size, error);
    if (status != SWARD_OK)
        return status;
    FILE *file = fopen(path, "wb");
    const bool written = file && fwrite(bytes, 1, size, file) == size;
    if (!file || fclose(file) != 0 || !written)
        return game_failure(error, SWARD_IO, path, strerror(errno));
    printf("saved %zu bytes to %s\n", size, path);
    return SWARD_OK;
}
