"""A client that says something wrong gets an error, and harms nobody else."""

import json
import math
import struct

import pytest
import websocket

from harness import Watch
from wire import (APPLIED, Client, DURABLE, EDIT, ERROR, PATCH, REFUSED, REPLY, RESEND, SYNCED, WELCOME, command, dab,
                  edit, framed, hello, texels, upload, view)

GROUND = 6  # the first id after the starting species


@pytest.fixture
def watched(field):
    """Somebody is looking all the while, and nothing may reach them but the one dab at the end."""
    assert field.surface()["id"] == GROUND
    watch = Watch(field, "a")
    yield field
    assert field.sward("paint a/g --channel density --value 0 --radius 2 8,8")["sequence"] == 3
    patches, contents = watch.finish()
    assert len(patches) == 1 and contents == field.contents()


def error_for(daemon, message, greet=True):
    client = Client(daemon, greet=greet)
    client.send(message)
    reason = client.wait_for(ERROR, REFUSED)
    client.close()
    return reason


def test_every_message_cut_short_gets_an_error(watched):
    messages = [hello(name=b"x"), view(), edit(1, dab(GROUND, 5, 5)), edit(1, texels(GROUND, 0, 1, 1, b"ab")),
                framed(RESEND, bytes(8)), command(1, b"level.show", b"{}"), upload(1, 0, b"")]
    for message in messages:
        greet = message != messages[0]
        for size in range(len(message)):
            assert b"cut short" in error_for(watched, message[:size], greet)
        for size in range(5, len(message)):
            assert error_for(watched, framed(message[0], message[5:size]), greet)


def test_every_step_cut_short_is_refused_and_the_connection_goes_on(watched):
    client = Client(watched)
    for step in dab(GROUND, 5, 5), texels(GROUND, 0, 1, 1, b"ab"):
        for size in range(5, len(step)):
            if size != len(step) - 14 or step[0] != 1:  # a stroke may have no points
                client.edit(framed(step[0], step[5:size]))
                assert struct.unpack_from("<Q", client.wait_for(REFUSED)) == (client.batch,)


def test_every_field_out_of_range_gets_an_error(watched):
    for message, complaint in [(hello(version=0), b"protocol 0"), (hello(name=b"a\nb"), b"control characters"),
                               (hello(name=b"x" * 97), b"1 to 96"), (hello(name=b"\xff"), b"UTF-8"),
                               (view(), b"hello first")]:
        assert complaint in error_for(watched, message, greet=False)
    for message, complaint in [(hello(), b"only once"), (framed(99, b""), b"type 99"),
                               (framed(SYNCED, bytes(12)), b"only a daemon"), (view(x=math.inf), b"centre"),
                               (view(z=math.nan), b"centre"), (view(blades=math.nan), b"radius"),
                               (view(ground=math.nan), b"radius"), (framed(RESEND, bytes(9)), b"too long"),
                               (edit(0, dab(GROUND, 5, 5)), b"does not follow"), (edit(1, b""), b"no steps"),
                               (edit(2 ** 63, dab(GROUND, 5, 5)), b"does not follow"),
                               (upload(1, 1, b"ab"), b"add up"), (upload(1, 2 ** 40, b"a"), b"at most 4 GB"),
                               (upload(1, 9, b"a") + upload(2, 8, b"a"), b"add up"),
                               (command(1, b"nothing", b"{}"), b"no command"), (command(1, b"set", b"[]"), b"object"),
                               (framed(EDIT, bytes(5 << 20)), b"at most 4 MB")]:
        assert complaint in error_for(watched, message)
    for step, complaint in [
        (dab(99, 5, 5), b"no surface"), (dab(GROUND, 5, 5, channel=5), b"channel 5"),
        (dab(GROUND, 5, 5, tool=2), b"tool 2"), (dab(GROUND, 5, 5, flags=4), b"flags"),
        (dab(GROUND, 5, 5, radius=0), b"radius"), (dab(GROUND, 5, 5, radius=2 ** 32 - 1), b"radius"),
        (dab(GROUND, 2 ** 20, 5), b"coordinate"), (dab(GROUND, 5, 5, ends=2), b"out of range"),
        (dab(GROUND, 5, 5, points=1025), b"1024 points"), (dab(GROUND, 5, 5, channel=4, value=200), b"no preset"),
        (texels(99, 0, 0, 0, b"a"), b"no surface"), (texels(GROUND, 23, 0, 0, b"a"), b"channel"),
        (texels(GROUND, 6, 0, 0, b"a"), b"only by import"), (texels(GROUND, 0, 127, 0, b"ab"), b"do not fit"),
        (texels(GROUND, 0, 0, 128, b"a"), b"do not fit"), (texels(GROUND, 0, 0, 0, b"a", kind=4), b"out of range"),
        (texels(GROUND, 0, 0, 0, b"ab", kind=1, width=1), b"do not fit"), (texels(GROUND, 0, 0, 0, b""), b"range"),
        (texels(GROUND, 4, 0, 0, b"\xc8"), b"byte 200"), (framed(0, b""), b"type 0"), (framed(77, b""), b"type 77"),
        (framed(6, struct.pack("<BI", 3, GROUND)), b"may send strokes and texels"),
        (dab(GROUND, 5, 5) + dab(99, 5, 5), b"no surface"),
    ]:
        assert complaint in error_for(watched, edit(1, step))


