#include "access/roster.h"

#include <sodium.h>
#include <stdio.h>

#define TOKEN_PREFIX "sward_"
#define TOKEN_RANDOM_BYTES 20

static const stored_token *tokens_of(const roster *roster, size_t *count)
{
    *count = roster->tokens.size / sizeof(stored_token);
    return (void *)roster->tokens.data;
}

/* The revision is read first, so that a change in between makes it too low, and is read again. */
sward_status roster_read(database *database, roster *roster, sward_error *error)
{
    token_notice notice;
    if (sodium_init() < 0)
        return failure(error, SWARD_IO, "libsodium cannot start");
    buffer_clear(&roster->tokens);
    TRY(token_table_read_notice(database, &notice, error));
    TRY(token_table_list(database, &roster->tokens, error));
    size_t count;
    const stored_token *tokens = tokens_of(roster, &count);
    roster->revision = notice.revision;
    roster->valid_count = 0;
    for (size_t i = 0; i < count; i++)
        roster->valid_count += !tokens[i].revoked;
    return SWARD_OK;
}

void roster_free(roster *roster)
{
    buffer_free(&roster->tokens);
}

/* A token is 160 random bits, so a fast hash is enough: there is nothing to guess. */
token_hash token_hash_of(const char *text)
{
    token_hash hash;
    crypto_generichash(hash.bytes, sizeof hash.bytes, (const uint8_t *)text, strlen(text), NULL, 0);
    return hash;
}

static int compare_hashes(const void *hash, const void *token)
{
    return memcmp(hash, &((const stored_token *)token)->hash, sizeof(token_hash));
}

/* How long this takes can tell something of a hash, but nothing of a token. */
const stored_token *roster_find(const roster *roster, const token_hash *hash)
{
    size_t count;
    const stored_token *tokens = tokens_of(roster, &count);
    return count > 0 ? bsearch(hash, tokens, count, sizeof *tokens, compare_hashes) : NULL;
}

bool roster_confines_to(const roster *roster, const char *level)
{
    size_t count;
    const stored_token *tokens = tokens_of(roster, &count);
    for (size_t i = 0; i < count; i++)
        if (!tokens[i].revoked && *tokens[i].caller.levels && caller_may_enter(&tokens[i].caller, level))
            return true;
    return false;
}

static json_t *caller_to_json(const caller *caller)
{
    json_t *levels = json_array();
    for (const char *at = caller->levels; *at; at += *at == '/') {
        const size_t length = strcspn(at, "/");
        json_array_append_new(levels, json_stringn(at, length));
        at += length;
    }
    return json_pack("{ss ss so}", "name", caller->name, "role", role_names[caller->role], "levels", levels);
}

json_t *roster_to_json(const roster *roster)
{
    size_t count;
    const stored_token *tokens = tokens_of(roster, &count);
    json_t *listed = json_array();
    int faults = 0;
    for (const stored_token *token = tokens; token != tokens + count; token++) {
        if (token->revoked)
            continue;
        size_t at = json_array_size(listed);
        while (at > 0 && strcmp(json_string_value(json_object_get(json_array_get(listed, at - 1), "name")),
                                token->caller.name) > 0)
            at--;
        json_t *described = caller_to_json(&token->caller);
        faults |= json_object_set_new(described, "time", json_integer(token->time));
        faults |= json_array_insert_new(listed, at, described);
    }
    json_t *whole = faults ? NULL : json_pack("{sO}", "tokens", listed);
    json_decref(listed);
    return whole;
}

static sward_status add_level(caller *caller, const json_t *level, sward_error *error)
{
    const size_t used = strlen(caller->levels);
    if (!json_is_string(level))
        return failure(error, SWARD_INVALID, "\"levels\" must be a list of names");
    TRY(name_check(json_string_value(level), "level", error));
    if (used + json_string_length(level) + 2 > sizeof caller->levels)
        return failure(error, SWARD_TOO_LARGE, "the names of a token's levels may have %zu bytes together",
                       sizeof caller->levels - 2);
    snprintf(caller->levels + used, sizeof caller->levels - used, "%s%s", used ? "/" : "",
             json_string_value(level));
    return SWARD_OK;
}

