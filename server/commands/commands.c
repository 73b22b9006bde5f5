/* The table of commands, and a call's life. */
#include "commands/call.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const command *const tables[] = {level_commands, team_commands, bake_commands, token_commands};

static sward_status find_command(const char *name, const command **found, sward_error *error)
{
    suggestion nearest = {.word = name};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (*found = tables[i]; (*found)->name; (*found)++) {
            if (strcmp((*found)->name, name) == 0)
                return SWARD_OK;
            suggestion_offer(&nearest, (*found)->name);
        }
    }
    return failure(error, SWARD_NOT_FOUND, "there is no command \"%.64s\"%s", name,
                   suggestion_phrase(&nearest));
}

static sward_status begin(call *call, const char *name, const char *level, sward_error *error)
{
    const command *command;
    TRY(find_command(name, &command, error));
    char action[64];
    snprintf(action, sizeof action, "run %s", command->name);
    TRY(caller_require(&call->caller, command->least_role, action, error));
    TRY(json_check_keys(call->arguments, command->arguments, command->name, error));
    call->kind = command->kind;
    TRY(call_switch(call, "continues", &call->provenance.continues, error));
    snprintf(call->provenance.action, sizeof call->provenance.action, "%s", command->name);

    const char *author = *call->caller.name ? call->caller.name : "anonymous";
    if (!*call->caller.name && call_argument(call, "as"))
        TRY(call_text(call, "as", &author, error));
    TRY(name_check(author, "artist", error));
    snprintf(call->provenance.author, sizeof call->provenance.author, "%s", author);

    if (level)
        TRY(name_check(level, "level", error));
    snprintf(call->level_name, sizeof call->level_name, "%s", level ? level : "");
    if (command->needs_level && !level)
        return failure(error, SWARD_INVALID, "%s needs a level: ask at /v1/levels/LEVEL/commands/%s", name,
                       name);
    if (command->needs_level) {
        room *room;
        TRY(rooms_find(&call->swardd->rooms, call->level_name, &room, error));
        call->live = live_level_retain(room->live);
    }
    return call->reply ? command->start(call, error) : out_of_memory(error);
}

bool command_edits(const char *name)
{
    const command *command;
    return find_command(name, &command, NULL) == SWARD_OK && command->least_role >= ROLE_PAINTER;
}

void command_start(swardd *swardd, const command_request *request, command_answered *answered, void *context,
                   call **pending)
{
    sward_error error = {SWARD_NO_MEMORY, "out of memory"};
    call *made = malloc(sizeof *made);
    *pending = made;
    if (!made) {
        answered(context, NULL, &error);
        return;
    }
    *made = (call){
        .swardd = swardd,
        .answered = answered,
        .context = context,
        .pending = pending,
        .caller = *request->caller,
        .arguments = json_incref(request->arguments),
        .reply = json_object(),
        .provenance = {.client = request->client, .batch = request->batch, .source = EDIT_FROM_DAEMON}};
    list_init(&made->link);
    list_append(&swardd->calls, &made->link);
    if (begin(made, request->name, request->level, &error) != SWARD_OK)
        call_end(made, &error);
}

void command_abandon(call *call)
{
    *call->pending = NULL;
    call->answered = NULL;
    if (call->abandon_state)
        call->abandon_state(call->state);
}

void call_end(call *call, const sward_error *error)
{
    list_remove(&call->link);
    if (call->answered) {
        *call->pending = NULL;
        call->answered(call->context, error ? NULL : call->reply, error);
    }
    if (call->free_state)
        call->free_state(call->state);
    json_decref(call->reply);
    json_decref(call->arguments);

    if (call->live && call->live->sequence == 0 && call->live->ending.status == SWARD_OK)
        rooms_delete(&call->swardd->rooms, call->live, NULL, NULL, NULL);
    live_level_release(call->live);
    free(call);
}

void call_continue(call *call, call_step *step, const sward_error *error)
{
    sward_error own;
    if (!error && call->live->ending.status != SWARD_OK)
        error = &call->live->ending;
    if (error || step(call, &own) != SWARD_OK)
        call_end(call, error ? error : &own);
}

static sward_status on_compose(editor *editor, const level *level, buffer *edit, sward_error *error)
{
    call *call = CONTAINER_OF(editor, struct call, editor);
    return call->compose(call, level, edit, error);
}

static void on_report(editor *editor, const edit_report *report)
{
    call *call = CONTAINER_OF(editor, struct call, editor);
    if (report->stage != EDIT_APPLIED) {
        call_end(call, report->error);
        return;
    }
    const level *level = call->live->current;
    const entity *subject = catalog_find(level->catalogs[call->kind], call->subject);
    json_t *overview = subject ? entity_overview(level, subject) : NULL;
    json_object_update_missing(call->reply, overview);
    json_decref(overview);
    if (subject)
        advise(call, level, subject);
    json_object_set_new(call->reply, "sequence", json_integer((json_int_t)report->sequence));
}

sward_status call_edit(call *call, call_composer *compose)
{
    call->compose = compose;
    call->editor = (editor){.report = on_report, .compose = on_compose};
    live_level_submit(call->live, &call->editor, &call->provenance, (span){0});
    return SWARD_OK;
}

sward_status call_submit(call *call, sward_error *error)
{
    (void)error;
    return call_edit(call, call->compose);
}

sward_status call_add_level(call *call, sward_error *error)
{
    room *room;
    TRY(rooms_add(&call->swardd->rooms, call->level_name, &room, error));
    call->live = live_level_retain(room->live);
    return SWARD_OK;
}

sward_status call_reply(call *call, const char *key, json_t *value, sward_error *error)
{
    return json_object_set_new(call->reply, key, value) == 0 ? SWARD_OK : out_of_memory(error);
}

void call_remark(call *call, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *sentence = json_vsprintf(format, arguments);
    va_end(arguments);
    if (!json_object_get(call->reply, key))
        json_object_set_new(call->reply, key, json_array());
    /* An edit that has to wait for tiles is composed again. */
    json_t *said = json_object_get(call->reply, key);
    for (size_t i = 0; i < json_array_size(said); i++)
        if (json_equal(json_array_get(said, i), sentence))
            json_array_remove(said, i);
    json_array_append_new(said, sentence);
}
