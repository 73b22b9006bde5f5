"""The Debian packages, unpacked into a folder, and `cmake --install`."""

import gzip
import http.client
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from elsewhere import ROOT, build_game, hill, run
from harness import BIN
from servers import get


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", folder)
    return {path.name.split("_")[0]: path for path in folder.glob("*.deb")}


@pytest.fixture(scope="module")
def usr(packages, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    for package in packages.values():
        run("dpkg-deb", "--extract", package, root)
    return root / "usr"


@pytest.fixture(scope="module")
def daemon(usr, tmp_path_factory):
    with hill(tmp_path_factory.mktemp("studio"), usr / "bin") as running:
        yield running


def test_each_package_asks_for_no_more_than_it_needs(packages):
    needs = {name: run("dpkg-deb", "--field", path, "Depends") for name, path in packages.items()}
    assert needs.keys() == {"sward", "sward-daemon", "sward-viewer", "libsward0", "libsward-render0", "libsward-dev"}
    assert "libwebsockets-evlib-uv" in needs["sward-daemon"] and "libsqlite3" in needs["sward-daemon"]
    assert "libcurl" in needs["sward"] and not re.search("gl|epoxy|sqlite|assimp", needs["sward"] + needs["libsward0"])


def test_nothing_looks_for_a_library_in_the_checkout(usr):
    for path in *usr.glob("bin/*"), *usr.rglob("*.so"):
        assert str(ROOT) not in run("readelf", "--dynamic", path)
    for path in *usr.rglob("*.cmake"), *usr.rglob("*.pc"):
        assert str(ROOT) + "/" not in path.read_text()


def test_the_daemon_finds_its_painter(daemon):
    for path, start in ("/", b"<!doctype html>"), ("/painter/core.wasm", b"\0asm"):
        status, body = get(http.client.HTTPConnection("127.0.0.1", daemon.port), path)
        assert status == 200 and body.lower().startswith(start)


def test_the_viewer_draws(daemon):
    daemon.sward("render a -o hill.png --size 96,64")
    with Image.open(daemon.folder / "hill.png") as picture:
        red, green, blue = np.array(picture.convert("RGB"), int).T
    assert ((green > red) & (green > blue)).mean() > 0.05


def test_a_cmake_project_finds_it(daemon, usr, tmp_path):
    built = build_game(tmp_path, f"-DCMAKE_PREFIX_PATH={usr}")
    assert "[libsward.so.0]" in run("readelf", "--dynamic", built / "editor")
    assert "libsward" not in run("readelf", "--dynamic", built / "editor-static")
    daemon.edit_with(built / "editor")
    daemon.edit_with(built / "editor-static")


@pytest.mark.parametrize("static", [False, True])
def test_pkg_config_links_the_installed_example(daemon, usr, tmp_path, static):
    files = next(usr.rglob("pkgconfig"))
    flags = run("pkg-config", "--cflags", "--libs", *["--static"] * static, "sward-download", "sward-runtime",
                PKG_CONFIG_PATH=files).split()
    if static:
        flags = [re.sub("^-l(sward.*)", r"-l:lib\1.a", flag) for flag in flags]
    run("cc", usr / "share/sward/examples/download_bake.c", "-o", tmp_path / "game", *flags)
    baked = daemon.sward("bake a")
    said = run(tmp_path / "game", f"{daemon.url}/v1/levels/a/bakes/{baked['id']}", XDG_CACHE_HOME=tmp_path,
               TMPDIR=tmp_path, LD_LIBRARY_PATH="" if static else files.parent)
    assert said.startswith(f"{baked['blades']} records")


def test_the_static_renderer_links_with_what_pkg_config_names(usr, tmp_path):
    flags = run("pkg-config", "--cflags", "--libs", "--static", "sward-render", "sward-runtime",
                PKG_CONFIG_PATH=next(usr.rglob("pkgconfig"))).split()
    (tmp_path / "game.c").write_text("#include <sward/render.h>\nint main() { return !sward_frame_defaults().size; }")
    run("cc", tmp_path / "game.c", "-o", tmp_path / "game", *(re.sub("^-l(sward.*)", r"-l:lib\1.a", f) for f in flags))
    run(tmp_path / "game")


def test_every_command_has_a_manual_page_with_its_flags(usr):
    def page(name):
        return gzip.decompress((usr / f"share/man/man{name[-1]}/{name}.gz").read_bytes()).decode().replace("\\-", "-")

    listed = run(usr / "bin/sward", "--help").split("\n\n")[2]
    commands = [re.split("  +", line)[1].split() for line in listed.splitlines()]
    assert len(commands) > 50
    for command in commands:
        flags = re.findall(r"^  (?:-\w, )?(--\S+)", run(usr / "bin/sward", *command, "--help"), re.MULTILINE)
        text = page("-".join(["sward", *command]) + ".1")
        assert flags and all(re.search(rf"^\.TP\n.*{flag}\b", text, re.MULTILINE) for flag in flags), command
    assert "--listen HOST:PORT" in page("swardd.8") and len(list(usr.glob("share/man/man8/*"))) == 1


OFFERS = {"sward pu": ["publish"], "sward level ex": ["export"], "sward fetch a out --up": ["--update-lock"],
          "sward set a/g chunk-": ["chunk-size="], "sward paint a/g --channel dr": ["dryness"],
          "swardd token re": ["revoke"], "swardd --tls-": ["--tls-cert", "--tls-key"]}


@pytest.mark.parametrize("line", OFFERS)
def test_bash_completes(usr, line):
    script = ('source "$0/$1"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); "_$1"; echo "${COMPREPLY[@]}"')
    assert run("bash", "-c", script, usr / "share/bash-completion/completions", *line.split()).split() == OFFERS[line]


@pytest.mark.skipif(not shutil.which("fish"), reason="needs fish")
@pytest.mark.parametrize("line", OFFERS)
def test_fish_completes(usr, line):
    script = usr / f"share/fish/vendor_completions.d/{line.split()[0]}.fish"
    said = run("fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", script, line)
    assert [offer.split("\t")[0] for offer in said.splitlines()] == OFFERS[line]


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
def test_zsh_completes(usr):
    """It completes only at a terminal, so each line is typed into one, and then a tab."""
    script = r"""
        zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell "fpath+=$0; autoload compinit; compinit -uD; sward() echo \"<\$@[-1]>\"; echo \$((6 * 7))."
        zpty -r shell said '*42.*'
        for line; do
            zpty -w shell "$line"$'\t'
            zpty -r shell said '*<*>*'
            echo ${${said##*<}%%>*}
        done"""
    lines = [line for line in OFFERS if line.startswith("sward ")]
    said = run("zsh", "-fc", script, usr / "share/zsh/site-functions", *lines, TERM="xterm", PS1="")
    assert said.split() == [OFFERS[line][0] for line in lines]


def test_cmake_installs_the_same_files_under_any_prefix(usr, tmp_path):
    run("cmake", "--install", BIN.parent, "--prefix", tmp_path / "a b")
    assert {path.relative_to(tmp_path / "a b") for path in (tmp_path / "a b").rglob("*")} == \
        {path.relative_to(usr) for path in usr.rglob("*")}
    assert "--walk" in run(tmp_path / "a b/bin/sward", "view", "--help")
