/* The gate: who may come in. It holds the roster in memory, so that checking a token never waits for a disk,
 * and takes up what "swardd token" changes from another process. */
#ifndef SWARD_ACCESS_GATE_H
#define SWARD_ACCESS_GATE_H

#include "access/roster.h"
#include "store/store.h"

typedef struct gate {
    /* Unless NULL, called when the roster has changed. Whoever was let in should be checked again. */
    void (*changed)(void *context);
    void *context;

    char url[URL_SIZE]; /* where clients reach the daemon */
    bool exposed;       /* they may come from other machines, so a token is needed even if there is none */
    roster roster;
    store *store;

    /* The gate's own. */
    alarm_call alarm;
    store_task look, answer;
    roster seen;
    token_notice notice;
    bool failing, closing;
} gate;

/* Blocks. Whatever the outcome, end with gate_wind_down, and gate_close once the loop has run out. */
sward_status gate_open(gate *gate, alarm_clock *clock, const char *data, sward_error *error);

/* Starts to look out for changes. */
void gate_watch(gate *gate, const char *url);

/* Both are harmless on a zeroed gate. */
void gate_wind_down(gate *gate);
void gate_close(gate *gate);

static inline bool gate_needs_tokens(const gate *gate)
{
    return gate->exposed || gate->roster.valid_count > 0;
}

/* `hash` is that of the token that was shown, or NULL. */
sward_status gate_admit(const gate *gate, const token_hash *hash, caller *caller, sward_error *error);

/* Takes over a roster that has been committed, unless it knows a later one. */
void gate_adopt(gate *gate, roster *roster);

#endif
