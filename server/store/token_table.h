/* The tokens' database. It is a file of its own, so that another process can change it without ever holding
 * up an artist's commit. */
#ifndef SWARD_STORE_TOKEN_TABLE_H
#define SWARD_STORE_TOKEN_TABLE_H

#include "access/caller.h"
#include "store/connection.h"

#define TOKEN_HASH_BYTES 32
#define URL_SIZE 256

extern const schema token_schema;

typedef struct token_hash {
    uint8_t bytes[TOKEN_HASH_BYTES];
} token_hash;

typedef struct stored_token {
    token_hash hash;
    caller caller;
    int64_t time; /* in seconds since 1970 */
    bool revoked;
} stored_token;

/* Appends a stored_token for each, by rising hash. */
sward_status token_table_list(database *database, buffer *tokens, sward_error *error);
sward_status token_table_add(database *database, const stored_token *token, sward_error *error);
sward_status token_table_revoke(database *database, const char *name, sward_error *error);

typedef struct token_notice {
    int64_t revision, enforced;
    char url[URL_SIZE];
} token_notice;

sward_status token_table_read_notice(database *database, token_notice *notice, sward_error *error);

/* Stores `enforced` and `url`. */
sward_status token_table_answer_notice(database *database, const token_notice *notice, sward_error *error);

#endif
