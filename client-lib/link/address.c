#include "link/address.h"

#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DAEMON_PORT 7420
#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

static const struct {
    const char *prefix;
    int port;
    bool secure;
} schemes[] = {
    {"http://", 80, false}, {"ws://", 80, false},     {"https://", 443, true},
    {"wss://", 443, true},  {"", DAEMON_PORT, false},
};

sward_status address_parse(const char *url, address *address, sward_error *error)
{
    size_t scheme = 0;
    while (strncmp(url, schemes[scheme].prefix, strlen(schemes[scheme].prefix)) != 0)
        scheme++;
    const char *host = url + strlen(schemes[scheme].prefix);
    const bool bracketed = *host == '[';
    const size_t length =
        strspn(host + bracketed, bracketed ? "0123456789abcdefABCDEF:." : ALPHANUMERIC ".-_");
    const char *rest = host + bracketed + length;
    const bool closed = !bracketed || *rest++ == ']';

    long port = schemes[scheme].port;
    if (closed && *rest == ':') {
        char *end;
        port = strtol(rest + 1, &end, 10);
        rest = end;
    }
    if (!closed || length == 0 || length >= sizeof address->host || port < 1 || port > 65535 ||
        (*rest && strcmp(rest, "/") != 0))
        return failure(error, SWARD_INVALID, "the server \"%.200s\" is not of the form http://HOST:PORT",
                       url);

    *address = (struct address){.port = (int)port, .secure = schemes[scheme].secure};
    memcpy(address->host, host + bracketed, length);
    snprintf(address->authority, sizeof address->authority, bracketed ? "[%s]:%d" : "%s:%d", address->host,
             address->port);
    return SWARD_OK;
}

sward_status level_route(const char *level, const char *rest, route_path *path, sward_error *error)
{
    TRY(name_check(level, "level", error));
    char escaped[NAME_MAX_BYTES * 3 + 1];
    char *end = escaped;
    for (; *level; level++)
        end += strchr(ALPHANUMERIC "-_", *level) ? snprintf(end, 2, "%c", *level)
                                                 : snprintf(end, 4, "%%%02X", (unsigned char)*level);
    snprintf(path->text, sizeof path->text, "/v1/levels/%s%s", escaped, rest);
    return SWARD_OK;
}

sward_status token_check(const char *token, sward_error *error)
{
    if (!token ||
        (strlen(token) <= TOKEN_MAX_BYTES && strspn(token, ALPHANUMERIC "-._~+/=") == strlen(token)))
        return SWARD_OK;
    return failure(error, SWARD_INVALID, "the token is too long, or has characters that no token has");
}
