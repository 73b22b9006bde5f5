#include "apps/arguments/arguments.h"

#include "base/number.h"
#include "base/text.h"
#include "sward/link.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const flag client_flags[] = {
    {"server", "URL", "the daemon; or SWARD_SERVER; " SWARD_DEFAULT_SERVER " by default", 0},
    {"token", "TOKEN", "sent to the daemon as a bearer token; or SWARD_TOKEN", 0},
    {"ca-file", "FILE", "the authorities to trust for https, not the system's; or SWARD_CA_FILE", 0},
    {"as", "NAME", "the artist; the login name by default", 0},
    {"json", NULL, "print the result as JSON", 0},
    {"help", NULL, "print this", 'h'},
    {0},
};

static bool looks_like_flag(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && !strchr("0123456789.", word[1]);
}

static sward_status find_flag(const flag *const *tables, const char *word, const flag **found,
                              sward_error *error)
{
    const bool spelled_out = word[1] == '-';
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 1 + spelled_out, "="), word + 1 + spelled_out);
    suggestion nearest = {.word = name};
    for (; *tables; tables++) {
        for (*found = *tables; (*found)->name; (*found)++) {
            if (spelled_out ? strcmp((*found)->name, name) == 0
                            : name[0] && name[0] == (*found)->letter && !name[1])
                return SWARD_OK;
            suggestion_offer(&nearest, (*found)->name);
        }
    }
    if (nearest.best)
        return failure(error, SWARD_INVALID, "there is no flag %.64s here; did you mean --%s?", word,
                       nearest.best);
    return failure(error, SWARD_INVALID, "there is no flag %.64s here", word);
}

/* Reads the flag at `values[*at]`, and moves `*at` to its value if that is the next argument. */
static sward_status take_flag(int count, char **values, int *at, const flag *const *tables, arguments *parsed,
                              sward_error *error)
{
    const flag *flag;
    TRY(find_flag(tables, values[*at], &flag, error));
    const char *equals = strchr(values[*at], '=');
    if (!flag->value && equals)
        return failure(error, SWARD_INVALID, "--%s takes no value", flag->name);
    if (flag->value && !equals && *at + 1 == count)
        return failure(error, SWARD_INVALID, "--%s needs %s", flag->name, flag->value);
    const char *value = !flag->value ? "" : equals ? equals + 1 : values[++*at];
    if (arguments_value(parsed, flag->name) || parsed->given_count == ARGUMENTS_MAX_FLAGS)
        return failure(error, SWARD_INVALID, "--%s is given twice", flag->name);
    parsed->given[parsed->given_count].flag = flag;
    parsed->given[parsed->given_count++].value = value;
    return SWARD_OK;
}

sward_status arguments_parse(int count, char **values, const flag *const *tables, arguments *parsed,
                             sward_error *error)
{
    *parsed = (arguments){.words = values};
    sward_status status = SWARD_OK;
    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        if (flags_ended || !looks_like_flag(values[at])) {
            values[parsed->word_count++] = values[at];
        } else if (strcmp(values[at], "--") == 0) {
            flags_ended = true;
        } else {
            const sward_status taken =
                take_flag(count, values, &at, tables, parsed, status == SWARD_OK ? error : NULL);
            status = status == SWARD_OK ? taken : status;
        }
    }
    return status;
}

const char *arguments_value(const arguments *arguments, const char *name)
{
    for (size_t i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].flag->name, name) == 0)
            return arguments->given[i].value;
    return NULL;
}

sward_status arguments_numbers(const arguments *arguments, const char *name, size_t count, double *numbers,
                               sward_error *error)
{
    const char *value = arguments_value(arguments, name);
    char what[NAME_SIZE];
    snprintf(what, sizeof what, "--%s", name);
    return value ? numbers_parse(value, what, count, numbers, error) : SWARD_OK;
}

void flags_print(FILE *out, const flag *flags)
{
    for (; flags->name; flags++) {
        char letter[8] = "";
        char spelling[80];
        if (flags->letter)
            snprintf(letter, sizeof letter, "-%c, ", flags->letter);
        snprintf(spelling, sizeof spelling, "%s--%s %s", letter, flags->name,
                 flags->value ? flags->value : "");
        fprintf(out, "  %-28s %s\n", spelling, flags->help);
    }
}

static const char *flag_or_environment(const arguments *arguments, const char *name, const char *variable)
{
    const char *given = arguments_value(arguments, name);
    const char *inherited = getenv(variable);
    return given ? given : inherited && *inherited ? inherited : NULL;
}

const char *arguments_server(const arguments *arguments)
{
    const char *server = flag_or_environment(arguments, "server", "SWARD_SERVER");
    return server ? server : SWARD_DEFAULT_SERVER;
}

const char *arguments_token(const arguments *arguments)
{
    return flag_or_environment(arguments, "token", "SWARD_TOKEN");
}

const char *arguments_ca_file(const arguments *arguments)
{
    return flag_or_environment(arguments, "ca-file", "SWARD_CA_FILE");
}

const char *arguments_artist(const arguments *arguments)
{
    const char *given = arguments_value(arguments, "as");
    const struct passwd *account = given ? NULL : getpwuid(getuid());
    return given                                                                 ? given
           : account && name_check(account->pw_name, "artist", NULL) == SWARD_OK ? account->pw_name
                                                                                 : "anonymous";
}
