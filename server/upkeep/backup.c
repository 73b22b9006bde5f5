/* swardd backup and restore. A backup is itself a data folder, so the two are one copy, made either way. */
#include "bakes/recipe.h"
#include "files/open_file.h"
#include "store/database.h"
#include "store/token_table.h"
#include "store/upkeep.h"
#include "upkeep/upkeep.h"

#include <stdlib.h>
#include <sys/stat.h>

/* The copy is made here, within the folder that it is for. */
#define DRAFT_FOLDER "incomplete"

typedef struct copying {
    vault from, to;
    stored_bake copy; /* of the bake in hand */
    buffer piece;
    size_t copied, damaged;  /* bakes */
    sward_error index_fault; /* SWARD_OK unless they were all left out */
} copying;

static sward_status copy_piece(void *context, hash128 hash, bool *descend, sward_error *error)
{
    copying *copying = context;
    piece_place place;
    *descend = true;
    TRY(bake_index_find_piece(copying->to.index, hash, &place, error));
    if (place.size > 0)
        return SWARD_OK;
    buffer_clear(&copying->piece);
    TRY(vault_read(&copying->from, hash, &copying->piece, error));
    return vault_write(&copying->to, hash, buffer_span(&copying->piece), error);
}

static sward_status copy_file(void *context, const char *name, span recipe, sward_error *error)
{
    copying *copying = context;
    TRY(recipe_walk(&copying->from, recipe, copy_piece, copying, error));
    return bake_index_set_file(copying->to.index, &copying->copy, name, recipe, error);
}

static sward_status copy_tag(void *context, const char *name, span recipe, sward_error *error)
{
    (void)recipe;
    copying *copying = context;
    return bake_index_set_tag(copying->to.index, &copying->copy, name, error);
}

/* One damaged bake must not cost the backup of everything else. */
static sward_status copy_bake(copying *copying, const stored_bake *bake, sward_error *error)
{
    sward_error cause;
    copying->copy = *bake;
    TRY(vault_begin(&copying->to, error));
    TRY(bake_index_add(copying->to.index, &copying->copy, error));
    const sward_status status = bake_index_list_files(copying->from.index, bake, copy_file, copying, &cause);
    if (status == SWARD_CORRUPT) {
        fprintf(stderr, "swardd: bake %s is left out: %s\n", hash_to_text(bake->id).digits, cause.message);
        copying->damaged++;
        return bake_index_delete(copying->to.index, &copying->copy, error);
    }
    if (status != SWARD_OK)
        return error_pass_on(&cause, error);
    copying->copied++;
    return bake_index_list_tags(copying->from.index, bake, copy_tag, copying, error);
}

/* Oldest first, which keeps their order. */
static sward_status copy_named_bakes(copying *copying, sward_error *error)
{
    buffer listed = {0};
    sward_status status = bake_index_list(copying->from.index, EVERY_LEVEL, &listed, error);
    const stored_bake *bakes = (void *)listed.data;
    for (size_t i = listed.size / sizeof *bakes; i-- > 0 && status == SWARD_OK;)
        if (bakes[i].tagged || bakes[i].pinned)
            status = copy_bake(copying, &bakes[i], error);
    buffer_free(&listed);
    TRY(status);
    TRY(vault_commit(&copying->to, error));
    return database_seal(copying->to.index, error);
}

/* Nor must a damaged index of bakes cost the backup of the levels. */
static sward_status copy_vault(copying *copying, const char *from, const char *to, sward_error *error)
{
    if (!data_has(from, VAULT_FOLDER))
        return SWARD_OK;
    sward_error cause;
    sward_status status = vault_open(&copying->from, from, false, 0, &cause);
    const bool opened = status == SWARD_OK;
    if (opened) {
        status = vault_open(&copying->to, to, true, UINT64_MAX, &cause);
        status = status == SWARD_OK ? copy_named_bakes(copying, &cause) : status;
        vault_close(&copying->to);
    }
    vault_close(&copying->from);
    buffer_free(&copying->piece);
    if (opened ? status != SWARD_CORRUPT : status == SWARD_UNSUPPORTED)
        return status == SWARD_OK ? SWARD_OK : error_pass_on(&cause, error);
    copying->index_fault = cause;
    copying->copied = 0;
    return folder_remove(path_in(to, VAULT_FOLDER).text, error);
}

