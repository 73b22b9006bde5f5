/* A roster: all tokens as of one moment. The daemon and "swardd token" make and change them here alike. */
#ifndef SWARD_ACCESS_ROSTER_H
#define SWARD_ACCESS_ROSTER_H

#include "document/json.h"
#include "store/token_table.h"

#define MOST_TOKENS 4096

/* Zeroed is empty. */
typedef struct roster {
    int64_t revision;
    buffer tokens;
    size_t valid_count; /* of those that are not revoked */
} roster;

/* Replaces what `roster` holds. */
sward_status roster_read(database *database, roster *roster, sward_error *error);
void roster_free(roster *roster);

token_hash token_hash_of(const char *text);

/* NULL if there has never been such a token. */
const stored_token *roster_find(const roster *roster, const token_hash *hash);

/* Whether a token that is only for some levels is for this one. */
bool roster_confines_to(const roster *roster, const char *level);

/* {"tokens": [{"name", "role", "levels", "time"}]}, by name. NULL if memory ran out. */
json_t *roster_to_json(const roster *roster);

/* Makes a token, or revokes one. */
typedef struct token_change {
    bool revokes;
    bool has_role; /* without one, the first token is an admin's and any other a painter's */
    caller caller;
    char text[64]; /* of a token that was made */
} token_change;

/* From "name", and for a new token "role", "levels" (a name or a list of them), and "token" if another daemon
 * has made it already. */
sward_status token_change_parse(const json_t *arguments, bool revokes, token_change *change,
                                sward_error *error);

/* Within a transaction. `after` gets the roster that results. */
sward_status token_change_apply(database *database, token_change *change, roster *after, sward_error *error);

/* What to tell whoever made the change. `url` is the daemon's, for the link. NULL if memory ran out. */
json_t *token_change_to_json(const token_change *change, const char *url);

#endif
