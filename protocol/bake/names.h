/* The names of a bake's files. */
#ifndef SWARD_BAKE_NAMES_H
#define SWARD_BAKE_NAMES_H

#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define MANIFEST_NAME "bake.manifest"
#define LEVEL_FILE_NAME "level.swardlevel"
#define LEVEL_FOLDER_NAME "level"

/* These follow the name of a surface. */
#define METADATA_SUFFIX ".json"
#define PAYLOAD_SUFFIX ".swardbake"
#define HEAD_SUFFIX ".swardhashes" /* a payload's head alone, for a game that ships only the inputs */

typedef struct bake_name {
    char text[NAME_SIZE + 32];
} bake_name;

static inline bake_name bake_name_of(const char *surface, const char *suffix)
{
    bake_name name;
    snprintf(name.text, sizeof name.text, "%s%s", surface, suffix);
    return name;
}

/* Whether `name` is a sound name of a surface and then `suffix`, and so is safe as a path in a folder. */
static inline bool bake_name_split(const char *name, const char *suffix, char surface[NAME_SIZE])
{
    const size_t length = strlen(name), tail = strlen(suffix);
    if (length <= tail || length - tail > NAME_MAX_BYTES || strcmp(name + length - tail, suffix) != 0)
        return false;
    memcpy(surface, name, length - tail);
    surface[length - tail] = '\0';
    return name_check(surface, "surface", NULL) == SWARD_OK;
}

#endif
