"""Backing up, restoring and checking a data folder."""

import resource
import shutil
import signal
import sqlite3
import subprocess
import threading
from contextlib import closing

import pytest

from harness import BIN, Daemon, PATIENCE
from image_files import noise, png
from test_access import status_of, swardd
from test_bake_store import ask, files_of, ids, reseed, rot
from test_daemon import change_database
from wire import Client, DURABLE, texels


def elsewhere(daemon, name):
    (daemon.folder / name).mkdir()
    return Daemon(daemon.folder / name)


def test_a_backup_made_during_painting_restores_one_moment_with_its_tagged_and_pinned_bakes(field):
    field.sward("set a/g follow=off")
    tagged, plain, pinned = reseed(field, 1, tag="v1")["id"], reseed(field, 2)["id"], reseed(field, 3)["id"]
    ask(field, "bake.pin", bake=pinned)
    files, before = files_of(field, "v1"), field.sward("level show a")["sequence"]
    client, surface, done = Client(field), field.surface()["id"], threading.Event()

    def paint():
        while not done.is_set() and client.batch < 128 * 128:
            client.edit(texels(surface, 2, client.batch % 128, client.batch // 128, b"\7"))
            client.wait_for(DURABLE)

    painter = threading.Thread(target=paint)
    painter.start()
    assert "DAMAGED" not in swardd(field, "check")
    durable = client.batch - 1
    assert "2 tagged or pinned bakes" in swardd(field, "backup", field.folder / "backups/monday")
    done.set()
    painter.join()
    client.close()
    kept = sorted((field.folder / "backups").rglob("*"))

    restored = elsewhere(field, "restored")
    swardd(restored, "restore", field.folder / "backups/monday")
    try:
        count = restored.start().sward("level show a")["sequence"] - before
        dryness = restored.exported_map()[..., 2].flatten()
        assert count >= durable and list(dryness) == [7] * count + [0] * (128 * 128 - count)
        assert ids(restored) == [pinned, tagged] and plain in ids(field) and files_of(restored, "v1") == files
        assert ask(restored, "bake.list")["bakes"][0]["pinned"]
    finally:
        restored.stop()
    assert sorted((field.folder / "backups").rglob("*")) == kept


def test_a_restored_daemon_needs_the_same_tokens_and_nothing_is_ever_overwritten(field):
    token, backup = swardd(field, "token", "create", "Ana"), field.folder / "backup"
    swardd(field, "backup", backup)
    assert "never overwritten" in swardd(field, "backup", backup, status=1)
    assert "never overwritten" in swardd(field, "restore", backup, status=1)
    field.stop()
    field.data = field.folder / "new"
    assert "has no sward.db" in swardd(field, "restore", field.folder, status=1)
    assert "has no sward.db" in swardd(field, "check", status=1)
    swardd(field, "restore", backup)
    field.start()
    assert [status_of(field, "GET", "/v1/levels/a", each) for each in (None, token)] == [401, 200]


def test_nothing_is_restored_beside_the_log_that_a_killed_daemon_left(field):
    swardd(field, "backup", field.folder / "backup")
    field.end(signal.SIGKILL)
    shutil.rmtree(field.data / "bakes")
    for database in field.data.glob("*.db"):
        database.unlink()
    assert "never overwritten" in swardd(field, "restore", field.folder / "backup", status=1)


def test_a_backup_that_fills_its_disk_leaves_nothing_that_passes_for_one(field):
    ask(field, "bake", tag="v1")
    for size in (4096, 1 << 20):
        done = subprocess.run([BIN / "swardd", "backup", field.folder / "backup", "--data", field.data],
                              capture_output=True, text=True, timeout=PATIENCE,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
        assert done.returncode == 1 and "cannot" in done.stderr and not list((field.folder / "backup").iterdir())


def complaints(daemon):
    done = subprocess.run([BIN / "swardd", "check", "--data", daemon.data], capture_output=True, text=True,
                          timeout=PATIENCE)
    assert done.returncode == 1 and "is damaged" in done.stderr
    return [line.split(": DAMAGED")[0] for line in done.stdout.splitlines() if "DAMAGED" in line]


def test_a_check_names_the_damaged_bake_and_a_backup_saves_the_others(field):
    first, second = reseed(field, 1, tag="v1")["id"], reseed(field, 2, tag="v2")["id"]
    rot(field, first)
    assert complaints(field) == [f"bake {first}"]
    assert first in swardd(field, "backup", field.folder / "backup", status=1)
    field.stop()
    field.data = field.folder / "backup"
    assert ids(field.start()) == [second]


def test_a_backup_saves_the_levels_when_the_index_of_bakes_is_damaged(field):
    contents = field.contents()
    field.stop()
    (field.data / "bakes/index.db").write_bytes(b"rot" * 2000)
    assert "has no bakes" in swardd(field, "backup", field.folder / "backup", status=1)
    field.data = field.folder / "backup"
    assert field.start().contents() == contents


def test_a_check_finds_damaged_pages(field):
    field.sward("map import a/g --channel dryness", field.file("dry.png", png(noise(128, 128))))
    field.stop()
    with open(field.data / "sward.db", "r+b") as database:
        database.seek(-4096, 2)
        database.write(b"\xff" * 64)
    assert "sward.db" in complaints(field)


@pytest.mark.parametrize("damage", ["UPDATE tiles SET frame = x'00' WHERE level = 1",
                                    "DELETE FROM journal WHERE level = 1 AND sequence = 4"])
def test_a_check_names_the_level_whose_journal_and_tiles_disagree(field, damage):
    field.sward("level copy a b")
    for x in (9, 19, 29):
        field.sward(f"paint a/g --channel density --value 0 --radius 3 {x},9")
    field.stop()
    change_database(field, damage)
    assert complaints(field) == ['level "a"']


def test_a_daemon_that_has_lost_its_levels_does_not_start_and_keeps_their_bakes(field):
    baked, levels, aside = ask(field, "bake", tag="v1")["id"], field.data / "sward.db", field.folder / "aside"
    field.stop()
    levels.rename(aside)
    assert "move bakes/ away" in swardd(field, "--listen", "127.0.0.1:0", status=1) and not levels.exists()
    levels.touch()
    assert "missing or empty" in swardd(field, "--listen", "127.0.0.1:0", status=1)
    aside.rename(levels)
    assert ids(field.start()) == [baked]


@pytest.mark.parametrize("file", ["sward.db", "tokens.db", "bakes/index.db"])
def test_a_newer_database_is_neither_called_damaged_nor_restored(field, file):
    field.stop()
    with closing(sqlite3.connect(field.data / file)) as database:
        database.execute("PRAGMA user_version = 99")
    done = subprocess.run([BIN / "swardd", "check", "--data", field.data], capture_output=True, text=True,
                          timeout=PATIENCE)
    assert done.returncode == 1 and "newer version" in done.stdout
    assert "DAMAGED" not in done.stdout and "is damaged" not in done.stderr
    restored = elsewhere(field, "restored")
    assert "newer version" in swardd(restored, "restore", field.data, status=1) and not list(restored.data.iterdir())
