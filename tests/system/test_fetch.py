"""`sward fetch`, and baking without a daemon."""

import json
import os
import resource
import ssl
import subprocess
import time

import pytest

from baking import Relay, dab, fetched, files_in, flip, state, valley, verdict  # noqa: F401
from harness import BIN, PATIENCE, contents_of

# flake8: noqa: F811


def through(relay, daemon, *words):
    return subprocess.Popen([BIN / "sward", *words, "--server", relay.url, "--json"], cwd=daemon.folder,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def outcome(process):
    output, complaints = process.communicate(timeout=PATIENCE)
    assert "Sanitizer" not in complaints
    return process.returncode, json.loads(output)


def stamps(folder):
    return {name: ((folder / name).stat().st_ino, (folder / name).stat().st_mtime_ns) for name in files_in(folder)}


def test_a_bake_says_its_size_first(valley):
    done = valley.run("bake", "a", "--json")
    assert int(done.stderr.split()[2]) == pytest.approx(json.loads(done.stdout)["blades"], rel=0.03)
    assert " MB" in done.stderr


def test_a_fetch_writes_the_payloads_beside_an_ordinary_export(fetched):
    out = fetched.folder / "out"
    fetched.sward("level export a export")
    assert sorted(os.listdir(out)) == ["bake.manifest", "g.json", "g.swardbake", "level", "y.json", "y.swardbake"]
    assert files_in(out / "level") == files_in(fetched.folder / "export")
    assert contents_of(verdict(fetched)) == contents_of(fetched.baked) == fetched.contents()


def test_a_second_fetch_takes_only_what_changed_and_rewrites_nothing_else(fetched):
    out = fetched.folder / "out"
    (out / "notes.txt").write_text("mine")
    before = stamps(out)
    assert fetched.sward("fetch a out")["bytes_downloaded"] == (out / "bake.manifest").stat().st_size
    assert stamps(out) == before

    dab(fetched, 40, 104)
    fetched.sward("bake a")
    again, whole = fetched.sward("fetch a out"), fetched.sward("fetch a fresh")
    assert again["bytes_downloaded"] < whole["bytes_downloaded"] / 40
    assert files_in(out) == {**files_in(fetched.folder / "fresh"), "notes.txt": b"mine"}
    changed = {name.rsplit("/")[-1] for name, stamp in stamps(out).items() if before.get(name) != stamp}
    assert changed == {"bake.manifest", "g.json", "g.swardbake", "surface.json", "003_001.tile"}

    flip(out / "g.swardbake", 1_000_000)
    assert fetched.sward("fetch a out")["bytes_downloaded"] < 40_000 and state(fetched) == "valid"


def test_any_name_of_a_surface_or_a_tag_stays_text(fetched):
    name = "50% ?#& h\u00fcgel"
    fetched.sward("terrain add", f"a/{name}", "--flat", "--size", "8,8")
    fetched.sward("bake a --tag", "v1.0")
    fetched.sward("fetch a out --bake", "v1.0")
    assert verdict(fetched)["surfaces"][name]["state"] == "valid"
    assert "slash" in fetched.refusal("fetch a out --bake", "x/../latest")


def test_files_of_a_surface_that_has_gone_are_removed(fetched):
    fetched.sward("terrain remove a/y")
    fetched.sward("bake a")
    fetched.sward("fetch a out")
    fetched.sward("fetch a fresh")
    assert files_in(fetched.folder / "out") == files_in(fetched.folder / "fresh")


def test_a_level_that_has_moved_on_exits_with_its_state_and_writes_nothing(valley):
    assert "no bake" in valley.refusal("fetch a out", status=10)
    first = valley.sward("bake a --tag alpha")["id"]
    dab(valley)
    done = valley.run("fetch", "a", "out", "--wait", 0.3, "--json")
    assert (done.returncode, json.loads(done.stdout)["state"]) == (11, "stale")
    assert not (valley.folder / "out").exists()
    assert valley.sward("fetch a out --bake alpha")["id"] == valley.sward("fetch a out --bake", first)["id"] == first
    assert "beta" in valley.refusal("fetch a out --bake beta")

    waiting = subprocess.Popen(valley.command("fetch", "a", "out", "--wait", PATIENCE, "--json"), cwd=valley.folder,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    second = valley.sward("bake a")["id"]
    assert outcome(waiting)[1]["id"] == second != first


def test_a_lock_file_names_the_bake_whatever_is_painted_since(fetched):
    assert "--update-lock" in fetched.refusal("fetch a locked --lock grass.lock")
    fetched.sward("fetch a locked --lock grass.lock --update-lock")
    assert [bake["pinned"] for bake in fetched.sward("bakes list a")["bakes"]] == [True]
    dab(fetched)
    newer = fetched.sward("bake a")["id"]
    assert fetched.sward("fetch a again --lock grass.lock")["id"] == fetched.baked["id"]
    assert files_in(fetched.folder / "again") == files_in(fetched.folder / "out")
    assert "its own file" in fetched.refusal("fetch b again --lock grass.lock")
    fetched.sward("fetch a again --lock grass.lock --update-lock")
    assert json.loads((fetched.folder / "grass.lock").read_text()) == {"level": "a", "id": newer}


@pytest.mark.parametrize("moves_on", [False, True])
def test_a_killed_fetch_leaves_the_old_bake_and_the_next_one_resumes(fetched, moves_on):
    fetched.sward("set a/g seed=5")
    size = fetched.sward("bake a")["size"]
    partial = fetched.folder / "out/.sward/partial/g.swardbake"
    with Relay(fetched, lambda path, body: body[:1_500_000]) as relay:
        process = through(relay, fetched, "fetch", "a", "out")
        deadline = time.monotonic() + PATIENCE
        while not (partial.exists() and partial.stat().st_size > 1_400_000):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        process.kill()
        process.communicate()
    assert verdict(fetched)["id"] == fetched.baked["id"]

    if moves_on:
        dab(fetched, 8, 8)
    wanted = fetched.sward("bake a")["id"]
    assert fetched.sward("fetch a out")["bytes_downloaded"] < size - 1_300_000
    assert verdict(fetched)["id"] == wanted and not (fetched.folder / "out/.sward").exists()


def test_nothing_is_replaced_by_what_arrives_damaged(fetched):
    before = files_in(fetched.folder / "out")
    dab(fetched)
    fetched.sward("bake a")
    for ending, least in ("latest", 0), ("g.json", 0), ("g.swardbake", 0), ("g.swardbake", 9000), ("level", 0):
        def tamper(path, body):
            hit = path.endswith(ending) and len(body) > least
            at = body.index(b"checksum") + 13 if hit and ending == "latest" else len(body) // 2
            return body[:at] + bytes([body[at] ^ 1]) + body[at + 1:] if hit else body

        with Relay(fetched, tamper) as relay:
            status, reply = outcome(through(relay, fetched, "fetch", "a", "out"))
        assert (status, reply["error"]["code"]) == (1, "corrupt")
        assert {name: data for name, data in files_in(fetched.folder / "out").items() if name[0] != "."} == before


def test_a_mirror_without_ranges_serves_as_well(fetched):
    dab(fetched)
    wanted = fetched.sward("bake a")["id"]
    with Relay(fetched, ranges=False) as relay:
        assert outcome(through(relay, fetched, "fetch", "a", "out"))[0] == 0
    assert verdict(fetched)["id"] == wanted


def test_https_needs_a_certificate_that_the_given_authority_signed(fetched):
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem "
                   "-subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(), cwd=fetched.folder, check=True,
                   capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(fetched.folder / "ca.pem", fetched.folder / "key.pem")
    with Relay(fetched, tls=tls) as relay:
        for words in ("fetch", "a", "secure"), ("level", "list"):
            status, reply = outcome(through(relay, fetched, *words))
            assert status == 1 and "--ca-file" in reply["error"]["message"]
            assert outcome(through(relay, fetched, *words, "--ca-file", "ca.pem"))[0] == 0


@pytest.mark.parametrize("line", ["fetch a out", "bake --from export -o out"])
def test_a_disk_that_fills_gives_an_error_and_leaves_the_previous_bake(fetched, line):
    before = files_in(fetched.folder / "out")
    dab(fetched)
    fetched.sward("bake a")
    fetched.sward("level export a export")
    for limit in 0, 1000, 100_000, len(before["g.swardbake"]) - 1:
        done = fetched.run(*line.split(), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        assert done.returncode == 1 and "cannot write" in done.stderr
        assert files_in(fetched.folder / "out") == before


def test_a_folder_with_a_level_of_its_own_is_refused(fetched):
    (fetched.folder / "game/level").mkdir(parents=True)
    fetched.file("game/level/boss.map", "")
    assert "boss.map" in fetched.refusal("fetch a game")


def test_inputs_only_has_no_blades_and_is_checked_by_placing(fetched):
    reply = fetched.sward("fetch a inputs --inputs-only")
    assert reply["bytes_downloaded"] < reply["size"] / 10
    assert state(fetched, "inputs") == "missing-payload"
    assert verdict(fetched, "inputs", "--inputs-only")["id"] == fetched.baked["id"]
    whole = files_in(fetched.folder / "out")
    fetched.sward("fetch a out --inputs-only")
    assert files_in(fetched.folder / "out") == files_in(fetched.folder / "inputs")
    fetched.sward("fetch a out")
    assert files_in(fetched.folder / "out") == whole


def test_an_export_bakes_to_the_same_bytes_whole_or_in_shards(fetched):
    fetched.sward("paint a/y --preset lawn --radius 40 216,16")
    wanted = fetched.sward("bake a")
    fetched.sward("fetch a out")
    fetched.sward("level export a export")
    fetched.stop()

    local = fetched.sward("bake --from export")
    assert (local["id"], contents_of(local)) == (wanted["id"], contents_of(wanted))
    assert files_in(fetched.folder / "export.bake") == files_in(fetched.folder / "out")
    assert fetched.sward("bake --from export")["chunks_written"] == 0

    for shard in 1, 2, 4, 5:
        fetched.sward(f"bake --from export -o farm --shard {shard}/5")
    assert "--shard 3/5" in fetched.refusal("bake --from export -o farm --merge 5")
    os.link(fetched.folder / "farm/g.2-of-5.swardshard", fetched.folder / "farm/g.3-of-5.swardshard")
    assert "is not shard 3/5" in fetched.refusal("bake --from export -o farm --merge 5")
    fetched.sward("bake --from export -o farm --shard 3/5")
    assert fetched.sward("bake --from export -o farm --merge 5")["id"] == wanted["id"]
    assert files_in(fetched.folder / "farm") == files_in(fetched.folder / "out")


def test_format_1_is_written_on_request_and_upgraded_by_the_next_bake(fetched):
    fetched.sward("level export a export")
    for line in "bake a --format 1", "bake --from export --format 1":
        assert "format 1 holds only" in fetched.refusal(line)
    fetched.sward("terrain remove a/y")
    old = fetched.sward("bake a --format 1")
    fetched.sward("fetch a out")
    surface = verdict(fetched)["surfaces"]["g"]
    assert (surface["format"], surface["content"]) == (1, fetched.contents()["g"])
    assert fetched.sward("bake --from out/level -o again --format 1")["id"] == old["id"]
    blades = fetched.run("inspect", "out/g.swardbake", "--blades").stdout

    fetched.sward("bake a")
    fetched.sward("fetch a out")
    assert fetched.sward("inspect out/g.swardbake")["format"] == 2
    assert fetched.run("inspect", "out/g.swardbake", "--blades").stdout == blades


def example(daemon, name, *words):
    done = subprocess.run([BIN / f"example-{name}", *map(str, words)], cwd=daemon.folder, capture_output=True,
                          text=True, timeout=PATIENCE, env={**os.environ, "TMPDIR": str(daemon.folder)})
    assert "Sanitizer" not in done.stderr
    return done.returncode, done.stdout.splitlines()


def test_the_example_game_loads_a_bake_with_no_network_library(fetched):
    assert not any(name in subprocess.check_output(["ldd", BIN / "example-load-bake"], text=True)
                   for name in ("curl", "websockets", "ssl", "libuv"))
    status, lines = example(fetched, "load-bake", "out", 30, 100, "inf")
    loaded, built, lifted = (int(line.split()[-2]) for line in lines[:3])
    assert status == 0 and loaded == lifted == fetched.baked["blades"] and 130 < loaded - built < 190
    assert lines[3].startswith("valid") and " 0 placed" in lines[3]

    fetched.sward("fetch a inputs --inputs-only")
    status, placed = example(fetched, "load-bake", "inputs", 30, 100, "inf")
    assert placed[:3] == lines[:3] and placed[3].startswith("valid: 0 chunks read")

    flip(fetched.folder / "out/g.swardbake", -1)
    assert example(fetched, "load-bake", "out", 30, 100, "inf")[0] == 12
    status, mended = example(fetched, "load-bake", "out", 30, 100, "inf", "--fallback")
    assert status == 0 and mended[:3] == lines[:3] and mended[3].startswith("corrupt")


def test_a_game_loads_a_bake_from_a_url_and_leaves_no_file(fetched):
    base = f"{fetched.url}/v1/levels/a/bakes"
    for url in f"{base}/latest", f"{base}/{fetched.baked['id']}/bake.manifest":
        status, (line,) = example(fetched, "download-bake", url)
        assert status == 0 and int(line.split()[0]) == fetched.baked["blades"]
        assert line.split()[-1].startswith(str(fetched.folder)) and not os.path.exists(line.split()[-1])
    assert example(fetched, "download-bake", f"{base}/nothing")[0] == 1
