/* sward fetch */
#include "download/fetch.h"
#include "apps/cli/bakes.h"
#include "apps/cli/http.h"
#include "apps/cli/progress.h"
#include "files/files.h"

#include <time.h>

#define LOCK_MAX_BYTES 4096
#define POLL_NS 200000000

static bool show_progress(void *progress, uint64_t done, uint64_t total)
{
    progress_show(progress, (double)done, (double)total);
    return true;
}

static sward_status find_bake(const invocation *call, const char *bake, fetch *fetch, sward_error *error)
{
    route_path path;
    TRY(name_check(bake, "bake", error));
    TRY(level_route(call->level, "/bakes/", &path, error));
    return fetch_manifest(fetch, url_with(http_url(call, &path).text, bake).text, error);
}

sward_status bake_level_download(const invocation *call, const char *bake, tile_pool *pool,
                                 level **downloaded, sward_error *error)
{
    progress progress = progress_start("downloading");
    fetch fetch = {.on_progress = show_progress, .user = &progress};
    sward_status status = transfer_open(&fetch.transfer, call->token, call->ca_file, error);
    if (status == SWARD_OK)
        status = find_bake(call, bake, &fetch, error);
    if (status == SWARD_OK)
        status = fetch_level(&fetch, pool, downloaded, error);
    progress_end(&progress);
    fetch_free(&fetch);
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

static sward_status wait_for_bake(invocation *call, const char *bake, double wait_s, fetch *fetch,
                                  sward_error *error)
{
    for (const double end_s = seconds_now() + wait_s;; nanosleep(&(struct timespec){0, POLL_NS}, NULL)) {
        const sward_status status = find_bake(call, bake, fetch, error);
        call->state = fetch->state;
        if (fetch->state == SWARD_BAKE_VALID || seconds_now() >= end_s)
            return status;
        progress_show(fetch->user, 0, 0);
    }
}

static sward_status check_flags(invocation *call, double *wait_s, sward_error *error)
{
    const char *lock = flag_value(call, "lock");
    TRY(as_misuse(call, arguments_numbers(&call->arguments, "wait", 1, wait_s, error)));
    if (*wait_s < 0)
        return misuse(call, error, "--wait takes a number of seconds from 0 up");
    if (flag_value(call, "update-lock") && !(lock && *lock))
        return misuse(call, error, "--update-lock needs --lock FILE");
    if (lock && flag_value(call, "bake") && !flag_value(call, "update-lock"))
        return misuse(call, error, "--lock and --bake each name a bake; add --update-lock to lock that one");
    return SWARD_OK;
}

static sward_status fetch_as_asked(invocation *call, fetch *fetch, sward_error *error)
{
    const char *folder = call->arguments.words[0], *lock = flag_value(call, "lock");
    const char *bake = flag_value(call, "bake") ? flag_value(call, "bake") : "latest";
    const bool updates = flag_value(call, "update-lock") != NULL;
    double wait_s = 0;
    TRY(check_flags(call, &wait_s, error));
    hash128 locked = {0};
    if (lock && !updates)
        TRY(read_lock(call, lock, &locked, error));

    TRY(transfer_open(&fetch->transfer, call->token, call->ca_file, error));
    TRY(wait_for_bake(call, lock && !updates ? hash_to_text(locked).digits : bake, wait_s, fetch, error));
    const hash128 id = fetch->manifest.id;
    if (lock && updates)
        TRY(pin(call, id, error));
    TRY(fetch_into_folder(fetch, folder, flag_value(call, "inputs-only") != NULL, error));
    if (lock && updates)
        TRY(write_lock(call, lock, id, error));
    call->reply =
        json_pack("{so so sI sI}", "id", json_from_hash(id), "folder", json_from_word(folder), "size",
                  (json_int_t)fetch->total, "bytes_downloaded", (json_int_t)fetch->transfer.bytes_downloaded);
    return call->reply ? SWARD_OK : out_of_memory(error);
}

sward_status run_fetch(invocation *call, sward_error *error)
{
    progress progress = progress_start("fetch");
    fetch fetch = {.on_progress = show_progress, .user = &progress};
    const sward_status status = fetch_as_asked(call, &fetch, error);
    progress_end(&progress);
    fetch_free(&fetch);
    return status;
}
