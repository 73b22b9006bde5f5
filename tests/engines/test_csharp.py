"""The C# binding under Mono, over the library that has no network code. The programs are in csharp/."""

import os
import re
import signal
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from harness import BIN, PATIENCE, Daemon, read_line

ROOT = Path(__file__).parents[2]
HEADERS = [path for room in ("protocol", "client-lib") for path in (ROOT / room / "include/sward").glob("*.h")]

# What C calls a type, where that is not its name in snake case. Those with None are no type of the headers.
STRUCTS = {"Blade": "gpu_blade", "SectorMesh": "mesh", "StrokePoint": "point", "TexelGrid": "grid", "TexelRect": "rect",
           **dict.fromkeys("Axes Double2 Double3 Flag Float2 Float3 Float4 Rgb SignedByte2".split())}
ENUMS = {"Status": "", "BakeState": "bake", "BrushTool": "tool", "FootprintShape": "footprint", "SampleType": "sample",
         "SceneEventType": "event", "LinkState": "link", "RuntimeOptions": None}
C_TYPES = {"void": "Void", "bool": "Boolean", "int": "Int32", "uint32_t": "UInt32", "uint64_t": "UInt64",
           "size_t": "UIntPtr", "double": "Double", "sward_status": "Status", "sward_kind": "Kind",
           "sward_channel": "Channel", "sward_rect": "TexelRect"}


class Program:
    def __init__(self, command: list[object], home: Path) -> None:
        environment = {**os.environ, "LD_LIBRARY_PATH": str(BIN.parent / "lib"), "XDG_CONFIG_HOME": str(home),
                       "LC_ALL": "C.UTF-8"}
        self.process = subprocess.Popen([*map(str, command)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
                                        env=environment)
        self.waits = False

    def report(self) -> str:
        """Lets it go on to its next report."""
        if self.waits:
            self.process.stdin.write(b"\n")
        self.waits = True
        return read_line(self.process.stdout).strip()

    def finish(self) -> list[list[str]]:
        output = self.process.communicate(timeout=PATIENCE)[0]
        assert self.process.returncode == 0
        return [line.split() for line in output.decode().splitlines()]


Start = Callable[..., Program]


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> list[object]:
    folder = tmp_path_factory.mktemp("csharp")
    for flags, sources in [(["-target:library", "-out:Sward.dll", "-r:System.Net.Http"], "client-lib/csharp"),
                           (["-out:Program.exe", "-r:Sward.dll"], "tests/engines/csharp")]:
        subprocess.run(["mcs", "-debug", *flags, *(ROOT / sources).glob("*.cs")], cwd=folder, check=True)
    return ["mono", "--debug", folder / "Program.exe"]


@pytest.fixture
def start(built: list[object], tmp_path: Path) -> Iterator[Start]:
    programs: list[Program] = []

    def another(*words: object) -> Program:
        programs.append(Program([*built, *words], tmp_path))
        return programs[-1]

    yield another
    for program in programs:
        program.process.kill()
        program.process.wait()


def grass_of(daemon: Daemon) -> str:
    reply = daemon.sward("bake --dry-run a")
    surface, = reply["surfaces"].values()
    return f"{surface['content']} {reply['blades']}"


def fetch(daemon: Daemon, *flags: str) -> Path:
    daemon.sward("bake a")
    daemon.sward("fetch a 草地", *flags)
    return daemon.folder / "草地"


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z0-9])", "_", name).lower()


def assertion(what: str, owner: str, member: str, *numbers: str) -> str:
    if what == "enum":
        prefix = ENUMS.get(owner, snake(owner))
        name = "_".join(filter(None, ["sward", prefix, snake(member)])).upper()
        return "1" if prefix is None else f"{name} == {numbers[0]}"
    struct = STRUCTS.get(owner, snake(owner.removeprefix("Native")))
    if not struct:
        return "1"
    if what == "struct":
        return f"sizeof(sward_{struct}) == {numbers[0]}"
    return (f"offsetof(sward_{struct}, {snake(member)}) == {numbers[0]} && "
            f"sizeof ((sward_{struct} *)0)->{snake(member)} == {numbers[1]}")


@pytest.mark.parametrize("compiler", ["gcc", "x86_64-w64-mingw32-gcc-win32"])
def test_structs_and_enums_are_those_of_the_headers(start: Start, compiler: str) -> None:
    claims = [assertion(*line) for line in start("Types").finish()]
    claims.append("sizeof(sward_error) == 512 && offsetof(sward_error, message) == 4")
    assert "sizeof(sward_gpu_blade) == 24" in claims
    source = "".join(f'#include "sward/{name}.h"\n' for name in ("instances", "link", "runtime"))
    source += "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
    subprocess.run([compiler, "-fsyntax-only", "-Iprotocol/include", "-Iclient-lib/include", "-xc", "-"], cwd=ROOT,
                   input=source, text=True, check=True)


