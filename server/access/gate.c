#include "access/gate.h"

#include "loop/log.h"

#include <stdio.h>

#define LOOK_MS 200

void gate_adopt(gate *gate, roster *roster)
{
    if (roster->revision <= gate->roster.revision)
        return;
    const bool needed = gate_needs_tokens(gate);
    roster_free(&gate->roster);
    gate->roster = *roster;
    *roster = (struct roster){0};
    if (needed != gate_needs_tokens(gate))
        log_info("%s", needed ? "the last token is revoked, so loopback needs no login again"
                              : "there is a token, so every client needs one from now on");
    if (gate->changed)
        gate->changed(gate->context);
}

static void look_later(gate *gate, const sward_error *error)
{
    if (error && !gate->failing)
        log_error("changes by \"swardd token\" may go unnoticed: %s", error->message);
    gate->failing = error != NULL;
    if (!gate->closing)
        alarm_set(&gate->alarm, LOOK_MS);
}

static sward_status run_answer(store_task *task, database *database, sward_error *error)
{
    return token_table_answer_notice(database, &CONTAINER_OF(task, gate, answer)->notice, error);
}

static void on_answered(store_task *task, const sward_error *error)
{
    look_later(CONTAINER_OF(task, gate, answer), error);
}

static bool is_answered(const gate *gate)
{
    return gate->notice.enforced == gate->notice.revision && strcmp(gate->notice.url, gate->url) == 0;
}

static sward_status run_look(store_task *task, database *database, sward_error *error)
{
    gate *gate = CONTAINER_OF(task, struct gate, look);
    TRY(token_table_read_notice(database, &gate->notice, error));
    return is_answered(gate) ? SWARD_OK : roster_read(database, &gate->seen, error);
}

static void on_looked(store_task *task, const sward_error *error)
{
    gate *gate = CONTAINER_OF(task, struct gate, look);
    if (error || is_answered(gate)) {
        look_later(gate, error);
        return;
    }
    gate_adopt(gate, &gate->seen);
    gate->notice.enforced = gate->roster.revision;
    memcpy(gate->notice.url, gate->url, sizeof gate->url);
    store_write(gate->store, &gate->answer);
}

static void on_alarm(alarm_call *alarm)
{
    gate *gate = CONTAINER_OF(alarm, struct gate, alarm);
    store_read(gate->store, &gate->look);
}

sward_status gate_open(gate *gate, alarm_clock *clock, const char *data, sward_error *error)
{
    *gate = (struct gate){.look = {.run = run_look, .done = on_looked},
                          .answer = {.run = run_answer, .done = on_answered, .optional = true}};
    alarm_init(&gate->alarm, clock, on_alarm);
    TRY(store_open(clock->timer.loop, clock, data, &token_schema, &gate->store, error));
    return roster_read(store_startup_database(gate->store), &gate->roster, error);
}

void gate_watch(gate *gate, const char *url)
{
    snprintf(gate->url, sizeof gate->url, "%s", url);
    alarm_set(&gate->alarm, 0);
}

void gate_wind_down(gate *gate)
{
    gate->closing = true;
    if (gate->store)
        alarm_cancel(&gate->alarm);
}

void gate_close(gate *gate)
{
    store_close(gate->store);
    roster_free(&gate->roster);
    roster_free(&gate->seen);
}

sward_status gate_admit(const gate *gate, const token_hash *hash, caller *caller, sward_error *error)
{
    const stored_token *token = hash ? roster_find(&gate->roster, hash) : NULL;
    if (token && token->revoked)
        return failure(error, SWARD_FORBIDDEN, "the token of %s has been revoked; ask an admin for another",
                       token->caller.name);
    if (!token && gate_needs_tokens(gate))
        return failure(error, SWARD_FORBIDDEN, "%s",
                       hash ? "this daemon does not know the token; ask an admin for another"
                            : "this daemon needs a token; pass --token, or set SWARD_TOKEN");
    *caller = token ? token->caller : CALLER_WITHOUT_LOGIN;
    return SWARD_OK;
}
