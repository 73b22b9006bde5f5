/* Commands that make and remove sectors, and put meshes in them and take them out. */
#include "commands/charting.h"
#include "commands/level_commands.h"

#include <string.h>

#define MESHES_AT_ONCE 512

static bool makes_sector(const call *call)
{
    return strcmp(call->provenance.action, "sector.add") == 0;
}

static json_t *mesh_settings(const call *call)
{
    return call_argument(call, makes_sector(call) ? "mesh-settings" : "settings");
}

/* Begins the edit with the sector: a new one, or the one that is there. */
static sward_status open_sector(call *call, const level *level, buffer *edit, sector_edit *sector,
                                sward_error *error)
{
    if (!makes_sector(call)) {
        const surface *found;
        TRY(call_find_surface_of(call, level, SURFACE_SECTOR, &found, error));
        sector_edit_open(sector, edit, found);
        call->subject = 0;
        return SWARD_OK;
    }
    const char *name;
    TRY(call_text(call, "surface", &name, error));
    TRY(name_check(name, "surface", error));
    const surface *existing = (const surface *)catalog_find_name(level->catalogs[ENTITY_SURFACE], name);
    if (existing && surface_is_sector(existing))
        return failure(error, SWARD_CONFLICT,
                       "the level already has a sector \"%s\"; \"sward mesh add\" puts more meshes in it",
                       name);
    TRY(next_id(level, 0, &call->subject, error));
    sector_edit_create(sector, edit, call->subject, name);
    TRY(call_put_default_preset(call, level, edit, error));
    return call_put_settings(call, level, edit, error);
}

static sward_status name_listed(const call *call, const level *level, const json_t *listed, json_t *taken,
                                char name[NAME_SIZE], sward_error *error)
{
    const char *file =
        json_string_value(json_object_get(json_array_get(json_object_get(listed, "files"), 0), "name"));
    file = !file ? "" : strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    char stem[NAME_SIZE];
    snprintf(stem, sizeof stem, "%.*s", (int)(strrchr(file, '.') ? strrchr(file, '.') - file : NAME_SIZE),
             file);
    const json_t *given = call_argument(call, "name");
    return mesh_choose_name(level, given ? given : json_object_get(listed, "name"), stem, taken, name, error);
}

static sward_status put_mesh(const call *call, const level *level, sector_edit *sector, size_t index,
                             json_t *taken, sward_error *error)
{
    char name[NAME_SIZE];
    uint32_t id;
    TRY(name_listed(call, level, json_array_get(call_argument(call, "meshes"), index), taken, name, error));
    TRY(next_id(level, (uint32_t)index + makes_sector(call), &id, error));
    sector_edit_add_mesh(sector, id, name);
    TRY(sector_edit_put_geometry(sector, id, call_pages(call, index), &(texel_rect){0}, error));
    return put_user_settings(sector->edit, level, ENTITY_MESH, id, mesh_settings(call), error);
}

static sward_status put_meshes(const call *call, const level *level, sector_edit *sector, sward_error *error)
{
    json_t *taken = json_object();
    sward_status status = taken ? SWARD_OK : out_of_memory(error);
    /* Going on past a mesh that is not in memory has them all fetched at once. */
    for (size_t i = 0; i < json_array_size(call_argument(call, "meshes")) &&
                       (status == SWARD_OK || status == SWARD_NOT_READY);
         i++) {
        const sward_status own = put_mesh(call, level, sector, i, taken, error);
        status = own == SWARD_OK ? status : own;
    }
    json_decref(taken);
    return status;
}

/* The meshes of a sector, or with 0 of all, that have an id above `after`. NULL if memory ran out. */
static json_t *mesh_overviews(const level *level, uint32_t sector, int64_t after)
{
    json_t *overviews = json_array();
    for (size_t i = 0; i < level_count(level, ENTITY_MESH); i++) {
        const entity *each = level->catalogs[ENTITY_MESH]->entities[i];
        if (each->id > after && (sector == 0 || ((const mesh *)each)->sector == sector) &&
            json_array_append_new(overviews, entity_overview(level, each)) != 0) {
            json_decref(overviews);
            return NULL;
        }
    }
    return overviews;
}

static sward_status outcome_of(const level *level, const buffer *edit, struct level **after,
                               sward_error *error)
{
    return edit->failed ? out_of_memory(error)
                        : edit_apply(level, buffer_span(edit), EDIT_FROM_DAEMON, after, NULL, error);
}

