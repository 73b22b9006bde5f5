/* Entities: the things in a level that have an id, a name and settings; and catalogs, the sets of them.
 *
 * Both are shared between versions of a level by counting references, and are changed only while unshared. */
#ifndef SWARD_MODEL_ENTITY_H
#define SWARD_MODEL_ENTITY_H

#include "base/text.h"
#include "model/attachment.h"
#include "model/field.h"

/* The numbers are stored. */
typedef enum entity_kind {
    ENTITY_WORLD = 0,
    ENTITY_SPECIES = 1,
    ENTITY_PRESET = 2,
    ENTITY_SURFACE = 3,
    ENTITY_VOLUME = 4,
    ENTITY_MESH = 5,
    ENTITY_KIND_COUNT
} entity_kind;

#define ENTITY_ATTACHMENTS 4

/* The first member of each kind's struct. */
typedef struct entity {
    size_t references;
    entity_kind kind;
    uint32_t id; /* never 0, and never changes */
    char name[NAME_SIZE];
    attachment *attachments[ENTITY_ATTACHMENTS]; /* NULL if empty */
} entity;

struct level;

typedef struct entity_class {
    const char *noun, *plural;
    size_t size;
    const field *fields;
    size_t most; /* in one level */
    uint32_t most_id;
    bool name_optional;
    unsigned paged; /* a bit for each attachment that is a list of pages */

    /* Whether the entity makes sense as a whole, and in its level. */
    sward_status (*check)(const entity *entity, const struct level *level, sward_error *error);

    /* For a kind with members of its own to count: after a bitwise copy, and before freeing. May be NULL. */
    void (*retain_members)(entity *entity);
    void (*release_members)(entity *entity);
} entity_class;

extern const entity_class *const entity_classes[ENTITY_KIND_COUNT];

static inline bool attachment_is_paged(unsigned kind, unsigned slot)
{
    return kind < ENTITY_KIND_COUNT && slot < ENTITY_ATTACHMENTS && entity_classes[kind]->paged >> slot & 1;
}

/* With initial settings. NULL if memory ran out. */
entity *entity_new(entity_kind kind, uint32_t id, const char *name);
void entity_release(entity *entity);

/* Replaces an attachment of an unshared entity with a copy of `bytes`. */
sward_status entity_attach(entity *entity, unsigned slot, span bytes, sward_error *error);

/* The same, taking over a reference; NULL leaves the slot empty. */
void entity_adopt(entity *entity, unsigned slot, attachment *attachment);

/* Aligned for doubles. */
span entity_attachment(const entity *entity, unsigned slot);
hash128 entity_attachment_hash(const entity *entity, unsigned slot);

typedef struct catalog {
    size_t references, count;
    entity *entities[]; /* by rising id */
} catalog;

catalog *catalog_new(void);
void catalog_release(catalog *catalog);

/* Borrowed; NULL if there is none. */
const entity *catalog_find(const catalog *catalog, uint32_t id);
const entity *catalog_find_name(const catalog *catalog, const char *name);

/* These three replace `*slot` with an unshared catalog. */

/* Takes over `entity`, whose id must be new, even on failure. */
bool catalog_add(catalog **slot, entity *entity);

/* The id must be there. */
bool catalog_remove(catalog **slot, uint32_t id);

/* The entity, which must be there, made unshared; NULL if memory ran out. */
entity *catalog_own(catalog **slot, uint32_t id);

/* Walks the entities that are not shared by two catalogs. Set `before` and `after`, and zero the rest. */
typedef struct catalog_walk {
    const catalog *before, *after;
    size_t before_at, after_at;
    const entity *was, *is; /* of one id; NULL where that catalog lacks it */
} catalog_walk;

bool catalog_walk_next(catalog_walk *walk);

#endif
