#include "net/address.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

static bool resolve(const listen_address *address, struct sockaddr_storage *storage)
{
    return (address->ipv6 ? uv_ip6_addr(address->host, address->port, (struct sockaddr_in6 *)storage)
                          : uv_ip4_addr(address->host, address->port, (struct sockaddr_in *)storage)) == 0;
}

sward_status listen_address_parse(const char *text, listen_address *address, sward_error *error)
{
    const char *colon = strrchr(text, ':');
    char *end = NULL;
    const long port = colon ? strtol(colon + 1, &end, 10) : -1;
    const int bracketed = colon && text[0] == '[' && colon[-1] == ']';
    if (!colon || end == colon + 1 || *end || port < 0 || port > 65535 ||
        (size_t)(colon - text) >= sizeof address->host)
        return failure(error, SWARD_INVALID,
                       "--listen must be HOST:PORT, such as 127.0.0.1:7420, not \"%.100s\"", text);
    *address = (listen_address){.port = (int)port, .ipv6 = bracketed};
    snprintf(address->host, sizeof address->host, "%.*s", (int)(colon - text) - 2 * bracketed,
             text + bracketed);
    if (text_equal_any_case(address->host, "localhost"))
        snprintf(address->host, sizeof address->host, "127.0.0.1");
    struct sockaddr_storage storage;
    if (resolve(address, &storage))
        return SWARD_OK;
    return failure(
        error, SWARD_INVALID,
        "--listen takes localhost or an address in numbers, such as 0.0.0.0 or [::] for all, not \"%s\"",
        address->host);
}

bool listen_address_is_any(const listen_address *address)
{
    return strspn(address->host, "0.:") == strlen(address->host);
}

const char *listen_address_fault(const listen_address *address)
{
    struct sockaddr_storage storage;
    resolve(address, &storage);
    const int probe = socket(storage.ss_family, SOCK_STREAM, 0);
    const int fault =
        probe < 0 || bind(probe, (struct sockaddr *)&storage, sizeof storage) != 0 ? errno : EADDRNOTAVAIL;
    if (probe >= 0)
        close(probe);
    return fault == EADDRINUSE ? "the port is in use; pass another with --listen" : strerror(fault);
}

void listen_address_url(const listen_address *address, bool secure, bool for_others, char *url, size_t size)
{
    char name[UV_MAXHOSTNAMESIZE];
    size_t length = sizeof name;
    const bool named = for_others && listen_address_is_any(address) && uv_os_gethostname(name, &length) == 0;
    snprintf(url, size, address->ipv6 && !named ? "%s://[%s]:%d" : "%s://%s:%d", secure ? "https" : "http",
             named ? name : address->host, address->port);
}

bool host_is_loopback(const char *host)
{
    struct in_addr four;
    struct in6_addr six;
    return text_equal_any_case(host, "localhost") ||
           (inet_pton(AF_INET6, host, &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six)) ||
           (inet_pton(AF_INET, host, &four) == 1 && ntohl(four.s_addr) >> 24 == 127);
}
