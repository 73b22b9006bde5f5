"""What deploy/build-windows makes, run under Wine."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
import websocket

from harness import BIN, PATIENCE, Daemon, read_line

ROOT = Path(__file__).parents[2]
BUILT = BIN.parent / "windows/bin"
PREFIX = BIN.parent / "windows/wine"

# Wine would otherwise offer to download .NET and a browser, and add menu entries.
WINE = {**os.environ, "WINEPREFIX": str(PREFIX), "WINEDEBUG": "-all", "DISPLAY": "", "LC_ALL": "C.UTF-8",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}


@pytest.fixture(scope="module", autouse=True)
def built() -> Iterator[None]:
    subprocess.run([ROOT / "deploy/build-windows", BIN.parent], check=True)
    subprocess.run(["x86_64-w64-mingw32-gcc-win32", "tests/engines/windows_client.c", "-Iprotocol/include",
                    "-Iclient-lib/include", BUILT / "sward-runtime.dll", "-o", BUILT / "windows-client.exe"],
                   cwd=ROOT, check=True)
    PREFIX.mkdir(exist_ok=True)
    with subprocess.Popen(["wineserver", "--foreground", "--persistent"], env=WINE) as server:
        # Wine's services start with its first program, and would keep that one's pipes open.
        subprocess.run(["wine", "cmd", "/c", "exit"], env=WINE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        yield
        server.send_signal(signal.SIGINT)
    shutil.rmtree(PREFIX)


def wine(program: str, *words: str, given: str = "") -> str:
    return subprocess.run(["wine", BUILT / program, *words], env=WINE, input=given, stdout=subprocess.PIPE,
                          encoding="utf-8", timeout=PATIENCE).stdout


def load(folder: Path) -> str:
    return wine("windows-client.exe", "bake", given="Z:" + str(folder).replace("/", "\\") + "\n").strip()


def test_every_kernel_gives_the_golden_hash() -> None:
    assert re.search(r"^[2-4] passed, 0 failed$", wine("test-golden.exe"), re.MULTILINE)


def test_the_dll_exports_the_interface_alone_and_needs_only_windows() -> None:
    tables = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", BUILT / "sward-runtime.dll"], text=True)
    linux = subprocess.check_output(["nm", "-D", "--defined-only", BIN.parent / "lib/libsward-runtime.so"], text=True)
    exported = re.findall(r"^\t\[ *\d+\] (\w+)$", tables, re.MULTILINE)
    assert sorted(exported) == sorted(re.findall(r" T (sward_\w+)", linux))
    assert set(re.findall(r"DLL Name: (\S+)", tables)) == {"KERNEL32.dll", "msvcrt.dll"}


@pytest.mark.parametrize("flags", [[], ["--inputs-only"]])
def test_a_bake_loads_from_a_long_path_in_any_script(hill: Daemon, flags: list[str]) -> None:
    folder = hill.folder / "草地 größer" / ("deep" * 40) / ("deeper" * 30)
    hill.sward("bake a")
    hill.sward("fetch a", folder, *flags)
    assert load(folder) == f"content {hill.contents()['g']}"


@pytest.mark.parametrize("flags", [[], ["--inputs-only"]])
def test_a_sector_has_the_same_blades(ruin: Daemon, flags: list[str]) -> None:
    ruin.sward("bake a")
    ruin.sward("fetch a baked", *flags)
    assert load(ruin.folder / "baked") == f"content {ruin.contents()['s']}"


def test_a_missing_payload_is_named(hill: Daemon) -> None:
    hill.sward("bake a")
    hill.sward("fetch a baked")
    (hill.folder / "baked/g.swardbake").unlink()
    assert re.match(r"failed .*g\.swardbake", load(hill.folder / "baked"))


def test_a_replica_paints_and_follows_a_daemon(hill: Daemon) -> None:
    before = hill.contents()
    socket = websocket.create_connection(f"ws://127.0.0.1:{hill.port}/v1/levels/a/live", timeout=PATIENCE,
                                         http_no_proxy=["127.0.0.1"])
    with subprocess.Popen(["wine", BUILT / "windows-client.exe", "live"], env=WINE, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, bufsize=0) as client:
        while (words := read_line(client.stdout).split())[0] in ("send", "receive"):
            if words[0] == "send":
                socket.send_binary(bytes.fromhex(words[1]))
            else:
                client.stdin.write(socket.recv().hex().encode() + b"\n")
    socket.close()
    assert words == ["content", hill.contents()["g"]] and hill.contents() != before
