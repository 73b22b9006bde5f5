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
    buffer unbaked, text;
};

sward_status put_unbaked_surfaces(buffer *out, const level *level, sward_error *error)
{
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(level, i);
        fingerprints prints;
        if (surface->needs_bake)
            continue;
        TRY(surface_fingerprints(level, surface, PLACEMENT_ALGORITHM, &prints, error));
        put_text(out, surface->entity.name);
        put_hash(out, hash_pair(prints.placement, prints.rendering));
    }
    return out->failed ? out_of_memory(error) : SWARD_OK;
}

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
    sward_status status = bake_index_list_files(vault->index, &query->bake, read_metadata, query, error);
    if (status == SWARD_OK)
        status = recipe_read_file(vault, &query->bake, UNBAKED_FILE, &query->unbaked, error);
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

static sward_status judge_surface(const standing_query *query, const level *level, const surface *surface,
                                  verdict *found, sward_error *error)
{
    const fingerprints *baked = baked_prints(query, surface->entity.name);
    fingerprints present;
    TRY(surface_fingerprints(level, surface, PLACEMENT_ALGORITHM, &present, error));
    *found = verdict_from_prints(surface->entity.name, baked, &present);
    return SWARD_OK;
}

static sward_status judge_unbaked(const standing_query *query, const level *level, verdict *found,
                                  sward_error *error)
{
    buffer present = {0};
    const sward_status status = put_unbaked_surfaces(&present, level, error);
    const bool same = present.size == query->unbaked.size &&
                      (present.size == 0 || memcmp(present.data, query->unbaked.data, present.size) == 0);
    buffer_free(&present);
    *found = same ? (verdict){0}
                  : verdict_of(SWARD_BAKE_VALID, "the blades are current, but the inputs of a surface that "
                                                 "needs no bake are behind; bake and fetch to bring them up "
                                                 "to date");
    found->rendering_behind = !same;
    return status;
}

static sward_status judge_parts(const standing_query *query, const level *level, standing *standing,
                                sward_error *error)
{
    verdict part;
    standing->verdict = judge_leftovers(query, level);
    bool blocked = standing->verdict.state != SWARD_BAKE_VALID, unbaked_follow = true;
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const surface *surface = level_surface_at(level, i);
        if (!surface->needs_bake) {
            unbaked_follow &= surface->follow;
            continue;
        }
        TRY(judge_surface(query, level, surface, &part, error));
        const bool follows = surface->follow && (part.state == SWARD_BAKE_STALE || part.rendering_behind);
        standing->can_follow |= follows;
        blocked |= !follows && part.state != SWARD_BAKE_VALID;
        verdict_merge(&standing->verdict, &part);
    }
    TRY(judge_unbaked(query, level, &part, error));
    verdict_merge(&standing->verdict, &part);
    standing->can_follow |= unbaked_follow && part.rendering_behind;
    standing->can_follow &= !blocked;
    return SWARD_OK;
}

/* A damaged bake is followed like any other, since the next is then made in full. */
static sward_status judge(const standing_query *query, standing *standing, sward_error *error)
{
    TRY(error_pass_on(&query->live->ending, error));
    *standing = (struct standing){.id = query->bake.id};
    if (query->bake.number)
        TRY(judge_parts(query, query->live->current, standing, error));
    else
        standing->verdict = verdict_of(SWARD_BAKE_MISSING_BAKE,
                                       "level \"%s\" has no bake; run \"sward bake\"", query->live->name);
    if (query->bake.damaged)
        standing->verdict = verdict_of(SWARD_BAKE_CORRUPT,
                                       "bake %s is damaged on the daemon's disk; run \"sward bake --full\"",
                                       hash_to_text(query->bake.id).digits);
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
    buffer_free(&query->unbaked);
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
