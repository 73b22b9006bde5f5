/* Which paths exist, and who may ask for them. */
#include "net/connection.h"

#include <arpa/inet.h>

/* In a pattern, {l} is a level, {c} a command, {b} a bake and {f} a file. */
static const struct {
    const char *method, *pattern;
    route route;
} routes[] = {
    {"GET", "/", {.action = ROUTE_ABOUT}},
    {"GET", "/healthz", {.action = ROUTE_ABOUT}},
    {"GET", "/v1/levels", {.action = ROUTE_COMMAND, .command = "level.list"}},
    {"GET", "/v1/levels/{l}", {.action = ROUTE_COMMAND, .command = "level.show"}},
    {"GET", "/v1/levels/{l}/live", {.action = ROUTE_LIVE}},
    {"GET", "/v1/levels/{l}/bakes", {.action = ROUTE_COMMAND, .command = "bake.list"}},
    {"GET", "/v1/levels/{l}/bakes/{b}", {.action = ROUTE_BAKE, .file = {MANIFEST_NAME}}},
    {"GET", "/v1/levels/{l}/bakes/{b}/{f}", {.action = ROUTE_BAKE}},
    {"POST", "/v1/levels/{l}/commands/{c}", {.action = ROUTE_COMMAND}},
    {"POST", "/v1/levels/{l}/uploads", {.action = ROUTE_UPLOAD}},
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

static bool names_loopback(const char *authority)
{
    char host[64];
    const bool bracketed = authority[0] == '[';
    snprintf(host, sizeof host, "%.*s", (int)strcspn(authority + bracketed, bracketed ? "]" : ":"),
             authority + bracketed);
    struct in_addr four;
    return text_equal_any_case(host, "localhost") || strcmp(host, "::1") == 0 ||
           (inet_pton(AF_INET, host, &four) == 1 && ntohl(four.s_addr) >> 24 == 127);
}

/* With no login, any page that an artist visits could send requests here. Its Origin gives it away, or its
 * Host does if it made its own name resolve to loopback. */
static sward_status check_local(struct lws *socket, sward_error *error)
{
    static const char scheme[] = "http://";
    char host[256], origin[256];
    if (lws_hdr_copy(socket, host, sizeof host, WSI_TOKEN_HOST) <= 0 || !names_loopback(host))
        return failure(error, SWARD_FORBIDDEN,
                       "this daemon answers only to a Host of localhost or a loopback address");
    if (lws_hdr_total_length(socket, WSI_TOKEN_ORIGIN) > 0 &&
        (lws_hdr_copy(socket, origin, sizeof origin, WSI_TOKEN_ORIGIN) <= 0 ||
         strncmp(origin, scheme, strlen(scheme)) != 0 || !text_equal_any_case(origin + strlen(scheme), host)))
        return failure(error, SWARD_FORBIDDEN, "this daemon does not answer pages from another Origin");
    return SWARD_OK;
}

sward_status route_request(struct lws *socket, const char *method, const char *path, route *route,
                           unsigned *status, sward_error *error)
{
    *status = HTTP_STATUS_FORBIDDEN;
    TRY(check_local(socket, error));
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
