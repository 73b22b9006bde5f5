/* The command that imports a control, preset or ground map. */
#include "commands/level_commands.h"
#include "commands/maps.h"
#include "edit/describe.h"
#include "edit/meshes.h"
#include "model/fingerprint.h"

#include <string.h>

/* Whether one channel was imported, at another size than the map has by now. */
static bool channel_misfits(const call *call, const surface *surface)
{
    const layer_shape map = surface->channels[SWARD_CHANNEL_DENSITY].shape;
    int misfits = 0;
    for (sward_channel channel = 0; channel < CONTROL_CHANNELS; channel++) {
        const layer_shape imported = import_of(call)->layers[channel].shape;
        misfits += imported.width > 0 && (imported.width != map.width || imported.height != map.height);
    }
    return map.width > 0 && misfits == 1 && !surface_is_sector(surface);
}

/* Resampling would put the paint of one mesh on another. */
static sward_status put_atlas(const call *call, const surface *surface, layer_shape imported, buffer *edit,
                              sward_error *error)
{
    const texel_rect used = surface->sector->used;
    if (imported.width != used.x1 || imported.height != used.z1)
        return failure(
            error, SWARD_INVALID,
            "the file is %d x %d, and the atlas of \"%s\" is %d x %d; start from \"sward map export\"",
            imported.width, imported.height, surface->entity.name, used.x1, used.z1);
    edit_put_map(edit, surface->entity.id, SWARD_CHANNEL_DENSITY,
                 surface_map_shape(surface, SWARD_CHANNEL_DENSITY));
    for (sward_channel channel = 0; channel < CONTROL_CHANNELS; channel++)
        if (layer_exists(&import_of(call)->layers[channel]))
            edit_put_atlas(edit, surface, channel, &import_of(call)->layers[channel]);
    return SWARD_OK;
}

/* Channels that were not imported stay as they are, or are neutral if the map is new. */
static sward_status put_control(const call *call, const surface *surface, buffer *edit, sward_error *error)
{
    layer_shape imported = {0};
    for (sward_channel channel = 0; channel < CONTROL_CHANNELS; channel++)
        if (layer_exists(&import_of(call)->layers[channel]))
            imported = import_of(call)->layers[channel].shape;
    if (imported.width == 0)
        return SWARD_OK;
    if (surface_is_sector(surface))
        return put_atlas(call, surface, imported, edit, error);
    if (channel_misfits(call, surface))
        return failure(error, SWARD_CONFLICT,
                       "the control map of %s changed its size during the import; try again",
                       surface->entity.name);

    if (!has_map(surface, MAP_CONTROL))
        edit_put_map(edit, surface->entity.id, SWARD_CHANNEL_DENSITY, imported);
    for (sward_channel channel = 0; channel < CONTROL_CHANNELS; channel++)
        if (layer_exists(&import_of(call)->layers[channel]))
            describe_layer(edit, surface->entity.id, channel, &import_of(call)->layers[channel]);
    return SWARD_OK;
}

static void put_presets(const call *call, const surface *surface, buffer *edit)
{
    palette present = {0};
    size_t index;
    json_t *byte;
    json_array_foreach (json_object_get(import_of(call)->report, "values"), index, byte)
        palette_add(&present, (uint8_t)json_integer_value(byte));
    edit_put_attach(edit, ENTITY_SURFACE, surface->entity.id, SURFACE_PALETTE,
                    (span){present.bits, sizeof present});
    put_layers(edit, surface, MAP_PRESETS, import_of(call)->layers);
}

/* Reads "r,g,2a" into a bit for each ground layer. */
static sward_status ground_layers(const call *call, const char *argument, unsigned *bits, sward_error *error)
{
    const char *text = "";
    if (call_argument(call, argument))
        TRY(call_text(call, argument, &text, error));
    *bits = 0;
    for (const char *at = text; *at; at += *at == ',') {
        const unsigned file = *at >= '1' && *at <= '4' ? (unsigned)(*at++ - '1') : 0;
        const char *letter = *at ? strchr("rgba", *at++ | 0x20) : NULL;
        if (!letter || (*at && *at != ','))
            return failure(
                error, SWARD_INVALID,
                "--%s must list channels such as r,g, with 2r for the second file's red; not \"%.64s\"",
                argument, text);
        *bits |= 1U << (4 * file + 4 - strlen(letter));
    }
    return SWARD_OK;
}

