/* What the command line of `sward render` asks for. */
#ifndef SWARD_VIEWER_REQUEST_H
#define SWARD_VIEWER_REQUEST_H

#include "apps/arguments/arguments.h"
#include "sward/render.h"

typedef struct request {
    bool wants_help, wants_json; /* known even if the rest is refused */
    const char *level, *path;
    const char *server, *token, *artist;
    bool has_camera;
    sward_frame frame;
} request;

/* By sward_pass, then NULL. */
extern const char *const pass_names[];

/* Every failure is wrong usage. */
sward_status request_parse(int count, char **values, request *request, sward_error *error);

void request_print_help(void);

#endif
