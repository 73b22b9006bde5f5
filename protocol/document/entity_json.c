#include "document/entity_json.h"

#include <stdlib.h>
#include <string.h>

static json_t *value_to_json(const level *level, const field *field, field_value value)
{
    const double first = value.numbers[0];
    if (field->type == FIELD_SWITCH)
        return json_boolean(first != 0);
    if (field->type == FIELD_CHOICE)
        return json_string(field->choices[(size_t)first]);
    if (field->flags & FIELD_NAMES_PRESET)
        return json_string(level_preset(level, (uint32_t)first)->entity.name);
    if (field->count == 1 || is_none(first))
        return json_from_number(first);
    json_t *numbers = json_array();
    for (unsigned i = 0; i < field->count; i++)
        json_array_append_new(numbers, json_from_number(value.numbers[i]));
    return numbers;
}

static json_t *points_to_json(const volume *volume)
{
    const ground_point *points = (const void *)entity_attachment(&volume->entity, VOLUME_POINTS).data;
    json_t *listed = json_array();
    for (size_t i = 0; i < volume_point_count(volume); i++)
        json_array_append_new(
            listed, json_pack("[oo]", json_from_number(points[i].x), json_from_number(points[i].z)));
    return listed;
}

static json_t *shares_to_json(const level *level, const preset *preset)
{
    size_t count;
    const preset_share *shares = preset_shares(preset, &count);
    json_t *weights = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(weights, level_species(level, shares[i].species)->entity.name,
                            json_from_number((double)shares[i].weight / PRESET_WEIGHT_STEPS));
    return weights;
}

json_t *entity_to_json(const level *level, const entity *entity, json_audience audience)
{
    json_t *object = json_object();
    int faults = 0;
    if (entity->kind != ENTITY_WORLD)
        faults |= json_object_set_new(object, "id", json_integer(entity->id));
    if (*entity->name)
        faults |= json_object_set_new(object, "name", json_string(entity->name));
    for (const field *field = entity_classes[entity->kind]->fields; field->name; field++)
        if ((audience == JSON_FOR_STORAGE || !(field->flags & FIELD_INTERNAL)) &&
            (entity->kind != ENTITY_SURFACE || surface_has_field((const surface *)entity, field)))
            faults |= json_object_set_new(object, field->name,
                                          value_to_json(level, field, field_get(field, entity)));
    if (entity->kind == ENTITY_VOLUME && volume_is_outline((const volume *)entity))
        faults |= json_object_set_new(object, "points", points_to_json((const volume *)entity));
    if (entity->kind == ENTITY_PRESET)
        faults |= json_object_set_new(object, "species", shares_to_json(level, (const preset *)entity));
    if (!faults)
        return object;
    json_decref(object);
    return NULL;
}

static sward_status word_to_value(const level *level, const field *field, const char *word,
                                  field_value *value, sward_error *error)
{
    static const char *const switch_words[] = {"off", "on", "false", "true", "no", "yes", "0", "1", NULL};
    unsigned index;
    if (field->flags & FIELD_NAMES_PRESET) {
        const entity *preset;
        TRY(level_find(level, ENTITY_PRESET, word, &preset, error));
        index = preset->id;
    } else if (field->type == FIELD_CHOICE) {
        TRY(choice_find(field->choices, word, field->name, &index, error));
    } else if (choice_find(switch_words, word, field->name, &index, NULL) != SWARD_OK) {
        return failure(error, SWARD_INVALID, "%s must be on or off, not \"%.64s\"", field->name, word);
    }
    value->numbers[0] = field->type == FIELD_SWITCH ? index % 2 : index;
    return SWARD_OK;
}

static sward_status json_to_value(const level *level, const field *field, const json_t *json,
                                  field_value *value, sward_error *error)
{
    const char *text = json_string_value(json);
    *value = (field_value){0};
    if ((field->flags & FIELD_OPTIONAL) &&
        (json_is_null(json) || (text && text_equal_any_case(text, "none")))) {
        value->numbers[0] = FIELD_NONE;
        return SWARD_OK;
    }
    if (field->type == FIELD_SWITCH && json_is_boolean(json)) {
        value->numbers[0] = json_is_true(json);
        return SWARD_OK;
    }
    if (field->type == FIELD_CHOICE ||
        (text && (field->type == FIELD_SWITCH || (field->flags & FIELD_NAMES_PRESET))))
        return word_to_value(level, field, text ? text : "", value, error);
    if ((field->flags & FIELD_UNIFORM) && json_to_numbers(json, "", 1, value->numbers, NULL) == SWARD_OK) {
        value->numbers[1] = value->numbers[2] = value->numbers[0];
        return SWARD_OK;
    }
    return json_to_numbers(json, field->name, field->count, value->numbers, error);
}

sward_status setting_from_json(const level *level, const field *field, const json_t *json, field_value *value,
                               sward_error *error)
{
    TRY(json_to_value(level, field, json, value, error));
    return field_check(field, *value, error);
}

