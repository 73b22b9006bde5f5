/* The command line of a program. Flags may come anywhere, as --name VALUE or --name=VALUE, until "--". A word
 * such as -3,4 is not a flag. base/number.h reads the numbers in values. */
#ifndef SWARD_APPS_ARGUMENTS_H
#define SWARD_APPS_ARGUMENTS_H

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

#define EXIT_USAGE 2

/* A table of these ends with a NULL name. */
typedef struct flag {
    const char *name;  /* without dashes */
    const char *value; /* what help calls its value; NULL for a switch */
    const char *help;
    char letter; /* for -x; or 0 */
} flag;

/* --server, --token, --ca-file, --as, --json and --help. */
extern const flag client_flags[];

#define ARGUMENTS_MAX_FLAGS 48

typedef struct arguments {
    char **words; /* all that is not a flag */
    size_t word_count;
    struct {
        const flag *flag;
        const char *value;
    } given[ARGUMENTS_MAX_FLAGS];
    size_t given_count;
} arguments;

/* Reads `count` arguments against a NULL-terminated list of tables. Moves the words to the front of `values`.
 * After a failure, the flags that were understood can still be looked up. */
sward_status arguments_parse(int count, char **values, const flag *const *tables, arguments *parsed,
                             sward_error *error);

/* NULL if the flag was not given; "" for a switch that was. */
const char *arguments_value(const arguments *arguments, const char *name);

/* Leaves `numbers` alone if the flag was not given. */
sward_status arguments_numbers(const arguments *arguments, const char *name, size_t count, double *numbers,
                               sward_error *error);

void flags_print(FILE *out, const flag *flags);

/* From client_flags, or else the environment, or else the defaults. The token and the file may be NULL. */
const char *arguments_server(const arguments *arguments);
const char *arguments_token(const arguments *arguments);
const char *arguments_ca_file(const arguments *arguments);
const char *arguments_artist(const arguments *arguments);

#endif
