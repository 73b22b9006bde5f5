"""Tokens, roles and TLS."""

import http.client
import json
import re
import ssl
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
import websocket

from harness import BIN, PATIENCE, read_line
from image_files import noise
from test_daemon import failed_start
from wire import Client, ERROR, WELCOME, hello

SERVER = Path(__file__).parents[2] / "server"
ROLES = ["viewer", "builder", "painter", "admin"]

# Any other command edits, and needs a painter.
COMMAND_ROLES = {
    "viewer": "level.list level.show species.list preset.list volume.list mesh.list progress bake.estimate "
              "bake.state bake.list history snapshot.list lock.list who",
    "builder": "bake bake.tag bake.untag bake.pin bake.unpin",
    "admin": "level.delete token.create token.list token.revoke",
}

ROUTE_ROLES = {
    "GET /": None,
    "GET /painter/{f}": None,
    "GET /healthz": None,
    "GET /metrics": "viewer",
    "GET /v1/levels": "viewer",
    "GET /v1/levels/{l}": "viewer",
    "GET /v1/levels/{l}/live": "viewer",
    "GET /v1/levels/{l}/bakes": "viewer",
    "GET /v1/levels/{l}/bakes/{b}": "builder",
    "GET /v1/levels/{l}/bakes/{b}/{f}": "builder",
    "POST /v1/levels/{l}/uploads": "painter",
}
COMMAND_ROUTES = ["POST /v1/commands/{c}", "POST /v1/levels/{l}/commands/{c}"]


def swardd(daemon, *words, status=0):
    done = subprocess.run([BIN / "swardd", *map(str, words), "--data", daemon.data], capture_output=True, text=True,
                          timeout=PATIENCE)
    assert done.returncode == status and "Sanitizer" not in done.stderr, done.stderr
    return done.stderr if status else done.stdout.strip()


def bearing(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def tokens(daemon, admin, verb, **arguments):
    return daemon.request("POST", f"/v1/commands/token.{verb}", json.dumps(arguments), bearing(admin))[1]


def status_of(daemon, method, path, token, body=None, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=PATIENCE)) as connection:
        connection.request(method, path, body, {**bearing(token), **headers})
        return connection.getresponse().status


@pytest.fixture
def admin(field):
    field.request("POST", "/v1/levels/a/commands/bake")
    return tokens(field, None, "create", name="Root")["token"]


def test_every_route_and_command_is_refused_to_all_but_those_who_may(field, admin):
    routes = re.findall(r'\{"(GET|POST)",\s+"(/.*?)"', (SERVER / "net/routes.c").read_text())
    assert {" ".join(route) for route in routes} == {*ROUTE_ROLES, *COMMAND_ROUTES}
    documented = json.loads((SERVER.parent / "docs/openapi.json").read_text())["paths"]
    assert {re.sub(r"\{(.)\w*", r"{\1", path) for path in documented} == {path for _, path in routes}
    commands = [name for source in SERVER.glob("commands/*.c")
                for name in re.findall(r'\{"([a-z.]+)", +\w+, +ROLE_', source.read_text())]
    assert len(commands) > 35
    least = {name: role for role, names in COMMAND_ROLES.items() for name in names.split()}
    asks = [*ROUTE_ROLES.items(), *((route.replace("{c}", name), least.get(name, "painter"))
                                    for name in commands for route in COMMAND_ROUTES)]

    made = {role: tokens(field, admin, "create", name=role, role=role)["token"] for role in ROLES}
    elsewhere = tokens(field, admin, "create", name="elsewhere", role="admin", levels=["aa", "b"])["token"]
    revoked = tokens(field, admin, "create", name="revoked", role="admin")["token"]
    tokens(field, admin, "revoke", name="revoked")
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13",
               "Sec-WebSocket-Key": "A" * 22 + "=="}

    for route, needed in asks:
        method, path = route.format(l="a", b="latest", f="index.html" if "painter" in route else "g.json").split()

        def answer(token):
            """A command that is let in stops at its unknown argument."""
            body = '{"unknown": 1}' if method == "POST" else None
            status = status_of(field, method, path, token, body, **(upgrade if path.endswith("live") else {}))
            return "in" if status in ((400,) if "commands" in path else (101, 200)) else status

        for token in (None, "sward_" + "0" * 40, admin[:-1], revoked):
            assert answer(token) == (401 if needed else "in"), route
        for role in ROLES:
            assert answer(made[role]) == ("in" if ROLES.index(role) >= ROLES.index(needed or role) else 403), route
        assert answer(elsewhere) == (403 if "{l}" in route else "in"), route

    assert status_of(field, "GET", "/nowhere", None) == 401
    for verb, arguments in (("list", {}), ("create", {"name": "x"}), ("revoke", {"name": "Root"})):
        assert "some levels only" in tokens(field, elsewhere, verb, **arguments)["error"]["message"]
    assert status_of(field, "POST", "/v1/levels/b/commands/level.create", elsewhere) == 200
    listed = field.request("GET", "/v1/levels", None, bearing(elsewhere))[1]["levels"]
    assert [level["name"] for level in listed] == ["b"]


