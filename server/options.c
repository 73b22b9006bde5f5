#include "options.h"

#include "base/array.h"
#include "base/text.h"
#include "document/json.h"
#include "upkeep/upkeep.h"

#include <errno.h>
#include <string.h>
#include <uv.h>

#define CONFIG_MAX_BYTES 65536
#define URL_MAX_BYTES 200
#define MOST_WORDS 3

typedef enum option_type {
    OPTION_TEXT,
    OPTION_COUNT,
    OPTION_NAMES, /* a flag that may be repeated */
    OPTION_SWITCH
} option_type;

typedef struct option_row {
    const char *name, *value;
    option_type type;
    size_t offset;
    unsigned low, high;
    const char *help;
} option_row;

#define AT(member) offsetof(options, member)

/* clang-format off */
static const option_row rows[] = {
    {"data", "DIR", OPTION_TEXT, AT(data), 0, 0, "where levels are kept; sward-data by default"},
    {"listen", "HOST:PORT", OPTION_TEXT, AT(listen), 0, 0, "127.0.0.1:7420 by default; port 0 takes a free one"},
    {"tls-cert", "FILE", OPTION_TEXT, AT(tls_cert), 0, 0, "serve HTTPS with this PEM certificate and its chain"},
    {"tls-key", "FILE", OPTION_TEXT, AT(tls_key), 0, 0, "and this PEM key"},
    {"public-url", "URL", OPTION_TEXT, AT(public_url), 0, 0, "where others reach the daemon, as through a proxy; needs tokens"},
    {"painter", "DIR", OPTION_TEXT, AT(painter), 0, 0, "the painter's built files; ../share/sward/painter from swardd by default"},
    {"threads", "N", OPTION_COUNT, AT(threads), 1, 256, "workers that place blades; one for each core by default"},
    {"cache-mb", "N", OPTION_COUNT, AT(cache_mb), 0, 1 << 20, "memory for placed chunks and patches; 192 by default"},
    {"tile-mb", "N", OPTION_COUNT, AT(tile_mb), 0, 1 << 20, "memory for heights and maps; 128 by default"},
    {"import-mb", "N", OPTION_COUNT, AT(import_mb), 64, 1 << 20, "memory for reading one file; 4096 by default"},
    {"import-seconds", "N", OPTION_COUNT, AT(import_seconds), 1, 86400, "time for reading one file; 120 by default"},
    {"history", "N", OPTION_COUNT, AT(history), 100, 10000000, "how many of a level's actions undo reaches back; 20000 by default"},
    {"bake-mb", "N", OPTION_COUNT, AT(bake_mb), 1, 1 << 30, "disk for bakes; 65536 by default"},
    {"download-mb", "N", OPTION_COUNT, AT(download_mb), 1, 1 << 20, "of bakes served a second while artists paint; 128 by default"},
    {"connections", "N", OPTION_COUNT, AT(connections), 1, 65536, "open at once; 4096 by default"},
    {"address-connections", "N", OPTION_COUNT, AT(address_connections), 1, 65536, "of those, from one address; 1024 by default"},
    {"request-rate", "N", OPTION_COUNT, AT(request_rate), 1, 1 << 20, "HTTP requests a second from one client; 1000 by default"},
    {"patience-seconds", "N", OPTION_COUNT, AT(patience_seconds), 1, 3600, "with a client that is silent; 30 by default"},
    {"demo", NULL, OPTION_SWITCH, AT(demo), 0, 0, "generate the level \"demo\" if there is none"},
    {"role", "ROLE", OPTION_TEXT, AT(role), 0, 0, "of a new token: viewer, builder, painter or admin; admin for the first, then painter"},
    {"level", "L", OPTION_NAMES, AT(levels), 0, 0, "that a new token is for, and may be repeated; all by default"},
    {"json", NULL, OPTION_SWITCH, AT(json), 0, 0, "print tokens as JSON"},
    {"version", NULL, OPTION_SWITCH, AT(version), 0, 0, "print the version"},
    {"help", NULL, OPTION_SWITCH, AT(help), 0, 0, "print this"},
    {"config", "FILE", OPTION_TEXT, 0, 0, 0, "a JSON object with any of the above as keys"},
};

static const struct chore_row {
    const char *name, *operand;
    chore *run;
    const char *help;
} chores[] = {
    {"token create", "NAME", upkeep_token_create, "make a token; once there is one, every client needs one"},
    {"token list", NULL, upkeep_token_list, "show the tokens' names, roles and levels"},
    {"token revoke", "NAME", upkeep_token_revoke, "end a token, and drop its connections"},
    {"backup", "DIR", upkeep_backup, "copy levels, tokens, and tagged and pinned bakes to a new folder"},
    {"restore", "DIR", upkeep_restore, "copy a backup to --data, which must have no data, and check it"},
    {"check", NULL, upkeep_check, "read all the data, replay the journals, and report any damage"},
};
/* clang-format on */