static sward_status put_points(buffer *edit, uint32_t id, const json_t *points, sward_error *error)
{
    const size_t count = json_array_size(points);
    if (!json_is_array(points) && !json_is_null(points))
        return failure(error, SWARD_INVALID, "points must be a list of X,Z pairs");
    if (count > VOLUME_MAX_POINTS)
        return failure(error, SWARD_TOO_LARGE, "a volume can have at most %d points, not %zu",
                       VOLUME_MAX_POINTS, count);
    ground_point read[VOLUME_MAX_POINTS];
    for (size_t i = 0; i < count; i++) {
        double pair[2];
        TRY(json_to_numbers(json_array_get(points, i), "each point", 2, pair, error));
        read[i] = (ground_point){pair[0] + 0.0, pair[1] + 0.0};
    }
    edit_put_attach(edit, ENTITY_VOLUME, id, VOLUME_POINTS,
                    (span){(const uint8_t *)read, count * sizeof *read});
    return SWARD_OK;
}

static sward_status put_shares(buffer *edit, const level *level, uint32_t id, json_t *weights,
                               sward_error *error)
{
    if (!json_is_object(weights))
        return failure(error, SWARD_INVALID, "species must be an object of names and weights");
    preset_share shares[SPECIES_PER_LEVEL] = {0};
    const catalog *all = level->catalogs[ENTITY_SPECIES];
    size_t old_count = 0;
    const preset_share *old =
        level_preset(level, id) ? preset_shares(level_preset(level, id), &old_count) : NULL;
    for (size_t i = 0, next_old = 0; i < all->count; i++) {
        const bool had = next_old < old_count && old[next_old].species == all->entities[i]->id;
        shares[i] = had ? old[next_old++] : (preset_share){all->entities[i]->id, 0};
    }

    const char *name;
    json_t *given;
    json_object_foreach (weights, name, given) {
        const entity *species;
        double weight;
        TRY(level_find(level, ENTITY_SPECIES, name, &species, error));
        TRY(json_to_numbers(given, "a weight", 1, &weight, error));
        if (weight != 0 && !(weight * PRESET_WEIGHT_STEPS >= 1 && weight <= PRESET_MAX_WEIGHT))
            return failure(error, SWARD_INVALID, "the weight of %s must be 0, or from %g to %g, not %g",
                           species->name, 1.0 / PRESET_WEIGHT_STEPS, PRESET_MAX_WEIGHT, weight);
        for (size_t i = 0; i < all->count; i++)
            if (shares[i].species == species->id)
                shares[i].weight = (uint32_t)(weight * PRESET_WEIGHT_STEPS + 0.5);
    }

    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (shares[i].weight > 0)
            shares[count++] = shares[i];
    edit_put_attach(edit, ENTITY_PRESET, id, PRESET_SHARES,
                    (span){(const uint8_t *)shares, count * sizeof *shares});
    return SWARD_OK;
}

static sward_status find_setting(entity_kind kind, const char *key, json_audience audience,
                                 const field **found, sward_error *error)
{
    suggestion nearest = {.word = key};
    for (*found = entity_classes[kind]->fields; (*found)->name; (*found)++) {
        if (((*found)->flags & FIELD_INTERNAL) && audience == JSON_FOR_USERS)
            continue;
        if (text_equal_any_case((*found)->name, key))
            return SWARD_OK;
        suggestion_offer(&nearest, (*found)->name);
    }
    if (kind == ENTITY_VOLUME || kind == ENTITY_PRESET)
        suggestion_offer(&nearest, kind == ENTITY_VOLUME ? "points" : "species");
    if (kind == ENTITY_WORLD && field_find(surface_class.fields, key))
        return failure(error, SWARD_INVALID, "%s is a setting of a surface, so name one: LEVEL/SURFACE", key);
    if (kind == ENTITY_SURFACE && (strncmp(key, "rotat", 5) == 0 || strcmp(key, "scale") == 0))
        return failure(
            error, SWARD_INVALID,
            "a terrain cannot be rotated or scaled, because its chunks and maps lie along the world's axes; "
            "set size and height-range, or turn the heightmap itself. In a sector, \"sward mesh set\" turns "
            "and scales each mesh");
    if (kind == ENTITY_SURFACE && field_find(mesh_class.fields, key))
        return failure(error, SWARD_INVALID, "%s is a setting of a mesh; use \"sward mesh set\"", key);
    return failure(error, SWARD_INVALID, "a %s has no setting \"%.64s\"%s", entity_classes[kind]->noun, key,
                   suggestion_phrase(&nearest));
}

sward_status edit_put_json(buffer *edit, const level *level, entity_kind kind, uint32_t id, json_t *object,
                           json_audience audience, sward_error *error)
{
    if (!json_is_object(object))
        return failure(error, SWARD_INVALID, "the settings of a %s must be a JSON object",
                       entity_classes[kind]->noun);
    const char *key;
    json_t *json;
    json_object_foreach (object, key, json) {
        if (strcmp(key, "id") == 0 || strcmp(key, "name") == 0)
            continue;
        if (kind == ENTITY_VOLUME && text_equal_any_case(key, "points")) {
            TRY(put_points(edit, id, json, error));
        } else if (kind == ENTITY_PRESET && text_equal_any_case(key, "species")) {
            TRY(put_shares(edit, level, id, json, error));
        } else {
            const field *field;
            field_value value;
            TRY(find_setting(kind, key, audience, &field, error));
            TRY(setting_from_json(level, field, json, &value, error));
            edit_put_set(edit, kind, id, field->name, value);
        }
    }
    return SWARD_OK;
}
