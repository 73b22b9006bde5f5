/* Building a request for the daemon out of the command line. */
#include "apps/cli/cli.h"
#include "apps/cli/http.h"

#include <string.h>

sward_status as_misuse(invocation *call, sward_status status)
{
    call->misused |= status != SWARD_OK;
    return status;
}

const char *flag_value(const invocation *call, const char *name)
{
    return arguments_value(&call->arguments, name);
}

static sward_status take_name(const char *text, size_t length, const char *noun, char name[NAME_SIZE],
                              sward_error *error)
{
    char whole[4 * NAME_SIZE];
    snprintf(whole, sizeof whole, "%.*s", (int)length, text);
    TRY(name_check(whole, noun, error));
    memcpy(name, whole, NAME_SIZE);
    return SWARD_OK;
}

sward_status target_parse(const char *word, target target, char level[NAME_SIZE], char surface[NAME_SIZE],
                          sward_error *error)
{
    const char *slash = strchr(word, '/');
    if (slash && target == TARGET_LEVEL)
        return failure(error, SWARD_INVALID, "\"%.100s\" must name a level alone, with no slash", word);
    if (!slash && target == TARGET_SURFACE)
        return failure(error, SWARD_INVALID,
                       "\"%.100s\" must name a level and a surface in it, as in demo/hills", word);
    TRY(take_name(word, slash ? (size_t)(slash - word) : strlen(word), "level", level, error));
    *surface = '\0';
    return slash ? take_name(slash + 1, strlen(slash + 1), "surface", surface, error) : SWARD_OK;
}

json_t *json_from_word(const char *word)
{
    json_t *text = json_string(word);
    if (text)
        return text;
    sward_error printable;
    error_set(&printable, SWARD_OK, "%s", word);
    return json_string(printable.message);
}

sward_status request_argument(invocation *call, const char *name, json_t *value, sward_error *error)
{
    return json_object_set_new(call->request, name, value) == 0 ? SWARD_OK : out_of_memory(error);
}

json_t *request_settings(invocation *call)
{
    if (!json_object_get(call->request, "settings"))
        json_object_set_new(call->request, "settings", json_object());
    return json_object_get(call->request, "settings");
}

sward_status request_setting(invocation *call, const char *name, json_t *value, sward_error *error)
{
    return json_object_set_new(request_settings(call), name, value) == 0 ? SWARD_OK : out_of_memory(error);
}

static bool is_own_flag(const command *command, const flag *given)
{
    for (const flag *flag = command->flags; flag && flag->name; flag++)
        if (flag == given)
            return true;
    return false;
}

static bool names_file(const flag *flag)
{
    return flag->value && strcmp(flag->value, "FILE") == 0;
}

sward_status request_flags(invocation *call, entity_kind kind, sward_error *error)
{
    for (size_t i = 0; i < call->arguments.given_count; i++) {
        const flag *flag = call->arguments.given[i].flag;
        const char *value = call->arguments.given[i].value;
        if (!is_own_flag(call->command, flag) || names_file(flag))
            continue;

        /* --nodata is also a setting, but the importer must hear of it first. */
        const field *field =
            strcmp(flag->name, "nodata") == 0 ? NULL : field_find(entity_classes[kind]->fields, flag->name);
        double numbers[FIELD_MAX_NUMBERS];
        if (field && flag->value && field->type != FIELD_CHOICE && !text_equal_any_case(value, "none"))
            TRY(as_misuse(call,
                          arguments_numbers(&call->arguments, flag->name, field->count, numbers, error)));
        json_t *json = flag->value ? json_from_word(value) : json_true();
        TRY(field ? request_setting(call, flag->name, json, error)
                  : request_argument(call, flag->name, json, error));
    }
    return SWARD_OK;
}

sward_status request_assignments(invocation *call, size_t first, json_t *object, sward_error *error)
{
    for (size_t i = first; i < call->arguments.word_count; i++) {
        const char *word = call->arguments.words[i];
        const char *equals = strchr(word, '=');
        if (!equals || equals == word)
            return misuse(call, error, "\"%.100s\" is not of the form KEY=VALUE", word);
        char key[2 * NAME_SIZE];
        snprintf(key, sizeof key, "%.*s", (int)(equals - word), word);
        text_make_printable(key);
        if (json_object_get(object, key))
            return misuse(call, error, "%s is given twice", key);
        if (json_object_set_new(object, key, json_from_word(equals + 1)) != 0)
            return out_of_memory(error);
    }
    return SWARD_OK;
}

sward_status request_settings_from(invocation *call, entity_kind kind, size_t first_word, sward_error *error)
{
    TRY(request_flags(call, kind, error));
    if (first_word >= call->arguments.word_count)
        return SWARD_OK;
    TRY(request_assignments(call, first_word, request_settings(call), error));
    for (const flag *flag = call->command->flags; flag && flag->name; flag++)
        if (names_file(flag) && json_object_get(request_settings(call), flag->name))
            return misuse(call, error, "a file is not a setting; pass it as --%s FILE", flag->name);
    return SWARD_OK;
}

sward_status request_upload(invocation *call, const char *path, const char *name, json_t *uploads,
                            sward_error *error)
{
    json_t *upload;
    TRY(http_upload_file(call, path, &upload, error));
    const char *slash = strrchr(path, '/');
    json_object_set_new(upload, "name", json_from_word(name ? name : slash ? slash + 1 : path));
    return json_array_append_new(uploads, upload) == 0 ? SWARD_OK : out_of_memory(error);
}

sward_status request_file(invocation *call, const char *argument, const char *path, sward_error *error)
{
    if (!json_object_get(call->request, argument))
        json_object_set_new(call->request, argument, json_array());
    return request_upload(call, path, NULL, json_object_get(call->request, argument), error);
}

sward_status request_texture(invocation *call, const char *name, sward_error *error)
{
    const char *path = flag_value(call, name);
    if (path && strcmp(path, "none") == 0)
        return request_argument(call, name, json_false(), error);
    return path ? request_file(call, name, path, error) : SWARD_OK;
}

sward_status request_send(invocation *call, sward_error *error)
{
    if (*call->surface)
        TRY(request_argument(call, "surface", json_string(call->surface), error));
    return http_command(call, call->command->daemon_command, call->request, &call->reply, error);
}
