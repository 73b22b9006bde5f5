/* The press: it lays one terrain's stamps on its tiles, and lets every tile that is awake recover. */
#ifndef SWARD_RENDER_STOMP_PRESS_H
#define SWARD_RENDER_STOMP_PRESS_H

#include "render/stomp/atlas.h"

/* A source as one terrain has accepted it. */
typedef struct stamp {
    uint32_t surface;
    uint64_t source;
    contact contact;
    double from[3]; /* where the sweep starts, in the world */
    float radii_m[2], bend, flatten;
    bool stayed; /* it was on this terrain in the last update too, and came here by no jump */
} stamp;

/* Bend and flatten each recover by a clock that runs at their rate. */
typedef struct recovery {
    uint64_t update;
    double clocks[2];
    float threshold;
} recovery;

/* Zeroed has no program yet. */
typedef struct press {
    GLuint program, vertex_array, instances, block;
    buffer staging;
} press;

/* Replaces the program, unless the new stamp shader does not compile. */
sward_status press_use_shader(press *press, const char *source, sward_error *error);
void press_free(press *press);

/* Wakes the tiles under those of `stamps` that are the terrain's, and notes which reach each tile. Call it
 * for every terrain before press_draw for any, since the atlas may grow. */
sward_status press_mark(stomp_atlas *atlas, stomp_pages *pages, const stamp *stamps, size_t count,
                        const recovery *recovery, sward_error *error);

/* Writes the terrain's tiles from the atlas's `before` side to `now`, and frees those that have come to rest.
 */
void press_draw(press *press, stomp_atlas *atlas, stomp_pages *pages, const stamp *stamps, size_t count,
                const recovery *recovery);

#endif
