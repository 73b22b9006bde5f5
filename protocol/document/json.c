#include "document/json.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Rewrites one real number in place, never longer than it was. Jansson is used to do it, as it is proof
 * against the locale. Returns the new length. */
static size_t shorten_number(char *digits, size_t length)
{
    json_t *number = json_loadb(digits, length, JSON_DECODE_ANY, NULL);
    for (int precision = 15; json_is_real(number) && precision < 17; precision++) {
        char shorter[32];
        const size_t size = json_dumpb(number, shorter, sizeof shorter,
                                       JSON_ENCODE_ANY | (size_t)JSON_REAL_PRECISION(precision));
        json_t *again = size > 0 && size < length ? json_loadb(shorter, size, JSON_DECODE_ANY, NULL) : NULL;
        const bool same = json_equal(number, again);
        json_decref(again);
        if (same) {
            memcpy(digits, shorter, size);
            length = size;
            break;
        }
    }
    json_decref(number);
    return length;
}

/* The length of the string, number or single other character at `text`. */
static size_t token_length(const char *text)
{
    if (*text != '"')
        return *text >= '0' && *text <= '9' ? strspn(text, "0123456789.eE+-") : 1;
    size_t length = 1;
    while (text[length] != '"')
        length += text[length] == '\\' ? 2 : 1;
    return length + 1;
}

char *json_text(const json_t *value, size_t flags)
{
    char *text = json_dumps(value, flags);
    if (!text)
        return NULL;
    char *to = text;
    for (const char *from = text; *from;) {
        const size_t length = token_length(from);
        const bool long_number = *from != '"' && length > 15;
        memmove(to, from, length);
        to += long_number ? shorten_number(to, length) : length;
        from += length;
    }
    *to = '\0';
    return text;
}

sward_status json_to_file(json_t *value, buffer *text, sward_error *error)
{
    char *dumped = value ? json_text(value, JSON_INDENT(2) | JSON_SORT_KEYS) : NULL;
    json_decref(value);
    if (!dumped)
        return out_of_memory(error);
    buffer_clear(text);
    put_bytes(text, dumped, strlen(dumped));
    put_u8(text, '\n');
    free(dumped);
    return text->failed ? out_of_memory(error) : SWARD_OK;
}

sward_status json_parse(span text, const char *what, json_t **value, sward_error *error)
{
    if (text.size >= 2 && (memcmp(text.data, "\xff\xfe", 2) == 0 || memcmp(text.data, "\xfe\xff", 2) == 0))
        return failure(error, SWARD_INVALID, "%s is saved as UTF-16; save it as UTF-8", what);
    const size_t mark = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t fault;
    *value = json_loadb(text.size ? (const char *)text.data + mark : "", text.size - mark,
                        JSON_REJECT_DUPLICATES, &fault);
    if (!*value)
        return failure(error, SWARD_INVALID, "%s is not JSON: line %d, column %d: %s", what, fault.line,
                       fault.column, fault.text);
    return SWARD_OK;
}

json_t *json_from_number(double number)
{
    if (!isfinite(number))
        return json_null();
    return fabs(number) < 0x1p53 && number == (double)(json_int_t)number ? json_integer((json_int_t)number)
                                                                         : json_real(number);
}

sward_status json_to_numbers(const json_t *value, const char *what, size_t count, double *numbers,
                             sward_error *error)
{
    if (json_is_string(value))
        return numbers_parse(json_string_value(value), what, count, numbers, error);
    bool good = json_is_array(value) ? json_array_size(value) == count : count == 1;
    for (size_t i = 0; i < count && good; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        numbers[i] = json_number_value(item);
        good = json_is_number(item) ||
               (json_is_string(item) &&
                numbers_parse(json_string_value(item), what, 1, &numbers[i], NULL) == SWARD_OK);
    }
    if (good)
        return SWARD_OK;
    return count == 1 ? failure(error, SWARD_INVALID, "%s must be a number", what)
                      : failure(error, SWARD_INVALID, "%s must be %zu numbers", what, count);
}

json_t *json_from_hash(hash128 hash)
{
    return json_string(hash_to_text(hash).digits);
}

bool json_hash_at(const json_t *object, const char *key, hash128 *hash)
{
    const char *digits = json_string_value(json_object_get(object, key));
    return digits && hash_from_text(digits, hash);
}

bool json_count_at(const json_t *object, const char *key, uint64_t *count)
{
    double number;
    if (json_to_numbers(json_object_get(object, key), key, 1, &number, NULL) != SWARD_OK ||
        !(number >= 0 && number <= 0x1p53))
        return false;
    *count = (uint64_t)number;
    return number == (double)*count;
}

sward_status json_check_keys(json_t *object, const char *const *known, const char *what, sward_error *error)
{
    if (!json_is_object(object))
        return failure(error, SWARD_INVALID, "%s must be a JSON object", what);
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        suggestion nearest = {.word = key};
        const char *const *name = known;
        for (; *name && strcmp(*name, key) != 0; name++)
            suggestion_offer(&nearest, *name);
        if (!*name)
            return failure(error, SWARD_INVALID, "%s has an unknown key \"%.64s\"%s", what, key,
                           suggestion_phrase(&nearest));
    }
    return SWARD_OK;
}

json_t *error_to_json(const sward_error *error)
{
    return json_pack("{s{ss ss}}", "error", "code", sward_status_name(error->status), "message",
                     error->message);
}

sward_status error_from_json(const json_t *value, sward_error *error)
{
    const char *code, *message;
    if (json_unpack((json_t *)value, "{s{ss ss}}", "error", "code", &code, "message", &message) != 0)
        return SWARD_OK;
    sward_status status = SWARD_NOT_READY;
    while (status > SWARD_INVALID && strcmp(sward_status_name(status), code) != 0)
        status--;
    return failure(error, status, "%s", message);
}
