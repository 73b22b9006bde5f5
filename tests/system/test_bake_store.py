"""The daemon's store of bakes, through its routes."""

import http.client
import json
import random
import resource
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from harness import PATIENCE, contents_of
from image_files import noise, png
from test_access import swardd
from test_daemon import eventually
from test_http import connect
from wire import APPLIED, Client, DURABLE, dab

MB = 1 << 20


def ask(daemon, command, level="a", **arguments):
    body = json.dumps({name.replace("_", "-"): value for name, value in arguments.items()})
    return daemon.request("POST", f"/v1/levels/{level}/commands/{command}", body)[1]


def get(daemon, path, headers=None, method="GET", level="a"):
    with closing(http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=PATIENCE)) as connection:
        connection.request(method, f"/v1/levels/{level}/bakes/{path}", headers=headers or {})
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def files_of(daemon, bake, level="a"):
    def whole(path):
        status, _, body = get(daemon, path, level=level)
        if status != 200:
            raise http.client.HTTPException(body)
        return body

    manifest = json.loads(whole(bake))
    files = {name: whole(f"{manifest['id']}/{name}") for name in manifest["files"]}
    assert {name: len(body) for name, body in files.items()} == \
        {name: file["size"] for name, file in manifest["files"].items()}
    return files


def ids(daemon):
    return [bake["id"] for bake in ask(daemon, "bake.list")["bakes"]]


def packs(daemon):
    return sorted((daemon.data / "bakes").glob("*.pack"))


def stored_bytes(daemon):
    with suppress(FileNotFoundError):
        return sum(pack.stat().st_size for pack in packs(daemon))
    return stored_bytes(daemon)


def limit_files(daemon, size):
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def begin_bake(daemon):
    return connect(daemon, "POST /v1/levels/a/commands/bake HTTP/1.1\nHost: localhost\nContent-Length: 2\n\n{}")


def reseed(daemon, seed, **arguments):
    ask(daemon, "set", surface="g", settings={"seed": seed})
    return ask(daemon, "bake", **arguments)


@pytest.fixture
def meadow(daemon):
    """Level "a", whose terrain "g" has 256 chunks and 8 MB of blades, and does not follow."""
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --flat --size 256,256 --map-size 512,512 density=4 follow=off")
    return daemon


def test_a_bake_after_a_stroke_writes_only_its_chunks_also_after_a_restart(meadow):
    meadow.sward("map import a/g --channel dryness", meadow.file("dry.png", png(noise(512, 512))))
    first = ask(meadow, "bake")
    assert first["chunks_written"] == first["chunks"] == 256
    assert ask(meadow, "bake")["bytes_written"] == 0
    meadow.sward("paint a/g --channel height --value 2 --radius 3 40,40")
    second = ask(meadow.restart("--tile-mb", 0), "bake")
    assert second["chunks_written"] == 1 and second["bytes_written"] < first["bytes_written"] / 50
    assert ids(meadow) == [second["id"], first["id"]]
    full = ask(meadow, "bake", full=True)
    assert (full["id"], full["bytes_written"]) == (second["id"], 0)


def test_bakes_that_build_on_each_other_equal_bakes_from_nothing(meadow):
    dice = random.Random(4)
    meadow.sward("terrain add a/h --flat --size 40,24 --origin 256,0,0 follow=off")
    meadow.sward("preset add a wet reed=1")
    meadow.sward("volume add a --name v --shape box --at 9,0,9 --size 30,9,30 --density 0.5")

    def spot():
        return f"{dice.uniform(0, 296):.1f},{dice.uniform(0, 60):.1f}"

    for step in 3 * [
        lambda: f"paint a --channel density --value 0 --radius 20 --hardness 1 {spot()}",
        lambda: f"paint a --channel density --restore --radius 30 {spot()} {spot()}",
        lambda: f"paint a/g --preset wet --radius 9 {spot()} 9,9",
        lambda: f"volume set a v --at {dice.uniform(0, 290):.1f},0,20",
        lambda: f"set a/h origin={dice.randrange(256, 270)},0,0 needs-bake={dice.choice(['on', 'off'])}",
        lambda: f"species set a reed height={dice.uniform(0.5, 1):.2f}",
    ]:
        meadow.sward(step())
        assert ask(meadow, "bake")["id"] == ask(meadow, "bake", dry_run=True)["id"]
    meadow.sward("level copy a b")
    files = files_of(meadow, "latest")
    assert files_of(meadow, ask(meadow, "bake", "b")["id"], "b")["g.swardbake"] == files["g.swardbake"]


