"""Undo, history, snapshots, locks, tokens and coming back, as artists meet them."""

import json
import shutil
import struct
import subprocess

import numpy as np
import pytest

import wire
from harness import Watch
from image_files import hills, noise, png
from test_access import swardd


def dab(daemon, artist, at="20,20", value=0, channel="density", radius=6, strength=0.6, level="a"):
    return daemon.sward(f"paint {level} --channel {channel} --value {value} --radius {radius} --strength {strength}",
                        *at.split(), "--as", artist)


def state(daemon, level="a"):
    return {name: surface["fingerprints"] for name, surface in daemon.sward("level show", level)["surfaces"].items()}


def test_an_undo_keeps_what_others_painted_over_it_and_survives_a_crash(field):
    field.sward("level copy a without")
    dab(field, "Ana", "10,20 30,20")
    for level in "a", "without":
        dab(field, "Bob", "20,10 20,30", value=0.5, level=level)
    both = field.contents()
    assert field.crash().sward("undo a --as Ana")["what"] == "paint density"
    assert field.crash().contents() == field.contents("without") != both
    assert "nothing to undo" in field.refusal("undo a --as Ana")
    field.sward("redo a --as Ana")
    assert field.contents() == both
    assert "nothing to redo" in field.refusal("redo a --as Ana")


def test_a_new_action_leaves_nothing_to_redo_but_any_own_action_can_be_named(field):
    first = dab(field, "Ana")["sequence"]
    painted = field.contents()
    field.sward("undo a --as Ana")
    second = dab(field, "Ana", "50,50")["sequence"]
    assert "nothing to redo" in field.refusal("redo a --as Ana")
    assert "by Ana" in field.refusal("undo a", second, "--as", "Bob")
    assert "undone already" in field.refusal("undo a", first, "--as", "Ana")
    field.sward("redo a", first, "--as", "Ana")
    field.sward("undo a", second, "--as", "Ana")
    assert field.contents() == painted


def test_undo_on_a_map_of_odd_size_gives_back_its_very_bytes(field):
    field.sward("map import a/g", field.file("odd.png", png(noise(77, 333, 3))))
    before = field.exported_map()
    dab(field, "Ana", "64,0 64,64 0,64", channel="dryness", value=1)
    assert not np.array_equal(field.exported_map(), before)
    field.sward("undo a --as Ana")
    assert np.array_equal(field.exported_map(), before)


def test_every_kind_of_edit_is_undone_and_redone_one_by_one(field):
    field.file("hills.png", png(hills(130, 70, 0, 65535, "u2")))
    field.file("mask.png", png(noise(90, 90)))
    field.file("splat.png", png(noise(40, 40, 3)))
    field.sward("snapshot create a start")
    states = [state(field)]
    for line in [
        "map import a/g mask.png --channel dryness",
        "paint a --channel density --value 0 --radius 9 20,20",
        "terrain heights a/g hills.png --height-range 0,9",
        "set a/g origin=5,0,5 density=9",
        "paint a --preset lawn --radius 9 30,20",
        "map resize a/g 200,150",
        "paint a --channel height --value 2 --radius 9 25,20",
        "volume add a --name yard --shape box --at 20,0,20 --size 9,50,9 --density 0",
        "volume set a yard --at 30,0,30",
        "species add a poppy form=flower",
        "preset set a lawn poppy=1",
        "map import a/g splat.png --layer ground --living r --dead g",
        "terrain add a/h --flat --size 9,9",
        "map copy a/g a/h",
        "volume remove a yard",
        "map remove a/g --layer presets",
        "set a sun-elevation=5",
        "terrain remove a/g",
        "snapshot restore a start",
    ]:
        field.sward(line, "--as", "Ana")
        states.append(state(field))
    field.restart()
    for expected in states[-2::-1]:
        field.sward("undo a --as Ana")
        assert state(field) == expected
    for expected in states[1:]:
        field.sward("redo a --as Ana")
        assert state(field) == expected
    assert "DAMAGED" not in swardd(field, "check")


