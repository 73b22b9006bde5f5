/* What the command line of `sward render` or `sward view` asks for. */
#ifndef SWARD_VIEWER_REQUEST_H
#define SWARD_VIEWER_REQUEST_H

#include "apps/arguments/arguments.h"
#include "sward/render.h"

typedef enum purpose {
    PURPOSE_RENDER,
    PURPOSE_VIEW
} purpose;

typedef struct request {
    const char *subject; /* a level's name, or a folder */
    const char *server, *token, *ca_file, *artist;
    sward_frame frame;
    sward_pass_type pass;
    double beats_per_minute; /* 0 for no beat */
    bool is_folder, has_camera;
    bool wants_help, wants_json; /* known even if the rest is refused */

    /* For `sward render`. */
    const char *path;
    double lantern[3], trail[4];
    bool has_torch, has_lantern, has_trail;

    /* For `sward view`. */
    bool walks, stomps, is_still;
} request;

/* By sward_pass_type, then NULL. */
extern const char *const pass_names[];

/* Every failure is wrong usage. */
sward_status request_parse(purpose purpose, int count, char **values, request *request, sward_error *error);

/* Gives a frame the beat that was asked for, as of its time. */
void request_keep_beat(const request *request, sward_frame *frame);

void request_print_help(purpose purpose);

#endif