static const option_row *const config_row = &rows[COUNT_OF(rows) - 1];

static void print_row(FILE *out, const char *dashes, const char *name, const char *value, const char *help)
{
    fprintf(out, "  %s%s %-*s %s\n", dashes, name, 23 - (int)(strlen(dashes) + strlen(name)),
            value ? value : "", help);
}

void options_print_help(FILE *out)
{
    fputs("Usage: swardd [COMMAND] [FLAG ...]\n\nKeeps levels of grass, and serves them to artists and their "
          "tools.\nA command works on --data instead, and a daemon may be running there meanwhile.\n\n",
          out);
    for (const struct chore_row *row = chores; row < chores + COUNT_OF(chores); row++)
        print_row(out, "", row->name, row->operand, row->help);
    fputc('\n', out);
    for (const option_row *row = rows; row < rows + COUNT_OF(rows); row++)
        print_row(out, "--", row->name, row->value, row->help);
    fputs(
        "\nSWARD_ISA=scalar|sse2|avx2|avx512|neon forces a placement kernel. SIGTERM saves and exits.\n"
        "SIGHUP reads --tls-cert and --tls-key again.\n"
        "\nExamples:\n  swardd --data ~/grass --demo\n  swardd token create Ana --role admin --data ~/grass\n"
        "  swardd backup /backups/monday --data ~/grass\n",
        out);
}

static sward_status find_row(const char *name, const option_row **row, sward_error *error)
{
    suggestion nearest = {.word = name};
    for (*row = rows; *row < rows + COUNT_OF(rows); (*row)++) {
        if (strcmp((*row)->name, name) == 0)
            return SWARD_OK;
        suggestion_offer(&nearest, (*row)->name);
    }
    return failure(error, SWARD_INVALID, "there is no option \"%.64s\"%s", name, suggestion_phrase(&nearest));
}

static sward_status set_names(name_list *list, const option_row *row, const json_t *names, sward_error *error)
{
    if (json_array_size(names) > COUNT_OF(list->each))
        return failure(error, SWARD_TOO_LARGE, "--%s may be given at most %zu times", row->name,
                       COUNT_OF(list->each));
    for (list->count = 0; list->count < json_array_size(names); list->count++) {
        const char *name = json_string_value(json_array_get(names, list->count));
        TRY(name_check(name ? name : "", row->name, error));
        snprintf(list->each[list->count], NAME_SIZE, "%s", name);
    }
    return SWARD_OK;
}

static sward_status set_option(options *options, const option_row *row, const json_t *value,
                               sward_error *error)
{
    void *member = (char *)options + row->offset;
    if (row->type == OPTION_SWITCH && json_is_boolean(value)) {
        *(bool *)member = json_is_true(value);
    } else if (row->type == OPTION_TEXT && json_is_string(value) && json_string_length(value) < PATH_MAX) {
        snprintf(member, PATH_MAX, "%s", json_string_value(value));
    } else if (row->type == OPTION_NAMES && json_is_array(value)) {
        return set_names(member, row, value, error);
    } else if (row->type == OPTION_COUNT) {
        double number;
        TRY(json_to_numbers(value, row->name, 1, &number, error));
        if (number < row->low || number > row->high || number != (unsigned)number)
            return failure(error, SWARD_INVALID, "%s must be a whole number from %u to %u", row->name,
                           row->low, row->high);
        *(unsigned *)member = (unsigned)number;
    } else {
        return failure(error, SWARD_INVALID, "%s must be %s", row->name,
                       row->value ? row->value : "true or false");
    }
    return SWARD_OK;
}

static sward_status set_options(options *options, json_t *object, sward_error *error)
{
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        const option_row *row;
        TRY(find_row(name, &row, error));
        if (row != config_row)
            TRY(set_option(options, row, value, error));
    }
    return SWARD_OK;
}

static sward_status read_config(options *options, const char *path, sward_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return failure(error, SWARD_IO, "cannot read %s: %s", path, strerror(errno));
    uint8_t text[CONFIG_MAX_BYTES];
    const size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    if (size == sizeof text)
        return failure(error, SWARD_TOO_LARGE, "%s is past the limit of %d bytes", path, CONFIG_MAX_BYTES);

    json_t *object;
    TRY(json_parse((span){text, size}, path, &object, error));
    sward_error cause = {SWARD_INVALID, "it must be a JSON object"};
    const bool good = json_is_object(object) && set_options(options, object, &cause) == SWARD_OK;
    json_decref(object);
    return good ? SWARD_OK : failure(error, cause.status, "%s: %s", path, cause.message);
}

