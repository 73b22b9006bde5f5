"""Volumes, settings, plants, imports, snapshots and bakes."""

import numpy as np
import pytest
from PIL import Image

from browser import DRY, NEUTRAL


def volume_in(daemon):
    return daemon.sward("volume list a")["volumes"][0]


def add_volume(page, shape):
    page.pick("tab", "volumes")
    page.find("#volume-shape").send_keys(shape)
    page.click("#volume-add")
    page.until(lambda: page.shows("#volume-chosen"))


def drop(page, path, pixels, place=None):
    Image.fromarray(pixels).save(path)
    page.drop([path], place)


def test_a_box_is_moved_turned_and_sized_by_dragging_and_a_drag_is_one_undo(page, daemon):
    add_volume(page, "Box")
    made = volume_in(daemon)
    page.drag_handle("move", (20, 0), (40, 0), (60, 0))
    assert volume_in(daemon)["at"][::2] == pytest.approx(page.ground(page.pointer), abs=0.1)
    page.click("#undo")
    page.settle()
    assert volume_in(daemon) == made

    page.drag_handle("size-y", (0, -20))
    page.drag_handle("turn", (0, 25))
    dragged = volume_in(daemon)
    assert dragged["size"][1] > made["size"][1] and dragged["size"][::2] == made["size"][::2]
    assert abs(dragged["rotate"][1]) > 5 and dragged["at"] == made["at"]

    page.type("#volume-form [aria-label='Wind direction 1']", "1")
    page.until(lambda: page.shows("path[data-kind=wind]"))
    assert volume_in(daemon)["wind-direction"] == [1, 0]


def test_a_point_of_a_road_goes_where_it_is_dragged(page, daemon):
    add_volume(page, "Road")
    made = volume_in(daemon)
    page.drag_handle("point", (-15, 10))
    road = volume_in(daemon)
    assert np.add(road["points"][0], road["at"][::2]) == pytest.approx(page.ground(page.pointer), abs=0.05)
    assert road["points"][0] != made["points"][0] and road["points"][1:] == made["points"][1:]


def test_settings_go_both_ways_and_a_refusal_puts_the_number_back(page, daemon):
    speed = "#wind-form [aria-label='Wind speed']"
    page.pick("tab", "surface")
    page.type(speed, "9")
    page.settle()
    assert daemon.surface()["wind-speed"] == 9
    page.type(speed, "900")
    page.until(lambda: page.text(".notice.error").startswith("Wind speed must be from"))
    page.until(lambda: page.find(speed).get_property("value") == "9")
    page.type(speed, "\ue003")
    page.until(lambda: page.find(speed).get_property("value") == "9")
    daemon.sward("set a sun-elevation=61")
    page.until(lambda: page.find("[aria-label='Sun elevation']").get_property("value") == "61")


def test_a_species_with_a_dropped_mesh_and_its_preset_are_added_and_removed(page, daemon):
    mesh = daemon.folder / daemon.file("leaf.obj", "v 0 0 0\nv 0.2 0 0\nv 0 0.75 0\nf 1 2 3\n")
    page.pick("tab", "plants")
    page.type("#species-name", "leaf\n")
    page.until(lambda: page.text("#species-title") == "leaf")
    page.drop([mesh], "#species-mesh")
    page.until(lambda: page.find("#species-form [aria-label=Height]").get_property("value") == "0.75")
    assert not page.shows("#import")
    page.run("void (plain = document.querySelector('#species :checked + div canvas'))")
    drop(page, daemon.folder / "leaf.png", np.full((4, 4), 200, np.uint8), "#species-texture")
    page.until(lambda: not page.run("plain.isConnected"))

    page.click("#preset-title")
    page.type("#preset-name", "leaves\n")
    page.until(lambda: page.text("#preset-title") == "Mix of leaves")
    weight = "#preset-mix label:last-child input"
    page.type(weight, "-1")
    page.until(lambda: page.shows(".notice.error") and page.find(weight).get_property("value") == "1")
    page.click("#species-remove")
    page.until(lambda: 'The species "leaf" is part of the preset "leaves". Set it to 0' in page.text(".notice.error"))
    daemon.sward("paint a/g --preset leaves --radius 1 1,1")
    page.click("#preset-remove")
    page.until(lambda: 'The preset "leaves" is still painted on "g"' in page.text(".notice.error"))
    daemon.sward("undo a")
    page.click("#preset-remove")
    page.click("#species-remove")
    page.until(lambda: "lea" not in page.text("#species span, #presets span"))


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


def test_a_dropped_mask_and_heightmap_come_in_with_their_warnings(page, daemon):
    drop(page, daemon.folder / "mask.png", np.full((128, 128, 3), (9, 255 - 77, 30), np.uint8))
    page.click("#import-invert")
    page.find("#import-from").send_keys("Green")
    page.click("#import-flip")
    page.click("#import-go")
    page.until(lambda: not page.shows("#import"))
    assert page.painted(daemon, page.spot())[0] == 77

    drop(page, daemon.folder / "hill.png", np.arange(81, dtype=np.uint8).reshape(9, 9))
    page.type("#import-size", "8,oops")
    assert not page.find("#import-flip").is_selected()
    page.click("#import-go")
    page.until(lambda: "Size must be" in page.text("#import-trouble"))
    page.type("#import-size", "2,2")
    page.type("#import-origin", "100,500,0")
    page.click("#import summary")
    page.type("#import-nodata", "80")
    page.click("#import-go")
    page.until(lambda: "fill in Height range." in page.text(".notice.warning"))
    assert daemon.surface("terrain-1")["nodata"] == 80
    assert daemon.surface("terrain-1")["heights"]["width"] == 9
    page.until(lambda: page.ask("camera")["pivot"] == pytest.approx([101, 500, 1], abs=0.3))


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
    # One chunk is left without blades.
    daemon.sward("paint a/g --channel density --value 0 --radius 14 --hardness 1 8,8")
    page.settle()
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
