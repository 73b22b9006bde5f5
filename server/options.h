/* What swardd was asked to do. */
#ifndef SWARD_OPTIONS_H
#define SWARD_OPTIONS_H

#include "base/text.h"

#include <limits.h>
#include <stdio.h>

typedef struct options options;

/* Work on the data folder, in place of serving it. */
typedef sward_status chore(const options *options, sward_error *error);

typedef struct name_list {
    size_t count;
    char each[64][NAME_SIZE];
} name_list;

/* A text is empty if it was not given. */
struct options {
    chore *chore; /* NULL to serve */
    const char *operand;

    char data[PATH_MAX], listen[PATH_MAX], public_url[PATH_MAX], tls_cert[PATH_MAX], tls_key[PATH_MAX];
    char painter[PATH_MAX];
    unsigned history, threads, cache_mb, tile_mb, import_mb, import_seconds, bake_mb, download_mb;
    unsigned connections, address_connections, request_rate, patience_seconds;
    bool demo, help, version;

    char role[PATH_MAX];
    name_list levels;
    bool json;
};

/* Flags win over the file that --config names, and that over the defaults. */
sward_status options_parse(int count, char **values, options *options, sward_error *error);
void options_print_help(FILE *out);

#endif
