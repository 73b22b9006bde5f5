"""The nine states, each reached through the real commands."""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from baking import dab, fetched, flip, state, valley, verdict  # noqa: F401
from harness import BIN

# flake8: noqa: F811


def test_a_fetched_bake_is_valid_by_itself_and_against_its_level(fetched):
    fetched.sward("level export a export")
    for flags in [], ["--quick"], ["--against", "a"], ["--against-dir", "export"], ["--gpu-stride", 24]:
        reply = verdict(fetched, "out", *flags)
        assert (reply["state"], reply["id"]) == ("valid", fetched.baked["id"])
        assert not reply["rendering_behind"]
    fetched.stop()
    assert state(fetched) == state(fetched, "out", "--against-dir", "export") == "valid"


def test_each_change_to_the_level_gives_its_state_and_the_first_in_order_wins(fetched):
    def states():
        fetched.sward("level export a export")
        shutil.rmtree(fetched.folder / "mixed", ignore_errors=True)
        shutil.copytree(fetched.folder / "out", fetched.folder / "mixed")
        fetched.sward("level export a mixed/level")
        return {state(fetched, "out", "--against", "a"), state(fetched, "mixed"), state(fetched, "mixed", "--quick"),
                state(fetched, "out", "--against-dir", "export", "--quick")}

    fetched.sward("set a/g wind-speed=9")
    assert states() == {"valid"}
    behind = verdict(fetched, "out", "--against", "a")
    assert behind["rendering_behind"] and "rendering" in behind["message"]
    dab(fetched)
    assert states() == {"stale"}
    fetched.sward("species set a poppy height=1")
    assert states() == {"settings-mismatch"}
    fetched.sward("set a/g size=128,120")
    assert states() == {"terrain-mismatch"}
    assert state(fetched, "out", "--against", "a", "--gpu-stride", 32) == "gpu-stride-mismatch"
    fetched.sward("terrain add a/new --flat --size 8,8 --origin 0,0,300")
    assert states() == {"missing-bake"}
    fetched.sward("set a/new needs-bake=off")
    assert states() == {"terrain-mismatch"}
    assert state(fetched) == "valid"


def test_a_first_preset_stroke_and_its_undoing_are_stale_but_a_change_to_what_is_painted_is_of_settings(fetched):
    def states():
        return [each["state"] for _, each in sorted(verdict(fetched, "out", "--against", "a")["surfaces"].items())]

    fetched.sward("species add a unused form=flower")
    assert states() == ["valid", "valid"]
    fetched.sward("paint a/g --preset poppies --radius 9 16,16")
    assert states() == ["stale", "valid"]
    fetched.sward("bake a")
    fetched.sward("fetch a out")
    fetched.sward("undo a")
    assert states() == ["stale", "valid"]
    fetched.sward("paint a/y --preset poppies --radius 3 204,4")
    fetched.sward("species set a poppy height=0.11")
    assert states() == ["stale", "settings-mismatch"]


def test_a_bake_with_grass_on_a_surface_that_has_gone_is_not_current(fetched):
    fetched.sward("terrain remove a/y")
    assert verdict(fetched, "out", "--against", "a")["surfaces"]["y"]["state"] == "terrain-mismatch"


def test_a_surface_that_needs_no_bake_can_be_behind_and_its_old_payload_is_still_checked(fetched):
    def behind():
        reply = verdict(fetched, "out", "--against", "a")
        assert reply["state"] == "valid" and reply["rendering_behind"] == ("needs no bake" in reply["message"])
        return reply["rendering_behind"]

    fetched.sward("set a/g needs-bake=off")
    assert not behind()
    dab(fetched)
    assert behind()
    flip(fetched.folder / "out/g.swardbake", -1)
    assert state(fetched, "out", "--against", "a") == "corrupt"
    fetched.sward("bake a")
    fetched.sward("fetch a out")
    assert not behind()
    dab(fetched, 10, 10)
    assert behind()


def test_each_fault_in_the_files_gives_its_state_and_the_first_in_order_wins(fetched):
    out = fetched.folder / "out"
    shutil.copy(out / "y.json", out / "g.json")
    assert "made for the surface y" in verdict(fetched)["message"] and state(fetched) == "terrain-mismatch"
    flip(out / "y.swardbake", -5)
    assert (state(fetched), state(fetched, "out", "--quick")) == ("corrupt", "terrain-mismatch")
    with open(out / "y.swardbake", "r+b") as payload:
        payload.seek(8)
        payload.write(b"\x09")
    assert state(fetched) == state(fetched, "out", "--quick") == "unsupported-format"
    assert fetched.run("inspect", "out/y.swardbake").returncode == 13
    (out / "y.swardbake").unlink()
    assert state(fetched) == "missing-payload"
    (out / "y.json").unlink()
    assert state(fetched) == state(fetched, "nowhere") == "missing-bake"


