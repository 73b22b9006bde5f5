/* What the commands about bakes share. */
#ifndef SWARD_CLI_BAKES_H
#define SWARD_CLI_BAKES_H

#include "apps/cli/cli.h"
#include "bake/payload.h"

command_function run_bake, run_local_bake, run_fetch, run_validate, run_inspect; /* each in its own file */
reply_printer print_validation, print_inspection;

/* Downloads the level of a bake of `call->level`, named by its id or tag, into a pool without tiles. */
sward_status bake_level_download(const invocation *call, const char *bake, tile_pool *pool,
                                 level **downloaded, sward_error *error);

/* Reads --format. */
sward_status format_flag(invocation *call, payload_format *format, sward_error *error);

/* Says on standard error how large a bake is about to be. */
void announce_bake(double blades, double bytes);

/* Writes a JUnit report with a case for each of `cases`, an object of {"state", "message"}. */
sward_status junit_write(const char *path, const char *suite, json_t *cases, sward_error *error);

#endif
