"""This version opens all that each release stored."""

import json
import subprocess

import pytest

from baking import files_in, state
from harness import contents_of
from releases import RELEASES
from stored import TOKENS, Team
from test_access import swardd


@pytest.fixture(params=RELEASES)
def team(request, tmp_path):
    release = RELEASES[request.param]
    subprocess.run(["tar", "-xf", release / "stored.tar.xz", "-C", tmp_path], check=True)
    running = Team(tmp_path)
    running.expected = json.loads((release / "stored.json").read_text())
    yield running.start()
    running.stop()


def as_far_as(then, now):
    """`now`, without the keys that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def test_the_data_folder_is_sound_and_answers_as_it_did(team):
    for question, answer in team.expected["answers"].items():
        assert as_far_as(answer, team.sward(question)) == answer, question
    assert "DAMAGED" not in swardd(team, "check")


def test_its_history_is_undone_to_the_start_and_redone(team):
    actions = team.expected["actions"]
    assert team.contents() == actions[-1]["before"] != team.expected["redone"]
    team.sward("redo a --token", TOKENS[actions[-1]["artist"]])
    assert team.contents() == team.expected["redone"]
    for action in reversed(actions):
        team.sward("undo a --token", TOKENS[action["artist"]])
        assert team.contents() == action["before"], action["did"]
    for action in actions:
        team.sward("redo a --token", TOKENS[action["artist"]])
    assert team.restart().contents() == team.expected["redone"]


def test_its_snapshot_and_its_tagged_bake_come_back(team):
    team.sward("fetch a out --bake release --token", TOKENS["farm"])
    assert files_in(team.folder / "out") == files_in(team.folder / "bake")
    team.sward("snapshot restore a review")
    assert team.contents() == team.expected["reviewed"]
    team.sward("bake a")
    team.sward("fetch a out")
    assert state(team, "out", "--against-dir", "level") == "valid"


def test_its_tokens_keep_their_limits(team):
    assert "may not" in team.refusal("undo a --token", TOKENS["farm"])
    assert "Ben" in team.refusal("level create b --token", TOKENS["Ben"])
    assert "revoked" in team.refusal("level list --token", TOKENS["gone"])


@pytest.mark.parametrize("source", ["level", "bake"])
def test_its_export_and_its_bake_give_the_same_blades_again(team, source):
    baked = {name: team.expected["reviewed"][name] for name in ("g", "s")}
    assert state(team, "bake", "--against-dir", "level") == "valid"
    assert contents_of(team.sward("bake -o again --from", source)) == baked
    team.sward("level import b", "level" if source == "level" else "bake/level")
    assert team.contents("b") == team.expected["reviewed"]
