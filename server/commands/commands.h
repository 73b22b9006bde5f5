/* Commands: everything that is asked of the daemon other than painting and looking. Each takes a JSON object
 * and answers with one; docs/http.md lists them. */
#ifndef SWARD_COMMANDS_COMMANDS_H
#define SWARD_COMMANDS_COMMANDS_H

#include "access/caller.h"
#include "swardd.h"

/* One command in progress. */
typedef struct call call;

/* Called once, perhaps before command_start returns, with a borrowed reply or an error. An edit is answered
 * when it is durable. */
typedef void command_answered(void *context, const json_t *reply, const sward_error *error);

typedef struct command_request {
    const char *name;
    const char *level; /* NULL for none */
    json_t *arguments;
    const caller *caller;

    /* From a replica, which may send it again after losing its connection; otherwise zero. */
    hash128 client;
    uint64_t batch;
} command_request;

/* Keeps `*pending` pointing at the call until it has been answered, and NULL from then on. */
void command_start(swardd *swardd, const command_request *request, command_answered *answered, void *context,
                   call **pending);

/* Whether a command may change a level. What its asker sends next must wait for it. */
bool command_edits(const char *name);

/* The asker has gone. An edit goes ahead all the same; other work stops. */
void command_abandon(call *call);

#endif