def test_a_token_is_shown_once_with_its_link_and_is_in_no_file(field, admin):
    made = tokens(field, admin, "create", name="Ana", levels=["a", "b"])
    assert (made["role"], made["link"]) == ("painter", f"{field.url}/#token={made['token']}")
    listed = tokens(field.restart(), admin, "list")["tokens"]
    assert [(each["name"], each["role"], each["levels"]) for each in listed] == \
        [("Ana", "painter", ["a", "b"]), ("Root", "admin", [])]
    field.sward("paint a/g --channel density --value 0 --radius 2 5,5 --token", made["token"])
    for path in field.folder.rglob("*"):
        assert path.is_dir() or made["token"][6:].encode() not in path.read_bytes()
    for arguments, complaint in (({"name": "Ana"}, "already"), ({"name": "a/b"}, "slash"), ({}, "needs a name"),
                                 ({"name": "x", "role": "paintr"}, "painter"), ({"name": "x", "levels": [""]}, "level"),
                                 ({"name": "x", "levels": ["l" * 90] * 30}, "together")):
        assert complaint in tokens(field, admin, "create", **arguments)["error"]["message"]
    assert 'did you mean "Ana"' in tokens(field, admin, "revoke", name="Anna")["error"]["message"]


def test_tokens_can_be_made_and_revoked_on_the_data_of_a_running_daemon(field):
    stranger = Client(field)
    made = json.loads(swardd(field, "token", "create", "Root", "--json"))
    assert (made["role"], made["link"].split("/#")[0]) == ("admin", field.url)
    assert b"needs a token" in stranger.wait_for(ERROR)
    assert "needs a token" in field.refusal("level show a")

    ana = swardd(field, "token", "create", "Ana", "--role", "viewer", "--level", "a", "--level", "b")
    assert swardd(field, "token", "list") == "Ana: viewer of a, b\nRoot: admin of every level"
    client = Client(field, header=bearing(ana))
    swardd(field, "token", "revoke", "Ana")
    assert b"revoked" in client.wait_for(ERROR)
    swardd(field, "token", "revoke", "Root")
    assert [status_of(field, "GET", "/v1/levels", token) for token in (None, ana)] == [200, 401]
    assert 'did you mean "token create"' in swardd(field, "token", "crate", "x", status=2)


