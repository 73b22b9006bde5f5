#include "importer/report.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

report report_create(void)
{
    json_t *json = json_pack("{s[] s[] s[]}", "layers", "warnings", "guesses");
    return (report){.json = json, .failed = !json};
}

void report_free(report *report)
{
    json_decref(report->json);
    report->json = NULL;
}

void report_set(report *report, const char *key, json_t *value)
{
    if (json_object_set_new(report->json, key, value) != 0)
        report->failed = true;
}

static void append(report *report, const char *list, json_t *value)
{
    if (json_array_append_new(json_object_get(report->json, list), value) != 0)
        report->failed = true;
}

void report_file(report *report, const char *format, plane_size size)
{
    report_set(report, "format", json_string(format));
    report_set(report, "width", json_integer(size.width));
    report_set(report, "height", json_integer(size.height));
}

void report_layer(report *report, sward_channel channel, layer_shape shape)
{
    append(report, "layers",
           json_pack("{si si si ss si}", "channel", (int)channel, "width", shape.width, "height",
                     shape.height, "type", sample_type_names[shape.type], "fill", shape.fill));
}

PRINTF_LIKE(3, 0) static void say(report *report, const char *list, const char *format, va_list arguments)
{
    char sentence[512] = "";
    const int used = report->subject ? snprintf(sentence, sizeof sentence, "%.160s: ", report->subject) : 0;
    vsnprintf(sentence + used, sizeof sentence - (size_t)used, format, arguments);
    text_make_printable(sentence);
    append(report, list, json_string(sentence));
}

void report_warning(report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(report, "warnings", format, arguments);
    va_end(arguments);
}

void report_guess(report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(report, "guesses", format, arguments);
    va_end(arguments);
}
