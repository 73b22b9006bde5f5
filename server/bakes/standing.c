#include "bakes/standing.h"

#include "bake/metadata.h"
#include "bakes/recipe.h"

#include <stdlib.h>

struct standing_query {
    vault_task task;
    live_level *live;
    standing_listener *listener;
    void *context;

    stored_bake bake;
    buffer surfaces; /* the metadata of each */
    buffer text;
};

static sward_status read_metadata(void *context, const char *name, span recipe, sward_error *error)
{
    standing_query *query = context;
    char surface[NAME_SIZE];
    span text;
    metadata parsed;
    if (!bake_name_split(name, METADATA_SUFFIX, surface))
        return SWARD_OK;
    TRY(recipe_read(&query->task.keeper->vault, recipe, 0, UINT64_MAX, &query->text, &text, error));
    TRY(metadata_parse(text, name, &parsed, error));
    put_bytes(&query->surfaces, &parsed, sizeof parsed);
    return query->surfaces.failed ? out_of_memory(error) : SWARD_OK;
}

static sward_status run_query(vault_task *task, vault *vault, sward_error *error)
{
    standing_query *query = CONTAINER_OF(task, standing_query, task);
    TRY(bake_index_find(vault->index, query->live->id, LATEST_BAKE, &query->bake, error));
    const sward_status status =
        bake_index_list_files(vault->index, &query->bake, read_metadata, query, error);
    if (status != SWARD_CORRUPT)
        return status;
    query->bake.damaged = true;
    TRY(vault_condemn(vault, &query->bake, error));
    return vault_commit(vault, error);
}

static const fingerprints *baked_prints(const standing_query *query, const char *surface)
{
    const metadata *surfaces = (void *)query->surfaces.data;
    for (size_t i = 0; i < query->surfaces.size / sizeof *surfaces; i++)
        if (strcmp(surfaces[i].surface, surface) == 0)
            return &surfaces[i].prints;
    return NULL;
}

/* Whether the bake has blades that would stand on nothing. */
static verdict judge_leftovers(const standing_query *query, const level *level)
{
    const metadata *surfaces = (void *)query->surfaces.data;
    for (size_t i = 0; i < query->surfaces.size / sizeof *surfaces; i++)
        if (!catalog_find_name(level->catalogs[ENTITY_SURFACE], surfaces[i].surface))
            return verdict_of(SWARD_BAKE_TERRAIN_MISMATCH,
                              "%s was baked, but has since been removed; run \"sward bake\" and fetch it",
                              surfaces[i].surface);
    return (verdict){0};
}

static verdict judge_whole(const standing_query *query, const level *level)
{
    if (!query->bake.number)
        return verdict_of(SWARD_BAKE_MISSING_BAKE, "level \"%s\" has no bake; run \"sward bake\"",
                          query->live->name);
    if (query->bake.damaged)
        return verdict_of(SWARD_BAKE_CORRUPT,
                          "bake %s is damaged on the daemon's disk; run \"sward bake --full\"",
                          hash_to_text(query->bake.id).digits);
    return judge_leftovers(query, level);
}

static sward_status judge(const standing_query *query, standing *standing, sward_error *error)
{
    const level *level = query->live->current;
    TRY(error_pass_on(&query->live->ending, error));
    *standing = (struct standing){.id = query->bake.id, .verdict = judge_whole(query, level)};
    if (!query->bake.number || query->bake.damaged)
        return SWARD_OK;

    bool blocked = standing->verdict.state != SWARD_BAKE_VALID;
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(level, i);
        fingerprints present;
        if (!surface->needs_bake)
            continue;
        TRY(surface_fingerprints(level, surface, PLACEMENT_ALGORITHM, &present, error));
        const char *name = surface->entity.name;
        const verdict part = verdict_from_prints(name, baked_prints(query, name), &present);
        const bool follows = surface->follow && (part.state == SWARD_BAKE_STALE || part.rendering_behind);
        standing->can_follow |= follows;
        blocked |= !follows && part.state != SWARD_BAKE_VALID;
        verdict_merge(&standing->verdict, &part);
    }
    standing->can_follow &= !blocked;
    return SWARD_OK;
}

static void on_query_done(vault_task *task, const sward_error *error)
{
    standing_query *query = CONTAINER_OF(task, standing_query, task);
    standing standing;
    sward_error own;
    if (query->listener && !error && judge(query, &standing, &own) != SWARD_OK)
        error = &own;
    if (query->listener)
        query->listener(query->context, error ? NULL : &standing, error);
    live_level_release(query->live);
    buffer_free(&query->surfaces);
    buffer_free(&query->text);
    free(query);
}

sward_status standing_ask(keeper *keeper, live_level *live, standing_listener *listener, void *context,
                          standing_query **query, sward_error *error)
{
    standing_query *made = malloc(sizeof *made);
    if (!made)
        return out_of_memory(error);
    *made = (standing_query){.task = {.run = run_query, .done = on_query_done},
                             .live = live_level_retain(live),
                             .listener = listener,
                             .context = context};
    keeper_submit(keeper, &made->task);
    *query = made;
    return SWARD_OK;
}

void standing_abandon(standing_query *query)
{
    if (query)
        query->listener = NULL;
}
