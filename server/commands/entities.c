/* Commands on species, presets and volumes. The table of commands says which kind a call is about. */
#include "commands/call_import.h"
#include "commands/level_commands.h"

#include <string.h>

sward_status entity_list(call *call, sward_error *error)
{
    TRY(call_reply(call, entity_classes[call->kind]->plural,
                   entity_overviews(call->live->current, call->kind), error));
    call_end(call, NULL);
    return SWARD_OK;
}

/* A preset takes the lowest byte that is free. No map can hold that, or its last preset could not have gone.
 */
static sward_status choose_id(const level *level, entity_kind kind, uint32_t *id, sward_error *error)
{
    if (kind != ENTITY_PRESET)
        return next_id(level, 0, id, error);
    for (*id = 1; level_preset(level, *id);)
        ++*id;
    return SWARD_OK;
}

static sward_status put_creation(call *call, const level *level, buffer *edit, sward_error *error)
{
    const char *name = "";
    if (call_argument(call, "name") || !entity_classes[call->kind]->name_optional) {
        TRY(call_text(call, "name", &name, error));
        TRY(check_new_name(name, call->kind, error));
    }
    TRY(choose_id(level, call->kind, &call->subject, error));
    edit_put_create(edit, call->kind, call->subject, name);
    return SWARD_OK;
}

static sward_status put_changes(const call *call, const level *level, buffer *edit, sward_error *error)
{
    for (unsigned slot = 0; slot < SPECIES_ATTACHMENTS; slot++)
        if (import_of(call)->attachments[slot].size > 0)
            edit_put_attach(edit, call->kind, call->subject, slot,
                            buffer_span(&import_of(call)->attachments[slot]));
    if (json_is_false(call_argument(call, "texture")))
        edit_put_attach(edit, call->kind, call->subject, SPECIES_TEXTURE, (span){0});
    if (import_of(call)->attachments[SPECIES_MESH].size > 0) {
        /* The file's own size, unless the settings that follow say otherwise. */
        edit_put_set(edit, ENTITY_SPECIES, call->subject, "form", (field_value){{FORM_MESH}});
        TRY(edit_put_json(edit, level, ENTITY_SPECIES, call->subject,
                          json_object_get(call->reply, "from-mesh"), JSON_FOR_USERS, error));
    }
    return call_put_settings(call, level, edit, error);
}

static sward_status compose_addition(call *call, const level *level, buffer *edit, sward_error *error)
{
    TRY(put_creation(call, level, edit, error));
    return put_changes(call, level, edit, error);
}

static sward_status compose_change(call *call, const level *level, buffer *edit, sward_error *error)
{
    const entity *found;
    TRY(call_find(call, level, call->kind, "name", &found, error));
    TRY(put_changes(call, level, edit, error));
    return edit->size > 0 ? SWARD_OK : failure(error, SWARD_INVALID, "there is nothing to set");
}

static const struct {
    const char *argument, *request;
} species_files[SPECIES_ATTACHMENTS] = {
    [SPECIES_MESH] = {"mesh", "plant-mesh"}, [SPECIES_TEXTURE] = {"texture", "plant-texture"}};

static bool has_file(const call *call, unsigned slot)
{
    const json_t *given = call_argument(call, species_files[slot].argument);
    return given && !(slot == SPECIES_TEXTURE && json_is_false(given));
}

/* The first file that was given and has not been read; SPECIES_ATTACHMENTS if there is none. */
static unsigned next_file(const call *call)
{
    unsigned slot = 0;
    while (slot < SPECIES_ATTACHMENTS &&
           (!has_file(call, slot) || import_of(call)->attachments[slot].size > 0))
        slot++;
    return slot;
}

static call_step read_files;

static sward_status keep_file(call *call, sward_error *error)
{
    const unsigned slot = next_file(call);
    if (slot == SPECIES_ATTACHMENTS || import_of(call)->transfer.result.size == 0)
        return failure(error, SWARD_MALFORMED, "the importer made nothing of the file");
    import_of(call)->attachments[slot] = import_of(call)->transfer.result;
    import_of(call)->transfer.result = (buffer){0};
    if (slot == SPECIES_MESH)
        TRY(call_reply(call, "from-mesh", json_incref(json_object_get(import_of(call)->report, "settings")),
                       error));
    if (slot == SPECIES_MESH && call_setting(call, "height"))
        json_array_clear(json_object_get(call->reply, "guesses"));
    return read_files(call, error);
}

static sward_status read_files(call *call, sward_error *error)
{
    const unsigned slot = next_file(call);
    if (slot == SPECIES_ATTACHMENTS)
        return call_edit(call, call->compose);
    TRY(call_request(call, species_files[slot].request, species_files[slot].argument, error));
    return call_import(call, keep_file, error);
}

sward_status entity_add(call *call, sward_error *error)
{
    TRY(call_begin_import(call, error));
    call->compose = compose_addition;
    return read_files(call, error);
}

sward_status entity_set(call *call, sward_error *error)
{
    TRY(call_begin_import(call, error));
    call->compose = compose_change;
    return read_files(call, error);
}