def test_bakes_asked_for_during_painting_are_each_of_one_moment(meadow):
    client, surface, dice = Client(meadow), meadow.surface()["id"], random.Random(5)
    with ThreadPoolExecutor(3) as pool:
        bakes = [pool.submit(ask, meadow, "bake", full=full) for full in (False, True, False)]
        while not all(bake.done() for bake in bakes):
            client.edit(dab(surface, dice.randrange(256), dice.randrange(256), channel=1, value=dice.randrange(256)))
            client.wait_for(APPLIED)
    client.close()
    for bake in (each.result() for each in bakes):
        meadow.sward("fetch a out --bake", bake["id"])
        meadow.sward("level import b out/level --replace")
        assert meadow.contents("b") == contents_of(bake)


def test_a_bake_whose_client_goes_away_stops_and_leaves_no_litter(meadow):
    meadow.sward("set a/g size=4000,4000")
    with begin_bake(meadow):
        eventually(lambda: ask(meadow, "progress").get("bytes", 0) > MB)
    eventually(lambda: stored_bytes(meadow) == 0)
    assert ids(meadow) == []


def test_a_level_that_is_deleted_during_a_bake_leaves_no_litter(meadow):
    ask(meadow, "bake")
    meadow.sward("set a/g size=4000,4000 density=64")
    with begin_bake(meadow) as waiting:
        eventually(lambda: ask(meadow, "progress").get("bytes", 0) > 0)
        meadow.request("POST", "/v1/levels/a/commands/level.delete", "{}")
        assert b"was deleted" in waiting.recv(999)
    eventually(lambda: stored_bytes(meadow) == 0)


def test_a_dry_run_stores_nothing_and_an_estimate_is_near(meadow):
    baked = ask(meadow, "bake", dry_run=True)
    assert (ids(meadow), packs(meadow), baked["surfaces"]["g"]["format"]) == ([], [], 2)
    assert ask(meadow, "bake.estimate")["size"] == pytest.approx(baked["size"], rel=0.05)


def test_format_1_is_written_only_on_request(meadow):
    plain = ask(meadow, "bake", format="1")
    assert len(files_of(meadow, "latest")["g.swardbake"]) > 48 * plain["blades"]
    assert [bake["surfaces"]["g"]["format"] for bake in (plain, ask(meadow, "bake"))] == [1, 2]
    assert "only format 1" in ask(meadow, "bake", format=3)["error"]["message"]


def test_the_latest_bake_is_served_only_while_it_is_current(meadow):
    def state():
        status, _, body = get(meadow, "latest")
        said = json.loads(body).get("state", "valid")
        assert (status, said) == (200 if said == "valid" else 409, ask(meadow, "bake.state")["state"])
        return said

    assert state() == "missing-bake"
    for line, expected in [("paint a/g --channel wind --value 2 --radius 3 9,9", "valid"),
                           ("paint a/g --channel height --value 2 --radius 3 9,9", "stale"),
                           ("set a/g seed=5", "settings-mismatch"), ("set a/g size=64,64", "terrain-mismatch"),
                           ("terrain add a/h --flat --size 9,9", "missing-bake"),
                           ("terrain remove a/h", "terrain-mismatch"),
                           ("terrain add a/h --flat --size 9,9 needs-bake=off", "valid")]:
        ask(meadow, "bake", tag="build", force=True)
        meadow.sward(line)
        assert state() == expected
        assert get(meadow, "build")[0] == 200


