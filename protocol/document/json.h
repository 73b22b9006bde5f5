/* JSON, as people type it and as version control wants it. */
#ifndef SWARD_DOCUMENT_JSON_H
#define SWARD_DOCUMENT_JSON_H

#include "base/error.h"
#include "base/hash.h"

#include <jansson.h>

/* Jansson's json_dumps, but with each number in the fewest digits that read back the same: 0.1, not
 * 0.10000000000000001. NULL if memory ran out; free it with free(). */
char *json_text(const json_t *value, size_t flags);

/* Replaces what `text` holds with `value` as a file: indented, with sorted keys and a last line feed. Takes
 * over `value`, which is NULL if memory ran out. */
sward_status json_to_file(json_t *value, buffer *text, sward_error *error);

/* Parses an object or array, with or without a byte order mark. `what` names it in the error. */
sward_status json_parse(span text, const char *what, json_t **value, sward_error *error);

/* A whole number comes out as an integer, and NaN as null. */
json_t *json_from_number(double number);

/* Reads a number, an array of them, or a text such as "64,64". */
sward_status json_to_numbers(const json_t *value, const char *what, size_t count, double *numbers,
                             sward_error *error);

json_t *json_from_hash(hash128 hash);

/* These two are false if `object` has no such value at `key`. A count is a whole number from 0 to 2^53,
 * however a tool has respelled it: 3, 3.0 or "3". */
bool json_hash_at(const json_t *object, const char *key, hash128 *hash);
bool json_count_at(const json_t *object, const char *key, uint64_t *count);

/* Refuses a key that is not in the NULL-terminated list, and suggests the nearest. */
sward_status json_check_keys(json_t *object, const char *const *known, const char *what, sward_error *error);

/* {"error": {"code", "message"}}, which is how every program and route reports one. */
json_t *error_to_json(const sward_error *error);

/* The reverse; SWARD_OK if `value` is not such an object. */
sward_status error_from_json(const json_t *value, sward_error *error);

#endif
