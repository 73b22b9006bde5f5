/* Commands that resize, copy and remove a surface's control, preset and ground maps. */
#include "commands/maps.h"

#include "commands/level_commands.h"
#include "edit/describe.h"
#include "model/fingerprint.h"

/* The channels that each is made of. */
static const struct {
    sward_channel first, end;
} maps[] = {
    [MAP_CONTROL] = {SWARD_CHANNEL_DENSITY, CONTROL_CHANNELS},
    [MAP_PRESETS] = {SWARD_CHANNEL_PRESETS, SWARD_CHANNEL_PRESETS + 1},
    [MAP_GROUND] = {SWARD_CHANNEL_COVER, SWARD_CHANNEL_COUNT},
};

sward_status find_map(call *call, const level *level, const surface **surface, map_kind *kind,
                      sward_error *error)
{
    const char *name = map_names[MAP_CONTROL];
    unsigned index;
    TRY(call_find_surface(call, level, surface, error));
    if (call_argument(call, "layer"))
        TRY(call_text(call, "layer", &name, error));
    TRY(choice_find(map_names, name, "--layer", &index, error));
    *kind = (map_kind)index;
    return SWARD_OK;
}

bool has_map(const surface *surface, map_kind kind)
{
    return layer_exists(&surface->channels[maps[kind].first]);
}

static sward_status require_map(const surface *surface, map_kind kind, sward_error *error)
{
    if (has_map(surface, kind))
        return SWARD_OK;
    return failure(error, SWARD_NOT_FOUND, "%s has no %s map; painting or importing makes one",
                   surface->entity.name, kind == MAP_PRESETS ? "preset" : map_names[kind]);
}

void put_layers(buffer *edit, const surface *surface, map_kind kind, const layer *layers)
{
    for (sward_channel channel = maps[kind].first; channel < maps[kind].end; channel++) {
        const layer *own = &surface->channels[channel];
        if (own->root != layers[channel].root || !layer_shape_equal(own->shape, layers[channel].shape))
            describe_layer(edit, surface->entity.id, channel, &layers[channel]);
    }
}

static sward_status put_new_map_id(buffer *edit, const level *level, const surface *surface,
                                   sward_error *error)
{
    uint32_t id;
    TRY(next_id(level, 0, &id, error));
    put_number(edit, surface, "map-id", id);
    return SWARD_OK;
}

/* --- Resizing: out to the importer and back, so that the loop does none of it --- */

static hash128 map_revision(const surface *surface, map_kind kind)
{
    hash128 revision = {surface->entity.id, has_map(surface, kind)};
    for (sward_channel channel = maps[kind].first; channel < maps[kind].end; channel++)
        revision = hash_pair(revision, channel_revision(surface, channel));
    return revision;
}

static sward_status compose_resize(call *call, const level *level, buffer *edit, sward_error *error)
{
    const surface *surface;
    map_kind kind;
    TRY(find_map(call, level, &surface, &kind, error));
    if (!hash_equal(map_revision(surface, kind), import_of(call)->revision))
        return failure(error, SWARD_CONFLICT,
                       "%s was painted while it was being resized, so it was left as it is; try again",
                       surface->entity.name);
    put_layers(edit, surface, kind, import_of(call)->layers);
    return SWARD_OK;
}

static sward_status resample(call *call, sward_error *error)
{
    call->compose = compose_resize;
    return call_import(call, call_submit, error);
}

static void on_packed(transfer *transfer, const sward_error *error)
{
    call_continue(call_of_transfer(transfer), resample, error);
}

sward_status map_resize(call *call, sward_error *error)
{
    TRY(call_begin_import(call, error));
    const surface *surface;
    map_kind kind;
    int32_t width, height;
    TRY(find_map(call, call->live->current, &surface, &kind, error));
    if (surface_is_sector(surface))
        return failure(error, SWARD_INVALID,
                       "a sector's maps follow its meshes; for finer or coarser paint, run \"sward mesh "
                       "set\" with texel-size");
    if (kind == MAP_GROUND || (kind == MAP_CONTROL && surface->map_linked))
        return failure(error, SWARD_FORBIDDEN, "a %s map keeps the size of the file that it came from",
                       kind == MAP_GROUND ? "ground" : "linked");
    TRY(require_map(surface, kind, error));
    TRY(call_grid(call, "size", &width, &height, error));

    spool_file *pack;
    TRY(call_request_for(call, "resample", NULL, error));
    TRY(call_scratch_file(call, &pack, error));
    if (json_object_update_new(
            import_of(call)->request,
            json_pack("{s[{ss ss}] so s[ii]}", "files", "path", pack->path, "name", "the map", "layers",
                      layers_to_json(surface, maps[kind].first, maps[kind].end), "resample", width, height)))
        return out_of_memory(error);
    import_of(call)->revision = map_revision(surface, kind);
    import_of(call)->transfer.finished = on_packed;
    transfer_tiles_out(&import_of(call)->transfer, call->live,
                       &(pack_contents){surface, maps[kind].first, maps[kind].end, EVERY_TILE, NULL},
                       pack->path);
    return SWARD_OK;
}

/* --- Copying and removing --- */

static sward_status compose_copy(call *call, const level *level, buffer *edit, sward_error *error)
{
    const surface *from;
    TRY(call_find_surface(call, level, &from, error));
    TRY(require_map(from, MAP_CONTROL, error));
    const entity *named = &from->entity;
    if (call_argument(call, "to"))
        TRY(call_find(call, level, ENTITY_SURFACE, "to", &named, error));
    const surface *to = (const surface *)named;
    if (to != from && (surface_is_sector(from) || surface_is_sector(to)))
        return failure(
            error, SWARD_INVALID,
            "a sector's map fits its own meshes only, so it is not copied to or from another surface");
    put_layers(edit, to, MAP_CONTROL, from->channels);
    put_number(edit, to, "map-linked", 0);
    return put_new_map_id(edit, level, to, error);
}

sward_status map_copy(call *call, sward_error *error)
{
    (void)error;
    return call_edit(call, compose_copy);
}

static sward_status compose_removal(call *call, const level *level, buffer *edit, sward_error *error)
{
    static const char *const settings_of[][2] = {
        [MAP_CONTROL] = {"map-id", "map-linked"}, [MAP_GROUND] = {"living-layers", "dead-layers"}};
    const surface *surface;
    map_kind kind;
    TRY(find_map(call, level, &surface, &kind, error));
    TRY(require_map(surface, kind, error));
    put_layers(edit, surface, kind, import_of(call)->layers);
    for (size_t i = 0; i < COUNT_OF(settings_of[kind]) && settings_of[kind][i]; i++)
        put_number(edit, surface, settings_of[kind][i], 0);
    return SWARD_OK;
}

sward_status map_remove(call *call, sward_error *error)
{
    TRY(call_begin_import(call, error));
    return call_edit(call, compose_removal);
}
