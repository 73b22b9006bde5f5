/* The report: the JSON object that tells the daemon what is in the pack, and the user what to check. */
#ifndef SWARD_IMPORTER_REPORT_H
#define SWARD_IMPORTER_REPORT_H

#include "importer/plane.h"
#include "sward/brush.h"

#include <jansson.h>

/* Like a buffer, it remembers a failure, so a run of calls needs one check at its end. */
typedef struct report {
    json_t *json;
    const char *subject; /* the user's name for the file in hand, or NULL; it starts every sentence */
    bool failed;         /* memory ran out */
} report;

report report_create(void);
void report_free(report *report);

/* Takes over `value`, which may be the NULL of a failed allocation. */
void report_set(report *report, const char *key, json_t *value);

void report_file(report *report, const char *format, plane_size size);
void report_layer(report *report, sward_channel channel, layer_shape shape);

/* Something was imported as it is, and may not be what the user meant. */
void report_warning(report *report, const char *format, ...) PRINTF_LIKE(2, 3);

/* Something was decided for the user. The sentence names the flag that overrides it. */
void report_guess(report *report, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
