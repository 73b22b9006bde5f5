/* What `sward render` and `sward view` print at their end. */
#ifndef SWARD_VIEWER_OUTCOME_H
#define SWARD_VIEWER_OUTCOME_H

#include "apps/viewer/request.h"

#include <jansson.h>

/* Prints `object`, which it takes over, with the camera and the counters added. */
void print_outcome(json_t *object, const sward_frame *frame, sward_pass_type pass,
                   const sward_render_counters *counters);

json_t *json_point(const double point[3]);

/* Gives back `exit_code`. */
int complain(const request *request, const sward_error *error, int exit_code);

#endif