static sward_status compose_addition(call *call, const level *level, buffer *edit, sward_error *error)
{
    sector_edit sector;
    struct level *after;
    TRY(open_sector(call, level, edit, &sector, error));
    TRY(put_meshes(call, level, &sector, error));
    TRY(outcome_of(level, edit, &after, error));
    json_t *added = mesh_overviews(after, sector.id, level_world(level)->last_id);
    level_release(after);
    return call_reply(call, "meshes", added, error);
}

/* Claims every upload before anything else is looked at, so that a refusal leaves none in the spool. */
static sward_status request_meshes(call *call, sward_error *error)
{
    json_t *meshes = call_argument(call, "meshes");
    const size_t count = json_array_size(meshes), least = !makes_sector(call);
    if ((meshes && !json_is_array(meshes)) || count < least || count > MESHES_AT_ONCE)
        return failure(error, SWARD_INVALID, "\"meshes\" must be a list of %zu to %d meshes", least,
                       MESHES_AT_ONCE);
    for (size_t i = 0; i < count; i++) {
        json_t *listed = json_array_get(meshes, i);
        if (json_array_size(json_object_get(listed, "files")) == 0)
            return failure(error, SWARD_INVALID,
                           "a mesh is given as {\"files\": [UPLOAD, ...]}, its own file first");
        TRY(json_check_keys(listed, (const char *const[]){"files", "name", NULL}, "a mesh", error));
        TRY(call_request_for(call, "mesh", json_object_get(listed, "files"), error));
        TRY(call_enqueue(call, error));
    }
    return count > 1 && call_argument(call, "name")
               ? failure(error, SWARD_INVALID, "one name cannot go with %zu meshes", count)
               : SWARD_OK;
}

/* Tries the edit without its meshes, so that a mistyped name or setting does not wait for large files. */
static sward_status rehearse(call *call, double *texel_m, sward_error *error)
{
    const level *current = call->live->current;
    buffer edit = {0};
    sector_edit sector;
    level *after;
    sward_status status = open_sector(call, current, &edit, &sector, error);
    if (status == SWARD_OK)
        status = outcome_of(current, &edit, &after, error);
    buffer_free(&edit);
    TRY(status);
    *texel_m = level_surface(after, sector.id)->texel_m;
    level_release(after);
    return mesh_choose_name(current, call_argument(call, "name"), "", NULL, (char[NAME_SIZE]){0}, error);
}

sward_status mesh_add(call *call, sward_error *error)
{
    double texel_m;
    charting wished;
    TRY(call_begin_import(call, error));
    TRY(request_meshes(call, error));
    TRY(rehearse(call, &texel_m, error));
    TRY(charting_read(call->live->current, NULL, mesh_settings(call), &wished, error));
    size_t index;
    json_t *request;
    json_array_foreach (import_of(call)->queue, index, request)
        TRY(charting_request(request, call->live->current, &wished, texel_m, error));
    call->compose = compose_addition;
    return call_import_queue(call, call_submit, error);
}

sward_status mesh_list(call *call, sward_error *error)
{
    const surface *sector = NULL;
    if (call_argument(call, "surface"))
        TRY(call_find_surface_of(call, call->live->current, SURFACE_SECTOR, &sector, error));
    TRY(call_reply(call, "meshes", mesh_overviews(call->live->current, sector ? sector->entity.id : 0, 0),
                   error));
    call_end(call, NULL);
    return SWARD_OK;
}

static sward_status compose_mesh_removal(call *call, const level *level, buffer *edit, sward_error *error)
{
    const mesh *found;
    TRY(call_find_mesh(call, level, &found, error));
    sector_edit sector;
    sector_edit_open(&sector, edit, level_surface(level, (uint32_t)found->sector));
    sector_edit_clear(&sector, mesh_plot(found));
    edit_put_remove(edit, ENTITY_MESH, found->entity.id);
    return call_reply(call, "removed", json_integer(found->entity.id), error);
}

sward_status mesh_remove(call *call, sward_error *error)
{
    (void)error;
    return call_edit(call, compose_mesh_removal);
}

static sward_status compose_sector_removal(call *call, const level *level, buffer *edit, sward_error *error)
{
    const surface *surface;
    TRY(call_find_surface_of(call, level, SURFACE_SECTOR, &surface, error));
    sector_for_each (each, surface->sector)
        edit_put_remove(edit, ENTITY_MESH, each->mesh->entity.id);
    edit_put_remove(edit, ENTITY_SURFACE, surface->entity.id);
    return call_reply(call, "removed", json_string(surface->entity.name), error);
}

sward_status sector_remove(call *call, sward_error *error)
{
    (void)error;
    return call_edit(call, compose_sector_removal);
}
