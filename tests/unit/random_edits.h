/* Seeded edits of every kind, for property tests on a scene's ground. */
#ifndef SWARD_TESTS_RANDOM_EDITS_H
#define SWARD_TESTS_RANDOM_EDITS_H

#include "scenes/scenes.h"

sward_brush random_brush(dice *dice);

/* Appends one that `level` will accept. Strokes are often left open, and taken up again later. */
void put_random_edit(buffer *edit, const level *level, dice *dice);

#endif
