/* A studio's sector. */
#ifndef SWARD_TESTS_YARD_H
#define SWARD_TESTS_YARD_H

#include "scenes/sectors.h"
#include "studio.h"

#define YARD 20

/* A wall that faces +Z, from X = -2 to 2 and Y = 0 to 3, as two charts that meet at X = 0. */
#define WALL 21

/* Of the wall, as a yard first looks at it. */
#define LEFT ((rect){35, 45, 55, 75})
#define RIGHT ((rect){105, 45, 125, 75})
#define ON_THE_LEFT ((double[]){-1.2, 1.5, 0})

/* Replaces the field with a yard that has the wall, and looks straight at that, with all of it in view. */
int yard_set_up(void **state);
#define yard_test(function) cmocka_unit_test_setup_teardown(function, yard_set_up, studio_tear_down)

/* These apply the studio's edit. The first adds the mesh if it is new, and frees `geometry`. */
void yard_put_mesh(studio *studio, uint32_t id, buffer *geometry);
void yard_put_hut(studio *studio, uint32_t id);

/* Gives a mesh an image of one row of RGBA. */
void yard_put_image(studio *studio, uint32_t id, unsigned slot, const uint8_t (*texels)[4], uint32_t width);

/* Appends a dab of a hard sphere. */
void yard_paint(studio *studio, sward_channel channel, float value, const double at[3], float radius_m);
void yard_fill(studio *studio, sward_channel channel, float value);

#endif
