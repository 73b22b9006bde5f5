"""Clients that are too many, too fast, too slow or gone, and the figures that show them."""

import http.client
import re
import select
import socket
import time
from contextlib import ExitStack, closing, suppress

import websocket

from harness import PATIENCE
from test_daemon import eventually
from test_http import connect
from wire import Client, DURABLE, dab


def from_address(daemon, address):
    return http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=PATIENCE, source_address=(address, 0))


def get(connection, path="/healthz", **headers):
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def metrics(daemon, **headers):
    with closing(from_address(daemon, "127.0.0.9")) as connection:
        text = get(connection, "/metrics", **headers)[1]
    assert all(re.fullmatch(r'# (HELP|TYPE) \w+ .+|\w+(\{\w+="([^"\\]|\\")*"\})? [-+.e\d]+', line)
               for line in text.splitlines())
    return {name: float(value) for name, value in re.findall(r"^([^#].*) (\S+)$", text, re.MULTILINE)}


def test_connections_are_limited_for_each_address_and_in_all(daemon):
    daemon.restart("--connections", 5, "--address-connections", 3)
    with ExitStack() as held:
        def refusal(address):
            knocking = held.enter_context(socket.create_connection(("127.0.0.1", daemon.port), PATIENCE, (address, 0)))
            return knocking.recv(4096).decode()

        def hold(address, count):
            assert all(get(held.enter_context(closing(from_address(daemon, address))))[0] == 200 for _ in range(count))

        hold("127.0.0.2", 3)
        assert re.search("503 .* --address-connections", refusal("127.0.0.2"), re.DOTALL)
        hold("127.0.0.3", 2)
        assert "--connections" in refusal("127.0.0.4")

    def all_are_free():
        with suppress(ConnectionError, AssertionError):
            return metrics(daemon)["sward_sockets"] == 1

    eventually(all_are_free)
    assert daemon.log().count("connections, which is all") == 1


def test_a_client_that_asks_too_often_is_refused_alone(field):
    field.sward("bake a")
    token = field.request("POST", "/v1/commands/token.create", '{"name": "Ana"}')[1]["token"]
    field.restart("--request-rate", 1)
    with closing(from_address(field, "127.0.0.2")) as hasty, closing(from_address(field, "127.0.0.3")) as other:
        statuses = [get(hasty, "/v1/levels")[0] for _ in range(40)]
        assert statuses[:10] == [401] * 10 and statuses.count(429) > 20
        assert get(other)[0] == get(hasty, "/v1/levels", Authorization=f"Bearer {token}")[0] == 200
        assert all(get(hasty, "/v1/levels/a/bakes/latest", Authorization=f"Bearer {token}")[0] == 200
                   for _ in range(40))
        eventually(lambda: time.sleep(0.1) or get(hasty)[0] == 200)


def test_silent_trickling_and_dead_clients_are_dropped_and_one_that_answers_pings_is_not(field):
    field.sward("set a/g size=128,128 density=64")
    field.sward("bake a")
    field.restart("--patience-seconds", 1)
    post = "POST /v1/levels/a/uploads HTTP/1.1\nHost: localhost\nContent-Length: 9999\n\n"
    silent = [connect(field, request, 4096) for request in (
        "", "GET /healthz HT", post, "GET /healthz HTTP/1.1\nHost: localhost\n\n",
        "GET /v1/levels/a/bakes/latest/g.swardbake HTTP/1.1\nHost: localhost\n\n")]
    trickling = [connect(field, request) for request in (post, "GET /healthz HTTP/1.1\nX-Long: ")]
    dead, alive = Client(field), Client(field)
    pings = 0

    def only_the_living_remain():
        nonlocal pings
        for each in trickling:
            with suppress(ConnectionError):
                each.send(b"x")
        if select.select([alive.socket.sock], [], [], 0.1)[0]:
            pings += alive.socket.recv_data_frame(control_frame=True)[0] == websocket.ABNF.OPCODE_PING
        return pings > 1 and metrics(field)["sward_sockets"] == 2

    eventually(only_the_living_remain)
    alive.edit(dab(field.surface()["id"], 9, 9))
    alive.wait_for(DURABLE)
    assert metrics(field)["sward_downloads"] == 0 and not list((field.data / "spool").iterdir())
    for each in (*silent, *trickling, dead, alive):
        each.close()


def test_a_request_that_is_sent_ahead_is_declined_and_holds_nobody_up(field):
    post = "POST /v1/levels/a/commands/level.delete HTTP/1.1\nHost: localhost\nContent-Length: 2\n\n{}"
    with connect(field, "GET /healthz HTTP/1.1\nHost: localhost\n\n" + post) as connection:
        answered = connection.makefile("rb").read()
    assert answered.count(b"HTTP/1.1") == 1 and b"Connection: close" in answered
    assert field.request("GET", "/v1/levels/a")[0] == 200


def test_metrics_count_what_happened_and_name_only_the_levels_of_the_token(field):
    field.sward("level create", 'say "b"')
    size = field.sward("bake a")["bytes_written"]
    client = Client(field)
    figures = metrics(field)
    assert (figures['sward_edits_total{level="a"}'], figures['sward_edits_total{level="say \\"b\\""}']) == (2, 1)
    assert [figures[f"sward_{name}"] for name in ("bakes_total", "bake_store_bytes", "websockets")] == [1, size, 1]
    client.close()
    token = field.request("POST", "/v1/commands/token.create", '{"name": "Ana", "levels": "a"}')[1]["token"]
    assert not any("say" in name for name in metrics(field, Authorization=f"Bearer {token}"))


def test_large_commands_share_a_limit_that_small_ones_pass(field):
    def announce():
        connection = connect(field, "POST /v1/levels/a/commands/set HTTP/1.1\nHost: localhost\n"
                                    f"Content-Length: {16 << 20}\nExpect: 100-continue\n\n")
        return connection, connection.recv(4096).split()[1]

    connections, statuses = zip(*(announce() for _ in range(17)))
    assert statuses == (b"100",) * 16 + (b"503",)
    field.sward("set a/g seed=1")
    for connection in connections:
        connection.close()
    eventually(lambda: announce()[1] == b"100")
