"""A program that was built against any release of this major version still links and runs."""

import re
import shutil

import pytest

from harness import BIN
from interface import INCLUDES, breaks, facts_of_headers, facts_of_libraries, facts_of_programs, parse
from releases import RELEASES, VERSION


@pytest.fixture(scope="module")
def headers():
    return facts_of_headers()


@pytest.fixture(scope="module")
def exports():
    return facts_of_libraries(BIN.parent / "lib")


@pytest.fixture(scope="module")
def facts(headers, exports):
    return headers | exports | facts_of_programs(BIN)


@pytest.mark.parametrize("release", [each for each in RELEASES if each.split(".")[0] == VERSION.split(".")[0]])
def test_nothing_that_a_release_had_is_changed_or_gone(release, facts):
    broken = list(breaks(parse((RELEASES[release] / "interface.txt").read_text()), facts))
    assert not broken, "\n".join([*broken, 'See "Freezing a release" in docs/development.md.'])


def test_all_of_this_version_is_frozen(facts):
    assert VERSION in RELEASES, "run tests/frozen/renew"
    added = facts.keys() - parse((RELEASES[VERSION] / "interface.txt").read_text()).keys()
    assert not added, f"raise the version if {VERSION} has been released, and run tests/frozen/renew interface"


def test_the_libraries_export_what_the_headers_declare_and_nothing_else(headers, exports):
    declared = {fact.split()[1] for fact in headers if re.match("(function|macro) sward_", fact)}
    exported = {fact.split()[2] for fact in exports}
    assert declared <= exported
    assert {re.sub(r"_\d+$", "", symbol) for symbol in exported} <= declared


BRUSH_END = r"(?=\} sward_brush;)"
SUCCESSOR = r"(?=SWARD_API sward_brush sward_brush_defaults)", "#define sward_brush_defaults sward_brush_defaults_2\n"
CHANGES = {
    "a new function": (None, (r"(?=typedef enum sward_tool)", "void sward_new(void);")),
    "a new constant": (None, (r"(?=SWARD_TOOL_PAINT =)", "SWARD_TOOL_NEW = 99,")),
    "growth with a successor": (None, (BRUSH_END, "float more;"), SUCCESSOR),
    "growth without one": ("function sward_brush_defaults was", (BRUSH_END, "float more;")),
    "a member in the padding": ("sward_brush.more is new", (BRUSH_END, "bool more;"), SUCCESSOR),
    "growth without a size": ("struct sward_point was", (r"(?=\} sward_point;)", "double more;")),
    "another type": ("member sward_brush.value was", ("float value;", "int32_t value;")),
    "another order": ("member sward_point.x was", ("double x, y, z;", "double z, y, x;")),
    "another number": ("constant SWARD_TOOL_PAINT was 0", ("SWARD_TOOL_PAINT = 0", "SWARD_TOOL_PAINT = 9")),
    "another argument": ("function sward_brush_defaults was", (r"defaults\(void\)", "defaults(int)")),
    "a lost function": ("function sward_brush_defaults is gone", (r".*sward_brush_defaults.*", "")),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_addition_passes_and_a_change_is_named(change, tmp_path):
    expected, *edits = CHANGES[change]
    (tmp_path / "sward").mkdir()
    shutil.copy(INCLUDES[1] / "sward/error.h", tmp_path / "sward")
    brush = shutil.copy(INCLUDES[1] / "sward/brush.h", tmp_path / "sward/brush.h")
    then = facts_of_headers([tmp_path])
    for pattern, text in edits:
        edited, count = re.subn(pattern, text, brush.read_text())
        assert count == 1
        brush.write_text(edited)
    broken = list(breaks(then, facts_of_headers([tmp_path])))
    assert any(expected in each for each in broken) if expected else broken == []


def test_a_successor_is_pinned_until_it_has_one_of_its_own():
    then = {"macro sward_f": "sward_f_2", "function sward_f_2": "int (void)"}
    assert not list(breaks(then, {"macro sward_f": "sward_f_3", "function sward_f_3": "long (void)"}))
    assert list(breaks(then, then | {"function sward_f_2": "long (void)"}))
