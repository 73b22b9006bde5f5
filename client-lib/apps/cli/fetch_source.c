#include "apps/cli/fetch_source.h"

#include "apps/cli/http.h"
#include "files/files.h"

#include <stdlib.h>
#include <time.h>

#define POLL_NS 200000000
#define TOP_MAX_BYTES 2048
#define MARK_MAX_BYTES 4096

static bool names_folder(const char *server)
{
    return server[0] == '/' || server[0] == '.';
}

bool names_mirror(const char *server)
{
    const char *scheme_end = strstr(server, "://");
    const char *path = scheme_end ? strchr(scheme_end + 3, '/') : NULL;
    return names_folder(server) || (path && path[1]);
}

static sward_status folder_url(const char *folder, url *top, sward_error *error)
{
    file_path whole;
    if (!realpath(folder, whole.text))
        return system_failure(error, "read the mirror", folder);
    *top = (url){FILE_SCHEME};
    char *rest;
    for (char *name = strtok_r(whole.text, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
        url parent;
        snprintf(parent.text, sizeof parent.text, "%s/", top->text);
        *top = url_with(parent.text, name);
    }
    return SWARD_OK;
}

static sward_status find_top(const invocation *call, const char *server, url *top, sward_error *error)
{
    if (names_folder(server))
        TRY(folder_url(server, top, error));
    else
        *top = names_mirror(server) ? url_with(server, "") : http_url(call, &(route_path){""});
    const size_t length = strlen(top->text);
    if (length > TOP_MAX_BYTES)
        return failure(error, SWARD_TOO_LARGE, "the URL of a mirror may have at most %d bytes",
                       TOP_MAX_BYTES);
    if (top->text[length - 1] != '/')
        memcpy(top->text + length, "/", 2);
    return SWARD_OK;
}

static bool show_progress(void *progress, uint64_t done, uint64_t total)
{
    progress_show(progress, (double)done, (double)total);
    return true;
}

sward_status source_open(const invocation *call, source *source, sward_error *error)
{
    const char *server = arguments_server(&call->arguments);
    *source = (struct source){.known_as_mirror = names_mirror(server),
                              .progress = progress_start(call->command->name),
                              .fetch = {.on_progress = show_progress, .user = &source->progress}};
    route_path path;
    TRY(find_top(call, server, &source->top, error));
    TRY(level_route(call->level, "/bakes/", &path, error));
    snprintf(source->bakes.text, sizeof source->bakes.text, "%s%s", source->top.text, path.text + 1);

    /* SWARD_TOKEN is for the daemon. A bucket would learn it, and refuse the request too. */
    const char *token = source->known_as_mirror ? flag_value(call, "token") : call->token;
    return transfer_open(&source->fetch.transfer, token, call->ca_file, error);
}

void source_close(source *source)
{
    progress_end(&source->progress);
    fetch_free(&source->fetch);
}

sward_status source_find(source *source, const char *bake, double wait_s, sward_error *error)
{
    TRY(name_check(bake, "bake", error));
    const url address = url_with(source->bakes.text, bake);
    for (const double end_s = seconds_now() + wait_s;; nanosleep(&(struct timespec){0, POLL_NS}, NULL)) {
        const sward_status status = fetch_manifest(&source->fetch, address.text, error);
        if (source->fetch.state == SWARD_BAKE_VALID || seconds_now() >= end_s)
            return status;
        progress_show(&source->progress, 0, 0);
    }
}

sward_status source_await(source *source, invocation *call, const char *bake, sward_error *error)
{
    double wait_s = 0;
    TRY(as_misuse(call, arguments_numbers(&call->arguments, "wait", 1, &wait_s, error)));
    if (wait_s < 0)
        return misuse(call, error, "--wait takes a number of seconds from 0 up");
    const sward_status status = source_find(source, bake, wait_s, error);
    call->state = source->fetch.state;
    return status;
}

bool source_is_mirror(source *source)
{
    buffer text = {0};
    const url mark = url_with(source->top.text, MIRROR_MARK_NAME);
    source->known_as_mirror =
        source->known_as_mirror ||
        transfer_whole(&source->fetch.transfer, &mark, MARK_MAX_BYTES, &text, NULL) == SWARD_OK;
    buffer_free(&text);
    return source->known_as_mirror;
}
