/* Batches: the runs of one species in a square of chunks. From afar they are one draw. On a sector, a
 * square is as many chunks that follow each other, since those mostly lie together.
 *
 * A batch's buffer has the leading parts of its runs, merged by rank, so it too is drawn as a prefix. It is
 * filled only while it is far enough away to be used, so painting near the eye refills none. */
#ifndef SWARD_RENDER_BATCHES_H
#define SWARD_RENDER_BATCHES_H

#include "render/land.h"
#include "render/runs.h"

#define BATCH_SIDE 4

/* Blades are merged in slices of rank, up to the highest that a batch holds. */
#define BATCH_SLICES 128
#define BATCH_MOST_RANK 0.25F

typedef struct batch {
    table_entry entry;
    uint32_t surface, species, square;
    gpu_run *runs[BATCH_SIDE * BATCH_SIDE]; /* row by row; NULL where there is none */
    uint32_t run_count;
    uint64_t blade_count;
    uint64_t revision; /* changes when its runs do */
    extent extent;
    vec3 middle; /* of its square, on its surface; the same for every species */
    volume_list volumes;

    GLuint buffer;
    root_buffer roots;
    uint64_t filled_revision;
    uint32_t capacity, filled_slices, slice_ends[BATCH_SLICES];
} batch;

/* Zeroed is none. */
typedef struct batches {
    table all;
    uint64_t runs_revision;
} batches;

/* Follows the runs, none of which may be stale, and lets go of those that are gone. */
sward_status batches_review(batches *batches, const gpu_runs *runs, const lands *lands,
                            const sward_scene *scene, bool settings_changed, sward_error *error);
void batches_free(batches *batches);

/* The batch after `previous`, or the first if that is NULL. */
batch *batches_next(const batches *batches, const batch *previous);

/* Makes the buffer hold every blade under `rank`, and gives how many of its ranked_blades to draw for that.
 */
sward_status batch_fill(batch *batch, const root_source *source, float rank, uint32_t *count,
                        sward_error *error);

#endif
