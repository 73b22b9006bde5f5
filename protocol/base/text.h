/* Text that users supply: names, and guesses at what they meant. */
#ifndef SWARD_BASE_TEXT_H
#define SWARD_BASE_TEXT_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

#define NAME_MAX_BYTES 96
#define NAME_SIZE (NAME_MAX_BYTES + 1)

/* Replaces control characters and bytes that are not UTF-8 with '?'. */
void text_make_printable(char *text);

/* Compares ASCII letters without regard to case or locale. */
bool text_equal_any_case(const char *a, const char *b);

/* A name is printable UTF-8 of 1 to NAME_MAX_BYTES bytes, with no slash of either kind, no leading dot and
 * no space at either end. `noun` says in the error what is being named. */
sward_status name_check(const char *name, const char *noun, sward_error *error);

/* Finds the known word nearest to one that was not recognised: set `word`, then offer each known one. */
typedef struct suggestion {
    const char *word;
    const char *best; /* NULL while none is near enough */
    size_t distance;
    char phrase[NAME_SIZE + 24];
} suggestion;

void suggestion_offer(suggestion *suggestion, const char *known);

/* `; did you mean "BEST"?`, or "" if nothing was near. */
const char *suggestion_phrase(suggestion *suggestion);

/* Sets `*index` to the place of `word`, in any letter case, in the NULL-terminated `choices`. */
sward_status choice_find(const char *const *choices, const char *word, const char *noun, unsigned *index,
                         sward_error *error);

#endif
