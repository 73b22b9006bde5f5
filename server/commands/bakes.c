/* Commands that place a whole level. */
#include "commands/call.h"

static sward_status reply_with_totals(call *call, sward_error *error)
{
    const survey *survey = &call->survey;
    json_t *surfaces = json_object();
    uint64_t blades = 0;
    int faults = 0;
    for (size_t i = 0; i < level_count(survey->level, ENTITY_SURFACE); i++) {
        const surface_totals *totals = &survey->totals[i];
        blades += totals->blades;
        faults |= json_object_set_new(
            surfaces, level_surface_at(survey->level, i)->entity.name,
            json_pack("{ss sn sI sI}", "content", hash_to_text(totals->content).digits, "format", "blades",
                      (json_int_t)totals->blades, "chunks", (json_int_t)totals->chunks));
    }
    faults |= json_object_update_new(
        call->reply, json_pack("{sn sI sI sI si so}", "id", "sequence", (json_int_t)survey->sequence,
                               "blades", (json_int_t)blades, "chunks", (json_int_t)survey->chunk_count,
                               "chunks_written", 0, "surfaces", surfaces));
    if (faults)
        return out_of_memory(error);
    call_end(call, NULL);
    return SWARD_OK;
}

static void on_surveyed(survey *survey, const sward_error *error)
{
    call_continue(CONTAINER_OF(survey, call, survey), reply_with_totals, error);
}

static sward_status bake_start(call *call, sward_error *error)
{
    bool dry_run, full;
    TRY(call_switch(call, "dry-run", &dry_run, error));
    TRY(call_switch(call, "full", &full, error));
    if (!dry_run)
        return failure(error, SWARD_UNSUPPORTED,
                       "this version stores no bakes; --dry-run places and hashes every chunk");
    call->survey.finished = on_surveyed;
    TRY(survey_start(&call->survey, &call->swardd->bakery, call->live, error));
    call->surveying = true;
    return SWARD_OK;
}

static sward_status bake_progress(call *call, sward_error *error)
{
    list_for_each (link, &call->swardd->calls) {
        const struct call *other = CONTAINER_OF(link, struct call, link);
        if (other->surveying && other->live == call->live &&
            json_equal(call_argument(other, "ticket"), call_argument(call, "ticket"))) {
            TRY(call_reply(call, "done", json_integer((json_int_t)other->survey.chunks_done), error));
            TRY(call_reply(call, "total", json_integer((json_int_t)other->survey.chunk_count), error));
        }
    }
    call_end(call, NULL);
    return SWARD_OK;
}

const command bake_commands[] = {
    {"bake", bake_start, ROLE_BUILDER, true, ENTITY_WORLD, TAKES("dry-run", "full")},
    {"progress", bake_progress, ROLE_VIEWER, true, ENTITY_WORLD, TAKES_NOTHING},
    {0},
};
