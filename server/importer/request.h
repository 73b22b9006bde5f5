/* The request: what the daemon asks for. docs/importing.md describes its JSON. */
#ifndef SWARD_IMPORTER_REQUEST_H
#define SWARD_IMPORTER_REQUEST_H

#include "importer/image.h"
#include "sward/brush.h"

#include <jansson.h>

#define GROUND_LAYER_COUNT (SWARD_CHANNEL_COUNT - SWARD_CHANNEL_GROUND_0)
#define GROUND_MAX_FILES (GROUND_LAYER_COUNT / COMPONENT_COUNT)
#define REQUEST_MAX_FILES 64

typedef enum import_kind {
    IMPORT_HEIGHTS,
    IMPORT_CONTROL,
    IMPORT_PRESETS,
    IMPORT_GROUND,
    IMPORT_RESAMPLE,
    IMPORT_PLANT_MESH,
    IMPORT_PLANT_TEXTURE,
    IMPORT_MESH,
    IMPORT_MESH_TEXTURE
} import_kind;

typedef struct input_file {
    const char *path;
    const char *name; /* as the user knows it */
} input_file;

/* One of a few words, or none. */
typedef struct choice {
    bool given;
    unsigned value;
} choice;

typedef enum byte_order {
    LITTLE_END_FIRST,
    BIG_END_FIRST
} byte_order;

/* What the user said about a file without a header. Zeroed is nothing. */
typedef struct raw_hints {
    plane_size size;
    choice type;  /* a sample_type */
    choice order; /* a byte_order */
} raw_hints;

/* The geometry that a mesh had until now, and what is painted on it. */
typedef struct former_pack {
    const char *path; /* NULL if there is none */
    uint64_t bytes;   /* of the geometry */
    double scale[3];
    choice fills[SWARD_CHANNEL_COUNT]; /* given for each layer that it has */
} former_pack;

/* Its texts are borrowed from the JSON that it was read from. */
typedef struct import_request {
    import_kind kind;
    input_file files[REQUEST_MAX_FILES];
    size_t file_count;
    const char *pack;
    bool flip_rows;
    uint64_t memory_limit, seconds; /* 0 is no limit */

    raw_hints raw;
    bool has_range, has_nodata;
    double nodata;

    choice channel; /* a sward_channel of the control map */
    choice from;    /* a component */
    bool invert;
    plane_size resample;
    choice density_fill; /* a byte */

    uint32_t living, dead; /* a bit for each ground layer */
    bool wants_dryness;
    plane_size dryness_size;

    layer_shape layers[SWARD_CHANNEL_COUNT]; /* of the pack to resample */

    double scale[3], texel_m;
    bool exact;
    former_pack former;
} import_request;

sward_status import_request_parse(json_t *json, import_request *request, sward_error *error);

/* What to do about a file that takes too much time or memory. */
const char *import_request_advice(const import_request *request);

#endif
