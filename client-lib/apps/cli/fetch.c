/* sward fetch */
#include "apps/cli/bakes.h"
#include "apps/cli/fetch_source.h"
#include "apps/cli/http.h"
#include "files/files.h"

#define LOCK_MAX_BYTES 4096
#define UNPINNED_WARNING "the mirror keeps this bake, but the daemon will only after \"sward bakes pin\""

sward_status bake_level_download(const invocation *call, const char *bake, tile_pool *pool,
                                 level **downloaded, sward_error *error)
{
    source source;
    sward_status status = source_open(call, &source, error);
    if (status == SWARD_OK)
        status = source_find(&source, bake, 0, error);
    if (status == SWARD_OK)
        status = fetch_level(&source.fetch, pool, downloaded, error);
    source_close(&source);
    return status;
}

static sward_status parse_lock(const invocation *call, const char *path, span text, hash128 *id,
                               sward_error *error)
{
    json_t *lock = NULL;
    json_parse(text, path, &lock, NULL);
    const bool sound = json_hash_at(lock, "id", id);
    const char *level = text_at(lock, "level");
    const sward_status status =
        !sound ? failure(error, SWARD_INVALID, "%s has no bake's \"id\"; --update-lock writes it anew", path)
        : *level && strcmp(level, call->level) != 0
            ? failure(error, SWARD_CONFLICT,
                      "%s locks a bake of %.96s, not of %s; give each level its own file", path, level,
                      call->level)
            : SWARD_OK;
    json_decref(lock);
    return status;
}

static sward_status read_lock(const invocation *call, const char *path, hash128 *id, sward_error *error)
{
    buffer text = {0};
    sward_status status = file_read(path, LOCK_MAX_BYTES, &text, error);
    if (status == SWARD_NOT_FOUND)
        status = failure(error, status, "there is no lock file %s; add --update-lock to make it", path);
    if (status == SWARD_OK)
        status = parse_lock(call, path, buffer_span(&text), id, error);
    buffer_free(&text);
    return status;
}

static sward_status write_lock(const invocation *call, const char *path, hash128 id, sward_error *error)
{
    buffer text = {0};
    sward_status status =
        json_to_file(json_pack("{ss so}", "level", call->level, "id", json_from_hash(id)), &text, error);
    if (status == SWARD_OK && !file_holds(path, buffer_span(&text))) {
        status = folders_make(path, error);
        if (status == SWARD_OK)
            status = file_write(path, buffer_span(&text), error);
    }
    buffer_free(&text);
    return status;
}

static sward_status pin(invocation *call, hash128 id, sward_error *error)
{
    json_t *reply = NULL;
    TRY(request_argument(call, "bake", json_from_hash(id), error));
    const sward_status status = http_command(call, "bake.pin", call->request, &reply, error);
    json_decref(reply);
    return status;
}

static sward_status check_flags(invocation *call, sward_error *error)
{
    const char *lock = flag_value(call, "lock");
    if (flag_value(call, "update-lock") && !(lock && *lock))
        return misuse(call, error, "--update-lock needs --lock FILE");
    if (lock && flag_value(call, "bake") && !flag_value(call, "update-lock"))
        return misuse(call, error, "--lock and --bake each name a bake; add --update-lock to lock that one");
    return SWARD_OK;
}

static sward_status fetch_as_asked(invocation *call, source *source, sward_error *error)
{
    const char *folder = call->arguments.words[0], *lock = flag_value(call, "lock");
    const char *bake = flag_value(call, "bake") ? flag_value(call, "bake") : LATEST_NAME;
    const bool updates = flag_value(call, "update-lock") != NULL;
    fetch *fetch = &source->fetch;
    TRY(check_flags(call, error));
    hash128 locked = {0};
    if (lock && !updates)
        TRY(read_lock(call, lock, &locked, error));

    TRY(source_await(source, call, lock && !updates ? hash_to_text(locked).digits : bake, error));
    const hash128 id = fetch->manifest.id;
    const bool unpinned = lock && updates && source_is_mirror(source);
    if (lock && updates && !unpinned)
        TRY(pin(call, id, error));
    TRY(fetch_into_folder(fetch, folder, flag_value(call, "inputs-only") != NULL, error));
    if (lock && updates)
        TRY(write_lock(call, lock, id, error));
    call->reply =
        json_pack("{so so sI sI so*}", "id", json_from_hash(id), "folder", json_from_word(folder), "size",
                  (json_int_t)fetch->total, "bytes_downloaded", (json_int_t)fetch->transfer.bytes_downloaded,
                  "warnings", unpinned ? json_pack("[s]", UNPINNED_WARNING) : NULL);
    return call->reply ? SWARD_OK : out_of_memory(error);
}

sward_status run_fetch(invocation *call, sward_error *error)
{
    source source;
    sward_status status = source_open(call, &source, error);
    if (status == SWARD_OK)
        status = fetch_as_asked(call, &source, error);
    source_close(&source);
    return status;
}
