/* What the commands of `sward` are made of. */
#ifndef SWARD_CLI_CLI_H
#define SWARD_CLI_CLI_H

#include "apps/arguments/arguments.h"
#include "base/array.h"
#include "document/json.h"
#include "link/address.h"
#include "model/entity.h"
#include "sward/bake.h"

typedef struct command command;

/* One run of one command. */
typedef struct invocation {
    const command *command;
    arguments arguments;
    address server;
    const char *token, *artist;
    const char *ca_file; /* NULL for the system's authorities */
    bool json;
    bool misused;           /* the error is one of usage */
    sward_bake_state state; /* the exit code, unless it is valid */

    char level[NAME_SIZE], surface[NAME_SIZE]; /* from the first word; empty if it has none */
    json_t *request;                           /* the arguments for the daemon */
    json_t *reply;                             /* what is printed at the end, unless NULL */
} invocation;

typedef sward_status command_function(invocation *call, sward_error *error);

typedef enum target {
    TARGET_NONE,
    TARGET_LEVEL,   /* L */
    TARGET_SURFACE, /* L/S */
    TARGET_EITHER
} target;

/* Its members are in the order that reads well in the table. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
struct command {
    const char *name; /* one or two words */
    const char *usage, *summary, *example;
    target target;
    size_t least_words, most_words; /* after the target */
    const flag *flags;
    command_function *run;
    void (*print)(const invocation *call); /* the reply, for people */
    const char *daemon_command;
    unsigned settings_of; /* whose settings the help lists */
};

#define ANY_WORDS SIZE_MAX

#define OF(kind) (1U << (kind))
#define OF_TERRAIN OF(ENTITY_KIND_COUNT)
#define OF_SECTOR OF(ENTITY_KIND_COUNT + 1)

/* Each table ends with a NULL name. */
extern const command bake_commands[];    /* bake_commands.c */
extern const command export_commands[];  /* export.c */
extern const command publish_commands[]; /* publish.c */
extern const command sector_commands[];  /* sector_commands.c */
extern const command team_commands[];    /* team_commands.c */

/* commands.c: the commands of all tables in turn; NULL past the last. */
const command *command_at(size_t index);

/* help.c */
void print_overview(FILE *out);
void print_group(FILE *out, const char *group);
void print_help(const command *command);

/* --- request.c --- */

#define misuse(call, error, ...) ((call)->misused = true, failure((error), SWARD_INVALID, __VA_ARGS__))

/* Marks a failure as one of usage. */
sward_status as_misuse(invocation *call, sward_status status);

const char *flag_value(const invocation *call, const char *name);

/* Splits L or L/S. */
sward_status target_parse(const char *word, target target, char level[NAME_SIZE], char surface[NAME_SIZE],
                          sward_error *error);

/* Each takes over `value`, which is NULL if memory ran out. */
sward_status request_argument(invocation *call, const char *name, json_t *value, sward_error *error);
sward_status request_setting(invocation *call, const char *name, json_t *value, sward_error *error);

/* Text from the command line, which may not be UTF-8. */
json_t *json_from_word(const char *word);

/* Puts each given flag in the request: among the settings if it is the name of one of `kind`, and otherwise
 * as an argument. Flags that name files are left to the command. */
sward_status request_flags(invocation *call, entity_kind kind, sward_error *error);

/* Puts the words from `first` on, each KEY=VALUE, into `object`. */
sward_status request_assignments(invocation *call, size_t first, json_t *object, sward_error *error);

/* request_flags, and then the words from `first_word` on as settings. */
sward_status request_settings_from(invocation *call, entity_kind kind, size_t first_word, sward_error *error);

/* The request's "settings", made if need be; NULL if memory ran out. */
json_t *request_settings(invocation *call);

/* Each uploads a file and appends it to a list: the second, to that in an argument. A NULL `name` is its own.
 */
sward_status request_upload(invocation *call, const char *path, const char *name, json_t *uploads,
                            sward_error *error);
sward_status request_file(invocation *call, const char *argument, const char *path, sward_error *error);

/* The file of a flag, if it is given, as the argument of that name. "none" removes the texture. */
sward_status request_texture(invocation *call, const char *name, sward_error *error);

/* Sends the request as the command's own daemon_command, and keeps the reply. */
command_function request_send;

/* --- The commands, by file --- */

command_function run_with_settings, run_terrain_add, run_terrain_heights, run_map_import, run_map_resize,
    run_map_copy;
command_function run_species, run_preset, run_volume_add, run_volume_set, run_volume_copy, run_volume_import,
    run_named; /* simple_commands.c, as are those above */
command_function run_level_export, run_level_import, run_level_copy; /* level_transfer.c */
command_function run_map_export, run_paint, run_watch;

/* printing.c */
const char *text_at(const json_t *object, const char *key); /* "" if there is none */
double number_at(const json_t *object, const char *key);
void print_remarks(const json_t *reply);
void print_settings(const json_t *object, entity_kind kind,
                    const char *always); /* and any that is not a default */
typedef void reply_printer(const invocation *call);
reply_printer print_done, print_levels, print_level, print_heights, print_map, print_entities, print_entity;
reply_printer print_paint, print_files, print_volume_import;

#endif
