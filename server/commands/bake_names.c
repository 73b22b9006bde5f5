#include "commands/bake_names.h"

#include "bakes/standing.h"

#include <stdlib.h>

/* Each command is one task for the keeper, which has the reply to itself meanwhile. */
typedef struct errand {
    vault_task task;
    call *call;
    int64_t level;
    char bake[NAME_SIZE], tag[NAME_SIZE];
    bool force;
    bool keeps; /* the bake is to be tagged or pinned */
} errand;

typedef sward_status errand_function(vault_task *task, vault *vault, sward_error *error);

static void on_done(vault_task *task, const sward_error *error)
{
    call_end(CONTAINER_OF(task, errand, task)->call, error);
}

/* As in a fetch, "latest" means a current bake. It is then named by its id, in case another comes first. */
static void on_standing(void *context, const standing *standing, const sward_error *error)
{
    errand *asked = context;
    if (error) {
        call_end(asked->call, error);
        return;
    }
    const verdict *verdict = &standing->verdict;
    snprintf(asked->bake, sizeof asked->bake, "%s", hash_to_text(standing->id).digits);
    if (verdict->state == SWARD_BAKE_VALID) {
        keeper_submit(&asked->call->swardd->keeper, &asked->task);
        return;
    }
    sward_error refusal = verdict->reason;
    if (!hash_is_zero(standing->id) && verdict->state != SWARD_BAKE_CORRUPT)
        error_set(&refusal, SWARD_CONFLICT,
                  "the latest bake is not current (%s); run \"sward bake\" first, or name it as %s to keep "
                  "it as it is",
                  sward_bake_state_name(verdict->state), asked->bake);
    call_end(asked->call, &refusal);
}

static sward_status send_errand(call *call, errand_function *run, const errand *wanted, sward_error *error)
{
    errand *made = call->state = malloc(sizeof *made);
    call->free_state = free;
    if (!made)
        return out_of_memory(error);
    *made = *wanted;
    made->task = (vault_task){.run = run, .done = on_done};
    made->call = call;
    made->level = call->live->id;
    snprintf(made->bake, sizeof made->bake, LATEST_BAKE);
    if (call_argument(call, "bake"))
        TRY(call_name(call, "bake", made->bake, error));
    standing_query *query;
    if (made->keeps && strcmp(made->bake, LATEST_BAKE) == 0)
        return standing_ask(&call->swardd->keeper, call->live, on_standing, made, &query, error);
    keeper_submit(&call->swardd->keeper, &made->task);
    return SWARD_OK;
}

static sward_status list_tag(void *tags, const char *name, span recipe, sward_error *error)
{
    (void)recipe;
    return json_array_append_new(tags, json_string(name)) == 0 ? SWARD_OK : out_of_memory(error);
}

static sward_status list_bake(vault *vault, const stored_bake *bake, json_t *listed, sward_error *error)
{
    json_t *tags = json_array();
    if (json_array_append_new(
            listed, json_pack("{so sI ss sI sI sI so sb sb sb}", "id", json_from_hash(bake->id), "time",
                              (json_int_t)(bake->time_ms / 1000), "artist", bake->author, "sequence",
                              (json_int_t)bake->sequence, "blades", (json_int_t)bake->blades, "size",
                              (json_int_t)bake->bytes, "tags", tags, "pinned", bake->pinned, "followed",
                              bake->followed, "damaged", bake->damaged)))
        return out_of_memory(error);
    return bake_index_list_tags(vault->index, bake, list_tag, tags, error);
}

static sward_status run_list(vault_task *task, vault *vault, sward_error *error)
{
    const errand *asked = CONTAINER_OF(task, errand, task);
    json_t *listed = json_array();
    TRY(call_reply(asked->call, "bakes", listed, error));
    buffer found = {0};
    sward_status status = bake_index_list(vault->index, asked->level, &found, error);
    const stored_bake *bakes = (void *)found.data;
    for (size_t i = 0; i < found.size / sizeof *bakes && status == SWARD_OK; i++)
        status = list_bake(vault, &bakes[i], listed, error);
    buffer_free(&found);
    return status;
}

sward_status bake_list(call *call, sward_error *error)
{
    return send_errand(call, run_list, &(errand){0}, error);
}

/* Finds the bake that is to be changed. */
static sward_status begin_change(const errand *asked, vault *vault, const char *name, stored_bake *bake,
                                 sward_error *error)
{
    TRY(vault_find(vault, asked->level, name, bake, error));
    if (asked->keeps && bake->damaged)
        return failure(
            error, SWARD_CONFLICT,
            "bake %s is damaged on the daemon's disk; run \"sward bake --full\", or restore a backup",
            hash_to_text(bake->id).digits);
    TRY(call_reply(asked->call, "id", json_from_hash(bake->id), error));
    if (*asked->tag) {
        TRY(vault_check_tag(vault, asked->level, asked->tag, bake->id, asked->force, error));
        TRY(call_reply(asked->call, "tag", json_string(asked->tag), error));
    }
    return vault_begin(vault, error);
}

static sward_status run_tag(vault_task *task, vault *vault, sward_error *error)
{
    const errand *asked = CONTAINER_OF(task, errand, task);
    stored_bake bake;
    TRY(begin_change(asked, vault, asked->bake, &bake, error));
    TRY(bake_index_set_tag(vault->index, &bake, asked->tag, error));
    return vault_commit(vault, error);
}

sward_status bake_tag(call *call, sward_error *error)
{
    errand wanted = {.keeps = true};
    TRY(call_name(call, "tag", wanted.tag, error));
    TRY(call_switch(call, "force", &wanted.force, error));
    return send_errand(call, run_tag, &wanted, error);
}

static sward_status run_untag(vault_task *task, vault *vault, sward_error *error)
{
    const errand *asked = CONTAINER_OF(task, errand, task);
    stored_bake bake;
    TRY(begin_change(asked, vault, asked->tag, &bake, error));
    TRY(bake_index_delete_tag(vault->index, asked->level, asked->tag, error));
    return vault_commit(vault, error);
}

sward_status bake_untag(call *call, sward_error *error)
{
    errand wanted = {0};
    TRY(call_name(call, "tag", wanted.tag, error));
    return send_errand(call, run_untag, &wanted, error);
}

static sward_status run_pin(vault_task *task, vault *vault, sward_error *error)
{
    const errand *asked = CONTAINER_OF(task, errand, task);
    stored_bake bake;
    TRY(begin_change(asked, vault, asked->bake, &bake, error));
    bake.pinned = asked->keeps;
    TRY(bake_index_flag(vault->index, &bake, error));
    return vault_commit(vault, error);
}

sward_status bake_pin(call *call, sward_error *error)
{
    return send_errand(call, run_pin, &(errand){.keeps = true}, error);
}

sward_status bake_unpin(call *call, sward_error *error)
{
    return send_errand(call, run_pin, &(errand){.keeps = false}, error);
}
