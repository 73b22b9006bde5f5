/* The table of commands for working together, and what they share. */
#include "commands/team_commands.h"

#include "base/exact.h"

#include <stdlib.h>

/* clang-format off */
const command team_commands[] = {
    {"undo",             history_undo,     ROLE_PAINTER, true, ENTITY_WORLD, TAKES("action")},
    {"redo",             history_redo,     ROLE_PAINTER, true, ENTITY_WORLD, TAKES("action")},
    {"history",          history_list,     ROLE_VIEWER,  true, ENTITY_WORLD, TAKES("limit", "before", "artist", "region")},
    {"snapshot.create",  snapshot_create,  ROLE_PAINTER, true, ENTITY_WORLD, TAKES("name")},
    {"snapshot.list",    snapshot_list,    ROLE_VIEWER,  true, ENTITY_WORLD, TAKES_NOTHING},
    {"snapshot.restore", snapshot_restore, ROLE_PAINTER, true, ENTITY_WORLD, TAKES("name", "region")},
    {"snapshot.remove",  snapshot_remove,  ROLE_PAINTER, true, ENTITY_WORLD, TAKES("name")},
    {"snapshot.copy",    snapshot_copy,    ROLE_PAINTER, true, ENTITY_WORLD, TAKES("name", "to", "replace")},
    {"lock.add",         lock_add,         ROLE_PAINTER, true, ENTITY_WORLD, TAKES("region", "minutes")},
    {"lock.list",        lock_list,        ROLE_VIEWER,  true, ENTITY_WORLD, TAKES_NOTHING},
    {"lock.remove",      lock_remove,      ROLE_PAINTER, true, ENTITY_WORLD, TAKES("id", "region")},
    {"who",              presence_list,    ROLE_VIEWER,  true, ENTITY_WORLD, TAKES_NOTHING},
    {0},
};
/* clang-format on */

sward_status call_region(const call *call, region *given, sward_error *error)
{
    double at[4];
    *given = REGION_NOWHERE;
    if (!call_argument(call, "region"))
        return SWARD_OK;
    TRY(json_to_numbers(call_argument(call, "region"), "region", 4, at, error));
    if (at[0] == at[2] || at[1] == at[3])
        return failure(error, SWARD_INVALID,
                       "a region is X0,Z0,X1,Z1, two opposite corners, and this one has no area");
    *given = (region){exact_min(at[0], at[2]), exact_min(at[1], at[3]), exact_max(at[0], at[2]),
                      exact_max(at[1], at[3])};
    return SWARD_OK;
}

sward_status call_whole_number(const call *call, const char *name, uint64_t most, uint64_t *number,
                               sward_error *error)
{
    double given;
    if (!call_argument(call, name))
        return SWARD_OK;
    TRY(json_to_numbers(call_argument(call, name), name, 1, &given, error));
    if (given < 1 || given > (double)most || given != (double)(uint64_t)given)
        return failure(error, SWARD_INVALID, "%s must be a whole number from 1 to %llu", name,
                       (unsigned long long)most);
    *number = (uint64_t)given;
    return SWARD_OK;
}

json_t *region_to_json(region region)
{
    if (region_is_empty(region))
        return json_null();
    return json_pack("[oooo]", json_from_number(region.x0), json_from_number(region.z0),
                     json_from_number(region.x1), json_from_number(region.z1));
}

static void free_deferral(void *state)
{
    deferral *ended = state;
    if (ended->release)
        ended->release(ended);
    buffer_free(&ended->read);
    free(ended);
}

void *call_defer(call *call, size_t size)
{
    deferral *made = calloc(1, size);
    if (made) {
        made->call = call;
        call->state = made;
        call->free_state = free_deferral;
    }
    return made;
}

static void on_saved(editor *editor, const edit_report *report)
{
    const deferral *waiting = CONTAINER_OF(editor, deferral, editor);
    call_continue(waiting->call, waiting->next, report->error);
}

sward_status call_after_saving(call *call, call_step *step, sward_error *error)
{
    deferral *waiting = call->state ? call->state : call_defer(call, sizeof *waiting);
    if (!waiting)
        return out_of_memory(error);
    waiting->next = step;
    waiting->editor = (editor){.report = on_saved};
    live_level_await(call->live, &waiting->editor);
    return SWARD_OK;
}

static void on_stored(store_task *task, const sward_error *error)
{
    const deferral *waiting = deferral_of(task);
    call_continue(waiting->call, waiting->next, error);
}

sward_status call_store(call *call, void (*how)(store *store, store_task *task), store_function *run,
                        call_step *step)
{
    deferral *waiting = call->state;
    waiting->next = step;
    waiting->task = (store_task){.run = run, .done = on_stored, .optional = true};
    how(call->live->services->store, &waiting->task);
    return SWARD_OK;
}

sward_status call_answer(call *call, sward_error *error)
{
    (void)error;
    call_end(call, NULL);
    return SWARD_OK;
}