def edit_metadata(out):
    metadata = json.loads((out / "g.json").read_text())
    (out / "g.json").write_text(json.dumps({**metadata, "blades": metadata["blades"] + 1}))


FAULTS = {
    "not JSON": lambda out: (out / "g.json").write_text("{"),
    "describes": edit_metadata,
    "is not the payload": lambda out: shutil.copy(out / "y.swardbake", out / "g.swardbake"),
    "cut short": lambda out: (out / "g.swardbake").write_bytes((out / "g.swardbake").read_bytes()[:-32]),
    "too long": lambda out: (out / "g.swardbake").write_bytes((out / "g.swardbake").read_bytes() + b"\0"),
    "git lfs pull": lambda out: (out / "g.swardbake").write_text("version https://git-lfs.github.com/spec/v1\n"),
    "table of runs": lambda out: flip(out / "g.swardbake", 300),
    "does not match its hash": lambda out: flip(next(out.glob("level/surfaces/*/dryness/*.tile")), 7),
    "No such file": lambda out: next(out.glob("level/surfaces/*/terrain/*.tile")).unlink(),
}


def test_damage_is_named_and_fetching_again_mends_it(fetched):
    for words, damage in FAULTS.items():
        damage(fetched.folder / "out")
        reply = verdict(fetched)
        assert reply["state"] == "corrupt" and words in reply["message"] and reply["id"] is None
        fetched.sward("fetch a out")
        assert state(fetched) == "valid"


def test_junit_has_a_case_for_each_surface_and_keeps_names_as_text(fetched):
    name = "<a & \"b\">\uffff"
    fetched.sward("terrain add", "a/" + name, "--flat", "--size", "8,8")
    state(fetched, "out", "--against", "a", "--junit", "reports/grass.xml")
    suite = ElementTree.parse(fetched.folder / "reports/grass.xml").getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("4", "1")
    failures = {case.get("name"): case[0].get("type") for case in suite if len(case)}
    assert failures == {name.replace("\uffff", "?"): "missing-bake"}

    fetched.refusal("validate out --against nothing --junit reports/grass.xml")
    assert ElementTree.parse(fetched.folder / "reports/grass.xml").getroot().get("errors") == "1"


def test_a_folder_that_plain_curl_filled_is_a_bake(fetched):
    base = f"{fetched.url}/v1/levels/a/bakes"
    manifest = json.loads(subprocess.check_output(["curl", "-sSf", "--noproxy", "*", f"{base}/latest"]))
    for name in manifest["files"]:
        subprocess.run(["curl", "-sSf", "--noproxy", "*", "--create-dirs", "-o", f"curled/{name}",
                        f"{base}/{manifest['id']}/{name}"], cwd=fetched.folder, check=True)
    assert verdict(fetched, "curled")["id"] == manifest["id"]
    assert subprocess.run([BIN / "example-load-bake", "curled", "0", "0", "inf"], cwd=fetched.folder).returncode == 0
    flip(fetched.folder / "curled/level.swardlevel", -1)
    assert state(fetched, "curled") == "corrupt"
    (fetched.folder / "curled/level.swardlevel").unlink()
    assert (state(fetched, "curled"), state(fetched, "curled", "--against", "a")) == ("missing-bake", "valid")


@pytest.mark.parametrize("line, complaint", [
    ("validate out --gpu-stride 2.5", "whole number"),
    ("validate out --against a --against-dir b", "either"),
    ("fetch a out --update-lock", "--lock FILE"),
    ("fetch a out --lock l --bake b", "each name a bake"),
    ("bake", "name a level"),
    ("bake a --format 2", "can only be 1"),
    ("bake a --shard 1/2", "goes with --from"),
    ("bake --from . --shard 0/2", "from 1/N to N/N"),
    ("bake --from . --shard 3/2", "from 1/N to N/N"),
    ("bake --from . --tag t", "only a daemon"),
])
def test_wrong_usage_exits_2(tmp_path, line, complaint):
    done = subprocess.run([BIN / "sward", *line.split(), "--server", "127.0.0.1:1"], capture_output=True, text=True,
                          cwd=tmp_path)
    assert done.returncode == 2 and complaint in done.stderr
