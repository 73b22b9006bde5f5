/* Commands on whole levels. */
#include "commands/call_import.h"
#include "commands/level_commands.h"
#include "edit/describe.h"
#include "edit/starter.h"
#include "loop/log.h"

#include <stdlib.h>
#include <string.h>

#define DESCRIPTION_MAX_BYTES (256 << 20)

static json_t *names_of(const level *level, entity_kind kind)
{
    json_t *names = json_array();
    for (size_t i = 0; i < level_count(level, kind); i++)
        json_array_append_new(names, json_string(level->catalogs[kind]->entities[i]->name));
    return names;
}

sward_status level_list(call *call, sward_error *error)
{
    json_t *levels = json_array();
    TRY(call_reply(call, "levels", levels, error));
    list_for_each (link, &call->swardd->rooms.all) {
        const room *room = CONTAINER_OF(link, struct room, link);
        const live_level *live = room->live;
        const char *damage = live->ending.status == SWARD_OK ? NULL : live->ending.message;
        if (room_exists(room) && caller_may_enter(&call->caller, live->name) &&
            json_array_append_new(levels,
                                  json_pack("{ss sI so ss*}", "name", live->name, "sequence",
                                            (json_int_t)live->sequence, "surfaces",
                                            names_of(live->current, ENTITY_SURFACE), "damage", damage)))
            return out_of_memory(error);
    }
    call_end(call, NULL);
    return SWARD_OK;
}

static sward_status compose_creation(call *call, const level *level, buffer *edit, sward_error *error)
{
    edit_put_starter_set(edit);
    return call_put_settings(call, level, edit, error);
}

sward_status level_create(call *call, sward_error *error)
{
    TRY(call_add_level(call, error));
    TRY(call_reply(call, "name", json_string(call->level_name), error));
    call->subject = WORLD_ID;
    return call_edit(call, compose_creation);
}

sward_status level_show(call *call, sward_error *error)
{
    const level *level = call->live->current;
    json_t *surfaces = json_object();
    TRY(call_reply(call, "name", json_string(call->level_name), error));
    TRY(call_reply(call, "sequence", json_integer((json_int_t)call->live->sequence), error));
    if (json_object_update_new(call->reply, entity_overview(level, &level_world(level)->entity)) != 0) {
        json_decref(surfaces);
        return out_of_memory(error);
    }
    TRY(call_reply(call, "surfaces", surfaces, error));
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++) {
        const entity *surface = &level_surface_at(level, i)->entity;
        if (json_object_set_new(surfaces, surface->name, entity_overview(level, surface)) != 0)
            return out_of_memory(error);
    }
    TRY(call_reply(call, "species", names_of(level, ENTITY_SPECIES), error));
    TRY(call_reply(call, "presets", names_of(level, ENTITY_PRESET), error));
    TRY(call_reply(call, "volumes", json_integer((json_int_t)level_count(level, ENTITY_VOLUME)), error));
    call_end(call, NULL);
    return SWARD_OK;
}

static void on_deleted(void *call, const sward_error *error)
{
    call_end(call, error);
}

sward_status level_delete(call *call, sward_error *error)
{
    room *room;
    TRY(rooms_find_any(&call->swardd->rooms, call->level_name, &room, error));
    TRY(call_reply(call, "deleted", json_string(call->level_name), error));
    log_info("%s deletes level \"%s\"", call->provenance.author, call->level_name);
    return rooms_delete(&call->swardd->rooms, room->live, on_deleted, call, error);
}

static sward_status compose_settings(call *call, const level *level, buffer *edit, sward_error *error)
{
    const surface *surface;
    call->subject = WORLD_ID;
    if (call_argument(call, "surface"))
        TRY(call_find_surface(call, level, &surface, error));
    return call_put_settings(call, level, edit, error);
}

sward_status level_set(call *call, sward_error *error)
{
    if (json_object_size(call_argument(call, "settings")) == 0)
        return failure(error, SWARD_INVALID, "there is nothing to set");
    return call_edit(call, compose_settings);
}

/* --- Importing: a pack of tiles, and an edit that builds the level from nothing and names them --- */