def test_revoking_a_token_ends_its_download_and_its_bake(field, admin):
    farm = tokens(field, admin, "create", name="farm", role="builder")["token"]
    field.sward("set a/g size=128,128 density=64 --token", admin)
    field.sward("bake a --token", admin)
    field.request("POST", "/v1/levels/a/commands/bake.tag", '{"tag": "v1"}', bearing(admin))
    field.sward("set a/g size=60000,60000 --token", admin)
    fetching, baking = (http.client.HTTPConnection("127.0.0.1", field.port, timeout=PATIENCE) for _ in range(2))
    baking.request("POST", "/v1/levels/a/commands/bake", '{"dry-run": true}', bearing(farm))
    fetching.request("GET", "/v1/levels/a/bakes/v1/g.swardbake", headers=bearing(farm))
    download = fetching.getresponse()
    tokens(field, admin, "revoke", name="farm")
    assert baking.getresponse().status == 401
    with pytest.raises((http.client.IncompleteRead, ConnectionError)):
        download.read()


def test_a_page_shows_its_token_as_a_subprotocol_from_any_origin(field, admin):
    client = Client(field, subprotocols=["sward", f"bearer.{admin}"], origin="https://tools.test", host="grass.test")
    assert client.socket.getsubprotocol() == "sward"
    with pytest.raises(websocket.WebSocketBadStatusException, match="401"):
        Client(field, subprotocols=["sward", "bearer.wrong"])
    assert status_of(field, "GET", f"/v1/levels?token={admin}", None) == 401


def test_a_daemon_that_others_can_reach_needs_tokens_and_stays_shut_without_them(daemon):
    daemon.stop()
    public = "--public-url", "https://grass.test/"
    assert "swardd token create" in failed_start("--data", daemon.data, "--listen", "127.0.0.1:0", *public)
    made = json.loads(swardd(daemon, "token", "create", "Root", "--json", *public))
    assert made["link"].startswith("https://grass.test/#token=")
    assert tokens(daemon.start(*public), made["token"], "revoke", name="Root") == {"revoked": "Root"}
    assert status_of(daemon, "GET", "/v1/levels", None) == 401


def make_certificate(folder, name):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    return certificate, key


def test_tls_carries_large_bodies_and_websockets_over_http_1_and_nothing_in_the_clear(field):
    field.sward("set a/g density=64")
    baked = field.sward("bake a")
    field.stop()
    certificate, key = make_certificate(field.folder, "ours")
    flags = "--data", field.data, "--listen", "127.0.0.1:0", "--tls-cert", certificate, "--tls-key"
    assert "is not the key of" in failed_start(*flags, make_certificate(field.folder, "other")[1])
    assert "cannot read" in failed_start(*flags, "missing.key")
    assert "go together" in failed_start(*flags[:-1], status=2)

    field.process = subprocess.Popen([BIN / "swardd", *flags, key], stdout=subprocess.PIPE, bufsize=0)
    port = int(re.fullmatch(r"listening on https://127.0.0.1:(\d+)\n", read_line(field.process.stdout))[1])
    trusting = ssl.create_default_context(cafile=certificate)
    trusting.set_alpn_protocols(["h2", "http/1.1"])
    with closing(http.client.HTTPSConnection("127.0.0.1", port, timeout=PATIENCE, context=trusting)) as connection:
        connection.request("GET", "/v1/levels/a/bakes/latest/g.swardbake")
        assert connection.sock.selected_alpn_protocol() == "http/1.1"
        assert len(connection.getresponse().read()) > 32 * baked["blades"]
        content = noise(9 << 20).tobytes()
        connection.request("POST", "/v1/levels/a/uploads", content)
        assert (field.data / "spool" / json.load(connection.getresponse())["upload"]).read_bytes() == content

    live = websocket.create_connection(f"wss://127.0.0.1:{port}/v1/levels/a/live", timeout=PATIENCE,
                                       sslopt={"ca_certs": certificate}, http_no_proxy=["127.0.0.1"],
                                       origin=f"https://127.0.0.1:{port}")
    live.send_binary(hello())
    assert live.recv()[0] == WELCOME
    live.shutdown()
    with pytest.raises((ConnectionError, http.client.HTTPException)), \
            closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request("GET", "/healthz")
        connection.getresponse()
