"""Sectors: bringing meshes in, painting on them, placing them, and their maps."""

import pytest

from browser import CTRL, MARKUP, MESH, native_contents
from mesh_files import box, glb, gltf, quad


def bring(page, daemon, files, selector=None):
    page.drop([daemon.folder / daemon.file(name, content) for name, content in files.items()], selector)
    page.until(lambda: page.text("#meshes-found b") in files)
    page.click("#meshes-go")


def meshes_in(daemon):
    return {mesh["name"]: mesh for mesh in daemon.sward("mesh list a")["meshes"]}


def atlas_at_pointer(page, which):
    """The colour of a map under its marker."""
    return page.run(f"""(() => {{
        const canvas = document.getElementById('atlas-{which}');
        const [map, marker] = [canvas, canvas.parentNode.lastChild].map((it) => it.getBoundingClientRect());
        const [x, y] = ['x', 'y'].map((axis) => (marker[axis] + marker.width / 2 - map[axis]) / map.width);
        return [...canvas.getContext('2d').getImageData(x * canvas.width || 0, y * canvas.width || 0, 1, 1).data];
    }})()""")


@pytest.fixture
def crate(page, daemon):
    """A page that has the mesh "crate" selected, which stands at its spot."""
    x, z = page.ground(page.spot())
    daemon.sward("sector add a/yard", daemon.file("crate.glb", glb(box(4))), f"origin={x},0,{z}", "texel-size=0.25")
    page.choose(tool="meshes", preview=1)
    page.settle()
    page.drag(page.spot())
    page.until(lambda: page.shows("#mesh-chosen") and page.text("#mesh-title") == "crate")
    return page


def test_a_dropped_glb_is_painted_in_3d_as_the_native_client_has_it_and_its_maps_show(page, daemon):
    dropped_at = page.ground(page.spot())
    page.drop([daemon.folder / daemon.file("hut.glb", glb(box(4)))])
    page.type("#meshes-sector", f"{MARKUP}\n")
    page.until(lambda: page.text("#mesh-title") == "hut")
    assert daemon.surface(MARKUP)["origin"][::2] == pytest.approx(dropped_at, abs=0.1)
    barren = daemon.contents()

    page.module("engine", f"it.call('look_at', {dropped_at[0]}, 2, {dropped_at[1]}, 4.5)")
    page.choose(radius=0.7, atlas=True)
    at = page.spot(0, -60)
    page.ground(at)
    page.until(lambda: atlas_at_pointer(page, "paint") == [54, 59, 66, 255])
    page.drag(page.spot(30, -60), at)
    page.settle()
    painted = native_contents(daemon)
    assert painted[MARKUP] != barren[MARKUP] and painted["g"] == barren["g"]
    page.until(lambda: page.contents() == painted)
    page.until(lambda: atlas_at_pointer(page, "paint") == [158, 222, 112, 255])
    assert page.text("#atlas-facts").startswith(MARKUP)
    low, high = (meshes_in(daemon)["hut"][corner] for corner in ("low", "high"))
    shares = [(at - least) / (most - least) for at, least, most in zip(page.ask("under")["at"], low, high)] + [1]
    assert atlas_at_pointer(page, "world") == pytest.approx([255 * share for share in shares], abs=8)

    page.pick("tab", "surface")
    page.type("[aria-label=Upright]", "0.25")
    page.until(lambda: daemon.surface(MARKUP)["upright"] == 0.25)
    page.settle()
    frames = page.drawn()["frames"]
    page.click("#sways")
    page.until(lambda: page.drawn()["frames"] > frames + 1)


def test_a_mesh_is_moved_copied_scaled_marked_unpaintable_and_removed(crate, daemon):
    crate.drag_handle("slide-x", (-20, 0))
    x, y, z = meshes_in(daemon)["crate"]["at"]
    assert abs(x) > 0.3 and (y, z) == (0, 0)
    crate.type("[aria-label='Scale 2']", "1.5")
    crate.until(lambda: "\n216 m²" in crate.text("#mesh-facts"))
    crate.click("[aria-label=Paintable]")
    crate.until(lambda: crate.text("#mesh-list option") == "crate (not paintable)")
    on_it = crate.middle("#tags .move")
    crate.choose(tool="paint")
    crate.ground(on_it)
    crate.until(lambda: crate.text("#hint") == "This mesh is not paintable")

    crate.choose(tool="meshes")
    crate.key("d", modifiers=CTRL)
    crate.until(lambda: crate.text("#mesh-title") != "crate")
    copy = meshes_in(daemon)[crate.text("#mesh-title")]
    assert copy["at"][0] > x + 6 and copy["scale"] == [1.5] * 3 and not copy["paintable"]
    crate.key("Delete")
    crate.until(lambda: len(crate.ask("names", MESH)) == 1)
    assert list(meshes_in(daemon)) == ["crate"]


def test_a_mesh_joins_a_sector_with_its_warnings_and_is_replaced_but_not_by_a_broken_file(crate, daemon):
    bring(crate, daemon, gltf(quad(0.02), name="tile"))
    crate.until(lambda: "only 0.02 m across; if it is not in metres, set Scale to" in crate.text(".notice.warning"))
    crate.until(lambda: crate.text("#mesh-title") == "tile")
    assert meshes_in(daemon)["tile"]["sector"] == "yard"

    crate.click("#mesh-replace")
    bring(crate, daemon, {"broken.glb": b"glTF"}, "#meshes-title")
    crate.until(lambda: crate.shows("#meshes") and "broken.glb" in crate.text("#meshes-trouble"))
    bring(crate, daemon, {"cube.glb": glb(box(1))}, "#meshes-title")
    crate.until(lambda: "\n6 m²" in crate.text("#mesh-facts"))
    assert list(meshes_in(daemon)) == ["crate", "tile"]
