/* A link to a daemon that dies as it is called. */
#include "sward/link.h"
#include "unit/testing.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#define CALLS 2000
#define PATIENCE_MS 30000

static int listen_anywhere(char *server, size_t size)
{
    struct sockaddr_in at = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof at;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_return_code(bind(listener, (struct sockaddr *)&at, length), 0);
    assert_return_code(listen(listener, 1), 0);
    assert_return_code(getsockname(listener, (struct sockaddr *)&at, &length), 0);
    snprintf(server, size, "http://127.0.0.1:%d", ntohs(at.sin_port));
    return listener;
}

static void await_news(int descriptor)
{
    assert_int_equal(poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, PATIENCE_MS), 1);
}

/* Closing a listener resets the calls that it has not taken. The moments in question last microseconds. */
TEST(a_link_ends_at_whatever_moment_of_the_handshake_it_is_reset)
{
    sward_replica *replica;
    const sward_replica_options options = sward_replica_defaults();
    assert_int_equal(sward_replica_create(&options, &replica, NULL), SWARD_OK);
    for (int call = 0; call < CALLS; call++) {
        char server[64];
        const int listener = listen_anywhere(server, sizeof server);
        sward_link_options where = sward_link_defaults();
        where.server = server;
        where.level = "a";
        sward_link *link;
        assert_int_equal(sward_link_open(replica, &where, &link, NULL), SWARD_OK);
        await_news(listener);
        for (int delay = call % 50 * 4; delay > 0; delay--)
            poll(NULL, 0, 0);
        close(listener);

        sward_error error;
        await_news(sward_link_descriptor(link));
        assert_int_equal(sward_link_poll(link, 0, &error), SWARD_NETWORK);
        assert_mentions(error, "cannot connect to");
        sward_link_close(link);
    }
    sward_replica_destroy(replica);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_ends_at_whatever_moment_of_the_handshake_it_is_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
