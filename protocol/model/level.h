/* A level, as an immutable value.
 *
 * An edit does not change a level: it makes the next one, which shares all that the edit left alone. So a
 * refused edit leaves no trace, "the level at that moment" is one more reference, and what an edit did is
 * found by comparing the two. */
#ifndef SWARD_MODEL_LEVEL_H
#define SWARD_MODEL_LEVEL_H

#include "model/mesh.h"
#include "model/surface.h"
#include "model/volume_index.h"
#include "model/world.h"

typedef struct level {
    size_t references;
    tile_pool *pool;
    catalog *catalogs[ENTITY_KIND_COUNT];
    volume_index *volumes;
} level;

/* An empty level, whose tiles will live in `pool`. NULL if memory ran out. */
level *level_new(tile_pool *pool);

level *level_retain(level *level);
void level_release(level *level);

/* An unshared copy, to be changed through catalog_own and its kin and then sealed. NULL if memory ran out. */
level *level_draft(const level *original);

/* Checks what differs from the original, and indexes the volumes and meshes if they do. */
sward_status level_seal(level *draft, const level *original, sward_error *error);

/* Finds an entity by name, or says what is there instead. An unnamed kind can also be found by its id. */
sward_status level_find(const level *level, entity_kind kind, const char *name, const entity **found,
                        sward_error *error);

static inline size_t level_count(const level *level, entity_kind kind)
{
    return level->catalogs[kind]->count;
}

static inline const world *level_world(const level *level)
{
    return (const world *)level->catalogs[ENTITY_WORLD]->entities[0];
}

static inline const surface *level_surface_at(const level *level, size_t index)
{
    return (const surface *)level->catalogs[ENTITY_SURFACE]->entities[index];
}

/* By id; NULL if there is none. */
static inline const surface *level_surface(const level *level, uint32_t id)
{
    return (const surface *)catalog_find(level->catalogs[ENTITY_SURFACE], id);
}

static inline const species *level_species(const level *level, uint32_t id)
{
    return (const species *)catalog_find(level->catalogs[ENTITY_SPECIES], id);
}

static inline const preset *level_preset(const level *level, uint32_t id)
{
    return (const preset *)catalog_find(level->catalogs[ENTITY_PRESET], id);
}

static inline const mesh *level_mesh(const level *level, uint32_t id)
{
    return (const mesh *)catalog_find(level->catalogs[ENTITY_MESH], id);
}

/* Walks what differs in one catalog. `before` may be NULL, for nothing. */
static inline catalog_walk level_walk(const level *before, const level *after, entity_kind kind)
{
    return (catalog_walk){.before = before ? before->catalogs[kind] : NULL, .after = after->catalogs[kind]};
}

#endif
