/* sward level export, import and copy */
#include "apps/cli/bakes.h"
#include "apps/cli/folder.h"
#include "apps/cli/http.h"
#include "apps/cli/live.h"
#include "document/tile_pack.h"
#include "edit/describe.h"

#include <math.h>
#include <string.h>

typedef struct packing {
    buffer pack;
    compressor compressor;
} packing;

static void pack_tile(void *context, tile *tile)
{
    packing *packing = context;
    tile_pack_put(&packing->pack, &packing->compressor, 0, 0, 0, tile->bytes, tile->size);
}

static sward_status request_bytes(invocation *call, const char *argument, const buffer *bytes,
                                  sward_error *error)
{
    json_t *upload;
    TRY(bytes->failed ? out_of_memory(error) : http_upload_bytes(call, buffer_span(bytes), &upload, error));
    return request_argument(call, argument, upload, error);
}

/* Makes `call->level` on the daemon equal to `level`, in one edit. */
static sward_status send_level(invocation *call, const level *level, sward_error *error)
{
    struct level *empty = level_new(level->pool);
    if (!empty)
        return out_of_memory(error);
    buffer description = {0};
    packing packing = {0};
    describe_level(&description, empty, level, &(tile_listener){pack_tile, &packing});
    sward_status status = request_bytes(call, "description", &description, error);
    if (status == SWARD_OK)
        status = request_bytes(call, "tiles", &packing.pack, error);
    level_release(empty);
    buffer_free(&description);
    buffer_free(&packing.pack);
    compressor_free(&packing.compressor);
    TRY(status);
    TRY(request_argument(call, "replace", json_boolean(flag_value(call, "replace")), error));
    return request_send(call, error);
}

sward_status run_level_import(invocation *call, sward_error *error)
{
    tile_pool pool;
    tile_pool_init(&pool);
    level *level = NULL;
    sward_status status = level_from_folder(call->arguments.words[0], &pool, &level, error);
    if (status == SWARD_OK)
        status = send_level(call, level, error);
    level_release(level);
    tile_pool_free(&pool);
    return status;
}

/* A replica that is synced holds one moment of the level, whoever is painting. */
static sward_status receive_all(live *live, sward_error *error)
{
    return live_look(live, ground_view(0, 0, INFINITY), error);
}

static sward_status export_level(invocation *call, live *live, void *user, sward_error *error)
{
    (void)user;
    folder_changes changes;
    TRY(receive_all(live, error));
    TRY(level_to_folder(live->scene->level, call->arguments.words[0], flag_value(call, "replace") != NULL,
                        &changes, error));
    call->reply = json_pack("{so sI sI sI}", "folder", json_from_word(call->arguments.words[0]), "files",
                            (json_int_t)changes.files, "written", (json_int_t)changes.written, "removed",
                            (json_int_t)changes.removed);
    return SWARD_OK;
}

sward_status run_level_export(invocation *call, sward_error *error)
{
    return with_live(call, NULL, export_level, NULL, error);
}

static sward_status copy_level(invocation *call, live *live, void *new_name, sward_error *error)
{
    TRY(receive_all(live, error));
    memcpy(call->level, new_name, NAME_SIZE);
    return send_level(call, live->scene->level, error);
}

static sward_status copy_bake(invocation *call, const char *bake, const char *new_name, sward_error *error)
{
    tile_pool pool;
    tile_pool_init(&pool);
    level *level = NULL;
    sward_status status = bake_level_download(call, bake, &pool, &level, error);
    if (status == SWARD_OK) {
        memcpy(call->level, new_name, NAME_SIZE);
        status = send_level(call, level, error);
    }
    level_release(level);
    tile_pool_free(&pool);
    return status;
}

/* A snapshot's name goes before a bake's id or tag. */
static sward_status copy_past(invocation *call, const char *moment, const char *new_name, sward_error *error)
{
    json_t *arguments = json_pack("{so ss sb}", "name", json_from_word(moment), "to", new_name, "replace",
                                  flag_value(call, "replace") != NULL);
    sward_error no_snapshot, no_bake;
    sward_status status = arguments
                              ? http_command(call, "snapshot.copy", arguments, &call->reply, &no_snapshot)
                              : out_of_memory(&no_snapshot);
    json_decref(arguments);
    if (status == SWARD_OK)
        memcpy(call->level, new_name, NAME_SIZE);
    if (status != SWARD_NOT_FOUND)
        return status == SWARD_OK ? SWARD_OK : error_pass_on(&no_snapshot, error);
    status = copy_bake(call, moment, new_name, &no_bake);
    if (status == SWARD_NOT_FOUND && strcmp(no_snapshot.message, no_bake.message) != 0)
        return failure(error, status, "%s (and no bake of that id or tag)", no_snapshot.message);
    return status == SWARD_OK ? SWARD_OK : error_pass_on(&no_bake, error);
}

sward_status run_level_copy(invocation *call, sward_error *error)
{
    char name[NAME_SIZE], unused[NAME_SIZE];
    TRY(as_misuse(call, target_parse(call->arguments.words[0], TARGET_LEVEL, name, unused, error)));
    const char *moment = flag_value(call, "at");
    return moment ? copy_past(call, moment, name, error) : with_live(call, NULL, copy_level, name, error);
}