def test_functions_are_declared_as_in_the_headers(start: Start) -> None:
    def passed_as(declaration: str) -> str:
        return "IntPtr" if re.search(r"[*[]", declaration) else C_TYPES.get(declaration.split()[0], "")

    text = "".join(path.read_text() for path in HEADERS)
    declared = {name: [passed_as(each) for each in (result, *parameters.split(","))]
                for result, name, parameters in re.findall(r"^SWARD_API ([^(]*?)(sward_\w+)\(([^)]*)\);", text, re.M)}
    bound = {name: types for name, *types in start("Functions").finish()}
    assert bound == {name: declared[name] for name in bound}
    needed = re.findall(r"\b(sward_(?:replica|runtime)_\w+)\(", "".join(
        path.read_text() for path in HEADERS if path.stem in ("replica", "runtime")))
    assert {name for name in needed if not name.endswith("_defaults")} <= set(bound)


def test_callbacks_are_static_and_marked_for_il2cpp(start: Start) -> None:
    assert start("Callbacks").finish() == [["5"]]


def test_it_follows_a_level_and_paints_as_the_command_line_does(start: Start, hill: Daemon) -> None:
    program = start("FollowAndPaint", hill.url)
    assert program.report() == grass_of(hill)
    hill.sward("paint a/g --channel height --value 2 --radius 5 124,-33")
    assert program.report() == (before := grass_of(hill))
    painted = program.report()
    assert painted == grass_of(hill) != before

    hill.sward("undo a --as Zoë")
    assert grass_of(hill) == before
    hill.sward("paint a/g --channel density --value 0 --radius 3 --hardness 0.5 110,-30 120,-25")
    hill.sward("paint a/g --channel density --value 0 --radius 3 --hardness 0.5 128,-36")
    assert grass_of(hill) == painted
    assert program.report() == grass_of(hill) != painted
    program.finish()


def test_what_is_painted_offline_is_saved_when_the_daemon_is_back(start: Start, hill: Daemon) -> None:
    program, same_port = start("Reconnect", hill.url), ("--listen", f"127.0.0.1:{hill.port}")
    seen = {program.report()}
    for how, meanwhile in (signal.SIGKILL, "unsaved 1"), (signal.SIGTERM, "Over"):
        hill.end(how)
        assert program.report() == meanwhile
        hill.start(*same_port)
        assert program.report() == grass_of(hill) not in seen
        seen.add(grass_of(hill))
    assert [action["artist"] for action in hill.sward("history a")["actions"]].count("Zoë") == 2
    program.finish()


def test_a_refusal_says_why(start: Start, hill: Daemon) -> None:
    admin = hill.sward("token create boss")["token"]
    token = hill.sward("token create ana --role painter --token", admin)["token"]
    for words, reason in [((hill.url, "a", "wrong"), "Forbidden .*does not know this token"),
                          ((hill.url, "b", token), '"b"|404'),
                          ((f"ftp://127.0.0.1:{hill.port}", "a", ""), "HOST:PORT")]:
        assert re.search(reason, start("Connect", *words).report())
    program = start("Connect", hill.url.removeprefix("http://"), "a", token)
    assert program.report() == "Painter"
    hill.sward("token revoke ana --token", admin)
    assert program.report().startswith("Forbidden")


def test_a_certificate_must_be_trusted(start: Start, hill: Daemon, token: str) -> None:
    assert re.search("Network .*certificate", start("Connect", hill.url, "a", token).report(), re.IGNORECASE)

    # Where Mono keeps a user's own authorities.
    pem, store = hill.folder / "own.pem", hill.folder / ".mono/new-certs/Trust"
    store.mkdir(parents=True, exist_ok=True)
    name = subprocess.check_output(["openssl", "x509", "-noout", "-subject_hash", "-in", pem], text=True).strip()
    (store / f"{name}.0").write_bytes(pem.read_bytes())
    assert start("Connect", hill.url, "a", token).report() == "Admin"


def test_misuse_is_an_exception_and_harms_nothing(start: Start, hill: Daemon) -> None:
    assert start("Misuse", hill.url).finish() == [grass_of(hill).split()]


def test_a_bake_loads_from_a_folder_or_from_streams(start: Start, hill: Daemon) -> None:
    folder = fetch(hill)
    for way in "Load", "LoadFromStreams":
        assert start(way, folder).finish() == [grass_of(hill).split()]
    (folder / "g.swardbake").unlink()
    assert re.match(r"MissingPayload .*g\.swardbake", start("Load", folder).report())


def test_a_game_paints_a_sector_as_an_artist_would(start: Start, ruin: Daemon) -> None:
    folder = fetch(ruin)
    ruin.sward("paint a/s --channel density --value 0 --radius 1.5 --hardness 0.5 10,4,-6")
    assert start("PaintSector", folder).finish() == [grass_of(ruin).split()]
