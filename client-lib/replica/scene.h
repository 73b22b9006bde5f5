/* The inside of a sward_scene, and the ways to change it. */
#ifndef SWARD_REPLICA_SCENE_H
#define SWARD_REPLICA_SCENE_H

#include "model/level.h"
#include "placement/chunk.h"
#include "sward/scene.h"

typedef struct held_chunk {
    table_entry entry;
    chunk_id id;
    chunk *blades;
} held_chunk;

struct sward_scene {
    tile_pool pool;
    level *level; /* with the tiles that have been in view */
    table chunks;
    uint64_t blade_count;
    buffer awaited_meshes; /* the ids of those whose arrival is yet to be announced */
    sward_event_function *on_event;
    void *user;
    chunk **spare; /* unless NULL, where a chunk that was replaced is left for its block to be used again */
};

sward_status scene_init(sward_scene *scene, sward_event_function *on_event, void *user, sward_error *error);
void scene_free(sward_scene *scene);

void scene_announce(const sward_scene *scene, const sward_event *event);

/* Takes over a reference to the level that the scene is to show, and announces what differs. */
void scene_show(sward_scene *scene, level *shown);

/* Applies an edit from the daemon, and announces what it changed. */
sward_status scene_edit(sward_scene *scene, span edit, sward_error *error);

/* NULL if the scene holds no blades of it. */
const chunk *scene_chunk(const sward_scene *scene, chunk_id id);

/* Records `first` to `first + count - 1` of a run, or an error that says how many it has. */
sward_status scene_find_blades(const sward_scene *scene, chunk_id id, uint32_t species, uint32_t first,
                               uint32_t count, const blade **blades, sward_error *error);

/* Takes over `blades`, even on failure, or drops the chunk if that is NULL. Announces what changed, as a
 * patch of `bytes`. */
sward_status scene_set_chunk(sward_scene *scene, chunk_id id, chunk *blades, size_t bytes,
                             sward_error *error);

static inline rect rect_from_public(sward_rect r)
{
    return (rect){r.x0, r.z0, r.x1, r.z1};
}

#endif
