/* What the commands are made of. Private to commands/. */
#ifndef SWARD_COMMANDS_CALL_H
#define SWARD_COMMANDS_CALL_H

#include "commands/commands.h"
#include "document/entity_json.h"

/* A step of a command. If it returns SWARD_OK, it has ended the call or arranged for a later step to. If it
 * fails, the call is ended for it. */
typedef sward_status call_step(call *call, sward_error *error);

/* Writes a command's edit against the level that it will apply to. */
typedef sward_status call_composer(call *call, const level *level, buffer *edit, sward_error *error);

struct call {
    list link;
    swardd *swardd;
    command_answered *answered; /* NULL once abandoned */
    void *context;
    call **pending;

    char level_name[NAME_SIZE];
    live_level *live; /* NULL if the command needs none */
    caller caller;
    json_t *arguments, *reply;
    provenance provenance;

    /* A command's own, which is freed as the call ends. */
    void *state;
    void (*free_state)(void *state);
    void (*abandon_state)(void *state); /* unless NULL, stops the work of an asker who has gone */

    /* What the command is about. Once its edit is applied, the reply describes this if it exists. */
    entity_kind kind;
    uint32_t subject;

    editor editor;
    call_composer *compose;
};

/* A table of these ends with a NULL name. */
typedef struct command {
    const char *name;
    call_step *start;
    role least_role;
    bool needs_level;
    entity_kind kind;
    const char *const *arguments;
} command;

/* Every command takes "as", the artist's name, and "ticket", by which to ask for its progress. */
#define TAKES(...) ((const char *const[]){"as", "ticket", __VA_ARGS__, NULL})
#define TAKES_NOTHING ((const char *const[]){"as", "ticket", NULL})

/* Each in the file of its name; the last two in bakes.c and tokens.c. */
extern const command level_commands[], team_commands[], bake_commands[], token_commands[];

/* Answers with `call->reply`, or `error`, and frees the call. */
void call_end(call *call, const sward_error *error);

/* Runs a step, unless there is an `error` to end the call with. */
void call_continue(call *call, call_step *step, const sward_error *error);

/* Submits an edit, and ends the call when that is durable or refused. */
sward_status call_edit(call *call, call_composer *compose);

/* The same as a step, with the `compose` that the call has. */
call_step call_submit;

/* Adds a level that goes away again unless an edit of the call is applied to it. */
sward_status call_add_level(call *call, sward_error *error);

/* Takes over `value`, which is NULL if memory ran out. */
sward_status call_reply(call *call, const char *key, json_t *value, sward_error *error);

/* Appends a sentence to a list in the reply, such as "warnings". */
void call_remark(call *call, const char *key, const char *format, ...) PRINTF_LIKE(3, 4);

/* --- Arguments; null counts as absent --- */

json_t *call_argument(const call *call, const char *name);
sward_status call_text(const call *call, const char *name, const char **text, sward_error *error);
sward_status call_switch(const call *call, const char *name, bool *on, sward_error *error);

/* Copies a name, such as a tag's, that is sound as name_check has it. */
static inline sward_status call_name(const call *call, const char *name, char copy[NAME_SIZE],
                                     sward_error *error)
{
    const char *text;
    TRY(call_text(call, name, &text, error));
    TRY(name_check(text, name, error));
    snprintf(copy, NAME_SIZE, "%s", text);
    return SWARD_OK;
}

/* The width and height of a layer. */
sward_status call_grid(const call *call, const char *name, int32_t *width, int32_t *height,
                       sward_error *error);

/* By a name in any letter case; the second looks in the argument "settings". */
const json_t *setting_in(json_t *settings, const char *name);
const json_t *call_setting(const call *call, const char *name);

/* Finds the entity that an argument names, and makes it the subject. */
sward_status call_find(call *call, const level *level, entity_kind kind, const char *name,
                       const entity **found, sward_error *error);
sward_status call_find_surface(call *call, const level *level, const surface **found, sward_error *error);

/* The same, refusing a surface of the other kind. */
sward_status call_find_surface_of(call *call, const level *level, surface_kind kind, const surface **found,
                                  sward_error *error);

/* Like name_check, but digits alone would be read as an id wherever a name is asked for. */
sward_status check_new_name(const char *name, entity_kind kind, sward_error *error);

/* Appends the preset that a new surface, the subject, grows by default. */
sward_status call_put_default_preset(const call *call, const level *level, buffer *edit, sward_error *error);

/* Appends settings that a user gave, which may be NULL. */
sward_status put_user_settings(buffer *edit, const level *level, entity_kind kind, uint32_t id,
                               json_t *settings, sward_error *error);

/* Appends the argument "settings", if there is one, for the subject. */
sward_status call_put_settings(const call *call, const level *level, buffer *edit, sward_error *error);

/* The id for a new surface, species, volume or map. `taken` is how many the edit has used already. */
sward_status next_id(const level *level, uint32_t taken, uint32_t *id, sward_error *error);

/* advice.c: warns where an edit that was applied will not do what was probably meant. */
void advise(call *call, const level *level, const entity *subject);

/* overview.c: all that is said of an entity. NULL if memory ran out. */
json_t *entity_overview(const level *level, const entity *entity);
json_t *entity_overviews(const level *level, entity_kind kind);

#endif
