"""deploy/nginx on a real nginx, with TLS, in front of two daemons. Levels a to m are on the first."""

import contextlib
import http.client
import json
import os
import re
import shutil
import ssl
import subprocess
from pathlib import Path

import pytest
import websocket

from baking import dab, files_in, plant_valley
from harness import Daemon, PATIENCE, Watch
from image_files import noise
from servers import get, reserved_port, start_nginx
from test_access import bearing, make_certificate, swardd
from wire import WELCOME, hello

DEPLOY = Path(__file__).parents[2] / "deploy"


class Studio(Daemon):
    """To `sward`, it is one daemon."""

    def __init__(self, stack, folder, tokens=True):
        super().__init__(folder)
        self.port = reserved_port(stack)
        self.url = f"https://127.0.0.1:{self.port}"
        self.certificate, key = make_certificate(folder, "grass")
        self.one, self.two = Daemon(folder / "one"), Daemon(folder / "two")
        self.two.data.mkdir(parents=True)
        (self.one.folder / "painter").mkdir(parents=True)
        self.one.file("painter/index.html", "<title>sward</title>")
        self.token = swardd(self.one, "token", "create", "admin") if tokens else "none"
        if tokens:
            shutil.copy(self.one.data / "tokens.db", self.two.data)
        self.flags = ["--painter", self.one.folder / "painter", *(["--public-url", self.url] if tokens else [])]
        for daemon in self.one, self.two:
            daemon.start(*self.flags)
            stack.callback(lambda each=daemon: each.process and each.stop())

        configuration = (DEPLOY / "nginx/sward.conf").read_text()
        for theirs, ours in {":7421": f":{self.one.port}", ":7422": f":{self.two.port}",
                             "listen 443": f"listen 127.0.0.1:{self.port}", "/etc/sward/grass.pem": self.certificate,
                             "/etc/sward/grass.key": key, "/var/lib/nginx/sward": folder / "cache",
                             " min_free=10g": "", "/usr/share/sward/deploy": DEPLOY}.items():
            assert theirs in configuration
            configuration = configuration.replace(theirs, str(ours))
        start_nginx(stack, folder, self.port, configuration)

    def command(self, *words):
        token = [] if "--token" in words else ["--token", self.token]
        return [*super().command(*words), "--ca-file", self.certificate, *token]

    def get(self, path, token=None, headers=None, **request):
        trusting = ssl.create_default_context(cafile=self.certificate)
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE, context=trusting)
        return get(connection, path, {**bearing(token), **(headers or {})}, **request)

    def levels_on(self, daemon):
        return [level["name"] for level in daemon.sward("level list --token", self.token)["levels"]]

    def bytes_served(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.one.port, timeout=PATIENCE)
        metrics = get(connection, "/metrics", bearing(self.token))[1].decode()
        return float(re.search(r"^sward_download_bytes_total (\S+)", metrics, re.MULTILINE)[1])


@pytest.fixture
def stack():
    with contextlib.ExitStack() as opened:
        yield opened


@pytest.fixture
def studio(stack, tmp_path):
    return Studio(stack, tmp_path)


def test_levels_are_spread_over_the_daemons_and_used_as_if_on_one(studio):
    heights = studio.file("hills.r16", os.urandom(2 * 1025 * 1025))
    ana = studio.sward("token create Ana")
    assert ana["link"].startswith(studio.url)
    for level in "alps", "the 100% väl?ley#":
        studio.sward("level create", level)
        studio.sward("terrain add --size 32,32 --height-range 0,1 --heights", heights, f"{level}/g")
        watch = Watch(studio, level, "--token", ana["token"])
        studio.sward("paint --channel density --value 0 --radius 3", f"{level}/g", "9,9", "--token", ana["token"])
        assert watch.next_event("patch")["surface"] == "g"
        watch.finish()
        baked = studio.sward("bake", level)
        assert studio.sward("fetch", level, "out")["id"] == baked["id"]
    assert (studio.levels_on(studio.one), studio.levels_on(studio.two)) == (["alps"], [level])
    assert studio.levels_on(studio) == ["alps", level]
    assert json.loads(studio.get("/v1/commands/level.list", studio.token, method="POST", body="{}")[1])["levels"]
    assert studio.get("/v1/levels")[0] == 401

    studio.sward("snapshot create alps before")
    studio.sward("level copy alps andes --at before")
    assert "only within its daemon" in studio.refusal("level copy alps urals --at before")
    studio.sward("level copy andes urals")
    assert studio.levels_on(studio.two) == [level, "urals"] and studio.contents("urals") == studio.contents("alps")

    assert studio.get("/") == (200, b"<title>sward</title>")
    page = websocket.create_connection(f"wss://127.0.0.1:{studio.port}/v1/levels/urals/live", timeout=PATIENCE,
                                       sslopt={"ca_certs": studio.certificate}, http_no_proxy=["127.0.0.1"],
                                       origin=studio.url, subprotocols=["sward", "bearer." + ana["token"]])
    page.send_binary(hello())
    assert page.recv()[0] == WELCOME
    page.shutdown()


def test_a_large_upload_arrives_whole(studio):
    content = noise(20 << 20).tobytes()
    status, answer = studio.get("/v1/levels/z/uploads", studio.token, method="POST", body=content)
    assert status == 200 and (studio.two.data / "spool" / json.loads(answer)["upload"]).read_bytes() == content


