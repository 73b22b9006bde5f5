/* Commands on tokens. */
#include "commands/call.h"
#include "loop/log.h"

#include <stdlib.h>

typedef struct token_write {
    store_task task;
    call *call;
    token_change change;
    roster after;
} token_write;

/* An admin of some levels could otherwise make a token for the others. */
static sward_status require_all_levels(const call *call, sward_error *error)
{
    return *call->caller.levels
               ? failure(error, SWARD_FORBIDDEN,
                         "%s has a token for some levels only, and tokens are kept by an admin of all",
                         call->caller.name)
               : SWARD_OK;
}

static sward_status end_with(call *call, json_t *reply, sward_error *error)
{
    if (json_object_update_new(call->reply, reply) != 0)
        return out_of_memory(error);
    call_end(call, NULL);
    return SWARD_OK;
}

static sward_status token_list(call *call, sward_error *error)
{
    TRY(require_all_levels(call, error));
    return end_with(call, roster_to_json(&call->swardd->gate.roster), error);
}

static sward_status run_write(store_task *task, database *database, sward_error *error)
{
    token_write *write = CONTAINER_OF(task, token_write, task);
    return token_change_apply(database, &write->change, &write->after, error);
}

/* The caller is answered first, since the change may be the end of its own right to be here. */
static void on_written(store_task *task, const sward_error *error)
{
    token_write *write = CONTAINER_OF(task, token_write, task);
    call *call = write->call;
    gate *gate = &call->swardd->gate;
    sward_error own;
    if (!error) {
        log_info("%s %s the token of %s", call->provenance.author,
                 write->change.revokes ? "revokes" : "makes", write->change.caller.name);
        if (write->after.valid_count == 0 && !gate->exposed)
            call_remark(call, "warnings",
                        "that was the last token, so the daemon needs no login on loopback");
    }
    if (error || end_with(call, token_change_to_json(&write->change, gate->url), &own) != SWARD_OK)
        call_end(call, error ? error : &own);
    if (!error)
        gate_adopt(gate, &write->after);
    roster_free(&write->after);
    free(write);
}

static sward_status start_change(call *call, bool revokes, sward_error *error)
{
    token_change change;
    TRY(require_all_levels(call, error));
    TRY(token_change_parse(call->arguments, revokes, &change, error));
    token_write *write = malloc(sizeof *write);
    if (!write)
        return out_of_memory(error);
    *write = (token_write){
        .task = {.run = run_write, .done = on_written, .optional = true}, .call = call, .change = change};
    store_write(call->swardd->gate.store, &write->task);
    return SWARD_OK;
}

static sward_status token_create(call *call, sward_error *error)
{
    return start_change(call, false, error);
}

static sward_status token_revoke(call *call, sward_error *error)
{
    return start_change(call, true, error);
}

const command token_commands[] = {
    {"token.create", token_create, ROLE_ADMIN, false, ENTITY_WORLD, TAKES("name", "role", "levels", "token")},
    {"token.list", token_list, ROLE_ADMIN, false, ENTITY_WORLD, TAKES_NOTHING},
    {"token.revoke", token_revoke, ROLE_ADMIN, false, ENTITY_WORLD, TAKES("name")},
    {0},
};
