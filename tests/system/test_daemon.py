"""Starting, stopping, crashing, and what is on disk afterward."""

import json
import os
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, suppress

import pytest

from harness import BIN, PATIENCE, Watch
from image_files import hills, noise, png
from wire import APPLIED, Client, DURABLE, ERROR, REFUSED, dab, edit, texels


def failed_start(*flags, status=1, **options):
    done = subprocess.run([BIN / "swardd", *map(str, flags)], capture_output=True, text=True, timeout=PATIENCE,
                          **options)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    assert "Sanitizer" not in done.stderr
    return done.stderr


def change_database(daemon, sql):
    with closing(sqlite3.connect(daemon.data / "sward.db")) as database, database:
        return database.execute(sql).fetchall()


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("durable", [1, 200, 700])
def test_every_durable_edit_survives_a_kill_in_a_stream_of_edits(field, durable):
    client = Client(field)
    surface = field.surface()["id"]
    for number in range(durable + 300):
        client.edit(texels(surface, 2, number % 128, number // 128, bytes([1 + number % 255])))
    for _ in range(durable):
        client.wait_for(DURABLE)
    field.end(signal.SIGKILL)

    dryness = field.start().exported_map()[..., 2].flatten()
    kept = int((dryness > 0).sum())
    assert kept >= durable
    assert list(dryness[:kept]) == [1 + number % 255 for number in range(kept)]
    assert field.sward("level show a")["sequence"] == 2 + kept


def test_imports_and_deletions_survive_a_kill(field):
    field.sward("terrain heights a/g", field.file("hills.png", png(hills(130, 70, 0, 65535, "u2"))))
    field.sward("map import a/g --channel dryness", field.file("dry.png", png(noise(90, 90))))
    field.sward("paint a/g --channel dryness --value 0 --radius 9 20,20 --as Ana")
    field.sward("level copy a b")
    field.sward("level delete b")
    before = field.sward("level show a"), field.contents()
    field.end(signal.SIGKILL)
    assert (field.start().sward("level show a"), field.contents()) == before
    assert [level["name"] for level in field.sward("level list")["levels"]] == ["a"]
    assert change_database(field, "SELECT count(DISTINCT level) FROM tiles") == [(1,)]
    last = """SELECT author, batch, length(touched) > 0 FROM journal JOIN actions USING (level, sequence)
              ORDER BY sequence DESC LIMIT 1"""
    assert change_database(field, last) == [("Ana", 1, 1)]


def test_stopping_tells_clients_why_and_ends_a_long_bake(field):
    field.sward("level create big")
    field.sward("terrain add big/g --flat --size 60000,60000")
    watch = Watch(field, "a")
    with subprocess.Popen(field.command("bake", "big", "--dry-run"), stderr=subprocess.PIPE, text=True) as bake:
        field.sward("paint a/g --channel density --value 0 --radius 2 5,5")
        time.sleep(0.3)
        field.stop()
        assert bake.wait(PATIENCE) == 1
    assert "shutting down" in json.loads(next(filter(lambda line: b"offline" in line, watch.process.stdout)))["message"]
    watch.process.kill()
    watch.process.communicate()


def test_deleting_a_level_tells_its_clients(field):
    watch = Watch(field, "a")
    field.sward("level delete a")
    assert b'level "a" was deleted' in watch.process.communicate(timeout=PATIENCE)[1]
    assert watch.process.returncode == 1
    field.sward("level create a")
    assert field.restart().sward("level show a")["surfaces"] == {}


def test_a_second_daemon_on_the_same_data_or_port_is_refused(daemon):
    assert "in use by another swardd" in failed_start("--data", daemon.data, "--listen", "127.0.0.1:0")
    other = daemon.folder / "other"
    assert "port is in use" in failed_start("--data", other, "--listen", f"127.0.0.1:{daemon.port}")
    assert daemon.request("GET", "/healthz")[0] == 200


@pytest.mark.parametrize("sql, complaint", [("PRAGMA user_version = 999", "newer version"),
                                            ("PRAGMA application_id = 7", "some other program")])
def test_a_database_that_is_not_for_this_version_is_refused_untouched(field, sql, complaint):
    field.stop()
    change_database(field, sql)
    before = (field.data / "sward.db").read_bytes()
    assert complaint in failed_start("--data", field.data, "--listen", "127.0.0.1:0")
    assert (field.data / "sward.db").read_bytes() == before


def test_a_token_for_a_level_that_is_missing_is_told_of_no_other(daemon):
    daemon.sward("level create valley")
    admin = daemon.sward("token create Root")["token"]
    guest = daemon.sward("token create Ana --level valleys --token", admin)["token"]
    assert 'did you mean "valley"' in daemon.refusal("level show vallye --token", admin)
    for command in ("level show valleys", "watch valleys", "fetch valleys out"):
        refusal = daemon.refusal(command, "--token", guest)
        assert 'no level "valleys"' in refusal and '"valley"' not in refusal


def test_it_listens_only_where_it_was_told(daemon):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", daemon.port), timeout=PATIENCE)
    assert "needs tokens" in failed_start("--data", daemon.folder / "other", "--listen", "0.0.0.0:0")


def test_options_come_from_a_file_and_flags_win(daemon):
    config = daemon.folder / daemon.file("config.json", '\ufeff{"threads": 3, "demo": true}\r\n')
    assert "3 workers" in daemon.restart("--config", config).log()
    assert "5 workers" in daemon.restart("--threads", 5, "--config", config).log()
    assert list(daemon.sward("level show demo")["surfaces"]) == ["hills", "ruin"]
    daemon.file("config.json", '{"thraeds": 3}')
    assert 'did you mean "threads"' in failed_start("--config", config, status=2)
    assert "SWARD_ISA" in failed_start("--data", daemon.data, env={**os.environ, "SWARD_ISA": "mmx"})


def test_a_full_disk_refuses_edits_and_loses_none_that_were_applied(field):
    surface = field.surface()["id"]
    client = Client(field)
    full = (field.data / "sward.db-wal").stat().st_size
    resource.prlimit(field.process.pid, resource.RLIMIT_FSIZE, (full, resource.RLIM_INFINITY))
    client.edit(dab(surface, 20, 20))
    eventually(lambda: field.request("GET", "/healthz")[0] == 503)
    client.edit(dab(surface, 40, 40))
    assert b"cannot save" in client.wait_for(REFUSED)
    assert "cannot save" in field.refusal("set a/g seed=1")

    resource.prlimit(field.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    client.wait_for(DURABLE)
    field.end(signal.SIGKILL)
    density = field.start().exported_map()[..., 0]
    assert (density[40, 40], density[80, 80]) == (0, 255)


def test_a_damaged_tile_is_an_error_for_those_who_need_it_and_can_be_replaced(field):
    mask = field.file("mask.png", png(noise(64, 64)))
    field.sward("map import a/g --channel density", mask)
    field.stop()
    change_database(field, "UPDATE tiles SET frame = x'00'")
    assert "damaged" in field.start().refusal("bake a --dry-run")
    assert "damaged" in field.refusal("paint a/g --channel density --value 0 --radius 2 5,5")
    assert "damaged" in field.run("watch", "a").stderr
    field.sward("paint a/g --channel wind --value 0 --radius 2 5,5")
    field.sward("map remove a/g")
    assert field.blades() == 64 * 64 * 16


@pytest.mark.parametrize("script, complaint", [("kill -KILL $$", "the importer died"),
                                               ("echo nonsense", "gave no report"),
                                               ("exec sleep 30", "more than the 1 s")])
def test_an_importer_that_dies_or_hangs_is_one_error_and_the_daemon_serves_on(field, script, complaint):
    programs = field.folder / "programs"
    programs.mkdir()
    shutil.copy(BIN / "swardd", programs)
    (programs / "swardd-import").write_text(f"#!/bin/sh\n{script}\n")
    (programs / "swardd-import").chmod(0o755)
    field.restart("--import-seconds", 1 if "sleep" in script else PATIENCE, programs=programs)
    command = field.command("terrain", "heights", "a/g", field.file("hills.png", png(noise(4, 4))))
    with subprocess.Popen(command, cwd=field.folder, stderr=subprocess.PIPE, text=True) as importing:
        field.sward("paint a/g --channel density --value 0 --radius 2 5,5")
        errors = importing.communicate(timeout=PATIENCE)[1].splitlines()
    assert len(errors) == 1 and "hills.png" in errors[0] and complaint in errors[0]
    assert field.sward("level show a")["sequence"] == 3
    eventually(lambda: not list((field.data / "spool").iterdir()))


def test_stopping_acknowledges_every_edit_that_it_saved_and_then_serves_nothing(field):
    client = Client(field)
    surface = field.surface()["id"]
    client.send(b"".join(edit(1 + i, texels(surface, 2, i % 128, i // 128, b"\1")) for i in range(900)))
    client.wait_for(APPLIED)
    field.process.terminate()
    answers = []
    while ERROR not in answers:
        answers.append(client.receive()[0])
    with suppress(ConnectionError):
        assert field.request("POST", "/v1/levels/a/commands/level.create")[0] == 503
    field.restart()
    assert field.sward("level show a")["sequence"] == 2 + answers.count(DURABLE)


def test_a_damaged_level_is_reported_and_the_others_are_served(field):
    field.sward("level copy a b")
    field.end(signal.SIGKILL)
    change_database(field, "UPDATE journal SET edit = x'ff' WHERE level = 1 AND sequence = 2")
    assert field.start().blades("b") == 64 * 64 * 16
    assert "cannot be loaded past edit 1" in field.refusal("level show a")
    assert "cannot be loaded" in field.restart().sward("level list")["levels"][0]["damage"]
    field.sward("level delete a")
    field.sward("level copy b a")
