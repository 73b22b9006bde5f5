/* Text files that the build compiled in. */
#ifndef SWARD_BASE_EMBEDDED_H
#define SWARD_BASE_EMBEDDED_H

#include <string.h>

/* An array of these ends with a NULL name. */
typedef struct embedded_file {
    const char *name; /* without its folder */
    const char *text;
} embedded_file;

/* NULL if there is no such file. */
static inline const char *embedded_text(const embedded_file *files, const char *name)
{
    while (files->name && strcmp(files->name, name) != 0)
        files++;
    return files->text;
}

#endif
