/* Prediction: a replica's own strokes show in its maps before the daemon has heard of them.
 *
 * Each stroke is painted, by the daemon's own code, on a copy of the level from when it began. The scene
 * shows what the daemon has sent, and over that the texels that each such sketch changed. A sketch is dropped
 * once the daemon's maps have all of its stroke. */
#ifndef SWARD_REPLICA_PREDICTION_H
#define SWARD_REPLICA_PREDICTION_H

#include "replica/scene.h"

/* Zeroed is one with no sketches. */
typedef struct prediction {
    level *confirmed; /* what the daemon has sent; NULL while the scene shows just that */
    buffer sketches;
} prediction;

void prediction_free(prediction *prediction);

static inline const level *prediction_confirmed(const prediction *prediction, const sward_scene *scene)
{
    return prediction->confirmed ? prediction->confirmed : scene->level;
}

/* Shows an own edit that was sent as `batch`. One that cannot be predicted shows when the daemon sends it. */
void prediction_add(prediction *prediction, sward_scene *scene, span edit, uint64_t batch);

/* Applies an edit from the daemon, beneath the sketches. */
sward_status prediction_confirm(prediction *prediction, sward_scene *scene, span edit, sward_error *error);

/* Notes an answer to a batch, or how far the scene has got.  */
void prediction_note(prediction *prediction, sward_scene *scene, const sward_event *event);

#endif