static sward_status put_ground(const call *call, const surface *surface, buffer *edit, sward_error *error)
{
    unsigned living, dead;
    TRY(ground_layers(call, "living", &living, error));
    TRY(ground_layers(call, "dead", &dead, error));
    put_number(edit, surface, "living-layers", living);
    put_number(edit, surface, "dead-layers", dead);
    put_layers(edit, surface, MAP_GROUND, import_of(call)->layers);
    return SWARD_OK;
}

static bool is_painted(const surface *surface, sward_channel channel)
{
    return !hash_is_zero(channel_revision(surface, channel));
}

static sward_status check_guessed_mask(const call *call, const surface *surface, sward_error *error)
{
    for (sward_channel channel = SWARD_CHANNEL_HEIGHT; channel < CONTROL_CHANNELS; channel++)
        if (json_is_true(json_object_get(import_of(call)->report, "mask")) && is_painted(surface, channel))
            return failure(error, SWARD_CONFLICT,
                           "the file is a mask, and as a whole map it would wipe the %s of \"%s\"; pass "
                           "--channel density, or the channel that it is for",
                           channel_names[channel], surface->entity.name);
    return SWARD_OK;
}

static sward_status compose_import(call *call, const level *level, buffer *edit, sward_error *error)
{
    const surface *surface;
    map_kind kind;
    bool linked;
    TRY(find_map(call, level, &surface, &kind, error));
    TRY(call_switch(call, "linked", &linked, error));
    TRY(check_guessed_mask(call, surface, error));
    if (kind == MAP_PRESETS)
        put_presets(call, surface, edit);
    if (kind == MAP_GROUND)
        TRY(put_ground(call, surface, edit, error));
    if (linked)
        put_number(edit, surface, "map-linked", 1);
    return put_control(call, surface, edit, error);
}

static json_t *size_of_control_map(const surface *surface)
{
    const layer_shape shape = surface->channels[SWARD_CHANNEL_DENSITY].shape;
    return json_pack("[ii]", shape.width, shape.height);
}

/* The dead share and the dryness channel are one thing, so an import of the ground gives up one for the
 * other. */
static void warn_of_dryness(call *call, const surface *surface)
{
    const layer_shape map = import_of(call)->layers[SWARD_CHANNEL_DRYNESS].shape;
    const layer_shape ground = import_of(call)->layers[SWARD_CHANNEL_COVER].shape;
    if (json_array_size(json_object_get(import_of(call)->request, "dead")) == 0)
        return;
    if (map.width == 0)
        call_remark(call, "warnings",
                    surface->map_linked
                        ? "the control map is linked, so the dead share follows its dryness, not the file"
                        : "the dead share goes on following the dryness channel, not the file; to take the "
                          "file's, run \"sward map remove --layer ground\" and import again");
    else if (is_painted(surface, SWARD_CHANNEL_DRYNESS))
        call_remark(call, "warnings",
                    "the dryness that was painted has been replaced by the file's dead share");
    if (map.width > 0 && (map.width != ground.width || map.height != ground.height))
        call_remark(
            call, "warnings",
            "the dead share was resampled to the control map's %d x %d, and will export a little softer",
            map.width, map.height);
}

static bool is_not_vacated(void *ledger, const tile_change *change)
{
    return !plot_ledger_vacated(ledger, change->x, change->z);
}

/* A mesh that is scaled or replaced moves in the atlas, and a file from before has its paint in the old
 * place. */
static void warn_of_old_atlas(call *call, const surface *sector)
{
    plot_ledger ledger;
    plot_ledger_open(&ledger, sector);
    const layer *mask = &import_of(call)->layers[SWARD_CHANNEL_DENSITY];
    if (layer_exists(mask) &&
        !layer_compare(NULL, mask, tiles_under(sector->sector->used), is_not_vacated, &ledger))
        call_remark(call, "warnings",
                    "the file has paint where a mesh no longer lies. If it was exported before a mesh was "
                    "scaled or replaced, "
                    "that mesh has now lost its paint: run \"sward undo\", and export again");
}

