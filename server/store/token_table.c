#include "store/token_table.h"

#include "store/query.h"

#include <stdio.h>

extern const embedded_file token_migration_files[];

const schema token_schema = {
    .file = "tokens.db",
    .application_id = 0x53575254, /* "SWRT" */
    .pragmas = "",
    .migrations = token_migration_files,
};

static sward_status on_token_row(void *tokens, sqlite3_stmt *row, sward_error *error)
{
    stored_token *token = (void *)buffer_extend(tokens, sizeof *token);
    const span hash = column_span(row, 0);
    unsigned role;
    if (!token)
        return out_of_memory(error);
    if (hash.size != TOKEN_HASH_BYTES ||
        choice_find(role_names, column_text(row, 2), "", &role, NULL) != SWARD_OK)
        return failure(error, SWARD_CORRUPT, "the token of \"%.100s\" is damaged", column_text(row, 1));
    *token = (stored_token){
        .caller.role = role, .time = sqlite3_column_int64(row, 4), .revoked = sqlite3_column_int(row, 5)};
    memcpy(token->hash.bytes, hash.data, hash.size);
    snprintf(token->caller.name, sizeof token->caller.name, "%s", column_text(row, 1));
    snprintf(token->caller.levels, sizeof token->caller.levels, "%s", column_text(row, 3));
    return SWARD_OK;
}

sward_status token_table_list(database *database, buffer *tokens, sward_error *error)
{
    return query_rows(database, "list-tokens", NULL, on_token_row, tokens, error);
}

sward_status token_table_add(database *database, const stored_token *token, sward_error *error)
{
    return query_change(database, "add-token",
                        WITH(BLOB(token->hash.bytes, TOKEN_HASH_BYTES), TEXT(token->caller.name),
                             TEXT(role_names[token->caller.role]), TEXT(token->caller.levels)),
                        error);
}

sward_status token_table_revoke(database *database, const char *name, sward_error *error)
{
    return query_change(database, "revoke-token", WITH(TEXT(name)), error);
}

static sward_status on_notice_row(void *context, sqlite3_stmt *row, sward_error *error)
{
    (void)error;
    token_notice *notice = context;
    notice->revision = sqlite3_column_int64(row, 0);
    notice->enforced = sqlite3_column_int64(row, 1);
    snprintf(notice->url, sizeof notice->url, "%s", column_text(row, 2));
    return SWARD_OK;
}

sward_status token_table_read_notice(database *database, token_notice *notice, sward_error *error)
{
    *notice = (token_notice){0};
    return query_rows(database, "read-token-notice", NULL, on_notice_row, notice, error);
}

sward_status token_table_answer_notice(database *database, const token_notice *notice, sward_error *error)
{
    return query_change(database, "answer-token-notice", WITH(INTEGER(notice->enforced), TEXT(notice->url)),
                        error);
}