def test_files_are_served_by_range_and_by_tag_over_one_connection(meadow):
    bake = ask(meadow, "bake")["id"]
    _, headers, whole = get(meadow, f"{bake}/g.swardbake")
    size, tag = len(whole), headers["ETag"]
    assert "immutable" in headers["Cache-Control"] and get(meadow, "latest")[1]["Cache-Control"] == "no-cache"
    cases = [("HEAD", {}, 200, b""), ("GET", {"If-None-Match": f'"x", W/{tag}'}, 304, b""),
             ("GET", {"Range": "bytes=5-5"}, 206, whole[5:6]), ("GET", {"Range": "bytes=-7"}, 206, whole[-7:]),
             ("GET", {"Range": "bytes=99999-"}, 206, whole[99999:]),
             ("GET", {"Range": f"bytes=1-{'9' * 30}"}, 206, whole[1:]), ("GET", {"Range": f"bytes={size}-"}, 416, None),
             ("GET", {"Range": "bytes=9-1"}, 200, whole), ("GET", {"Range": "bytes=0-1,5-6"}, 200, whole),
             ("GET", {"Range": "bytes=0-1", "If-Range": '"x"'}, 200, whole),
             ("GET", {"Range": "bytes=0-1", "If-Range": tag}, 206, whole[:2])]
    dice = random.Random(1)
    for first in (dice.randrange(size) for _ in range(40)):
        last = first + dice.randrange(1 << dice.randrange(21))
        cases.append(("GET", {"Range": f"bytes={first}-{last}"}, 206, whole[first:last + 1]))

    with closing(http.client.HTTPConnection("127.0.0.1", meadow.port, timeout=PATIENCE)) as connection:
        connection.connect()
        only_socket = connection.sock
        for method, asked, status, body in cases:
            connection.request(method, f"/v1/levels/a/bakes/{bake}/g.swardbake", headers=asked)
            response = connection.getresponse()
            received = response.read()
            assert response.status == status and body in (None, received), asked
            assert status not in (206, 416) or response.headers["Content-Range"].endswith(f"/{size}")
            assert connection.sock is only_socket
    for path in (f"{bake}/h.json", f"{bake}/.description", "nightly", "0" * 32):
        assert get(meadow, path)[0] == 404


def test_a_tag_moves_only_when_forced(meadow):
    first = ask(meadow, "bake", tag="v1")["id"]
    assert ask(meadow, "bake", tag="v1")["id"] == first
    assert "--force" in reseed(meadow, 2, tag="v1")["error"]["message"]
    assert "--force" in ask(meadow, "bake.tag", tag="v1")["error"]["message"]
    assert json.loads(get(meadow.restart(), "v1")[2])["id"] == first
    second = ask(meadow, "bake.tag", tag="v1", force=True)["id"]
    assert [(bake["id"], bake["tags"]) for bake in ask(meadow, "bake.list")["bakes"]] == [(second, ["v1"]), (first, [])]
    assert ask(meadow, "bake.untag", tag="v1")["id"] == second and get(meadow, "v1")[0] == 404
    for tag in ("latest", first, "a/b", ""):
        assert ask(meadow, "bake.tag", tag=tag)["error"]["code"] == "invalid"


def test_the_latest_bake_is_tagged_or_pinned_only_while_it_is_current_and_sound(field):
    field.sward("set a/g follow=off")
    assert "has no bake" in field.refusal("bakes pin a latest")
    baked = ask(field, "bake")["id"]
    assert field.sward("bakes tag a latest current")["id"] == baked
    field.sward("paint a/g --channel density --value 0 --radius 3 9,9")
    for line in ("bakes tag a latest v1", "bakes pin a latest"):
        refusal = field.refusal(line)
        assert "(stale)" in refusal and baked in refusal
    field.sward("bakes tag a", baked, "v1")
    rot(field, baked)
    assert all("damaged" in field.refusal("bakes pin a", name) for name in ("latest", "v1", baked))
    field.sward("bakes untag a v1")
    assert [(bake["tags"], bake["pinned"]) for bake in ask(field, "bake.list")["bakes"]] == [(["current"], False)]