def test_undoing_settings_and_imports_keeps_what_others_did_since(field):
    field.file("one.png", png(noise(128, 128)))
    field.sward("level copy a without")
    field.sward("set a/g density=4 max-slope=30 --as Ana")
    field.sward("map import a/g one.png --channel density --as Ana")
    for level in "a", "without":
        field.sward("set", f"{level}/g", "density=9", "--as", "Bob")
        dab(field, "Bob", level=level)
    field.sward("undo a --as Ana")
    field.sward("undo a --as Ana")
    assert state(field) == state(field, "without")
    field.sward("undo a --as Bob")
    field.sward("undo a --as Bob")
    assert field.surface()["density"] == 16


@pytest.mark.parametrize("mine, theirs", [
    ("paint a --channel density --value 0 --radius 3 9,9", "map resize a/g 64,64"),
    ("terrain add a/h --flat --size 9,9 --origin 70,0,0", "paint a/h --channel density --value 0 --radius 3 74,4"),
    ("volume add a --name v --shape box --at 9,0,9 --size 9,9,9 --density 0", "volume set a v --at 20,0,9"),
])
def test_an_undo_that_would_take_anothers_work_along_is_refused_until_that_is_undone(field, mine, theirs):
    before = state(field)
    field.sward(mine, "--as", "Ana")
    field.sward(theirs, "--as", "Bob")
    after = state(field)
    assert "by Bob" in field.refusal("undo a --as Ana")
    assert state(field) == after
    field.sward("undo a --as Bob")
    field.sward("undo a --as Ana")
    assert state(field) == before


def test_a_drag_is_one_action(field):
    field.sward("volume add a --name v --shape box --at 9,0,9 --size 9,9,9 --density 0")
    before = state(field)
    for x in 10, 20, 30:
        moved = {"name": "v", "settings": {"at": [x, 0, 9]}, "continues": x > 10, "as": "Ana"}
        assert field.request("POST", "/v1/levels/a/commands/volume.set", json.dumps(moved))[0] == 200
    assert field.sward("undo a --as Ana")["region"] == [4.5, 4.5, 34.5, 13.5]
    assert state(field) == before


def test_history_says_who_changed_what_and_where(field):
    stroke = dab(field, "Ana", " ".join(f"{10 + i / 10},20" for i in range(100)), radius=2, strength=1)
    field.sward("volume add a --name <b>yard --shape box --at 50,0,50 --size 4,4,4 --density 0 --as Bob")
    field.sward("undo a --as Ana")
    undo, volume, paint, *_ = field.sward("history a")["actions"]
    assert (paint["artist"], paint["what"], paint["subject"], paint["undone"]) == ("Ana", "paint density", "g", True)
    assert paint["action"] < stroke["sequence"] and paint["region"] == pytest.approx([8, 18, 22, 22], abs=0.6)
    assert (volume["artist"], volume["subject"], volume["region"]) == ("Bob", "<b>yard", [48, 48, 52, 52])
    assert (undo["what"], undo["target"]) == ("undo", paint["action"])
    assert field.sward("history a --region 45,45,60,60 --limit 1")["actions"] == [volume]
    assert field.sward("history a --artist Ana --before", undo["action"])["actions"] == [paint]


