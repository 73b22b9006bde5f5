/* Fingerprints: hashes of everything that a surface's blades, or its picture, depend on.
 *
 * They come from content alone. Ids of surfaces, volumes and maps, names and history play no part, and a
 * neutral map counts as none. They cost nothing in proportion to a map, and read no tile. */
#ifndef SWARD_MODEL_FINGERPRINT_H
#define SWARD_MODEL_FINGERPRINT_H

#include "model/level.h"

/* Raise this with any change that gives other blades for the same level. */
#define PLACEMENT_ALGORITHM 1

typedef struct fingerprints {
    /* The three parts of `placement`, which tell why a bake is out of date. */
    hash128 terrain;  /* heights or meshes, and layout */
    hash128 settings; /* placement settings, and the default preset with its species */
    hash128 painting; /* maps, volumes, the algorithm, and `flora` */

    /* The presets that the preset map can name, with their species; zero while that map is neutral. It comes
     * and goes with painting, but any other change to it is one of settings. */
    hash128 flora;

    hash128 placement; /* all that can change a record */
    hash128 rendering; /* all that can change the picture of the same records */
} fingerprints;

sward_status surface_fingerprints(const level *level, const surface *surface, uint32_t algorithm,
                                  fingerprints *prints, sward_error *error);

/* Zero while the channel is absent or neutral. */
hash128 channel_revision(const surface *surface, sward_channel channel);

#endif