def test_painting_is_followed_and_only_the_last_few_such_bakes_are_kept(field):
    asked = ask(field, "bake")["id"]
    for x in range(4):
        field.sward(f"paint a/g --channel {'dryness' if x else 'wind'} --value 0.5 --radius 3 {9 * x},9")
        expected = ask(field, "bake", dry_run=True)["id"]
        eventually(lambda: ids(field)[0] == expected)
    bakes = ask(field, "bake.list")["bakes"]
    assert [bake["followed"] for bake in bakes] == [True, True, True, False] and bakes[-1]["id"] == asked

    field.sward("set a/g seed=9")
    field.sward("paint a/g --channel density --value 0 --radius 3 30,30")
    time.sleep(0.8)
    assert ids(field)[0] == expected


def is_followed(daemon):
    expected = ask(daemon, "bake", dry_run=True)["id"]
    eventually(lambda: ids(daemon)[0] == expected)
    return ask(daemon, "bake.state")["message"] == "the bake is current"


def test_the_first_stroke_of_a_preset_is_followed_and_so_is_its_undoing(field):
    field.sward("preset add a wet reed=1")
    ask(field, "bake")
    for line in ("paint a/g --preset wet --radius 9 9,9", "undo a"):
        field.sward(line)
        assert is_followed(field)
    field.sward("set a/g seed=9")
    field.sward("paint a/g --preset wet --radius 9 9,9")
    assert ask(field, "bake.state")["state"] == "settings-mismatch"


def test_a_surface_that_needs_no_bake_is_followed_or_said_to_be_behind(field):
    field.sward("terrain add a/h --flat --size 9,9 --origin 64,0,0 needs-bake=off follow=off")
    ask(field, "bake")
    field.sward("paint a/h --channel density --value 0 --radius 3 68,4")
    state = ask(field, "bake.state")
    assert (state["state"], state["rendering_behind"]) == ("valid", True) and "needs no bake" in state["message"]
    for line in ("set a/h follow=on", "set a/g needs-bake=off"):
        field.sward(line)
        assert is_followed(field)


def test_painting_that_never_pauses_is_followed_and_so_is_painting_before_a_crash(field):
    ask(field, "bake")
    client, surface, dice = Client(field), field.surface()["id"], random.Random(2)

    def paint_and_look():
        client.edit(dab(surface, dice.randrange(64), dice.randrange(64), channel=1, value=dice.randrange(256)))
        client.wait_for(DURABLE)
        return len(ids(field)) > 1

    eventually(paint_and_look)
    paint_and_look()
    field.end(signal.SIGKILL)
    field.start()
    eventually(lambda: get(field, "latest")[0] == 200)


def test_a_follower_that_cannot_write_tries_in_full_once_and_reports_the_bake_stale(meadow):
    meadow.sward("set a/g follow=on")
    baked = ask(meadow, "bake")["id"]
    limit_files(meadow, stored_bytes(meadow) + 1000)
    meadow.sward("paint a/g --channel height --value 2 --radius 3 40,40")
    eventually(lambda: "stays out of date" in meadow.log())
    assert meadow.log().count("so it is baked in full") == 1
    assert (ask(meadow, "bake.state")["state"], ids(meadow)) == ("stale", [baked])
    limit_files(meadow, resource.RLIM_INFINITY)
    meadow.sward("paint a/g --channel height --value 2 --radius 3 90,40")
    eventually(lambda: get(meadow, "latest")[0] == 200)


def test_a_bake_holds_no_edit_that_is_not_durable(field):
    client = Client(field)
    limit_files(field, 1)
    client.edit(dab(field.surface()["id"], 20, 20))
    client.wait_for(APPLIED)
    assert "error" in ask(field, "bake")
    limit_files(field, resource.RLIM_INFINITY)
    client.wait_for(DURABLE)
    client.close()
    assert ids(field) == []


