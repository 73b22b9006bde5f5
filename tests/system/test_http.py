"""The routes, as curl and browsers use them."""

import json
import socket
import time

import pytest

from harness import PATIENCE
from image_files import noise, png


def connect(daemon, request, receive_buffer=None):
    connection = socket.socket()
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.settimeout(PATIENCE)
    connection.connect(("127.0.0.1", daemon.port))
    connection.sendall(request.replace("\n", "\r\n").encode())
    return connection


def test_a_terrain_can_be_made_with_plain_requests(daemon):
    assert daemon.request("POST", "/v1/levels/a%20%2B%3F/commands/level.create")[0] == 200
    upload = daemon.request("POST", "/v1/levels/a%20%2B%3F/uploads", png(noise(5, 7)))[1]["upload"]
    arguments = json.dumps({"surface": "g", "files": [{"upload": upload, "name": "g.png"}],
                            "settings": {"size": [9, 9], "height-range": "0,4", "max-slope": None}})
    status, reply = daemon.request("POST", "/v1/levels/a%20%2B%3F/commands/terrain.add", arguments)
    assert (status, reply["width"], reply["height"], reply["sequence"]) == (200, 7, 5, 2)
    assert daemon.request("GET", "/v1/levels")[1] == {"levels": [{"name": "a +?", "sequence": 2, "surfaces": ["g"]}]}
    assert daemon.request("HEAD", "/v1/levels") == (200, None)
    assert "used once" in daemon.request("POST", "/v1/levels/a%20%2B%3F/commands/terrain.heights",
                                         arguments)[1]["error"]["message"]


@pytest.mark.parametrize("method, path, body, status, complaint", [
    ("GET", "/v2", None, 404, "nothing at /v2"),
    ("POST", "/v1/commands/set", None, 400, "needs a level"),
    ("GET", "/v1/levels/b", None, 404, 'no level "b"'),
    ("GET", "/v1/levels/a/live", None, 400, "websocket"),
    ("DELETE", "/v1/levels/a", None, 405, "takes GET"),
    ("PUT", "/v1/levels/a/uploads", "", 405, "takes POST"),
    ("POST", "/v1/levels/a/commands/sett", "{}", 404, 'did you mean "set"'),
    ("POST", "/v1/levels/a/commands/set", '{"setings": {}}', 400, 'did you mean "settings"'),
    ("POST", "/v1/levels/a/commands/set", '{\n"settings": }', 400, "line 2, column 13"),
    ("POST", "/v1/levels/a/commands/set", "[]", 400, "object"),
    ("POST", "/v1/levels/a/commands/set", "[" * 5000, 400, "depth"),
    ("POST", "/v1/levels/a/commands/set", '{"surface": "g", "settings": {"size": [1]}}', 400, "2 numbers"),
    ("POST", "/v1/levels/a/commands/set", '{"surface": "g", "settings": {"map-id": 1}}', 400, "no setting"),
    ("POST", "/v1/levels/a/commands/level.create", None, 409, "already"),
    ("POST", "/v1/levels/a%0Ab/commands/level.create", None, None, None),
])
def test_a_wrong_request_says_what_is_wrong(field, method, path, body, status, complaint):
    if status is None:
        with connect(field, f"{method} {path} HTTP/1.1\nHost: localhost\n\n") as connection:
            assert b" 200 " not in connection.recv(4096)
    else:
        answered, reply = field.request(method, path, body)
        assert answered == status and complaint in reply["error"]["message"]
    assert field.sward("level list")["levels"] == [{"name": "a", "sequence": 2, "surfaces": ["g"]}]


@pytest.mark.parametrize("headers, status", [
    ({"Origin": "http://elsewhere.test"}, 403), ({"Origin": "null"}, 403), ({"Origin": "http://127.0.0.1:1"}, 403),
    ({"Host": "elsewhere.test"}, 403), ({"Host": "127.0.0.1.elsewhere.test"}, 403),
    ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
])
def test_a_foreign_origin_or_host_is_forbidden(field, headers, status):
    assert field.request("POST", "/v1/levels/a/commands/level.delete", "{}", headers)[0] == status
    assert len(field.sward("level list")["levels"]) == (status == 403)


@pytest.mark.parametrize("route, header, answer", [
    ("uploads", "Content-Length: 9\nExpect: 100-continue", b"100"),
    ("uploads", "Content-Length: 0", b"200"),
    ("uploads", "Accept: */*", b"200"),
    ("uploads", "Transfer-Encoding: chunked", b"411"),
    ("uploads", "Content-Length: 99999999999\nExpect: 100-continue", b"413"),
    ("commands/set", "Content-Length: 99999999\nExpect: 100-continue", b"413"),
])
def test_a_body_is_invited_or_refused_before_it_is_sent(field, route, header, answer):
    with connect(field, f"POST /v1/levels/a/{route} HTTP/1.1\nHost: localhost\n{header}\n\n") as connection:
        assert connection.recv(4096).split()[1] == answer


def test_an_offer_of_http_2_is_passed_over(field):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}
    assert field.request("GET", "/v1/levels/a", None, offer)[0] == 200
    assert field.request("POST", "/v1/levels/b/commands/level.create", "{}", offer)[0] == 200


def test_a_large_upload_arrives_whole_and_an_abandoned_one_is_removed(field):
    content = noise(40 << 20).tobytes()
    upload = field.request("POST", "/v1/levels/a/uploads", content)[1]["upload"]
    assert (field.data / "spool" / upload).read_bytes() == content
    connect(field, "POST /v1/levels/a/uploads HTTP/1.1\nHost: localhost\nContent-Length: 99\n\nhalf").close()
    field.stop()
    assert not list((field.data / "spool").iterdir())


def test_a_slow_download_is_not_cut_off(field):
    volumes = [{"name": f"v{i}", "density": 0, "shape": "path", "points": [[0.123456789, i]] * 40}
               for i in range(8000)]
    field.sward("volume import a", field.file("many.json", json.dumps(volumes)))
    with connect(field, "POST /v1/levels/a/commands/volume.list HTTP/1.1\nHost: localhost\n\n", 4096) as connection:
        received = connection.recv(4096)
        time.sleep(7)
        received += connection.makefile("rb").read()
    assert len(json.loads(received.split(b"\r\n\r\n")[1])["volumes"]) == 8000
