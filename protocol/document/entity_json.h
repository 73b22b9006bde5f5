/* Entities as JSON objects: "id", "name", and a key for each setting. A volume also has "points", as [[X, Z],
 * ...], and a preset has "species", as {NAME: WEIGHT}. */
#ifndef SWARD_DOCUMENT_ENTITY_JSON_H
#define SWARD_DOCUMENT_ENTITY_JSON_H

#include "document/json.h"
#include "edit/edit.h"

typedef enum json_audience {
    JSON_FOR_USERS,  /* without internal fields */
    JSON_FOR_STORAGE /* with them */
} json_audience;

/* NULL if memory ran out. */
json_t *entity_to_json(const level *level, const entity *entity, json_audience audience);

/* Appends the steps that give an entity the settings in `object`; "id" and "name" are passed over. Values may
 * also be the texts that people type, such as "off", "none" or "0,1,0". Names of species and presets are
 * looked up in `level`. A preset's weights are merged with those that it has there, and 0 removes one. */
sward_status edit_put_json(buffer *edit, const level *level, entity_kind kind, uint32_t id, json_t *object,
                           json_audience audience, sward_error *error);

/* Reads and checks one such value. */
sward_status setting_from_json(const level *level, const field *field, const json_t *json, field_value *value,
                               sward_error *error);

#endif
