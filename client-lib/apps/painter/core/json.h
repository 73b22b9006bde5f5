/* Writing the JSON that the page reads. */
#ifndef SWARD_PAINTER_JSON_H
#define SWARD_PAINTER_JSON_H

#include "base/bytes.h"
#include "base/error.h"

/* For short pieces that hold no user's text. */
void put_format(buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);

void put_json_string(buffer *out, const char *text);

/* A list, with null for any that is not finite. */
void put_json_numbers(buffer *out, const double *numbers, size_t count);

/* Unless a list or an object has just been opened, or nothing is written yet. */
void put_json_comma(buffer *out);

static inline const char *json_switch(bool on)
{
    return on ? "true" : "false";
}

#endif
