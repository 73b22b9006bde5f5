/* The daemon's HTTP routes, through libcurl. An error that the daemon answers with becomes the call's error.
 */
#ifndef SWARD_CLI_HTTP_H
#define SWARD_CLI_HTTP_H

#include "apps/cli/cli.h"
#include "download/transfer.h"

url http_url(const invocation *call, const route_path *path);

/* Runs a command on `call->level`, or on the daemon as a whole if that is empty. */
sward_status http_command(const invocation *call, const char *name, json_t *arguments, json_t **reply,
                          sward_error *error);

/* Each sets `*upload` to an object that names the upload in a command. */
sward_status http_upload_file(const invocation *call, const char *path, json_t **upload, sward_error *error);
sward_status http_upload_bytes(const invocation *call, span bytes, json_t **upload, sward_error *error);

#endif
