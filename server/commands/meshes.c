/* Commands that change, replace and copy a mesh.
 *
 * Moving and turning only change settings. Another file, scale or texel size takes a new geometry in a new
 * plot: the old one and its paint go out to the importer, which lays the paint over the new one. */
#include "commands/charting.h"
#include "commands/level_commands.h"

#include <string.h>

static const struct {
    const char *argument;
    unsigned slot;
} looks[] = {{"barren-texture", MESH_BARREN}, {"enriched-texture", MESH_ENRICHED}};

static bool copies(const call *call)
{
    return call_argument(call, "from") != NULL;
}

static sward_status find_mesh(call *call, const level *level, const mesh **found, sward_error *error)
{
    if (!copies(call))
        return call_find_mesh(call, level, found, error);
    const entity *named;
    TRY(call_find(call, level, ENTITY_MESH, "from", &named, error));
    *found = (const mesh *)named;
    return SWARD_OK;
}

static const surface *sector_of(const level *level, const mesh *mesh)
{
    return level_surface(level, (uint32_t)mesh->sector);
}

/* A copy starts barren. */
static sward_channel channels_carried(const call *call)
{
    return copies(call) ? 0 : PAINTED_CHANNELS;
}

/* Of all that the importer is given. */
static hash128 revision_of(const call *call, const level *level, const mesh *mesh)
{
    hash128 revision =
        hash_pair(entity_attachment_hash(&mesh->entity, MESH_GEOMETRY), (hash128){mesh->entity.id, 0});
    const tile_rect tiles = tiles_under(mesh_plot(mesh));
    for (sward_channel channel = 0; channel < channels_carried(call); channel++) {
        const layer *map = &sector_of(level, mesh)->channels[channel];
        for (int32_t z = tiles.z0; z < tiles.z1; z++)
            for (int32_t x = tiles.x0; x < tiles.x1; x++)
                revision = hash_pair(revision, tile_hash(layer_exists(map) ? layer_tile(map, x, z) : NULL));
    }
    return revision;
}

/* The geometry that the importer made for `was`; or NULL, if none was asked for and none is needed. */
static sward_status new_geometry(const call *call, const level *level, const mesh *was,
                                 const attachment **geometry, sward_error *error)
{
    const import *import = import_of(call);
    const bool asked = !hash_is_zero(import->revision);
    charting wished;
    TRY(charting_read(level, was, call_argument(call, "settings"), &wished, error));
    if (asked ? !hash_equal(import->revision, revision_of(call, level, was)) : !charting_is_of(&wished, was))
        return failure(error, SWARD_CONFLICT,
                       "mesh \"%s\" was painted or changed meanwhile, so it was left as it is; try again",
                       was->entity.name);
    *geometry = asked ? call_pages(call, json_array_size(import->queue) - 1) : NULL;
    return SWARD_OK;
}

static sward_status put_in_new_plot(const call *call, const level *level, const mesh *was,
                                    const attachment *geometry, buffer *edit, sward_error *error)
{
    sector_edit sector;
    texel_rect plot;
    sector_edit_open(&sector, edit, sector_of(level, was));
    TRY(sector_edit_put_geometry(&sector, was->entity.id, geometry, &plot, error));
    sector_edit_clear(&sector, mesh_plot(was));
    for (sward_channel channel = 0; channel < PAINTED_CHANNELS; channel++) {
        const layer *carried = &import_of(call)->layers[channel];
        if (sector.has_map[channel] && rect_area(layer_texels(carried)) == rect_area(plot))
            sector_edit_put_layer(&sector, plot, channel, carried);
    }
    return SWARD_OK;
}

static sward_status compose_change(call *call, const level *level, buffer *edit, sward_error *error)
{
    const mesh *was;
    const attachment *geometry;
    TRY(find_mesh(call, level, &was, error));
    TRY(new_geometry(call, level, was, &geometry, error));
    if (geometry)
        TRY(put_in_new_plot(call, level, was, geometry, edit, error));
    for (size_t i = 0, request = 0; i < COUNT_OF(looks); i++) {
        const json_t *given = call_argument(call, looks[i].argument);
        if (given)
            edit_put_attach(edit, ENTITY_MESH, was->entity.id, looks[i].slot,
                            attachment_span(json_is_false(given) ? NULL : call_pages(call, request++)));
    }
    TRY(call_put_settings(call, level, edit, error));
    return edit->size > 0 ? SWARD_OK : failure(error, SWARD_INVALID, "there is nothing to set");
}

