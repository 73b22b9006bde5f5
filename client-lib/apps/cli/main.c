/* sward: finding the command, running it, and saying how it went. */
#include "apps/cli/bakes.h"
#include "apps/cli/fetch_source.h"
#include "files/open_file.h"

#include <curl/curl.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The next argument from `at` on that is not one of client_flags or its value; `count` if there is none. */
static int next_word(int count, char **values, int at)
{
    for (; at < count && values[at][0] == '-'; at++)
        for (const flag *flag = client_flags; flag->name && at < count; flag++)
            at += flag->value && strncmp(values[at], "--", 2) == 0 && strcmp(values[at] + 2, flag->name) == 0;
    return at < count ? at : count;
}

static bool has_flag(int count, char **values, const char *flag)
{
    for (int at = 0; at < count; at++)
        if (strcmp(values[at], flag) == 0)
            return true;
    return false;
}

/* Takes out the next word, and returns it; "" if there is none. `values` keeps its NULL at the end. */
static const char *take_word(int *count, char **values)
{
    const int at = next_word(*count, values, 0);
    if (at == *count)
        return "";
    const char *word = values[at];
    memmove(values + at, values + at + 1, (size_t)((*count)-- - at) * sizeof *values);
    return word;
}

static bool is_group(const char *word)
{
    const size_t length = strlen(word);
    const command *command;
    for (size_t i = 0; (command = command_at(i)); i++)
        if (strncmp(command->name, word, length) == 0 && command->name[length] == ' ')
            return true;
    return false;
}

/* `group` is the first of two words, or NULL. */
static sward_status find_command(const char *name, const char *group, const command **found,
                                 sward_error *error)
{
    const size_t shared = group ? strlen(group) + 1 : 0;
    suggestion nearest = {.word = name + shared};
    for (size_t i = 0; (*found = command_at(i)); i++) {
        if (strcmp((*found)->name, name) == 0)
            return SWARD_OK;
        if (strncmp((*found)->name, name, shared) == 0)
            suggestion_offer(&nearest, (*found)->name + shared);
    }
    if (nearest.best)
        return failure(error, SWARD_INVALID, "there is no command \"%.64s\"; did you mean \"%s\"?", name,
                       nearest.best - shared);
    return failure(error, SWARD_INVALID,
                   "there is no command \"%.64s\"; \"sward %.*s--help\" lists those that there are", name,
                   (int)shared, name);
}

/* Drawing is a program of its own, so that this one needs no graphics library. `values[-1]` must exist. */
static sward_status hand_over(const char *command, char **values, sward_error *error)
{
    char own[PATH_MAX] = "";
    char path[PATH_MAX + 32];
    const char *slash = readlink("/proc/self/exe", own, sizeof own - 1) > 0 ? strrchr(own, '/') : NULL;
    snprintf(path, sizeof path, "%.*ssward-%s", slash ? (int)(slash - own + 1) : 0, own, command);
    values[-1] = path;
    execvp(path, values - 1);
    return failure(error, SWARD_IO,
                   "cannot run %s: %s; install sward-viewer, or build where the graphics libraries are", path,
                   strerror(errno));
}

static sward_status take_target(invocation *call, sward_error *error)
{
    const command *command = call->command;
    arguments *arguments = &call->arguments;
    if (arguments->word_count < command->least_words + (command->target != TARGET_NONE))
        return failure(error, SWARD_INVALID, "something is missing: sward %s %s", command->name,
                       command->usage);
    if (command->target != TARGET_NONE) {
        TRY(target_parse(arguments->words[0], command->target, call->level, call->surface, error));
        arguments->words++;
        arguments->word_count--;
    }
    if (arguments->word_count > command->most_words)
        return failure(error, SWARD_INVALID, "\"%.64s\" is one argument too many: sward %s %s",
                       arguments->words[command->most_words], command->name, command->usage);
    return SWARD_OK;
}

/* Where SWARD_SERVER is a mirror, a build must still be able to fetch, and to work on folders. */
static bool needs_daemon(const invocation *call)
{
    const command *command = call->command;
    if (command->run == run_fetch || (command->run == run_bake && flag_value(call, "from")))
        return false;
    return command->target != TARGET_NONE || command->daemon_command || flag_value(call, "against");
}

