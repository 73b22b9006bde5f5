#include "options.h"

#include "base/array.h"
#include "base/text.h"
#include "document/json.h"

#include <errno.h>
#include <string.h>
#include <uv.h>

#define CONFIG_MAX_BYTES 65536

typedef enum option_type {
    OPTION_TEXT,
    OPTION_COUNT,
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
    {"threads", "N", OPTION_COUNT, AT(threads), 1, 256, "workers that place blades; one for each core by default"},
    {"cache-mb", "N", OPTION_COUNT, AT(cache_mb), 0, 1 << 20, "memory for placed chunks and patches; 192 by default"},
    {"tile-mb", "N", OPTION_COUNT, AT(tile_mb), 0, 1 << 20, "memory for heights and maps; 128 by default"},
    {"import-mb", "N", OPTION_COUNT, AT(import_mb), 64, 1 << 20, "memory for reading one file; 4096 by default"},
    {"import-seconds", "N", OPTION_COUNT, AT(import_seconds), 1, 86400, "time for reading one file; 120 by default"},
    {"bake-mb", "N", OPTION_COUNT, AT(bake_mb), 1, 1 << 30, "disk for bakes; 65536 by default"},
    {"download-mb", "N", OPTION_COUNT, AT(download_mb), 1, 1 << 20, "of bakes served a second while artists paint; 128 by default"},
    {"demo", NULL, OPTION_SWITCH, AT(demo), 0, 0, "generate the level \"demo\" if there is none"},
    {"version", NULL, OPTION_SWITCH, AT(version), 0, 0, "print the version"},
    {"help", NULL, OPTION_SWITCH, AT(help), 0, 0, "print this"},
    {"config", "FILE", OPTION_TEXT, 0, 0, 0, "a JSON object with any of the above as keys"},
};
/* clang-format on */

static const option_row *const config_row = &rows[COUNT_OF(rows) - 1];

void options_print_help(FILE *out)
{
    fputs(
        "Usage: swardd [FLAG ...]\n\nKeeps levels of grass, and serves them to artists and their tools.\n\n",
        out);
    for (const option_row *row = rows; row < rows + COUNT_OF(rows); row++)
        fprintf(out, "  --%s %-*s %s\n", row->name, 19 - (int)strlen(row->name), row->value ? row->value : "",
                row->help);
    fputs("\nSWARD_ISA=scalar|sse2|avx2|avx512|neon forces a placement kernel. SIGTERM saves and exits.\n"
          "\nExample:\n  swardd --data ~/grass --demo\n",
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

static sward_status set_option(options *options, const option_row *row, const json_t *value,
                               sward_error *error)
{
    void *member = (char *)options + row->offset;
    if (row->type == OPTION_SWITCH && json_is_boolean(value)) {
        *(bool *)member = json_is_true(value);
    } else if (row->type == OPTION_TEXT && json_is_string(value) && json_string_length(value) < PATH_MAX) {
        snprintf(member, PATH_MAX, "%s", json_string_value(value));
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

/* Flags become an object like the one in a file. */
static sward_status collect_flags(int count, char **values, json_t *flags, sward_error *error)
{
    for (int at = 0; at < count; at++) {
        const char *flag = strcmp(values[at], "-h") == 0 ? "--help" : values[at];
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
        if (json_object_set_new(flags, name, value) != 0)
            return out_of_memory(error);
    }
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
                                .download_mb = 128};
    json_t *flags = json_object();
    sward_status status = collect_flags(count, values, flags, error);
    const char *config = json_string_value(json_object_get(flags, config_row->name));
    if (status == SWARD_OK && config)
        status = read_config(options, config, error);
    if (status == SWARD_OK)
        status = set_options(options, flags, error);
    json_decref(flags);
    return status;
}
