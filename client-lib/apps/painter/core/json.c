#include "apps/painter/core/json.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void put_format(buffer *out, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= (int)sizeof text)
        out->failed = true;
    else
        put_bytes(out, text, (size_t)length);
}

void put_json_string(buffer *out, const char *text)
{
    put_u8(out, '"');
    for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++) {
        if (*byte < ' ' || *byte == '"' || *byte == '\\')
            put_format(out, "\\u%04x", *byte);
        else
            put_u8(out, *byte);
    }
    put_u8(out, '"');
}

void put_json_numbers(buffer *out, const double *numbers, size_t count)
{
    put_u8(out, '[');
    for (size_t i = 0; i < count; i++) {
        put_json_comma(out);
        if (isfinite(numbers[i]))
            put_format(out, "%.17g", numbers[i]);
        else
            put_format(out, "null");
    }
    put_u8(out, ']');
}

void put_json_comma(buffer *out)
{
    if (out->size > 0 && out->data[out->size - 1] != '[' && out->data[out->size - 1] != '{')
        put_u8(out, ',');
}