static sward_status parse_text(token_change *change, const json_t *given, sward_error *error)
{
    const char *text = json_is_string(given) ? json_string_value(given) : "";
    const size_t start = strlen(TOKEN_PREFIX), digits = 2 * (size_t)TOKEN_RANDOM_BYTES;
    if (strncmp(text, TOKEN_PREFIX, start) != 0 || strspn(text + start, "0123456789abcdef") != digits ||
        text[start + digits] != '\0')
        return failure(error, SWARD_INVALID,
                       "\"token\" must be one that another daemon made; or leave it out");
    snprintf(change->text, sizeof change->text, "%s", text);
    return SWARD_OK;
}

sward_status token_change_parse(const json_t *arguments, bool revokes, token_change *change,
                                sward_error *error)
{
    const char *name = json_string_value(json_object_get(arguments, "name"));
    const json_t *role = json_object_get(arguments, "role"), *levels = json_object_get(arguments, "levels");
    *change = (token_change){.revokes = revokes, .has_role = role && !json_is_null(role)};
    if (!name)
        return failure(error, SWARD_INVALID, "a token needs a name, which is the artist's in the history");
    TRY(name_check(name, "token", error));
    snprintf(change->caller.name, sizeof change->caller.name, "%s", name);
    if (json_object_get(arguments, "token"))
        TRY(parse_text(change, json_object_get(arguments, "token"), error));
    unsigned index = 0;
    if (change->has_role)
        TRY(choice_find(role_names, json_is_string(role) ? json_string_value(role) : "", "role", &index,
                        error));
    change->caller.role = index;
    if (levels && !json_is_null(levels) && !json_is_array(levels))
        return add_level(&change->caller, levels, error);
    for (size_t i = 0; i < json_array_size(levels); i++)
        TRY(add_level(&change->caller, json_array_get(levels, i), error));
    return SWARD_OK;
}

static sward_status make_token(database *database, token_change *change, const roster *before,
                               sward_error *error)
{
    if (before->valid_count >= MOST_TOKENS)
        return failure(error, SWARD_TOO_LARGE, "a daemon can have at most %d tokens; revoke some",
                       MOST_TOKENS);
    if (!change->has_role)
        change->caller.role = before->valid_count == 0 ? ROLE_ADMIN : ROLE_PAINTER;
    uint8_t random[TOKEN_RANDOM_BYTES];
    char digits[2 * sizeof random + 1];
    randombytes_buf(random, sizeof random);
    if (!*change->text)
        snprintf(change->text, sizeof change->text, TOKEN_PREFIX "%s",
                 sodium_bin2hex(digits, sizeof digits, random, sizeof random));
    const stored_token token = {token_hash_of(change->text), change->caller, 0, false};
    if (roster_find(before, &token.hash))
        return failure(error, SWARD_CONFLICT, "that token is in use, or has been revoked; make a new one");
    return token_table_add(database, &token, error);
}

sward_status token_change_apply(database *database, token_change *change, roster *after, sward_error *error)
{
    const char *name = change->caller.name;
    TRY(roster_read(database, after, error));
    size_t count;
    const stored_token *tokens = tokens_of(after, &count);
    suggestion nearest = {.word = name};
    bool exists = false;
    for (size_t i = 0; i < count; i++) {
        if (!tokens[i].revoked) {
            exists |= strcmp(tokens[i].caller.name, name) == 0;
            suggestion_offer(&nearest, tokens[i].caller.name);
        }
    }
    if (change->revokes && !exists)
        return failure(error, SWARD_NOT_FOUND, "there is no token \"%s\"%s", name,
                       suggestion_phrase(&nearest));
    if (!change->revokes && exists)
        return failure(error, SWARD_CONFLICT,
                       "there is already a token \"%s\"; revoke it, or choose another name", name);
    TRY(change->revokes ? token_table_revoke(database, name, error)
                        : make_token(database, change, after, error));
    return roster_read(database, after, error);
}

/* A browser sends no fragment to any server, so the link keeps the token out of logs. */
json_t *token_change_to_json(const token_change *change, const char *url)
{
    if (change->revokes)
        return json_pack("{ss}", "revoked", change->caller.name);
    json_t *made = caller_to_json(&change->caller);
    if (json_object_update_new(made, json_pack("{ss so}", "token", change->text, "link",
                                               json_sprintf("%s/#token=%s", url, change->text))) == 0)
        return made;
    json_decref(made);
    return NULL;
}