/* All but the seed, so that two copies that are painted alike do not grow the same blades. */
static void put_likeness(buffer *edit, uint32_t id, const mesh *model)
{
    const size_t step = edit_open_set(edit, ENTITY_MESH, id);
    for (const field *field = mesh_class.fields; field->name; field++)
        if (!(field->flags & FIELD_INTERNAL) && strcmp(field->name, "seed") != 0)
            put_assignment(edit, field, field_get(field, model));
    section_close(edit, step);
    for (size_t i = 0; i < COUNT_OF(looks); i++)
        edit_put_attach(edit, ENTITY_MESH, id, looks[i].slot,
                        entity_attachment(&model->entity, looks[i].slot));
}

static sward_status compose_copy(call *call, const level *level, buffer *edit, sward_error *error)
{
    const mesh *model;
    const attachment *geometry;
    char name[NAME_SIZE];
    TRY(find_mesh(call, level, &model, error));
    TRY(new_geometry(call, level, model, &geometry, error));
    TRY(mesh_choose_name(level, call_argument(call, "name"), model->entity.name, NULL, name, error));
    const surface *home = sector_of(level, model);
    if (call_argument(call, "surface"))
        TRY(call_find_surface_of(call, level, SURFACE_SECTOR, &home, error));

    sector_edit sector;
    call->kind = ENTITY_MESH;
    TRY(next_id(level, 0, &call->subject, error));
    sector_edit_open(&sector, edit, home);
    sector_edit_add_mesh(&sector, call->subject, name);
    TRY(sector_edit_put_geometry(&sector, call->subject,
                                 geometry ? geometry : model->entity.attachments[MESH_GEOMETRY],
                                 &(texel_rect){0}, error));
    put_likeness(edit, call->subject, model);
    return call_put_settings(call, level, edit, error);
}

static sward_status import_all(call *call, sward_error *error)
{
    return call_import_queue(call, call_submit, error);
}

static void on_packed(transfer *transfer, const sward_error *error)
{
    call_continue(call_of_transfer(transfer), import_all, error);
}

static json_t *former_to_json(const call *call, const level *level, const mesh *was, const char *path)
{
    json_t *layers = layers_to_json(sector_of(level, was), 0, channels_carried(call));
    for (size_t i = 0; i < json_array_size(layers); i++) {
        json_object_del(json_array_get(layers, i), "width");
        json_object_del(json_array_get(layers, i), "height");
    }
    return json_pack("{ss sI so so}", "path", path, "bytes",
                     (json_int_t)was->entity.attachments[MESH_GEOMETRY]->content_size, "scale",
                     scale_to_json(level, was->scale), "layers", layers);
}

/* Adds the mesh as it is to the request, which is queued last, and sends its tiles out. */
static sward_status chart_again(call *call, const mesh *was, const charting *wished, sward_error *error)
{
    import *import = import_of(call);
    const level *level = call->live->current;
    const surface *sector = sector_of(level, was);
    spool_file *pack;
    TRY(charting_request(import->request, level, wished, sector->texel_m, error));
    TRY(call_scratch_file(call, &pack, error));
    if (json_object_set_new(import->request, "former", former_to_json(call, level, was, pack->path)) != 0)
        return out_of_memory(error);
    TRY(call_enqueue(call, error));
    import->revision = revision_of(call, level, was);
    import->transfer.finished = on_packed;
    const pack_contents contents = {sector, 0, channels_carried(call), tiles_under(mesh_plot(was)),
                                    was->entity.attachments[MESH_GEOMETRY]};
    transfer_tiles_out(&import->transfer, call->live, &contents, pack->path);
    return SWARD_OK;
}

static sward_status begin(call *call, call_composer *compose, bool with_files, sward_error *error)
{
    TRY(call_begin_import(call, error));
    call->compose = compose;
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        const json_t *given = call_argument(call, looks[i].argument);
        if (given && !json_is_false(given)) {
            TRY(call_request(call, "mesh-texture", looks[i].argument, error));
            TRY(call_enqueue(call, error));
        }
    }
    TRY(with_files ? call_request(call, "mesh", "files", error)
                   : call_request_for(call, "mesh", NULL, error));

    const mesh *was;
    charting wished;
    TRY(find_mesh(call, call->live->current, &was, error));
    TRY(charting_read(call->live->current, was, call_argument(call, "settings"), &wished, error));
    return with_files || !charting_is_of(&wished, was) ? chart_again(call, was, &wished, error)
                                                       : import_all(call, error);
}

sward_status mesh_set(call *call, sward_error *error)
{
    return begin(call, compose_change, false, error);
}

sward_status mesh_replace(call *call, sward_error *error)
{
    return begin(call, compose_change, true, error);
}

sward_status mesh_copy(call *call, sward_error *error)
{
    if (!copies(call))
        return failure(error, SWARD_INVALID, "the command needs \"from\", as text");
    return begin(call, compose_copy, false, error);
}
