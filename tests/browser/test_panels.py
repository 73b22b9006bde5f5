"""Volumes, settings, plants, imports, snapshots and bakes."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from browser import DRY, NEUTRAL


def volume_in(daemon):
    return daemon.sward("volume list a")["volumes"][0]


def drag_handle(page, sort, *steps):
    page.settle()
    x, y = page.middle(f"#tags .{sort}")
    page.drag((x, y), *[(x + right, y + down) for right, down in steps])
    page.settle()


def add_volume(page, shape):
    page.pick("tab", "volumes")
    page.find("#volume-shape").send_keys(shape)
    page.click("#volume-add")
    page.until(lambda: page.shows("#volume-chosen"))


def test_a_box_is_moved_turned_and_sized_by_dragging_and_a_drag_is_one_undo(page, daemon):
    add_volume(page, "Box")
    made = volume_in(daemon)
    drag_handle(page, "move", (20, 0), (40, 0), (60, 0))
    assert volume_in(daemon)["at"][::2] == pytest.approx(page.ground(page.pointer), abs=0.1)
    page.click("#undo")
    page.settle()
    assert volume_in(daemon) == made

    drag_handle(page, "size-y", (0, -20))
    drag_handle(page, "turn", (0, 25))
    dragged = volume_in(daemon)
    assert dragged["size"][1] > made["size"][1] and dragged["size"][::2] == made["size"][::2]
    assert abs(dragged["rotate"][1]) > 5 and dragged["at"] == made["at"]

    page.type("#volume-form [aria-label='Wind direction 1']", "1")
    page.until(lambda: page.shows("path[data-kind=wind]"))
    assert volume_in(daemon)["wind-direction"] == [1, 0]


def test_a_point_of_a_road_goes_where_it_is_dragged(page, daemon):
    add_volume(page, "Road")
    made = volume_in(daemon)
    drag_handle(page, "point", (-15, 10))
    road = volume_in(daemon)
    assert np.add(road["points"][0], road["at"][::2]) == pytest.approx(page.ground(page.pointer), abs=0.05)
    assert road["points"][0] != made["points"][0] and road["points"][1:] == made["points"][1:]


def test_settings_go_both_ways_and_a_refusal_puts_the_number_back(page, daemon):
    speed = "#wind-form [aria-label='Wind speed']"
    page.pick("tab", "terrain")
    page.type(speed, "9")
    page.settle()
    assert daemon.surface()["wind-speed"] == 9
    page.type(speed, "900")
    page.until(lambda: "wind-speed" in page.text(".notice.error") and page.find(speed).get_property("value") == "9")
    daemon.sward("set a sun-elevation=61")
    page.until(lambda: page.find("[aria-label='Sun elevation']").get_property("value") == "61")


def test_a_thumbnail_shows_its_species_as_it_is_now(page, daemon):
    def redness():
        return page.run("""(() => {
            const canvas = document.querySelector('#species canvas');
            const bytes = canvas ? canvas.getContext('2d').getImageData(0, 50, 100, 50).data : [];
            return bytes.reduce((sum, byte, index) => sum + byte * [1, -1, 0, 0][index % 4], 0) / 5000;
        })()""")
    for name in "wildflowers", "undergrowth", "marsh", "lawn":
        daemon.sward("preset remove a", name)
    for name in "flower", "fern", "reed", "lawn":
        daemon.sward("species remove a", name)
    page.pick("tab", "plants")
    page.until(lambda: redness() < -5)
    daemon.sward("species set a meadow-grass root-colour=1,0,0 tip-colour=1,0,0")
    page.until(lambda: redness() > 20)


def drop(page, name, pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    page.run(f"""(() => {{
        const dataTransfer = new DataTransfer();
        const bytes = Uint8Array.from(atob('{base64.b64encode(file.getvalue()).decode()}'), (it) => it.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], '{name}'));
        dispatchEvent(new DragEvent('drop', {{dataTransfer}}));
    }})()""")


def test_a_dropped_mask_and_heightmap_come_in_with_their_warnings(page, daemon):
    drop(page, "mask.png", np.full((128, 128), 77, np.uint8))
    page.click("#import-go")
    page.until(lambda: not page.shows("#import"))
    assert page.painted(daemon, page.spot())[0] == 77

    drop(page, "hill.png", np.arange(81, dtype=np.uint8).reshape(9, 9))
    page.type("#import-size", "8,oops")
    page.click("#import-go")
    page.until(lambda: "size" in page.text("#import-trouble"))
    page.type("#import-size", "2,2")
    page.click("#import-go")
    page.until(lambda: "height-range" in page.text(".notice.warning"))
    assert daemon.surface("terrain-1")["heights"]["width"] == 9
    page.run("document.getElementById('notices').replaceChildren()")


def test_a_snapshot_is_restored_in_a_region_and_the_history_tells_of_it(page, daemon):
    page.pick("tab", "history")
    page.type("#snapshot-name", "green\n")
    page.until(lambda: "green" in page.text("#snapshots b"))
    daemon.sward("paint a/g --channel dryness --value 1 --radius 100 --as Ben 16,16")
    page.until(lambda: page.text("#actions li").startswith("paint dryness"))
    page.pick("tool", "region")
    for corner, metres in dict(x0=0, z0=0, x1=8, z1=8).items():
        page.type(f"#region-{corner}", metres)
    page.until(lambda: "Restore region" in page.text("#snapshots button"))
    page.click("#snapshots li button")
    page.until(lambda: "restore" in page.text("#actions b").split("|")[0])
    texels = daemon.exported_map()
    assert (list(texels[16, 16]), list(texels[64, 64])) == (NEUTRAL, DRY)
    page.click("#region-clear")


def test_the_bake_is_made_told_stale_and_shown_as_it_was(page, daemon):
    def blades_with(preview):
        page.find("#preview").send_keys(preview)
        page.find("#view").send_keys("")
        page.settle()
        return page.drawn()["blades"]

    daemon.sward("set a/g follow=off")
    page.until(lambda: page.text("#bake-state") == "Not baked")
    page.click("#bake")
    page.until(lambda: page.text("#bake-state") == "Bake is current")
    baked = page.drawn()["blades"]
    daemon.sward("paint a/g --channel density --value 0 --radius 100 16,16")
    page.until(lambda: page.text("#bake-state") == "Bake is stale" and page.text("#bake-reason"))
    page.until(lambda: page.drawn()["blades"] == 0)
    page.until(lambda: blades_with("La") == baked > 0)
    assert blades_with("Off") == 0


def test_a_new_level_asks_for_a_terrain_and_then_shows_grass(daemon, other):
    other.visit(f"{daemon.url}/?level=missing")
    other.until(lambda: "missing" in other.text("#cover-detail"))
    other.click("#levels-open")
    other.type("#level-name", "fresh\n")
    other.connect()
    other.click("#empty-add")
    other.type("#import-size", "4,4")
    other.click("#import-go")
    other.until(lambda: other.drawn()["blades"] > 0 and not other.shows("#empty"))
    assert daemon.surface("terrain-1", "fresh")["size"] == [4, 4]