static sward_status copy_database(const schema *schema, const char *from, const char *to, sward_error *error)
{
    if (!data_has(from, schema->file))
        return SWARD_OK;
    database *database;
    sward_error cause;
    const file_path path = path_in(to, schema->file);
    TRY(database_open(from, schema, false, &database, error));
    const sward_status status = database_copy(database, path.text, &cause);
    database_close(database);
    if (status != SWARD_OK)
        return failure(error, status, "cannot copy %s/%s to %s: %s", from, schema->file, to, cause.message);
    return path_sync(path.text, error);
}

static sward_status move_in(const char *draft, const char *to, const char *name, sward_error *error)
{
    if (data_has(draft, name) && rename(path_in(draft, name).text, path_in(to, name).text) != 0)
        return system_failure(error, "write", path_in(to, name).text);
    return path_sync(to, error);
}

/* The levels are moved in last, so a folder that has them has everything. */
static sward_status copy_through(copying *copying, const char *from, const char *draft, const char *to,
                                 sward_error *error)
{
    TRY(copy_database(&level_schema, from, draft, error));
    TRY(copy_database(&token_schema, from, draft, error));
    TRY(copy_vault(copying, from, draft, error));
    TRY(move_in(draft, to, VAULT_FOLDER, error));
    TRY(move_in(draft, to, token_schema.file, error));
    return move_in(draft, to, level_schema.file, error);
}

/* SQLite would replay a log that was left behind into the copy. */
static sward_status require_no_data(const char *folder, sward_error *error)
{
    const schema *const schemas[] = {&level_schema, &token_schema};
    bool taken = !*folder || data_has(folder, VAULT_FOLDER);
    for (size_t i = 0; i < COUNT_OF(schemas); i++) {
        char log[64];
        snprintf(log, sizeof log, "%s-wal", schemas[i]->file);
        taken |= data_has(folder, schemas[i]->file) || data_has(folder, log);
    }
    return !taken
               ? SWARD_OK
               : failure(error, SWARD_CONFLICT,
                         "\"%s\" has some of a daemon's data already, which is never overwritten; name a new "
                         "folder, or move that whole one away once no daemon runs on it",
                         folder);
}

static sward_status copy_data(const char *from, const char *to, sward_error *error)
{
    char whole[PATH_MAX];
    TRY(data_require(from, error));
    TRY(require_no_data(to, error));
    TRY(folders_make(path_in(to, DRAFT_FOLDER).text, error));
    /* SQLite would take a relative name that starts with "file:" for a URI. */
    if (!realpath(to, whole))
        return system_failure(error, "open", to);
    const file_path draft = path_in(whole, DRAFT_FOLDER);
    if (mkdir(draft.text, 0777) != 0)
        return errno != EEXIST
                   ? system_failure(error, "create", draft.text)
                   : failure(error, SWARD_CONFLICT,
                             "%s is from a copy that is still running, or was cut short; if so, remove it",
                             draft.text);

    copying copying = {0};
    const sward_status status = copy_through(&copying, from, draft.text, to, error);
    folder_remove(draft.text, NULL);
    TRY(status);
    printf("copied the levels, the tokens and %zu tagged or pinned bakes from %s to %s\n", copying.copied,
           from, to);
    if (copying.index_fault.status != SWARD_OK)
        return failure(error, SWARD_CORRUPT,
                       "the copy has no bakes, because %s/" VAULT_FOLDER " cannot be read: %s", from,
                       copying.index_fault.message);
    return copying.damaged == 0 ? SWARD_OK
                                : failure(error, SWARD_CORRUPT, "the copy is whole but for %zu damaged bakes",
                                          copying.damaged);
}

sward_status upkeep_backup(const options *options, sward_error *error)
{
    return copy_data(options->data, options->operand, error);
}

sward_status upkeep_restore(const options *options, sward_error *error)
{
    TRY(copy_data(options->operand, options->data, error));
    return upkeep_check(options, error);
}