def test_restoring_a_region_leaves_the_rest_and_can_be_undone(field):
    field.sward("map import a/g", field.file("map.png", png(noise(256, 256, 3))))
    field.sward("volume add a --name yard --shape box --at 20,0,20 --size 4,4,4 --density 0")
    field.sward("snapshot create a good")
    good, kept = field.exported_map(), state(field)
    dab(field, "Vandal", "0,0 64,64 64,0", radius=30, strength=1)
    field.sward("volume remove a yard")
    field.sward("volume add a --name far --shape box --at 60,0,60 --size 4,4,4 --density 0")
    spoiled = field.exported_map()
    field.crash().sward("snapshot restore a good --region 5,3,40,50 --as Ana")
    expected = spoiled.copy()
    expected[12:200, 20:160] = good[12:200, 20:160]
    assert np.array_equal(field.exported_map(), expected)
    assert [volume["name"] for volume in field.sward("volume list a")["volumes"]] == ["yard", "far"]
    field.sward("undo a --as Ana")
    assert np.array_equal(field.exported_map(), spoiled)

    field.sward("level copy a then --at good")
    field.sward("snapshot restore a good")
    field.sward("snapshot remove a good")
    assert state(field.crash()) == state(field, "then") == kept
    assert field.contents("then") == field.contents()


def test_snapshots_are_named_once_and_a_copy_can_be_of_a_bake(field):
    field.sward("snapshot create a review")
    assert "already" in field.refusal("snapshot create a review")
    assert 'did you mean "review"' in field.refusal("snapshot restore a reveiw")
    assert "no bake" in field.refusal("level copy a b --at reveiw")
    assert [each["name"] for each in field.sward("snapshot list a")["snapshots"]] == ["review"]
    dab(field, "Ana")
    field.sward("bake a --tag v1")
    baked = state(field)
    dab(field, "Ana", "40,40")
    field.sward("level copy a b --at v1")
    assert state(field, "b") == baked


def test_a_lock_holds_against_everything_of_others_that_reaches_into_it(field):
    field.file("mask.png", png(noise(128, 128)))
    field.file("hills.png", png(hills(9, 9, 0, 65535, "u2")))
    field.sward("snapshot create a bare")
    dab(field, "Bob")
    inside = field.sward("volume add a --name in --shape box --at 20,0,20 --size 4,4,4 --density 0 --as Bob")
    field.sward("lock add a --region 10,10,30,30 --as Ana")
    field.crash()
    before = state(field)
    for line in [
        "paint a --channel height --value 2 --radius 3 32,20",
        "paint a --channel height --restore --radius 1 0,20 60,20",
        "undo a",
        f"undo a {inside['sequence'] - 1}",
        "map import a/g mask.png --channel density",
        "terrain heights a/g hills.png --height-range 0,5",
        "map resize a/g 64,64",
        "volume add a --shape sphere --at 33,0,20 --size 8,8,8 --density 0",
        "volume set a in --at 50,0,50",
        "set a/g origin=100,0,0",
        "terrain remove a/g",
        "snapshot restore a bare",
        "lock add a --region 29,29,40,40",
    ]:
        assert "Ana has locked 10,10 to 30,30" in field.refusal(line, "--as", "Bob"), line
    assert state(field) == before

    dab(field, "Ana")
    dab(field, "Bob", "5,35 35,35 35,5", radius=4)
    field.sward("volume add a --shape path --width 2 --density 0 5,35 35,35 35,5 --as Bob")
    assert "no lock here" in field.refusal("lock remove a --as Bob")
    field.sward("lock remove a --as Ana")
    dab(field, "Bob")


def test_a_lock_runs_out_and_clients_hear_of_it(field):
    client = wire.Client(field)
    field.sward("lock add a --minutes 0.01 --as Ana")
    assert b"Ana" in client.wait_for(wire.LOCKS)
    assert client.wait_for(wire.LOCKS) == b""
    dab(field, "Bob")
    assert field.sward("lock list a")["locks"] == []


def presence(x):
    return wire.framed(wire.PRESENCE, struct.pack("<I4d2B5d", 74, x, 0, 7, 2, 0, 1, 0, 0, 0, 0, 0))


def test_artists_see_each_other_come_move_and_go(field):
    ana, bob = wire.Client(field, greet=False), wire.Client(field)
    ana.send(wire.hello(name=b"Ana") + presence(1) + presence(5))
    assert bob.wait_for(wire.COLLEAGUES)[5:] == b"\3Ana" + presence(5)[5:]
    brushes = {each["name"]: each["brush"] for each in field.sward("who a")["artists"]}
    assert brushes == {"Ana": {"at": [5, 0, 7], "radius": 2}, "tester": None}
    ana.close()
    assert bob.wait_for(wire.COLLEAGUES) == b"\1"