def test_a_write_that_fails_at_any_point_leaves_the_previous_bake_whole(field):
    field.sward("set a/g follow=off density=1")
    baked = ask(field, "bake")["id"]
    files = files_of(field, baked)
    ask(field, "set", surface="g", settings={"seed": 2})
    failures = 0
    for size in range(0, 4 * MB, 9001):
        limit_files(field, size)
        reply = ask(field, "bake")
        if "id" in reply:
            break
        failures += 1
        assert reply["error"]["code"] == "io" and ids(field) == [baked] and files_of(field, baked) == files
    limit_files(field, resource.RLIM_INFINITY)
    assert failures > 10 and reply["id"] == ask(field.restart(), "bake", dry_run=True)["id"]
    assert files_of(field, "latest") != files == files_of(field, baked)


def test_a_kill_during_a_bake_leaves_the_previous_whole_and_no_litter(meadow):
    baked = ask(meadow, "bake")["id"]
    files, before = files_of(meadow, baked), stored_bytes(meadow)
    meadow.sward("set a/g size=4000,4000")
    with begin_bake(meadow):
        eventually(lambda: ask(meadow, "progress").get("bytes", 0) > 20 * MB)
        meadow.sward("paint a/g --channel height --value 2 --radius 9 40,40")
        meadow.end(signal.SIGKILL)
    assert files_of(meadow.start(), baked) == files and ids(meadow) == [baked]
    assert stored_bytes(meadow) <= before


def test_kills_among_bakes_and_collections_lose_no_bake_that_was_answered(field):
    dice = random.Random(3)
    field.sward("set a/g follow=off")
    answered = {}

    def bake_until_killed(dice):
        with suppress(OSError, http.client.HTTPException):
            while True:
                spot = {"shape": "box", "at": [dice.randrange(64), 0, dice.randrange(64)], "size": [20, 9, 20]}
                ask(field, "volume.import", volumes=[{"name": "v", "height": dice.uniform(0.5, 2), **spot}])
                tag = f"t{dice.randrange(2)}"
                answered.pop(tag, None)
                answered[tag] = ask(field, "bake", tag=tag, force=True)["id"]

    for _ in range(8):
        field.restart("--bake-mb", 9)
        with ThreadPoolExecutor(1) as pool:
            baking = pool.submit(bake_until_killed, random.Random(dice.random()))
            time.sleep(dice.uniform(0.05, 0.25))
            field.end(signal.SIGKILL)
            baking.result()
        swardd(field, "check")
        field.start()
        assert all(json.loads(get(field, tag)[2])["id"] == bake for tag, bake in answered.items())
    assert ask(field, "bake")["id"] == ask(field, "bake", dry_run=True)["id"]


@pytest.mark.parametrize("where", [0.5, 0.9999, "all"])
def test_damage_is_never_served_and_a_full_bake_mends_it(meadow, where):
    baked = ask(meadow, "bake")["id"]
    files = files_of(meadow, baked)
    meadow.stop()
    pack, = packs(meadow)
    content = bytearray(pack.read_bytes())
    if where == "all":
        pack.unlink()
    else:
        content[int(len(content) * where)] ^= 1
        pack.write_bytes(content)
    with pytest.raises(http.client.HTTPException):
        files_of(meadow.start(), baked)
    assert ask(meadow, "bake.state")["state"] == "corrupt" and "damaged" in meadow.log()
    mended = ask(meadow, "bake", full=True)
    assert mended["id"] == baked and (where == "all" or mended["bytes_written"] < 40000)
    assert files_of(meadow, "latest") == files


def rot(daemon, bake):
    """Damages a bake of `field`, and has the daemon find that out."""
    with open(packs(daemon)[0], "r+b") as pack:
        pack.seek(99999)
        pack.write(b"rot")
    with pytest.raises(http.client.HTTPException):
        files_of(daemon, bake)


