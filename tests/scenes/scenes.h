/* The levels that tests, the golden hash and benchmarks share, and short ways to edit them. Everything here
 * is exact, so a scene is the same on every machine. A failure prints its cause and aborts. */
#ifndef SWARD_TESTS_SCENES_H
#define SWARD_TESTS_SCENES_H

#include "edit/starter.h"
#include "placement/placer.h"

/* The id of the terrain that a scene starts with. */
#define GROUND 100

/* Must stay where it was started, since its tiles point at its pool. */
typedef struct scene {
    tile_pool pool;
    level *level;
    placer placer;
} scene;

void must(sward_status status, const sward_error *error);

/* A level with the starting species, and one flat terrain, "ground". */
void scene_start(scene *scene, double size_x_m, double size_z_m);
void scene_end(scene *scene);

/* Applies `edit` and frees it. */
void scene_apply(scene *scene, buffer *edit);

const surface *scene_ground(const scene *scene);

#define VALUE(...) ((field_value){{__VA_ARGS__}})

void scene_set(scene *scene, entity_kind kind, uint32_t id, const char *name, field_value value);

/* Replaces a channel with `samples`, first giving it their shape. */
void scene_fill(scene *scene, sward_channel channel, layer_shape shape, const void *samples);

/* Rolling hills, in 0..1. */
double hills_at(double x_m, double z_m);

/* 16-bit hills, 30 m from lowest to highest. */
void scene_raise_hills(scene *scene, int32_t width, int32_t height);

/* Density, height or dryness that varies everywhere. About four fifths of the blades remain. */
uint8_t painted_texel(sward_channel channel, double x_m, double z_m);

/* A control map of those. */
void scene_paint_all_over(scene *scene, int32_t width, int32_t height);

/* A preset of the first `count` species in equal shares, as the default. */
void scene_mix_species(scene *scene, uint32_t count);

sward_brush brush_for(sward_channel channel, float value, float radius_m);

/* Appends a part of a stroke through `count` points, each an X and a Z. */
void put_stroke(buffer *edit, uint32_t surface, uint64_t stroke, sward_brush brush, const double *points,
                size_t count, bool ends);

/* One whole stroke on every terrain. */
void scene_stroke(scene *scene, sward_brush brush, const double *points, size_t count);
void scene_dab(scene *scene, sward_brush brush, double x, double z);

typedef struct setting {
    const char *name;
    field_value value;
} setting;

/* `settings` end with a NULL name. `points` are an outline's, and may be NULL. Returns the id. */
uint32_t scene_add_volume(scene *scene, const setting *settings, const ground_point *points,
                          size_t point_count);

/* Every feature of placement at once, on sizes that divide into nothing evenly. */
void scene_start_with_everything(scene *scene);

/* A chunk of the ground; free it with free(). */
chunk *scene_place(scene *scene, uint32_t number);

/* The content hash of a surface, placed from nothing. */
hash128 content_of(placer *placer, const level *level, const surface *surface);

/* A small seeded generator, for property tests. */
typedef struct dice {
    uint64_t state;
} dice;

uint32_t roll(dice *dice, uint32_t sides);
double roll_between(dice *dice, double low, double high);

#endif