@pytest.mark.parametrize("role", ["viewer", "builder", "painter", "admin"])
def test_each_message_is_held_to_the_role_of_its_token(field, role):
    surface = field.surface()["id"]
    admin = field.sward("token create root")["token"]
    token = field.sward("token create Ana --level a --role", role, "--token", admin)["token"]
    field.sward("lock add a --region 50,50,60,60 --token", admin)
    client = wire.Client(field, header=[f"Authorization: Bearer {token}"])
    client.send(wire.view() + presence(1) + wire.framed(wire.RESEND, struct.pack("<2I", surface, 0)))
    client.wait_for(wire.SYNCED)
    asks = [("painter", wire.edit(1, wire.dab(surface, 9, 9))), ("painter", wire.upload(2, 1, b"x")),
            ("viewer", wire.command(3, b"history", b"{}")), ("builder", wire.command(4, b"bake", b"{}")),
            ("painter", wire.command(5, b"undo", b'{"as": "root"}')),
            ("admin", wire.command(6, b"lock.remove", b'{"id": 1}'))]
    roles = ["viewer", "builder", "painter", "admin"]
    for least, message in asks:
        client.send(message)
        while (answer := client.receive())[0] not in (wire.DURABLE, wire.REPLY, wire.REFUSED):
            pass
        forbidden = answer[0] == wire.REFUSED and b"needs the role" in answer[1]
        assert forbidden if roles.index(role) < roles.index(least) else answer[0] != wire.REFUSED, answer
    artists = {each["artist"] for each in field.sward("history a --limit 2 --token", admin)["actions"]}
    assert (artists == {"Ana"}) == (role in ("painter", "admin"))


def test_a_revoked_or_missing_token_ends_a_link_for_good(field):
    admin = field.sward("token create root")["token"]
    token = field.sward("token create Ana --token", admin)["token"]
    assert "needs a token" in field.refusal("watch a")
    watch = Watch(field, "a", "--token", token)
    field.sward("token revoke Ana --token", admin)
    assert b"revoked" in watch.process.communicate(timeout=5)[1] and watch.process.returncode == 1
    assert [each["name"] for each in field.sward("token list --token", admin)["tokens"]] == ["root"]


def certificate(folder, name, hosts):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes",
                    "-subj", "/CN=test", "-addext", f"subjectAltName={hosts}", "-keyout", f"{name}.key",
                    "-out", f"{name}.pem"], cwd=folder, check=True, capture_output=True)
    return "--tls-cert", folder / f"{name}.pem", "--tls-key", folder / f"{name}.key"


@pytest.mark.parametrize("line", ["level show a", "paint a --channel density --value 0 --radius 3 9,9"])
def test_clients_verify_the_certificate_and_its_name(field, line):
    other = certificate(field.folder, "other", "DNS:elsewhere.invalid")
    field.restart(*certificate(field.folder, "own", "IP:127.0.0.1"))
    field.sward(line, "--ca-file", "own.pem")
    assert "certificate" in field.refusal(line)
    assert "certificate" in field.refusal(line, "--ca-file", "other.pem")
    assert "certificate" in field.restart(*other).refusal(line, "--ca-file", "other.pem")


@pytest.mark.parametrize("flags", [[], ["--derive"]])
def test_a_watch_follows_a_daemon_that_is_restored_from_a_backup_and_takes_only_what_differs(field, flags):
    dab(field, "Ana", "50,50")
    swardd(field, "backup", field.folder / "backup")
    watch = Watch(field, "a", *flags)
    dab(field, "Ana", "8,8", radius=3)
    field.sward("volume add a --shape box --at 8,0,8 --size 4,4,4 --density 0")
    field.sward("terrain add a/h --flat --size 9,9")
    field.stop()
    assert "shutting down" in watch.next_event("offline")["message"]
    shutil.rmtree(field.data)
    swardd(field, "restore", field.folder / "backup")
    field.start("--listen", f"127.0.0.1:{field.port}")
    returned = watch.next_event("synced")
    assert returned["bytes"] < (20_000 if flags else 1.4 * watch.synced["bytes"])
    assert watch.finish()[1] == field.contents()


