"""Static mirrors: in a folder, on nginx, and in a bucket."""

import contextlib
import json
import os
import re
import shutil
import subprocess

import pytest

from baking import Relay, dab, files_in, flip, state, valley  # noqa: F401
from harness import BIN, PATIENCE
from servers import reserved_port, start_nginx, start_s3, wait_until

BAKES = "mirror/v1/levels/a/bakes"


@pytest.fixture
def published(valley):  # noqa: F811
    """A mirror with a tagged, a locked and a latest bake. Each is also in a folder of that name."""
    valley.sward("bake a --tag", "release 1")
    valley.sward("fetch a tagged")
    dab(valley, 10)
    valley.sward("bake a")
    valley.sward("fetch a locked --lock a.lock --update-lock")
    dab(valley, 30)
    valley.sward("bake a")
    dab(valley, 50)
    valley.latest = valley.sward("bake a")
    valley.sward("fetch a latest")
    valley.published = valley.sward("publish a mirror")
    return valley


def check_mirror(daemon, url):
    daemon.stop()
    daemon.url = url
    environment = {**os.environ, "SWARD_TOKEN": "for-the-daemon"} if url.count("/") != 2 else None
    for expected, *flags in ("latest",), ("tagged", "--bake", "release 1"), ("locked", "--lock", "a.lock"):
        done = daemon.run("fetch", "a", "out", "--json", *flags, env=environment)
        assert done.returncode == 0, done.stderr
        assert files_in(daemon.folder / "out") == files_in(daemon.folder / expected)
    assert json.loads(done.stdout)["bytes_downloaded"] < daemon.latest["size"] / 4
    assert "bakes pin" in daemon.sward("fetch a out --lock a.lock --update-lock --inputs-only")["warnings"][0]
    assert json.loads((daemon.folder / "a.lock").read_text())["id"] == daemon.latest["id"]
    assert state(daemon, "out", "--inputs-only") == "valid"
    for missing in "fetch b out", "fetch a out --bake beta", "fetch a out --bake " + "0" * 32:
        assert "sward publish" in daemon.refusal(missing)


def test_a_bare_name_that_is_a_folder_is_not_taken_for_a_host(published):
    (published.folder / "my mirror").mkdir()
    said = subprocess.run([BIN / "sward", "fetch", "a", "out", "--server", "my mirror"], cwd=published.folder,
                          capture_output=True, text=True)
    assert said.returncode == 2 and "write ./my mirror" in said.stderr


@pytest.mark.parametrize("form", ["./{name}", "{path}/", "{uri}"])
def test_a_folder_stands_in_for_the_daemon(published, form):
    moved = (published.folder / "mirror").rename(published.folder / "100% grüne #1?")
    check_mirror(published, form.format(name=moved.name, path=moved, uri=moved.as_uri()))
    assert "only \"sward fetch\" reads a mirror" in published.refusal("level list", status=2)


@pytest.mark.parametrize("root, prefix", [("mirror", ""), ("", "/mirror")])
def test_a_web_server_stands_in_for_the_daemon(published, root, prefix):
    with contextlib.ExitStack() as stack:
        port = reserved_port(stack)
        start_nginx(stack, published.folder, port, f"""server {{
            listen 127.0.0.1:{port}; root {published.folder / root}; if ($http_authorization) {{ return 400; }} }}""")
        check_mirror(published, f"http://127.0.0.1:{port}{prefix}")


