"""Makes what a studio keeps of this version: a data folder, a fetched bake, and an exported level."""

import json
import shutil
import signal
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np

from harness import Daemon
from image_files import hills, png
from mesh_files import box, glb, quad

TOKENS = {name: "sward_" + digit * 40 for name, digit in (("Ana", "a"), ("Ben", "b"), ("farm", "f"), ("gone", "0"))}
ROLES = {"Ana": ("admin", []), "Ben": ("painter", ["a"]), "farm": ("builder", []), "gone": ("viewer", [])}

# Each is one action. Ana's follow, and then Ben's.
ANA = """
    terrain add a/g --heights hills.png --size 24,16 --height-range 0,2 --map-size 96,32 density=2 follow=off
    map import a/g splat.png --layer ground --living r --dead b
    species add a leaf --mesh leaf.obj --texture splat.png
    species add a poppy form=flower bloom-colour=0.9,0.1,0.05
    preset add a wild meadow-grass=4 leaf=1 poppy=2
    paint a/g --preset wild --radius 4 4,4 12,8
    paint a/g --channel density --value 0.2 --radius 2 --hardness 0.2 2,14 22,2
    paint a/g --channel height --value 1.6 --radius 3 --strength 0.7 18,10
    volume add a --name pond --shape sphere --at 6,0,12 --size 5,20,5 --blend 1 --dryness 0.8 --mode add
    volume add a --name road --shape path --width 2 --density 0.3 0,1 12,3 24,1
    volume add a --name plot --shape polygon --height 0.5 18,12 23,12 20,15
    sector add a/s floor.glb crate.glb origin=40,0,8 density=8 texel-size=0.25 follow=off
    mesh copy a crate twin at=1,0,1 rotate=0,30,0 scale=0.5
    mesh set a floor --enriched-texture splat.png
    paint a/s --channel density --value 1 --radius 1.5 40,1,8 41,0,9
    terrain add a/far --flat --size 4,4 --origin 0,0,40 density=2 needs-bake=off follow=off
    set a/g clumping=0.3 max-slope=60
"""
BEN = """
    paint a/g --channel dryness --value 0.9 --radius 3 8,8 16,8
    paint a/g --channel wind --value 0.3 --radius 3 8,8
    paint a/s --preset wild --radius 1 41,0,9
    volume set a pond --at 7,0,11
    terrain heights a/g steeper.png
    snapshot restore a review --region 0,0,10,16
    paint a/g --channel density --restore --radius 2 12,8
"""
QUESTIONS = ("level show a", "species list a", "preset list a", "volume list a", "mesh list a", "history a",
             "snapshot list a", "bakes list a", "token list")


class Team(Daemon):
    """A daemon whose commands are Ana's, unless they have another token."""

    def command(self, *words):
        return [*super().command(*words), *([] if "--token" in words else ["--token", TOKENS["Ana"]])]


def write_inputs(team):
    splat = np.kron(np.uint8([[[255, 0, 0], [200, 55, 0]], [[90, 0, 165], [255, 0, 0]]]), np.ones((4, 4, 1), np.uint8))
    team.file("splat.png", png(splat))
    team.file("hills.png", png(hills(13, 9, 0, 40000, "u2")))
    team.file("steeper.png", png(hills(13, 9, 0, 65535, "u2")))
    team.file("leaf.obj", "v 0 0 0\nv 0.2 0 0\nv 0.1 0.3 0.1\nvt 0 0\nvt 1 0\nvt 0.5 1\nf 1/1 2/2 3/3\n")
    team.file("floor.glb", glb(quad(4, lightmap=True), texture=png(splat)))
    team.file("crate.glb", glb(box(1, uvs=False), colour=(0.5, 0.3, 0.1, 1)))


def act(team, artist, lines):
    """Gives each action with the contents from before it."""
    for line in map(str.strip, lines.strip().splitlines()):
        before = team.contents()
        team.sward(line, "--token", TOKENS[artist])
        yield {"artist": artist, "did": line, "before": before}


def work(team):
    """Gives what later versions must find."""
    admin = {}
    for name, (role, levels) in ROLES.items():
        token = json.dumps({"name": name, "role": role, "levels": levels, "token": TOKENS[name]})
        assert team.request("POST", "/v1/commands/token.create", token, admin)[0] == 200
        admin = {"Authorization": f"Bearer {TOKENS['Ana']}"}
    team.sward("token revoke gone")
    team.sward("level create a")
    actions = list(act(team, "Ana", ANA))
    team.sward("snapshot create a review")
    team.sward("bake a --tag release")
    team.sward("fetch a bake")
    team.sward("level export a level")
    reviewed = team.contents()

    actions += act(team.restart(), "Ben", BEN)
    last = team.contents()
    team.sward("undo a --token", TOKENS["Ben"])
    return {"actions": actions, "reviewed": reviewed, "redone": last,
            "answers": {question: team.sward(question) for question in QUESTIONS}}


def freeze(release: Path) -> None:
    """The daemon is killed, so that Ben's actions are in no checkpoint and the next start must replay them."""
    with tempfile.TemporaryDirectory() as scratch:
        team = Team(Path(scratch)).start()
        try:
            write_inputs(team)
            expected = work(team)
        finally:
            team.end(signal.SIGKILL)
        for database in list(team.data.rglob("*.db")):
            with closing(sqlite3.connect(database)) as opened:
                opened.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.rmtree(team.data / "spool")
        with tarfile.open(release / "stored.tar.xz", "w:xz") as archive:
            for name in "data", "bake", "level":
                archive.add(team.folder / name, name, filter=anonymous)
    (release / "stored.json").write_text(json.dumps(expected, indent=1) + "\n")


def anonymous(entry):
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry
