/* Where a level's bakes come from: the daemon, or a mirror, which has the same paths as plain files. */
#ifndef SWARD_CLI_FETCH_SOURCE_H
#define SWARD_CLI_FETCH_SOURCE_H

#include "apps/cli/cli.h"
#include "apps/cli/progress.h"
#include "download/fetch.h"

#define LATEST_NAME "latest"

/* At the top of a mirror. By it, a client tells a web server from a daemon. */
#define MIRROR_MARK_NAME "sward-mirror.json"

/* It must not move once it is open. */
typedef struct source {
    url top, bakes; /* each ends with a slash */
    bool known_as_mirror;
    progress progress;
    fetch fetch;
} source;

/* Whether a --server is a folder, or a URL with a path. No daemon is either. */
bool names_mirror(const char *server);

/* For the bakes of `call->level`. Close it even on failure. */
sward_status source_open(const invocation *call, source *source, sward_error *error);
void source_close(source *source);

/* Gets the manifest of an id, a tag or LATEST_NAME, waiting up to `wait_s` for a level to be current. */
sward_status source_find(source *source, const char *bake, double wait_s, sward_error *error);

/* The same for as long as --wait says, and with the level's state as the command's. */
sward_status source_await(source *source, invocation *call, const char *bake, sward_error *error);

/* It may ask the server. */
bool source_is_mirror(source *source);

#endif
