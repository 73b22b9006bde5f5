/* swardd token create, list and revoke. */
#include "access/roster.h"
#include "files/files.h"
#include "net/address.h"
#include "upkeep/upkeep.h"

#include <uv.h>

#define WAIT_MS 10000
#define WAIT_STEP_MS 20

static sward_status print_json(json_t *reply, sward_error *error)
{
    char *text = reply ? json_text(reply, JSON_COMPACT) : NULL;
    if (!text)
        return out_of_memory(error);
    puts(text);
    free(text);
    return SWARD_OK;
}

static void print_token(const json_t *token)
{
    const json_t *levels = json_object_get(token, "levels");
    printf("%s: %s of %s", json_string_value(json_object_get(token, "name")),
           json_string_value(json_object_get(token, "role")), json_array_size(levels) ? "" : "every level");
    for (size_t i = 0; i < json_array_size(levels); i++)
        printf("%s%s", i ? ", " : "", json_string_value(json_array_get(levels, i)));
    putchar('\n');
}

/* The token alone goes to standard output, for scripts. */
static sward_status print_change(const options *options, const token_change *change, const char *url,
                                 sward_error *error)
{
    json_t *reply = token_change_to_json(change, url);
    sward_status status = SWARD_OK;
    if (options->json || !reply) {
        status = print_json(reply, error);
    } else if (change->revokes) {
        printf("revoked the token of %s\n", change->caller.name);
    } else {
        puts(change->text);
        fflush(stdout);
        fprintf(
            stderr,
            "That is the token of %s (%s), for the daemon whose --data is %s. It is not shown again. This "
            "link opens the painter:\n%s\n",
            change->caller.name, role_names[change->caller.role], options->data,
            json_string_value(json_object_get(reply, "link")));
    }
    json_decref(reply);
    return status;
}

static sward_status wait_for_daemon(database *database, const char *data, int64_t revision,
                                    token_notice *notice, sward_error *error)
{
    for (unsigned waited_ms = 0; waited_ms < WAIT_MS; waited_ms += WAIT_STEP_MS) {
        TRY(token_table_read_notice(database, notice, error));
        if (notice->enforced >= revision || !data_is_served(data))
            return SWARD_OK;
        uv_sleep(WAIT_STEP_MS);
    }
    fputs("swardd: the change is saved, but the running daemon has not yet taken it up; see its log\n",
          stderr);
    return SWARD_OK;
}

static sward_status commit_change(database *database, const options *options, token_change *change,
                                  roster *after, sward_error *error)
{
    listen_address address;
    token_notice notice;
    TRY(listen_address_parse(options->listen, &address, error));
    TRY(database_begin(database, error));
    TRY(token_change_apply(database, change, after, error));
    TRY(database_commit(database, error));
    TRY(wait_for_daemon(database, options->data, after->revision, &notice, error));
    if (after->valid_count == 0)
        fputs("swardd: that was the last token, so a daemon that only loopback reaches needs no login\n",
              stderr);
    if (!*notice.url)
        listen_address_url(&address, *options->tls_cert, true, notice.url, sizeof notice.url);
    return print_change(options, change, *options->public_url ? options->public_url : notice.url, error);
}

static sward_status read_change(const options *options, bool revokes, token_change *change,
                                sward_error *error)
{
    json_t *levels = json_array();
    for (size_t i = 0; i < options->levels.count; i++)
        json_array_append_new(levels, json_string_nocheck(options->levels.each[i]));
    json_t *arguments =
        json_pack("{so so so}", "name", json_string_nocheck(options->operand), "role",
                  *options->role ? json_string_nocheck(options->role) : json_null(), "levels", levels);
    const sward_status status =
        arguments ? token_change_parse(arguments, revokes, change, error) : out_of_memory(error);
    json_decref(arguments);
    return status;
}

/* The first token may be made before a daemon has ever run. */
static sward_status open_tokens(const options *options, bool creates, database **opened, sward_error *error)
{
    if (!creates && !data_has(options->data, token_schema.file))
        TRY(data_require(options->data, error));
    TRY(folders_make(path_in(options->data, token_schema.file).text, error));
    return database_open(options->data, &token_schema, true, opened, error);
}

static sward_status change_token(const options *options, bool revokes, sward_error *error)
{
    token_change change;
    database *database;
    roster after = {0};
    TRY(read_change(options, revokes, &change, error));
    TRY(open_tokens(options, !revokes, &database, error));
    const sward_status status = commit_change(database, options, &change, &after, error);
    roster_free(&after);
    database_close(database);
    return status;
}

sward_status upkeep_token_create(const options *options, sward_error *error)
{
    return change_token(options, false, error);
}

sward_status upkeep_token_revoke(const options *options, sward_error *error)
{
    return change_token(options, true, error);
}

sward_status upkeep_token_list(const options *options, sward_error *error)
{
    database *database;
    roster roster = {0};
    TRY(open_tokens(options, false, &database, error));
    sward_status status = roster_read(database, &roster, error);
    json_t *reply = roster_to_json(&roster);
    const json_t *tokens = json_object_get(reply, "tokens");
    if (status == SWARD_OK && (options->json || !reply))
        status = print_json(reply, error);
    for (size_t i = 0; status == SWARD_OK && !options->json && i < json_array_size(tokens); i++)
        print_token(json_array_get(tokens, i));
    json_decref(reply);
    roster_free(&roster);
    database_close(database);
    return status;
}