def test_a_batch_that_is_sent_again_is_applied_once_and_the_first_connection_is_ended(field):
    batches = (wire.edit(1, wire.dab(field.surface()["id"], 9, 9))
               + wire.command(2, b"volume.add", b'{"settings": {"density": 0}}'))
    first, second = wire.Client(field, greet=False), wire.Client(field, greet=False)
    first.send(wire.hello(identity=b"me") + batches)
    first.wait_for(wire.REPLY)
    sequence = field.sward("level show a")["sequence"]
    second.send(wire.hello(identity=b"me", attempt=1) + wire.view() + batches)
    assert second.wait_for(wire.REPLY)[8:] == b'{"repeated":true}'
    assert b"connected again" in first.wait_for(wire.ERROR)
    late = wire.Client(field, greet=False)
    late.send(wire.hello(identity=b"me") + batches)
    assert b"connected again" in late.wait_for(wire.ERROR)
    assert field.sward("level show a")["sequence"] == sequence


def test_commands_and_strokes_of_one_client_apply_in_the_order_sent(field):
    surface, client = field.surface()["id"], wire.Client(field)
    client.send(wire.command(1, b"snapshot.create", b'{"name": "s"}') + wire.edit(2, wire.dab(surface, 9, 9))
                + wire.command(3, b"snapshot.restore", b'{"name": "s"}') + wire.edit(4, wire.dab(surface, 40, 9))
                + wire.command(5, b"snapshot.restore", b'{"name": "s"}') + wire.command(6, b"undo", b"{}"))
    for _ in range(4):
        client.wait_for(wire.REPLY)
    density = field.exported_map()[18, :, 0]
    assert (density[18], density[80]) == (255, 0)


@pytest.mark.parametrize("theirs", ["map import a/g mask.png --channel dryness",
                                    "snapshot restore a painted --region 50,50,60,60"])
def test_a_redone_first_stroke_shows_under_a_map_that_another_has_made_since(field, theirs):
    field.file("mask.png", png(noise(128, 128)))
    dab(field, "Ana")
    density = field.exported_map()[..., 0]
    field.sward("snapshot create a painted")
    field.sward("undo a --as Ana")
    field.sward(theirs, "--as", "Bob")
    field.sward("redo a --as Ana")
    assert np.array_equal(field.exported_map()[..., 0], density)


def test_a_restore_stands_whatever_is_undone_beneath_it_and_can_be_undone_under_later_strokes(field):
    field.sward("set a/g density=20 --as Ana")
    field.sward("snapshot create a bare")
    dab(field, "Dee")
    painted = field.exported_map()
    assert "nothing that can be restored" in field.refusal("snapshot restore a bare --region 500,500,600,600")
    field.sward("snapshot restore a bare --as Bob")
    field.sward("undo a --as Ana")
    assert field.surface()["density"] == 20
    dab(field, "Cy", channel="wind")
    field.sward("undo a --as Bob")
    assert np.array_equal(field.exported_map()[..., :3], painted[..., :3]) and field.surface()["density"] == 16


def test_a_stroke_is_not_redone_onto_a_terrain_that_is_gone(field):
    field.sward("terrain add a/h --flat --size 9,9 --origin 70,0,0 --as Ana")
    dab(field, "Bob", "74,4", radius=2)
    field.sward("undo a --as Bob")
    field.sward("undo a --as Ana")
    assert "its surface is gone" in field.refusal("redo a --as Bob")
    field.sward("redo a --as Ana")
    field.sward("redo a --as Bob")
