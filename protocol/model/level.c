#include "model/level.h"

#include "model/sector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KIND_MAX_ATTACHMENT_BYTES (24 << 20)

level *level_new(tile_pool *pool)
{
    level *made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    *made = (level){.references = 1, .pool = pool};
    bool whole = true;
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        made->catalogs[kind] = catalog_new();
        whole = whole && made->catalogs[kind];
    }
    entity *world = whole ? entity_new(ENTITY_WORLD, WORLD_ID, "") : NULL;
    if (world && catalog_add(&made->catalogs[ENTITY_WORLD], world))
        made->volumes = volume_index_new(made->catalogs[ENTITY_VOLUME]);
    if (made->volumes)
        return made;
    level_release(made);
    return NULL;
}

level *level_retain(level *level)
{
    level->references++;
    return level;
}

void level_release(level *level)
{
    if (!level || --level->references > 0)
        return;
    volume_index_release(level->volumes);
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        catalog_release(level->catalogs[kind]);
    free(level);
}

level *level_draft(const level *original)
{
    level *draft = malloc(sizeof *draft);
    if (!draft)
        return NULL;
    *draft = *original;
    draft->references = 1;
    draft->volumes->references++;
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        draft->catalogs[kind]->references++;
    return draft;
}

static sward_status check_kind(const level *draft, const level *unchanged_since, entity_kind kind,
                               sward_error *error)
{
    const entity_class *class = entity_classes[kind];
    for (catalog_walk walk = level_walk(unchanged_since, draft, kind);
         class->check && catalog_walk_next(&walk);)
        if (walk.is)
            TRY(class->check(walk.is, draft, error));
    return SWARD_OK;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const entity *const *)a)->name, (*(const entity *const *)b)->name);
}

/* Once for all new names, since looking each up as it came would be quadratic. */
static sward_status check_names(const level *draft, const level *original, entity_kind kind,
                                sward_error *error)
{
    bool any_new = false;
    for (catalog_walk walk = level_walk(original, draft, kind); !any_new && catalog_walk_next(&walk);)
        any_new = walk.is && *walk.is->name && (!walk.was || strcmp(walk.was->name, walk.is->name) != 0);
    if (!any_new)
        return SWARD_OK;

    const catalog *catalog = draft->catalogs[kind];
    const entity **sorted = malloc(catalog->count * sizeof *sorted);
    if (!sorted)
        return out_of_memory(error);
    qsort(memcpy(sorted, catalog->entities, catalog->count * sizeof *sorted), catalog->count, sizeof *sorted,
          compare_names);
    const char *repeated = NULL;
    for (size_t i = 1; i < catalog->count; i++)
        if (*sorted[i]->name && compare_names(&sorted[i - 1], &sorted[i]) == 0)
            repeated = sorted[i]->name;
    free(sorted);
    return repeated ? failure(error, SWARD_CONFLICT, "the level already has a %s named \"%s\"",
                              entity_classes[kind]->noun, repeated)
                    : SWARD_OK;
}

/* Every client gets all attachments at once. */
static sward_status check_attachments(const catalog *catalog, entity_kind kind, sward_error *error)
{
    size_t bytes = 0;
    for (size_t i = 0; i < catalog->count; i++)
        for (unsigned slot = 0; slot < ENTITY_ATTACHMENTS; slot++)
            bytes += entity_attachment(catalog->entities[i], slot).size;
    if (bytes <= KIND_MAX_ATTACHMENT_BYTES)
        return SWARD_OK;
    return failure(error, SWARD_TOO_LARGE,
                   "the meshes, textures or points of a level's %s may take at most %d MB together",
                   entity_classes[kind]->plural, KIND_MAX_ATTACHMENT_BYTES >> 20);
}

static bool lost_a_sector(const level *draft, const level *original)
{
    for (catalog_walk walk = level_walk(original, draft, ENTITY_SURFACE); catalog_walk_next(&walk);)
        if (walk.was && surface_is_sector((const surface *)walk.was) &&
            !(walk.is && surface_is_sector((const surface *)walk.is)))
            return true;
    return false;
}

sward_status level_seal(level *draft, const level *original, sward_error *error)
{
    TRY(level_place_meshes(draft, error));

    /* Presets depend on species, and surfaces on presets, so a change to one has all the others checked. */
    const bool flora_changed = draft->catalogs[ENTITY_SPECIES] != original->catalogs[ENTITY_SPECIES] ||
                               draft->catalogs[ENTITY_PRESET] != original->catalogs[ENTITY_PRESET];
    for (entity_kind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        const bool check_all = kind == ENTITY_MESH
                                   ? lost_a_sector(draft, original)
                                   : flora_changed && (kind == ENTITY_PRESET || kind == ENTITY_SURFACE);
        TRY(check_names(draft, original, kind, error));
        TRY(check_kind(draft, check_all ? NULL : original, kind, error));
        if (draft->catalogs[kind] != original->catalogs[kind])
            TRY(check_attachments(draft->catalogs[kind], kind, error));
    }
    if (draft->catalogs[ENTITY_VOLUME] == original->catalogs[ENTITY_VOLUME])
        return SWARD_OK;
    volume_index_release(draft->volumes);
    draft->volumes = volume_index_new(draft->catalogs[ENTITY_VOLUME]);
    return draft->volumes ? SWARD_OK : out_of_memory(error);
}

sward_status level_find(const level *level, entity_kind kind, const char *name, const entity **found,
                        sward_error *error)
{
    const catalog *catalog = level->catalogs[kind];
    const size_t length = strlen(name);
    *found = catalog_find_name(catalog, name);
    if (!*found && kind != ENTITY_SURFACE && length <= 10 && strspn(name, "0123456789") == length) {
        const unsigned long long id = strtoull(name, NULL, 10);
        *found = id <= UINT32_MAX ? catalog_find(catalog, (uint32_t)id) : NULL;
    }
    if (*found)
        return SWARD_OK;

    suggestion nearest = {.word = name};
    for (size_t i = 0; i < catalog->count; i++)
        if (*catalog->entities[i]->name)
            suggestion_offer(&nearest, catalog->entities[i]->name);
    return failure(error, SWARD_NOT_FOUND, "the level has no %s \"%.100s\"%s", entity_classes[kind]->noun,
                   name, suggestion_phrase(&nearest));
}
