/* How the daemon was asked to run. */
#ifndef SWARD_OPTIONS_H
#define SWARD_OPTIONS_H

#include "base/error.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct options {
    char data[PATH_MAX];
    char listen[PATH_MAX];
    unsigned threads, cache_mb, tile_mb, import_mb, import_seconds, bake_mb, download_mb;
    bool demo, help, version;
} options;

/* Flags win over the file that --config names, and that over the defaults. */
sward_status options_parse(int count, char **values, options *options, sward_error *error);
void options_print_help(FILE *out);

#endif