static sward_status compose_replacement(call *call, const level *level, buffer *edit, sward_error *error)
{
    (void)error;
    describe_replacement(edit, level, import_of(call)->imported);
    return SWARD_OK;
}

static int compare_entries(const void *a, const void *b)
{
    const tile_entry *first = a;
    const tile_entry *second = b;
    const int order = memcmp(&first->hash, &second->hash, sizeof first->hash);
    return order ? order : (first->size > second->size) - (first->size < second->size);
}

typedef struct tile_check {
    const tile_entry *brought;
    size_t count;
    bool all_brought;
} tile_check;

static void check_tile(void *context, tile *tile)
{
    tile_check *check = context;
    const tile_entry wanted = {.hash = tile_hash(tile), .size = tile->size};
    if (check->count == 0 || !bsearch(&wanted, check->brought, check->count, sizeof wanted, compare_entries))
        check->all_brought = false;
}

/* A level that named a tile which storage lacks could never be read. */
static sward_status check_tiles(const call *call, const level *empty, sward_error *error)
{
    tile_check check = {.all_brought = true};
    tile_entry *brought = transfer_tiles(&import_of(call)->transfer, &check.count);
    if (check.count > 1)
        qsort(brought, check.count, sizeof *brought, compare_entries);
    check.brought = brought;
    buffer unused = {0};
    describe_level(&unused, empty, import_of(call)->imported, &(tile_listener){check_tile, &check});
    buffer_free(&unused);
    return check.all_brought
               ? SWARD_OK
               : failure(error, SWARD_INVALID, "the level names tiles that were not sent with it");
}

static sward_status build_imported(call *call, sward_error *error)
{
    level *empty = level_new(&call->live->pool);
    sward_status status = empty ? edit_apply(empty, buffer_span(&import_of(call)->description),
                                             EDIT_FROM_UPLOAD, &import_of(call)->imported, NULL, error)
                                : out_of_memory(error);
    if (status == SWARD_OK)
        status = check_tiles(call, empty, error);
    level_release(empty);
    if (status == SWARD_NOT_READY)
        return failure(error, SWARD_INVALID, "the level's presets do not fit its preset maps");
    return status == SWARD_OK ? call_edit(call, compose_replacement) : status;
}

static void on_tiles_stored(transfer *transfer, const sward_error *error)
{
    call_continue(call_of_transfer(transfer), build_imported, error);
}

static sward_status store_tiles(call *call, sward_error *error)
{
    (void)error;
    import_of(call)->description = import_of(call)->transfer.result;
    import_of(call)->transfer = (transfer){.finished = on_tiles_stored};
    transfer_tiles_in(&import_of(call)->transfer, call->live, import_of(call)->pack->path);
    return SWARD_OK;
}

static void on_description_read(transfer *transfer, const sward_error *error)
{
    call_continue(call_of_transfer(transfer), store_tiles, error);
}

sward_status call_enter_level(call *call, bool replace, sward_error *error)
{
    room *room;
    if (rooms_find(&call->swardd->rooms, call->level_name, &room, NULL) != SWARD_OK)
        return call_add_level(call, error);
    if (!replace)
        return failure(error, SWARD_CONFLICT,
                       "there is already a level \"%s\"; pass --replace, or choose another name",
                       call->level_name);
    call->live = live_level_retain(room->live);
    return SWARD_OK;
}

sward_status level_import(call *call, sward_error *error)
{
    TRY(call_begin_import(call, error));
    spool_file *description, *tiles;
    bool replace;
    TRY(call_claim(call, call_argument(call, "description"), &description, error));
    TRY(call_claim(call, call_argument(call, "tiles"), &tiles, error));
    list_remove(&tiles->link);
    import_of(call)->pack = tiles;
    TRY(call_switch(call, "replace", &replace, error));
    TRY(call_reply(call, "name", json_string(call->level_name), error));
    TRY(call_enter_level(call, replace, error));
    import_of(call)->transfer.finished = on_description_read;
    transfer_bytes_in(&import_of(call)->transfer, call->live, description->path, DESCRIPTION_MAX_BYTES);
    return SWARD_OK;
}
