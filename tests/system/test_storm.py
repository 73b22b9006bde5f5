"""Artists paint, undo, drag a volume, leave and return, while the daemon is killed at random moments.

SWARD_KILLS says how many times."""

import os
import random
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing

from harness import BIN, PATIENCE
from mesh_files import box, glb
from test_access import swardd

KILLS = int(os.environ.get("SWARD_KILLS", 12))
ARTISTS = 4


def test_every_copy_ends_as_a_bake_from_nothing_and_each_durable_edit_is_there_once(daemon):
    whole_journal = "--history", 10_000_000
    daemon.restart(*whole_journal)
    daemon.sward("level create a")
    daemon.sward("terrain add a/g --flat --samples 33,33 --size 64,64 --map-size 160,160 density=6")
    daemon.sward("volume add a --name road --shape path --width 3 --density 0 30,0 34,64")
    daemon.file("crate.glb", glb(box(6)))
    daemon.sward("sector add a/yard crate.glb origin=30,-3,30 density=6 texel-size=0.2")
    dice = random.Random(KILLS)
    told = daemon.folder / "told.txt"
    with told.open("w") as out, subprocess.Popen([BIN / "crowd", daemon.url, "a", str(ARTISTS), "5", "storm"],
                                                 stdin=subprocess.PIPE, stdout=out) as crowd:
        try:
            for _ in range(KILLS):
                # Each daemon lives until it has applied something, and then a little more.
                first, deadline = daemon.request("GET", "/v1/levels/a")[1]["sequence"], time.monotonic() + PATIENCE
                while daemon.request("GET", "/v1/levels/a")[1]["sequence"] == first:
                    assert crowd.poll() is None and time.monotonic() < deadline
                    time.sleep(0.01)
                time.sleep(dice.uniform(0, 0.25))
                daemon.crash(*whole_journal)
            crowd.communicate(timeout=PATIENCE)
        finally:
            crowd.kill()
    assert crowd.returncode == 0

    endings, copies = told.read_text().split("painted\n")
    assert copies.split() == [daemon.contents()[name] for name in ("g", "yard")] * ARTISTS
    endings = [line.split(" ", 3) for line in endings.splitlines()]
    assert len({(artist, batch) for _, artist, batch, _ in endings}) == len(endings)
    assert all("nothing to" in why for ending, _, _, why in endings if ending == "refused")
    with closing(sqlite3.connect(daemon.data / "sward.db")) as database:
        stored = database.execute("SELECT author, batch FROM journal JOIN actions ON actions.sequence = action "
                                  "WHERE batch > 0").fetchall()
        toggles = database.execute("SELECT count(target) FROM actions").fetchone()[0]
    durable = [(artist, int(batch)) for ending, artist, batch, _ in endings if ending == "durable"]
    assert Counter(stored) == Counter(durable)
    assert toggles > 0 and "DAMAGED" not in swardd(daemon, "check")
    print(f"{KILLS} kills, {len(stored)} durable edits, of which {toggles} undos and redos")
