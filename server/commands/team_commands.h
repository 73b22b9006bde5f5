/* The commands for working together, by file. Private to commands/. */
#ifndef SWARD_COMMANDS_TEAM_COMMANDS_H
#define SWARD_COMMANDS_TEAM_COMMANDS_H

#include "commands/call.h"

call_step history_list, history_undo, history_redo;
call_step snapshot_create, snapshot_list, snapshot_remove, snapshot_restore, snapshot_copy;
call_step lock_add, lock_list, lock_remove, presence_list;

/* The argument "region"; nowhere if it is not given. */
sward_status call_region(const call *call, region *given, sward_error *error);

/* Leaves `*number` alone if the argument is not given. */
sward_status call_whole_number(const call *call, const char *name, uint64_t most, uint64_t *number,
                               sward_error *error);

/* [X0, Z0, X1, Z1], or null for nowhere. */
json_t *region_to_json(region region);

/* Runs a step once all that the level was asked before is durable. */
sward_status call_after_saving(call *call, call_step *step, sward_error *error);

/* A call's own state, zeroed and freed with it; NULL if memory ran out. It starts with a deferral. */
typedef struct deferral {
    call *call;
    call_step *next;
    editor editor;
    store_task task;
    buffer read;
    void (*release)(struct deferral *deferral); /* may be NULL */
} deferral;

void *call_defer(call *call, size_t size);

typedef sward_status store_function(store_task *task, database *database, sward_error *error);

/* Has the store run a function, by `how`, and then runs a step. The call must have a deferral. */
sward_status call_store(call *call, void (*how)(store *store, store_task *task), store_function *run,
                        call_step *step);

static inline void *deferral_of(store_task *task)
{
    return CONTAINER_OF(task, deferral, task);
}

/* A step that answers with the reply as it is. */
call_step call_answer;

#endif