static sward_status prepare(invocation *call, int count, char **values, sward_error *error)
{
    TRY(arguments_parse(count, values, (const flag *const[]){client_flags, call->command->flags, NULL},
                        &call->arguments, error));
    TRY(take_target(call, error));
    call->token = arguments_token(&call->arguments);
    call->ca_file = arguments_ca_file(&call->arguments);
    call->artist = arguments_artist(&call->arguments);
    const char *server = arguments_server(&call->arguments);
    if (call->command->run == run_fetch && !names_mirror(server) && !strchr(server, ':') &&
        path_exists(server))
        return failure(error, SWARD_INVALID,
                       "\"%.100s\" could be a folder or a host; write ./%.100s or http://%.100s", server,
                       server, server);
    if (!names_mirror(server))
        TRY(address_parse(server, &call->server, error));
    else if (needs_daemon(call))
        return failure(
            error, SWARD_INVALID,
            "the server \"%.200s\" is not of the form http://HOST:PORT; only \"sward fetch\" reads a mirror",
            server);
    TRY(token_check(call->token, error));
    return name_check(call->artist, "artist", error);
}

static void print_json(const json_t *value)
{
    char *text = json_text(value, 0);
    puts(text ? text : "{}");
    free(text);
}

static sward_status execute(invocation *call, sward_error *error)
{
    call->request = json_object();
    if (!call->request)
        return out_of_memory(error);
    const sward_status status = call->command->run(call, error);
    curl_global_cleanup(); /* it starts itself, if a command needs it */
    if (status == SWARD_OK && call->reply) {
        print_remarks(call->reply);
        if (call->json)
            print_json(call->reply);
        else
            call->command->print(call);
    }
    json_decref(call->request);
    json_decref(call->reply);
    TRY(status);
    return fflush(stdout) == 0 ? SWARD_OK
                               : failure(error, SWARD_IO, "cannot write the result: %s", strerror(errno));
}

static sward_status dispatch(invocation *call, int count, char **values, sward_error *error)
{
    const char *first = take_word(&count, values);
    const bool asked_by_word = strcmp(first, "help") == 0;
    const bool wants_help =
        asked_by_word || has_flag(count, values, "--help") || has_flag(count, values, "-h");
    first = asked_by_word ? take_word(&count, values) : first;
    const char *second = is_group(first) ? take_word(&count, values) : NULL;
    if (!*first && has_flag(count, values, "--version")) {
        puts("sward " SWARD_VERSION);
        return SWARD_OK;
    }
    if (!*first || (second && !*second)) {
        if (*first)
            print_group(wants_help ? stdout : stderr, first);
        else
            print_overview(wants_help ? stdout : stderr);
        return wants_help ? SWARD_OK : misuse(call, error, "name a command");
    }

    char name[2 * NAME_SIZE];
    snprintf(name, sizeof name, "%s%s%s", first, second ? " " : "", second ? second : "");
    TRY(as_misuse(call, find_command(name, second ? first : NULL, &call->command, error)));
    if (!call->command->run)
        return hand_over(name, wants_help ? (char *[]){NULL, "--help", NULL} + 1 : values, error);
    if (wants_help) {
        print_help(call->command);
        return SWARD_OK;
    }
    TRY(as_misuse(call, prepare(call, count, values, error)));
    return execute(call, error);
}

int main(int argc, char **argv)
{
    invocation call = {.json = has_flag(argc, argv, "--json")};
    sward_error error;
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is a failed write, like a full disk */
    if (dispatch(&call, argc - 1, argv + 1, &error) == SWARD_OK)
        return (int)call.state;

    const char *state = call.state == SWARD_BAKE_VALID ? NULL : sward_bake_state_name(call.state);
    fprintf(stderr, "sward: %s%s%s\n", state ? state : "", state ? ": " : "", error.message);
    if (call.misused)
        fprintf(stderr, "See \"sward %s%s--help\".\n", call.command ? call.command->name : "",
                call.command ? " " : "");
    if (call.json) {
        json_t *report = error_to_json(&error);
        if (state)
            json_object_update_new(report, json_pack("{ss ss}", "state", state, "message", error.message));
        print_json(report);
        json_decref(report);
    }
    return call.misused ? EXIT_USAGE : state ? (int)call.state : EXIT_FAILURE;
}
