/* The commands of `sward` for working together, with their flags and help. */
#include "apps/cli/team.h"

#include <string.h>

/* The command's flags, and its one word if it has one, as `argument`. */
static sward_status run_with_word(invocation *call, const char *argument, sward_error *error)
{
    double corners[4], number;
    TRY(as_misuse(call, arguments_numbers(&call->arguments, "region", 4, corners, error)));
    TRY(as_misuse(call, arguments_numbers(&call->arguments, "minutes", 1, &number, error)));
    TRY(request_flags(call, ENTITY_WORLD, error));
    if (call->arguments.word_count > 0)
        TRY(request_argument(call, argument, json_from_word(call->arguments.words[0]), error));
    return request_send(call, error);
}

static sward_status run_with_action(invocation *call, sward_error *error)
{
    return run_with_word(call, "action", error);
}

static sward_status run_with_name(invocation *call, sward_error *error)
{
    return run_with_word(call, "name", error);
}

static sward_status run_with_id(invocation *call, sward_error *error)
{
    return run_with_word(call, "id", error);
}

static sward_status run_token_create(invocation *call, sward_error *error)
{
    const char *role = flag_value(call, "role");
    json_t *levels = json_array();
    TRY(request_argument(call, "levels", levels, error));
    for (const char *at = flag_value(call, "level"); at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL)
        if (json_array_append_new(levels, json_stringn(at, strcspn(at, "/"))) != 0)
            return misuse(call, error, "--level must be UTF-8");
    if (json_array_size(levels) == 0)
        json_object_del(call->request, "levels");
    if (role)
        TRY(request_argument(call, "role", json_from_word(role), error));
    TRY(request_argument(call, "name", json_from_word(call->arguments.words[0]), error));
    return request_send(call, error);
}

/* clang-format off */
static const flag history_flags[] = {
    {"limit", "N", "how many actions, from the newest back; 50 by default", 0},
    {"before", "ACTION", "only earlier ones", 0},
    {"artist", "NAME", "only theirs", 0},
    {"region", "X0,Z0,X1,Z1", "only those that changed something there", 0},
    {0},
};
static const flag restore_flags[] = {{"region", "X0,Z0,X1,Z1", "only the maps, heights and volumes there", 0}, {0}};
static const flag lock_flags[] = {
    {"region", "X0,Z0,X1,Z1", "two opposite corners; the whole level by default", 0},
    {"minutes", "N", "30 by default, and at most a week; lock the same region again for longer", 0},
    {0},
};
static const flag unlock_flags[] = {{"region", "X0,Z0,X1,Z1", "the locks that overlap this", 0}, {0}};
static const flag token_flags[] = {
    {"role", "ROLE", "viewer, builder, painter or admin; admin for the first token, and then painter, by default", 0},
    {"level", "L[/L...]", "the levels that it is for; all by default", 0},
    {0},
};

const command team_commands[] = {
    {"snapshot create", "L [NAME]", "Keep the level as it is now, under a name or else the time.", "snapshot create valley review",
     TARGET_LEVEL, 0, 1, NULL, run_with_name, print_snapshot, "snapshot.create", 0},
    {"snapshot list", "L", "List the snapshots.", "snapshot list valley",
     TARGET_LEVEL, 0, 0, NULL, request_send, print_snapshots, "snapshot.list", 0},
    {"snapshot restore", "L NAME", "Bring back a snapshot, or one region of it. This can be undone.",
     "snapshot restore valley review --region 0,0,80,60",
     TARGET_LEVEL, 1, 1, restore_flags, run_with_name, print_restored, "snapshot.restore", 0},
    {"snapshot remove", "L NAME", "Remove a snapshot, for good.", "snapshot remove valley review",
     TARGET_LEVEL, 1, 1, NULL, run_with_name, print_removed, "snapshot.remove", 0},
    {"undo", "L [ACTION]", "Take back your last action, or another of yours. What others did since stays.", "undo valley",
     TARGET_LEVEL, 0, 1, NULL, run_with_action, print_toggle, "undo", 0},
    {"redo", "L [ACTION]", "Bring back what you last undid, in its old place in history.", "redo valley",
     TARGET_LEVEL, 0, 1, NULL, run_with_action, print_toggle, "redo", 0},
    {"history", "L", "Say who changed what, where and when.", "history valley --region 0,0,80,60",
     TARGET_LEVEL, 0, 0, history_flags, run_with_action, print_history, "history", 0},

    {"lock add", "L", "Keep others from changing a region for a time.", "lock add valley --region 0,0,80,60 --minutes 45",
     TARGET_LEVEL, 0, 0, lock_flags, run_with_id, print_lock, "lock.add", 0},
    {"lock list", "L", "List the locks.", "lock list valley",
     TARGET_LEVEL, 0, 0, NULL, request_send, print_locks, "lock.list", 0},
    {"lock remove", "L [ID]", "Remove your locks. By its id or region, an admin can break another's.", "lock remove valley",
     TARGET_LEVEL, 0, 1, unlock_flags, run_with_id, print_unlocked, "lock.remove", 0},
    {"who", "L", "List who is connected, and where their brushes are.", "who valley",
     TARGET_LEVEL, 0, 0, NULL, request_send, print_artists, "who", 0},

    {"token create", "NAME", "Make a token, which is shown once. From the first on, everybody needs one.",
     "token create ana --role admin",
     TARGET_NONE, 1, 1, token_flags, run_token_create, print_token, "token.create", 0},
    {"token list", "", "List the tokens' names, roles and levels.", "token list",
     TARGET_NONE, 0, 0, NULL, request_send, print_tokens, "token.list", 0},
    {"token revoke", "NAME", "Revoke a token, and drop its connections.", "token revoke ana",
     TARGET_NONE, 1, 1, NULL, run_with_name, print_revoked, "token.revoke", 0},
    {0},
};
/* clang-format on */
