/* Numbers as people type them. */
#ifndef SWARD_BASE_NUMBER_H
#define SWARD_BASE_NUMBER_H

#include "base/error.h"

#include <stddef.h>

/* Reads exactly `count` finite decimal numbers with commas between them, whatever the locale. `what` names
 * them in the error. */
sward_status numbers_parse(const char *text, const char *what, size_t count, double *numbers,
                           sward_error *error);

/* How many numbers `text` would have to hold. */
size_t numbers_count(const char *text);

#endif
