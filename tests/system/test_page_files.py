"""How the daemon serves the painter's files."""

import gzip
import http.client
import subprocess

import pytest

from harness import BIN, PATIENCE, Daemon

INDEX = b"<!DOCTYPE html>" + b" " * 400000


@pytest.fixture
def served(tmp_path):
    folder = tmp_path / "page"
    folder.mkdir()
    (folder / "index.html").write_bytes(INDEX)
    (folder / "index.html.gz").write_bytes(gzip.compress(INDEX))
    (folder / "core.wasm").write_bytes(b"\0asm")
    (folder / "notes.txt").write_text("private")
    (tmp_path / "outside.js").write_text("private")
    running = Daemon(tmp_path).start("--painter", folder)
    yield running
    running.stop()


def get(daemon, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=PATIENCE)
    connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return response.status, response.headers, body


def test_files_come_compressed_if_asked_for_and_only_once(served):
    status, plain, body = get(served, "/", Accept_Encoding="gzip;q=0")
    assert (status, body, plain["Content-Type"]) == (200, INDEX, "text/html; charset=utf-8")
    assert plain["Content-Security-Policy"].startswith("default-src 'none'")
    assert plain["Content-Security-Policy"].endswith("'script'")
    _, packed, body = get(served, "/", Accept_Encoding="br, gzip")
    assert (gzip.decompress(body), packed["Content-Encoding"]) == (INDEX, "gzip") and packed["ETag"] != plain["ETag"]
    assert get(served, "/", If_None_Match=plain["ETag"])[::2] == (304, b"")
    _, headers, body = get(served, "/painter/core.wasm", Accept_Encoding="gzip")
    assert (body, headers["Content-Type"]) == (b"\0asm", "application/wasm")


def test_only_the_pages_own_files_are_served_and_they_need_no_token(served):
    for name in "notes.txt", "../outside.js", "..%2Foutside.js", "missing.js":
        assert get(served, f"/painter/{name}")[0] == 404
    served.sward("token create Ana")
    assert [get(served, path)[0] for path in ("/", "/painter/core.wasm", "/v1/levels")] == [200, 200, 401]


def test_a_folder_without_a_page_is_refused(tmp_path):
    flags = ["--data", tmp_path / "data", "--listen", "127.0.0.1:0", "--painter", tmp_path]
    done = subprocess.run([BIN / "swardd", *flags], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1 and "has no index.html" in done.stderr
