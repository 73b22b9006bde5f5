/* Which paths exist, and who may ask for them. */
#include "net/connection.h"

#define FETCHING .action = ROUTE_BAKE, .least_role = ROLE_BUILDER, .purpose = "fetch bakes"

/* In a pattern, {l} is a level, {c} a command, {b} a bake and {f} a file. */
static const struct {
    const char *method, *pattern;
    route route;
} routes[] = {
    {"GET", "/", {.action = ROUTE_PAGE, .file = {PAGE_INDEX}}},
    {"GET", "/painter/{f}", {.action = ROUTE_PAGE}},
    {"GET", "/healthz", {.action = ROUTE_ABOUT}},
    {"GET", "/metrics", {.action = ROUTE_METRICS}},
    {"POST", "/v1/commands/{c}", {.action = ROUTE_COMMAND}},
    {"GET", "/v1/levels", {.action = ROUTE_COMMAND, .command = "level.list"}},
    {"GET", "/v1/levels/{l}", {.action = ROUTE_COMMAND, .command = "level.show"}},
    {"GET", "/v1/levels/{l}/live", {.action = ROUTE_LIVE}},
    {"GET", "/v1/levels/{l}/bakes", {.action = ROUTE_COMMAND, .command = "bake.list"}},
    {"GET", "/v1/levels/{l}/bakes/{b}", {FETCHING, .file = {MANIFEST_NAME}}},
    {"GET", "/v1/levels/{l}/bakes/{b}/{f}", {FETCHING}},
    {"POST", "/v1/levels/{l}/commands/{c}", {.action = ROUTE_COMMAND}},
    {"POST",
     "/v1/levels/{l}/uploads",
     {.action = ROUTE_UPLOAD, .least_role = ROLE_PAINTER, .purpose = "upload files"}},
};

static bool take_part(char letter, const char *text, size_t length, route *route)
{
    static const char letters[] = "lcbf";
    const struct {
        char *text;
        size_t capacity;
    } parts[] = {{route->level, sizeof route->level},
                 {route->command, sizeof route->command},
                 {route->bake, sizeof route->bake},
                 {route->file.text, sizeof route->file.text}};
    const ptrdiff_t index = strchr(letters, letter) - letters;
    if (length == 0 || length >= parts[index].capacity)
        return false;
    memcpy(parts[index].text, text, length);
    return true;
}

static bool match(const char *pattern, const char *path, route *route)
{
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        const size_t length = strcspn(path, "/");
        if (!take_part(pattern[1], path, length, route))
            return false;
        path += length;
        pattern += strlen("{l}");
    }
    return *path == '\0';
}

sward_status route_find(const char *method, const char *path, route *route, unsigned *status,
                        sward_error *error)
{
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        *route = routes[i].route;
        if (!match(routes[i].pattern, path, route))
            continue;
        *status = HTTP_STATUS_METHOD_NOT_ALLOWED;
        return strcmp(routes[i].method, method) == 0
                   ? SWARD_OK
                   : failure(error, SWARD_INVALID, "%.200s takes %s", path, routes[i].method);
    }
    *status = HTTP_STATUS_NOT_FOUND;
    return failure(error, SWARD_NOT_FOUND, "there is nothing at %.200s", path);
}