def test_following_goes_on_from_a_damaged_bake_and_leaves_the_damage_behind(field):
    rot(field, ask(field, "bake")["id"])
    field.sward("paint a/g --channel wind --value 2 --radius 3 9,9")
    assert is_followed(field) and files_of(field, "latest")


def test_a_bake_that_comes_back_to_a_damaged_one_does_not_pass_for_sound(field):
    field.sward("set a/g follow=off")
    for x in (9, 19):
        field.sward(f"paint a/g --channel wind --value 2 --radius 3 {x},9")
        ask(field, "bake")
    first = ids(field)[1]
    rot(field, first)
    field.sward("undo a")
    assert "--full" in field.refusal("bake a")
    assert ask(field, "bake", full=True)["id"] == first and files_of(field, "latest")


def test_a_collection_logs_the_damage_that_it_meets(field):
    ask(field, "bake")
    field.stop()
    pack, = packs(field)
    pack.write_bytes(bytes(pack.stat().st_size))
    field.start()
    eventually(lambda: "collecting old bakes met damage" in field.log())


def test_old_bakes_go_under_the_budget_but_not_those_that_are_tagged_pinned_or_being_fetched(meadow):
    meadow.restart("--bake-mb", 44)
    tagged, pinned, fetched, plain = (reseed(meadow, seed)["id"] for seed in range(4))
    ask(meadow, "bake.tag", bake=tagged, tag="v1")
    ask(meadow, "bake.pin", bake=pinned)
    start = get(meadow, f"{fetched}/g.swardbake", {"Range": "bytes=0-99"})[2]
    for seed in range(4, 7):
        latest = reseed(meadow, seed)["id"]
        assert stored_bytes(meadow) <= 44 * MB
    assert plain not in ids(meadow) and {tagged, pinned, fetched, latest} < set(ids(meadow))
    assert all(files_of(meadow, bake) for bake in (tagged, pinned, latest))
    assert files_of(meadow, fetched)["g.swardbake"].startswith(start)

    kept, before = ids(meadow), stored_bytes(meadow)
    meadow.sward("set a/g density=64")
    assert "--bake-mb" in ask(meadow, "bake")["error"]["message"]
    assert (ids(meadow), stored_bytes(meadow)) == (kept, before)


def test_collection_takes_nothing_from_bakes_that_run_meanwhile(meadow):
    meadow.sward("level copy a b")
    meadow.restart("--bake-mb", 36)
    replies = {}

    def bake_often(level, seeds):
        for seed in seeds:
            ask(meadow, "set", level, surface="g", settings={"seed": seed})
            replies[level, seed] = ask(meadow, "bake", level)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(bake_often, "ab", (range(6), range(3, 9))))
    assert sum("id" in reply for reply in replies.values()) == 12
    assert all(ask(meadow, "bake", level, full=True)["bytes_written"] == 0 for level in "ab")


def test_a_level_takes_its_bakes_with_it_even_if_the_daemon_dies_between_the_two(meadow):
    meadow.sward("level copy a b")
    ask(meadow, "bake", tag="v1")
    ask(meadow, "bake", "b")
    meadow.sward("level delete a")
    assert files_of(meadow, "latest", "b")
    meadow.stop()
    with closing(sqlite3.connect(meadow.data / "sward.db")) as database:
        database.executescript("PRAGMA foreign_keys = ON; DELETE FROM levels")
    meadow.start().sward("level create a")
    meadow.sward("level create b")
    assert ids(meadow) == ask(meadow, "bake.list", "b")["bakes"] == []
    assert stored_bytes(meadow) == 0


def test_downloads_are_held_to_a_rate_while_artists_paint(meadow):
    bake = ask(meadow, "bake")
    meadow.restart("--download-mb", 16).sward("paint a/g --channel wind --value 2 --radius 3 9,9")
    started = time.monotonic()
    files_of(meadow, bake["id"])
    assert time.monotonic() - started > 0.8 * bake["size"] / (16 * MB)
