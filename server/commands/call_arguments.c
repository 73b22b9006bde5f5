/* Reading a call's arguments. */
#include "commands/call.h"

#include <stdio.h>
#include <string.h>

json_t *call_argument(const call *call, const char *name)
{
    json_t *value = json_object_get(call->arguments, name);
    return json_is_null(value) ? NULL : value;
}

sward_status call_text(const call *call, const char *name, const char **text, sward_error *error)
{
    *text = json_string_value(call_argument(call, name));
    return *text ? SWARD_OK : failure(error, SWARD_INVALID, "the command needs \"%s\", as text", name);
}

sward_status call_switch(const call *call, const char *name, bool *on, sward_error *error)
{
    const json_t *value = call_argument(call, name);
    *on = json_is_true(value);
    return !value || json_is_boolean(value)
               ? SWARD_OK
               : failure(error, SWARD_INVALID, "\"%s\" must be true or false", name);
}

sward_status call_grid(const call *call, const char *name, int32_t *width, int32_t *height,
                       sward_error *error)
{
    double sides[2];
    TRY(json_to_numbers(call_argument(call, name), name, 2, sides, error));
    for (int axis = 0; axis < 2; axis++)
        if (sides[axis] < 1 || sides[axis] > LAYER_MAX_SIDE || sides[axis] != (int)sides[axis])
            return failure(error, SWARD_INVALID, "%s must be whole numbers from 1 to %d", name,
                           LAYER_MAX_SIDE);
    *width = (int32_t)sides[0];
    *height = (int32_t)sides[1];
    return SWARD_OK;
}

const json_t *setting_in(json_t *settings, const char *name)
{
    const char *key;
    json_t *value;
    json_object_foreach (settings, key, value)
        if (text_equal_any_case(key, name))
            return value;
    return NULL;
}

const json_t *call_setting(const call *call, const char *name)
{
    return setting_in(call_argument(call, "settings"), name);
}

sward_status call_find(call *call, const level *level, entity_kind kind, const char *name,
                       const entity **found, sward_error *error)
{
    char id[24];
    const char *text = id;
    if (json_is_integer(call_argument(call, name)))
        snprintf(id, sizeof id, "%" JSON_INTEGER_FORMAT, json_integer_value(call_argument(call, name)));
    else
        TRY(call_text(call, name, &text, error));
    TRY(level_find(level, kind, text, found, error));
    call->kind = kind;
    call->subject = (*found)->id;
    return SWARD_OK;
}

sward_status call_find_surface(call *call, const level *level, const surface **found, sward_error *error)
{
    const entity *named;
    TRY(call_find(call, level, ENTITY_SURFACE, "surface", &named, error));
    *found = (const surface *)named;
    return SWARD_OK;
}

sward_status call_find_surface_of(call *call, const level *level, surface_kind kind, const surface **found,
                                  sward_error *error)
{
    TRY(call_find_surface(call, level, found, error));
    if ((*found)->kind == kind)
        return SWARD_OK;
    return failure(error, SWARD_INVALID, "\"%s\" is a %s, and %s is for a %s", (*found)->entity.name,
                   surface_kind_names[(*found)->kind], call->provenance.action, surface_kind_names[kind]);
}

sward_status check_new_name(const char *name, entity_kind kind, sward_error *error)
{
    TRY(name_check(name, entity_classes[kind]->noun, error));
    if (strspn(name, "0123456789") == strlen(name) || strchr(name, '='))
        return failure(error, SWARD_INVALID,
                       "the name \"%s\" must not be digits alone or hold \"=\", as it would be taken for an "
                       "id or a setting",
                       name);
    return SWARD_OK;
}

/* The first one, even where the one that levels start with has been removed. */
sward_status call_put_default_preset(const call *call, const level *level, buffer *edit, sward_error *error)
{
    const catalog *presets = level->catalogs[ENTITY_PRESET];
    if (presets->count == 0)
        return failure(error, SWARD_CONFLICT, "the level has no preset to grow; add one first");
    edit_put_set(edit, ENTITY_SURFACE, call->subject, "default-preset",
                 (field_value){{presets->entities[0]->id}});
    return SWARD_OK;
}

sward_status put_user_settings(buffer *edit, const level *level, entity_kind kind, uint32_t id,
                               json_t *settings, sward_error *error)
{
    if (json_object_get(settings, "id") || json_object_get(settings, "name"))
        return failure(error, SWARD_INVALID, "an id or a name cannot be set");
    return settings ? edit_put_json(edit, level, kind, id, settings, JSON_FOR_USERS, error) : SWARD_OK;
}

sward_status call_put_settings(const call *call, const level *level, buffer *edit, sward_error *error)
{
    return put_user_settings(edit, level, call->kind, call->subject, call_argument(call, "settings"), error);
}

sward_status next_id(const level *level, uint32_t taken, uint32_t *id, sward_error *error)
{
    const int64_t next = level_world(level)->last_id + taken + 1;
    *id = (uint32_t)next;
    return next <= UINT32_MAX ? SWARD_OK : failure(error, SWARD_TOO_LARGE, "the level has used up its ids");
}