static sward_status check_species_unused(const level *level, const entity *species, sward_error *error)
{
    for (size_t i = 0; i < level_count(level, ENTITY_PRESET); i++) {
        const entity *user = level->catalogs[ENTITY_PRESET]->entities[i];
        size_t count;
        const preset_share *shares = preset_shares((const preset *)user, &count);
        for (size_t j = 0; j < count; j++)
            if (shares[j].species == species->id)
                return failure(error, SWARD_CONFLICT,
                               "species \"%s\" is in preset \"%s\"; first remove that, or set %s=0 in it",
                               species->name, user->name, species->name);
    }
    return SWARD_OK;
}

/* A preset map is checked when the edit is, since that may have to read it. */
static sward_status check_preset_unused(const level *level, const entity *preset, sward_error *error)
{
    for (size_t i = 0; i < level_count(level, ENTITY_SURFACE); i++)
        if (level_surface_at(level, i)->default_preset == preset->id)
            return failure(error, SWARD_CONFLICT,
                           "preset \"%s\" is the default-preset of \"%s\"; set another there first",
                           preset->name, level_surface_at(level, i)->entity.name);
    return SWARD_OK;
}

static sward_status compose_removal(call *call, const level *level, buffer *edit, sward_error *error)
{
    const entity *found;
    TRY(call_find(call, level, call->kind, "name", &found, error));
    if (call->kind == ENTITY_SPECIES)
        TRY(check_species_unused(level, found, error));
    if (call->kind == ENTITY_PRESET)
        TRY(check_preset_unused(level, found, error));
    edit_put_remove(edit, call->kind, found->id);
    return call_reply(call, "removed", json_integer(found->id), error);
}

sward_status entity_remove(call *call, sward_error *error)
{
    (void)error;
    return call_edit(call, compose_removal);
}

/* Gives the new volume `id` every setting of `model`. */
static void put_likeness(buffer *edit, uint32_t id, const entity *model)
{
    const size_t step = edit_open_set(edit, ENTITY_VOLUME, id);
    put_assignments(edit, volume_class.fields, 0, NULL, model);
    section_close(edit, step);
    edit_put_attach(edit, ENTITY_VOLUME, id, VOLUME_POINTS, entity_attachment(model, VOLUME_POINTS));
}

static sward_status compose_copy(call *call, const level *level, buffer *edit, sward_error *error)
{
    const entity *original;
    TRY(call_find(call, level, ENTITY_VOLUME, "from", &original, error));
    TRY(put_creation(call, level, edit, error));
    put_likeness(edit, call->subject, original);
    return call_put_settings(call, level, edit, error);
}

sward_status volume_copy(call *call, sward_error *error)
{
    (void)error;
    return call_edit(call, compose_copy);
}

/* A volume in a file is whole: what it leaves out goes back to its default. Only one without a name is known
 * by its id. `ids` has each name in the level, and null for those that the file has had. */
static sward_status put_listed_volume(const level *level, json_t *listed, json_t *ids, uint32_t *added,
                                      buffer *edit, sward_error *error)
{
    const char *name = json_string_value(json_object_get(listed, "name"));
    uint32_t id =
        (uint32_t)json_integer_value(name ? json_object_get(ids, name) : json_object_get(listed, "id"));
    if (name) {
        TRY(check_new_name(name, ENTITY_VOLUME, error));
        if (json_is_null(json_object_get(ids, name)))
            return failure(error, SWARD_INVALID, "an earlier volume has the same name");
        json_object_set_new(ids, name, json_null());
    } else {
        const entity *unnamed = catalog_find(level->catalogs[ENTITY_VOLUME], id);
        if (!unnamed || *unnamed->name)
            return failure(error, SWARD_INVALID,
                           "it needs a \"name\", by which a later import can update it");
        name = "";
    }

    if (id != 0)
        edit_put_remove(edit, ENTITY_VOLUME, id);
    else
        TRY(next_id(level, (*added)++, &id, error));
    edit_put_create(edit, ENTITY_VOLUME, id, name);
    return edit_put_json(edit, level, ENTITY_VOLUME, id, listed, JSON_FOR_USERS, error);
}

static sward_status compose_import(call *call, const level *level, buffer *edit, sward_error *error)
{
    const json_t *volumes = call_argument(call, "volumes");
    const size_t count = json_array_size(volumes);
    if (count == 0 || count > volume_class.most)
        return failure(error, SWARD_INVALID, "\"volumes\" must be a list of 1 to %zu volumes",
                       volume_class.most);
    json_t *ids = json_object();
    for (size_t i = 0; i < level_count(level, ENTITY_VOLUME); i++) {
        const entity *existing = level->catalogs[ENTITY_VOLUME]->entities[i];
        json_object_set_new(ids, existing->name, json_integer(existing->id));
    }
    uint32_t added = 0;
    sward_error cause;
    size_t at = 0;
    while (at < count &&
           put_listed_volume(level, json_array_get(volumes, at), ids, &added, edit, &cause) == SWARD_OK)
        at++;
    json_decref(ids);
    if (at < count) {
        const char *name = json_string_value(json_object_get(json_array_get(volumes, at), "name"));
        return failure(error, cause.status, "volume %zu (%.96s): %s", at + 1, name ? name : "no name",
                       cause.message);
    }
    TRY(call_reply(call, "added", json_integer(added), error));
    return call_reply(call, "updated", json_integer((json_int_t)(count - added)), error);
}

sward_status volume_import(call *call, sward_error *error)
{
    (void)error;
    return call_edit(call, compose_import);
}