def test_a_token_is_made_and_revoked_on_every_daemon_or_the_admin_is_told(studio):
    studio.sward("level create z")
    ben = studio.sward("token create Ben --role viewer --level z")["token"]
    assert studio.two.sward("token list --token", studio.token)["tokens"][0].items() >= {
        "name": "Ben", "role": "viewer", "levels": ["z"]}.items()
    assert "may not" in studio.refusal("token create Eve --token", ben)
    watch = Watch(studio, "z", "--token", ben)
    studio.sward("token revoke Ben")
    assert b"revoked" in watch.process.communicate(timeout=PATIENCE)[1]
    assert "no token" in studio.refusal("token revoke Ben")
    for text, status in (ben, 409), ("sward_password", 400), (ben + "0", 400), (7, 400):
        again = json.dumps({"name": "Ben", "token": text})
        assert studio.get("/v1/commands/token.create", studio.token, method="POST", body=again)[0] == status

    # A daemon takes these commands under any level's path too.
    under_a_level = {"token": studio.token, "method": "POST", "body": '{"name": "Al"}'}
    al = json.loads(studio.get("/v1/levels/z/commands/token.create", **under_a_level)[1])["token"]
    assert [studio.get(f"/v1/levels/{level}", al)[0] for level in "az"] == [404, 200]
    assert studio.get("/v1/levels/z/commands/token.revoke", **under_a_level)[0] == 200
    assert [studio.get(f"/v1/levels/{level}", al)[0] for level in "az"] == [401, 401]

    cy = studio.sward("token create Cy")["token"]
    studio.two.stop()
    assert "cannot reach sward_two; revoke it again" in studio.refusal("token revoke Cy")
    assert "revoke Di and create it again" in studio.refusal("token create Di")
    studio.two.start("--listen", f"127.0.0.1:{studio.two.port}", *studio.flags)
    studio.sward("token revoke Cy")
    studio.sward("token revoke Di")
    assert "revoked" in studio.refusal("level show z --token", cy)


def test_a_daemon_that_is_down_takes_only_its_own_levels_with_it(studio):
    studio.sward("level create a")
    studio.one.sward("level create yonder --token", studio.token)
    studio.two.stop()
    assert "cannot reach sward_two" in studio.refusal("level create z")
    assert "cannot reach sward_two" in studio.refusal("fetch z out --bake", "0" * 32)
    listed = studio.sward("level list")
    assert [level["name"] for level in listed["levels"]] == ["a"]
    assert "sends that name to sward_two" in listed["warnings"][0] and "cannot reach" in listed["warnings"][1]
    assert studio.levels_on(studio.one) == ["a", "yonder"]


def test_a_hundred_fetches_cost_the_daemon_the_bytes_of_one(studio):
    plant_valley(studio)
    studio.sward("set a/g density=20")
    baked = studio.sward("bake a")
    assert baked["size"] > 8 << 20, "it must span two slices"
    tokens = [studio.sward(f"token create farm{i} --role builder")["token"] for i in range(4)]
    for _ in range(5):
        farm = [subprocess.Popen(studio.command("fetch", "a", studio.folder / f"farm/{i}", "--token", tokens[i % 4]),
                                 stdout=subprocess.DEVNULL) for i in range(20)]
        assert [machine.wait(PATIENCE) for machine in farm] == [0] * 20
        shutil.rmtree(studio.folder / "farm")
    assert baked["size"] <= studio.bytes_served() < 1.05 * baked["size"]


def test_what_is_cached_goes_only_to_those_whom_the_daemon_would_give_it(studio):
    plant_valley(studio)
    studio.sward("level create b")
    first = studio.sward("bake a")["id"]
    builder, viewer, other = (studio.sward("token create", *words.split())["token"] for words in (
        "farm --role builder", "guest --role viewer", "other --role builder --level b"))
    studio.sward("fetch a out --token", builder)
    payload, path = (studio.folder / "out/g.swardbake").read_bytes(), f"/v1/levels/a/bakes/{first}/g.swardbake"
    served = studio.bytes_served()
    assert studio.get(path, builder) == (200, payload)
    assert studio.get(path, studio.token, {"Range": "bytes=100-199"}) == (206, payload[100:200])
    assert studio.bytes_served() == served

    studio.sward("token revoke farm")
    for token, status, why in ((None, 401, "needs a token"), ("sward_" + "0" * 40, 401, "does not know"),
                               (builder, 401, "revoked"), (viewer, 403, "may not"), (other, 403, "other")):
        answer = studio.get(path, token)
        assert answer[0] == status and why in json.loads(answer[1])["error"]["message"]
        assert studio.get(path, token, {"Range": "bytes=0-99"}, method="HEAD")[0] == status
    for detour in f"/v1/levels/b/bakes/{first}/g.swardbake", "/v1/levels/b/.." + path[10:], "/sward/may-fetch", \
            "/v1/levels/b/%2e%2e" + path[10:], "/sward/daemon?name=sward_one":
        assert studio.get(detour, other)[0] in (403, 404)

    dab(studio)
    assert studio.run("fetch", "a", "out").returncode == 11
    second = studio.sward("bake a")
    assert studio.sward("fetch a out")["bytes_downloaded"] < second["size"] / 4
    studio.one.sward("fetch a direct --token", studio.token)
    assert files_in(studio.folder / "out") == files_in(studio.one.folder / "direct")
    studio.sward("level delete a")
    assert studio.get(path, studio.token)[0] == 404


def test_daemons_that_were_left_without_tokens_are_shut_to_the_proxy(stack, tmp_path):
    studio = Studio(stack, tmp_path, tokens=False)
    for path in "/v1/levels", "/v1/levels/z", f"/v1/levels/a/bakes/{'0' * 32}/g.json":
        assert studio.get(path, headers={"Host": "localhost"})[0] == 403