static sward_status submit_import(call *call, sward_error *error)
{
    static const char *const facts[] = {"width", "height", "format"};
    const surface *surface;
    map_kind kind;
    TRY(find_map(call, call->live->current, &surface, &kind, error));

    /* Somebody's first stroke may have made the map meanwhile. */
    if (channel_misfits(call, surface) && !import_of(call)->imported_again) {
        import_of(call)->imported_again = true;
        json_object_clear(call->reply);
        json_object_set_new(import_of(call)->request, kind == MAP_GROUND ? "dryness-size" : "resample",
                            size_of_control_map(surface));
        return call_import(call, submit_import, error);
    }
    warn_of_dryness(call, surface);
    if (surface_is_sector(surface))
        warn_of_old_atlas(call, surface);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        TRY(call_reply(call, facts[i], json_incref(json_object_get(import_of(call)->report, facts[i])),
                       error));
    return call_edit(call, compose_import);
}

static sward_status request_ground(call *call, const surface *surface, sward_error *error)
{
    static const char *const roles[] = {"living", "dead"};
    unsigned bits[COUNT_OF(roles)];
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        TRY(ground_layers(call, roles[i], &bits[i], error));
        json_t *listed = json_array();
        for (int layer = 0; layer < GROUND_LAYERS; layer++)
            if (bits[i] >> layer & 1)
                json_array_append_new(listed, json_integer(layer));
        json_object_set_new(import_of(call)->request, roles[i], listed);
    }
    if (bits[0] == 0 || (bits[0] & bits[1]))
        return failure(
            error, SWARD_INVALID,
            "say which channels are living grass, as in --living r,g; none of them can also be --dead");
    if (bits[1] != 0 && !surface->map_linked && !has_map(surface, MAP_GROUND))
        json_object_set_new(import_of(call)->request, "dryness-size", size_of_control_map(surface));
    return SWARD_OK;
}

/* A flag that would be ignored is more likely a mistake than a wish. */
static sward_status check_flags(const call *call, map_kind kind, sward_error *error)
{
    static const struct {
        const char *name;
        unsigned kinds;
    } flags[] = {
        {"channel", 1 << MAP_CONTROL}, {"invert", 1 << MAP_CONTROL},
        {"linked", 1 << MAP_CONTROL},  {"from", 1 << MAP_CONTROL | 1 << MAP_PRESETS},
        {"living", 1 << MAP_GROUND},   {"dead", 1 << MAP_GROUND},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (call_argument(call, flags[i].name) && !json_is_false(call_argument(call, flags[i].name)) &&
            !(flags[i].kinds >> kind & 1))
            return failure(error, SWARD_INVALID, "--%s does not go with --layer %s", flags[i].name,
                           map_names[kind]);
    if (kind != MAP_GROUND && json_array_size(call_argument(call, "files")) > 1)
        return failure(error, SWARD_INVALID, "only --layer ground takes several files");
    return SWARD_OK;
}

sward_status map_import(call *call, sward_error *error)
{
    TRY(call_begin_import(call, error));
    const surface *surface;
    map_kind kind;
    TRY(find_map(call, call->live->current, &surface, &kind, error));
    TRY(call_request(call, map_names[kind], "files", error));
    TRY(check_flags(call, kind, error));
    TRY(call_forward(call, "flip-rows", 0, error));
    TRY(call_forward(call, "channel", 0, error));
    TRY(call_forward(call, "from", 0, error));
    if (kind == MAP_CONTROL)
        TRY(call_forward(call, "invert", 0, error));
    if (surface_is_sector(surface) && kind != MAP_CONTROL)
        return failure(error, SWARD_INVALID, "only a control map can be imported into a sector");
    if (surface_is_sector(surface))
        json_object_set_new(import_of(call)->request, "density-fill", json_integer(0));
    else if (call_argument(call, "channel") && has_map(surface, MAP_CONTROL))
        json_object_set_new(import_of(call)->request, "resample", size_of_control_map(surface));
    if (kind == MAP_GROUND)
        TRY(request_ground(call, surface, error));
    return call_import(call, submit_import, error);
}
