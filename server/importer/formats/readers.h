/* One reader for each format. Each fills an empty image, top row first, which the caller frees whether or not
 * it succeeds. */
#ifndef SWARD_IMPORTER_READERS_H
#define SWARD_IMPORTER_READERS_H

#include "importer/report.h"
#include "importer/request.h"

#include <stdio.h>

typedef struct source {
    const char *extension; /* without its dot; "" if the name has none */
    raw_hints hints;
    FILE *stream; /* at its start, for the readers that stream */
    buffer bytes; /* the whole file, for the others, which may change it or take it over */
} source;

typedef sward_status format_reader(source *source, image *image, report *report, sward_error *error);

/* From `stream`. */
format_reader read_png;
format_reader read_tiff;

/* From `bytes` alone, so a fuzzer can call them with a source that is otherwise zeroed but for `extension`.
 */
format_reader read_ascii_grid;
format_reader read_exr;
format_reader read_hgt;
format_reader read_jpeg;
format_reader read_raw;
format_reader read_tga;

/* Whether a file that starts with `head` starts with a key of an ASCII grid's header. */
bool is_ascii_grid(span head);

#define damaged_file(error, format, cause)                                                             \
    failure((error), SWARD_MALFORMED, "this %s is cut short or damaged (%s); export or copy it again", \
            (format), (cause))

#endif