typedef struct word_list {
    size_t count;
    const char *each[MOST_WORDS];
} word_list;

static int add_flag(json_t *flags, const option_row *row, json_t *value)
{
    if (row->type != OPTION_NAMES)
        return json_object_set_new(flags, row->name, value);
    if (!json_object_get(flags, row->name))
        json_object_set_new(flags, row->name, json_array());
    return json_array_append_new(json_object_get(flags, row->name), value);
}

/* Flags become an object like the one in a file. */
static sward_status collect_flags(int count, char **values, json_t *flags, word_list *words,
                                  sward_error *error)
{
    for (int at = 0; at < count; at++) {
        const char *flag = strcmp(values[at], "-h") == 0 ? "--help" : values[at];
        if (flag[0] != '-' && words->count < MOST_WORDS) {
            words->each[words->count++] = flag;
            continue;
        }
        if (strncmp(flag, "--", 2) != 0)
            return failure(error, SWARD_INVALID, "\"%.64s\" is not a flag", flag);
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(flag + 2, "="), flag + 2);
        const option_row *row;
        TRY(find_row(name, &row, error));
        const char *equals = strchr(flag, '=');
        if (row->value && !equals && at + 1 == count)
            return failure(error, SWARD_INVALID, "--%s needs %s", name, row->value);
        json_t *value = equals       ? json_string_nocheck(equals + 1)
                        : row->value ? json_string_nocheck(values[++at])
                                     : json_true();
        if (add_flag(flags, row, value) != 0)
            return out_of_memory(error);
    }
    return SWARD_OK;
}

static sward_status find_chore(options *options, const word_list *words, sward_error *error)
{
    const size_t used = words->count > 1 && strcmp(words->each[0], "token") == 0 ? 2 : 1;
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s%s", words->each[0], used > 1 ? " " : "",
             used > 1 ? words->each[1] : "");
    suggestion nearest = {.word = name};
    for (const struct chore_row *row = chores; row < chores + COUNT_OF(chores); row++) {
        suggestion_offer(&nearest, row->name);
        if (strcmp(row->name, name) != 0)
            continue;
        if (words->count != used + (row->operand != NULL))
            return failure(error, SWARD_INVALID, "%s takes %s", name,
                           row->operand ? row->operand : "only flags");
        options->chore = row->run;
        options->operand = row->operand ? words->each[used] : NULL;
        return SWARD_OK;
    }
    return failure(error, SWARD_INVALID, "there is no command \"%s\"%s", name, suggestion_phrase(&nearest));
}

static sward_status check_together(options *options, sward_error *error)
{
    char *url = options->public_url;
    const size_t length = strlen(url);
    if (!*options->tls_cert != !*options->tls_key)
        return failure(error, SWARD_INVALID, "--tls-cert and --tls-key go together");
    if ((*options->role || options->levels.count > 0) && options->chore != upkeep_token_create)
        return failure(error, SWARD_INVALID, "--role and --level are for \"swardd token create\"");
    if (length > 0 && ((strncmp(url, "http://", 7) != 0 && strncmp(url, "https://", 8) != 0) ||
                       length > URL_MAX_BYTES || strpbrk(url, "#? ")))
        return failure(error, SWARD_INVALID,
                       "--public-url must be like https://grass.example.com, in at most %d bytes",
                       URL_MAX_BYTES);
    text_make_printable(url);
    if (length > 0 && url[length - 1] == '/')
        url[length - 1] = '\0';
    return SWARD_OK;
}

sward_status options_parse(int count, char **values, options *options, sward_error *error)
{
    *options = (struct options){.data = "sward-data",
                                .listen = "127.0.0.1:7420",
                                .threads = uv_available_parallelism(),
                                .cache_mb = 192,
                                .tile_mb = 128,
                                .import_mb = 4096,
                                .import_seconds = 120,
                                .bake_mb = 65536,
                                .download_mb = 128,
                                .connections = 4096,
                                .address_connections = 1024,
                                .request_rate = 1000,
                                .patience_seconds = 30};
    json_t *flags = json_object();
    word_list words = {0};
    sward_status status = collect_flags(count, values, flags, &words, error);
    const char *config = json_string_value(json_object_get(flags, config_row->name));
    if (status == SWARD_OK && config)
        status = read_config(options, config, error);
    if (status == SWARD_OK)
        status = set_options(options, flags, error);
    json_decref(flags);
    if (status != SWARD_OK || options->help)
        return status;
    if (words.count > 0)
        TRY(find_chore(options, &words, error));
    return check_together(options, error);
}