def test_text_and_missing_levels_get_an_error_and_the_connection_ends(watched):
    client = Client(watched)
    client.socket.send("hello")
    assert b"binary" in client.wait_for(ERROR)
    assert client.socket.recv_data()[0] == websocket.ABNF.OPCODE_CLOSE
    assert b'no level "nowhere"' in Client(watched, "nowhere", greet=False).wait_for(ERROR)


def test_a_message_may_come_in_fragments_and_optional_ones_are_skipped(field):
    client = Client(field, greet=False)
    message = hello() + framed(200, bytes(300000)) + framed(RESEND, bytes(8)) + edit(1, dab(GROUND, 5, 5))
    pieces = [message[:3], message[3:100000], message[100000:]]
    for index, piece in enumerate(pieces):
        opcode = websocket.ABNF.OPCODE_CONT if index else websocket.ABNF.OPCODE_BINARY
        client.socket.send_frame(websocket.ABNF.create_frame(piece, opcode, fin=int(index == len(pieces) - 1)))
    assert client.receive()[0] == WELCOME
    assert client.wait_for(APPLIED) == client.wait_for(DURABLE) == struct.pack("<2Q", 1, 3)


def test_near_chunks_come_first(field):
    field.restart("--threads", 1)
    client = Client(field)
    client.send(view(x=56, z=56))
    chunks = [struct.unpack_from("<2I", client.wait_for(PATCH))[1] for _ in range(16)]
    assert (chunks[0], chunks[-1]) == (15, 0)


def test_a_flood_of_edits_is_slowed_and_none_is_lost(field):
    client = Client(field)
    for first in range(1, 6000, 1000):
        client.send(b"".join(edit(first + i, texels(GROUND, 3, i % 128, 0, bytes([i % 200]))) for i in range(1000)))
    assert [struct.unpack_from("<Q", client.wait_for(DURABLE))[0] for _ in range(6000)] == list(range(1, 6001))


def test_a_client_that_stops_reading_delays_nobody(field):
    field.sward("set a/g density=256")
    stalled = Client(field)
    stalled.send(view())
    watch = Watch(field, "a", "--near", "8,8", "--radius", 1)
    field.sward("paint a/g --channel density --value 0 --radius 2 8,8")
    assert len(watch.finish()[0]) == 1
    stalled.close()


def test_a_view_of_too_many_chunks_is_refused(field):
    field.sward("set a/g size=9000,9000")
    assert b"smaller radius" in error_for(field, view())


def test_a_page_from_elsewhere_cannot_open_the_websocket(field):
    with pytest.raises(websocket.WebSocketBadStatusException) as refusal:
        Client(field, origin="http://elsewhere.test")
    assert refusal.value.status_code == 403


def test_commands_apply_in_order_with_edits_and_a_flat_terrain_can_be_sculpted(field):
    client = Client(field)
    terrain = {"surface": "h", "samples": [9, 9], "settings": {"size": [8, 8], "min-altitude": 1}}
    raised = texels(GROUND + 1, 5, 4, 4, struct.pack("<f", 50), kind=3, width=1)
    client.send(command(1, b"terrain.add", json.dumps(terrain).encode()) + edit(2, raised))
    assert json.loads(client.wait_for(REPLY)[8:])["heights"]["width"] == 9
    client.wait_for(DURABLE)
    assert field.sward("bake a --dry-run")["surfaces"]["h"]["blades"] == pytest.approx(3 * 64, abs=25)

    client.send(command(3, b"level.delete", b"{}"))
    assert json.loads(client.wait_for(REPLY)[8:]) == {"deleted": "a"}
    assert b"was deleted" in client.wait_for(ERROR)


def test_a_large_upload_is_slowed_and_arrives_whole_and_a_client_may_leave_in_the_middle_of_things(field):
    client = Client(field)
    pieces = [bytes([i]) * (3 << 20) for i in range(10)]
    for index, piece in enumerate(pieces):
        client.send(upload(1, (10 - index) * len(piece), piece))
    name = json.loads(client.wait_for(REPLY)[8:])["upload"]
    assert (field.data / "spool" / name).read_bytes() == b"".join(pieces)

    field.sward("set a/g size=60000,60000")
    client.send(command(2, b"bake", b'{"dry-run": true}') + upload(3, 99, b"half") + command(4, b"level.show", b"{}"))
    client.wait_for(REPLY)
    client.close()
    field.stop()
    assert not list((field.data / "spool").iterdir())