@pytest.mark.skipif(not (shutil.which("weed") and shutil.which("rclone")), reason="needs SeaweedFS and rclone")
def test_a_bucket_stands_in_for_the_daemon(published):
    identities = published.file("s3.json", json.dumps({"identities": [
        {"name": "publisher", "credentials": [{"accessKey": "test", "secretKey": "test"}], "actions": ["Admin"]},
        {"name": "anonymous", "actions": ["Read:grass"]}]}))
    (published.folder / "s3").mkdir()
    with contextlib.ExitStack() as stack:
        url = start_s3(stack, published.folder / "s3", published.folder / identities)
        remote = {"TYPE": "s3", "PROVIDER": "SeaweedFS", "ENDPOINT": url, "ACCESS_KEY_ID": "test",
                  "SECRET_ACCESS_KEY": "test", "ENV_AUTH": "false"}

        def rclone(*words):
            return subprocess.run(["rclone", "--config=", *words], cwd=published.folder, timeout=PATIENCE, env={
                "PATH": os.environ["PATH"], **{f"RCLONE_CONFIG_STORE_{key}": value for key, value in remote.items()}
            }).returncode == 0

        wait_until(lambda: rclone("mkdir", "store:grass"), "the bucket was not made")
        assert rclone("copy", "mirror", "store:grass", "--include", "/v1/levels/*/bakes/*/*")
        assert rclone("sync", "mirror", "store:grass")
        check_mirror(published, f"{url}/grass")


def test_publishing_downloads_only_what_the_mirror_lacks(published):
    def times():
        return {path: path.stat().st_mtime_ns for path in (published.folder / "mirror").rglob("*") if path.is_file()}

    assert len(published.published["bakes"]) == 3 and published.published["names"].keys() == {"latest", "release 1"}
    assert published.published["bytes_downloaded"] < 1.3 * published.latest["size"]
    before = times()
    assert published.sward("publish a mirror")["bytes_downloaded"] < 8192
    assert times() == before
    dab(published, 70)
    assert published.run("publish", "a", "mirror").returncode == 11 and times() == before
    published.sward("bake a")
    assert published.sward("publish a mirror")["bytes_downloaded"] < published.latest["size"] / 4


def test_a_damaged_mirror_is_refused_and_publishing_mends_it(published):
    bake = published.folder / BAKES / published.latest["id"]
    sound = files_in(bake)
    damages = {"g.swardbake": lambda path: flip(path, -50), "level.swardlevel": lambda path: flip(path, -9),
               "y.swardbake": lambda path: os.truncate(path, 5000), "g.json": os.remove}
    for name, damage in damages.items():
        damage(bake / name)
        done = subprocess.run([*published.command("fetch", "a", "out")[:-1], "./mirror"], cwd=published.folder,
                              capture_output=True, text=True)
        assert done.returncode == 1 and not (published.folder / "out/bake.manifest").exists(), done.stderr
        published.sward("publish a mirror")
        assert files_in(bake) == sound
        shutil.rmtree(published.folder / "out")


def test_tags_follow_the_daemon_and_other_files_stay(published):
    bakes = published.folder / BAKES
    (bakes / "index.html").write_text("ours")
    published.sward("bakes untag a", "release 1")
    published.sward("bakes tag a latest beta")
    assert published.sward("publish a mirror --bake beta")["names"] == {"beta": published.latest["id"]}
    assert (bakes / "release 1").exists()
    published.sward("publish a mirror")
    assert {path.name for path in bakes.iterdir() if path.is_file()} == {"latest", "beta", "index.html"}
    assert "rclone" in published.refusal("publish a s3://grass", status=2)


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_a_name_is_on_the_disk_before_it_replaces_the_old_one(published):
    (published.folder / BAKES / "latest").write_text("old")
    trace = subprocess.run(["strace", "-y", "-e", "trace=/sync$|^rename", *published.command("publish", "a", "mirror")],
                           cwd=published.folder, capture_output=True, text=True, timeout=PATIENCE).stderr
    assert re.search(r'sync\(\d+<.*/(latest[^>]+)>.*\nrename.*/\1", .*/latest"', trace), trace


def test_latest_moves_only_once_its_bake_is_whole(published):
    dab(published, 70)
    published.sward("bake a")
    with Relay(published, lambda path, body: body[:-1] if path.endswith("level.swardlevel") else body) as relay:
        publisher = subprocess.Popen([*published.command("publish", "a", published.folder / "mirror")[:-1], relay.url])
        assert relay.stalled.wait(PATIENCE)
        publisher.kill()
        publisher.wait()
    assert json.loads((published.folder / BAKES / "latest").read_text())["id"] == published.latest["id"]
    assert published.sward("publish a mirror")["id"] != published.latest["id"]
    assert not list((published.folder / "mirror").rglob(".sward"))
