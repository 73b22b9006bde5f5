"""Meshes for sectors, through swardd-import: what is made of ordinary files, and of bad ones."""

import ctypes
import os
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from image_files import (DENSITY, DRYNESS, TILE, Refused, by_pillow, noise, packed_tiles, png, run_import, zstd)
from mesh_files import box, fbx, glb, gltf, joined, obj, quad

PAGES, PAGE_BYTES, NO_IMAGE, UNUSED = 255, 16384, 255, 65535
FACET = np.dtype([("low", "f4", 3), ("high", "f4", 3), ("area", "f4"), ("offset", "u4"), ("vertices", "u2"),
                  ("triangles", "u2"), ("x", "u2"), ("z", "u2"), ("width", "u2"), ("height", "u2")])
VERTEX = np.dtype([("position", "f4", 3), ("texel", "u2", 2), ("uv", "f4", 2), ("normal", "i1", 3),
                   ("image", "u1"), ("colour", "u1", 3), ("reserved", "u1")])
PICTURE = noise(5, 7, 3)


def content_of(imported):
    content, page = b"", ctypes.create_string_buffer(PAGE_BYTES)
    for packed in packed_tiles(imported.pack):
        if packed[4] == PAGES:
            assert struct.unpack_from("<HH", packed, 5) == (len(content) // PAGE_BYTES, 0)
            assert zstd().ZSTD_decompress(page, PAGE_BYTES, packed[25:], len(packed) - 25) == PAGE_BYTES
            content += page.raw
    padding = content[imported["bytes"]:]
    assert len(padding) < PAGE_BYTES and not any(padding)
    return content[:imported["bytes"]]


def image_in(content, offset=0):
    width, height = struct.unpack_from("<II", content, offset)
    return np.frombuffer(content, "u1", width * height * 4, offset + 8).reshape(height, width, 4)


class Geometry:
    """`corners` is [triangle, corner], and `places` [row, column, axis] with NaN for a texel on no mesh."""

    def __init__(self, files, **options):
        self.imported = run_import("mesh", files, **options)
        self.remarks = self.imported.warnings + self.imported.guesses
        content = content_of(self.imported)
        _, self.has_uvs, facet_count, image_count, width, height = struct.unpack_from("<6I", content)
        self.images = [image_in(content, at) for at in struct.unpack_from(f"<{image_count}I", content, 32)]
        self.places = np.full((height, width, 3), np.nan)
        self.corners = np.vstack([self.read_facet(content, facet)
                                  for facet in np.frombuffer(content, FACET, facet_count, 96)])
        self.positions = self.corners["position"].reshape(-1, 3)

    def read_facet(self, content, facet):
        at, vertex_count, triangle_count, x, z, width, height = map(int, facet.item()[3:])
        vertices = np.frombuffer(content, VERTEX, vertex_count, at)
        triangles = np.frombuffer(content, "u2", triangle_count * 4, at + vertices.nbytes)
        at += vertices.nbytes + triangles.nbytes + width * height // 256 * 12
        blocks = np.frombuffer(content, "u2", width * height * 4, at).reshape(height // 16, -1, 16, 16, 4)
        spots = blocks.swapaxes(1, 2).reshape(height, width, 4)
        places = facet["low"] + spots[..., :3] / 65535 * (facet["high"] - facet["low"])
        self.places[z:z + height, x:x + width] = np.where(spots[..., 3:] == UNUSED, np.nan, places)
        return vertices[triangles.reshape(-1, 4)[:, :3]]

    def facings(self):
        a, b, c = self.corners["position"].swapaxes(0, 1).astype(float)
        return np.cross(b - a, c - a) / 2

    def volume(self):
        """Negative if it is inside out."""
        return (self.facings() * self.corners["position"][:, 0]).sum() / 3

    def assert_bounds(self, low, high):
        assert_allclose([self.positions.min(axis=0), self.positions.max(axis=0)], [low, high], atol=1e-5)

    def assert_normals_face_outside(self):
        assert ((self.facings()[:, None] * self.corners["normal"]).sum(axis=2) > 0).all()


@pytest.mark.parametrize("files", [{"a.glb": glb(box())}, gltf(box()), {"a.OBJ": obj(box())},
                                   {"marked.obj": b"\xef\xbb\xbf" + obj(box()).replace(b"\n", b"\r\n")},
                                   {"a.fbx": fbx(box())}, {"centimetres.fbx": fbx(box(), unit_cm=1)},
                                   {"z-up.fbx": fbx(box(), z_up=True)}, {"glb-by-another.name": glb(box())}],
                         ids=lambda files: next(iter(files)))
def test_each_format_gives_the_same_box(files):
    made = Geometry(files)
    made.assert_bounds((-1, 0, -1), (1, 2, 1))
    assert (made.imported["triangles"], made.imported["area"], made.imported["texel-size"]) == (12, 24, 0.0625)
    assert made.volume() == pytest.approx(8) and made.has_uvs and made.remarks == ""
    assert 24 * 256 <= np.isfinite(made.places[..., 0]).sum() <= 24 * 256 * 1.25


def test_the_scene_is_flattened_and_then_scaled():
    nodes = [{"translation": [10, 0, 0], "rotation": [0, 0, 0.5 ** 0.5, 0.5 ** 0.5], "children": [1]},
             {"mesh": 0, "translation": [0, 3, 0]}, {"mesh": 0}]
    made = Geometry({"a.glb": glb(box(), nodes=nodes)}, scale=[2, 1, 0.5])
    made.assert_bounds((-2, -1, -0.5), (14, 2, 0.5))
    assert made.volume() == pytest.approx(16)


@pytest.mark.parametrize("node, scale", [([-1, 1, 1], [1, 1, 1]), ([1, 1, 1], [1, -1, 1]),
                                         ([1, 1, -1], [-1, 1, 1])])
def test_mirrors_keep_the_outside_outside(node, scale):
    made = Geometry({"a.glb": glb(box(), nodes=[{"mesh": 0, "scale": node}])}, scale=scale)
    assert made.volume() == pytest.approx(8) and made.remarks == ""
    made.assert_normals_face_outside()


def test_a_mesh_that_is_wound_clockwise_follows_its_normals():
    made = Geometry({"a.obj": obj(box().having(triangles=box().triangles[:, ::-1]))})
    assert made.volume() == pytest.approx(8) and "wound against its normals" in made.remarks


INWARD = box().having(triangles=box().triangles[:, ::-1], normals=-box().normals)


@pytest.mark.parametrize("mesh, scale, volume, remark", [
    (INWARD, [4, 0.1, 4], 12.8, "1 of its objects faced inward with no room inside"),
    (INWARD, [2, 1.5, 2], -48, "as in a room"),
    (INWARD, [0.1, 0.1, 0.1], -0.008, "as in a room"),
    (INWARD.having(triangles=INWARD.triangles[2:]), [4, 0.1, 4], -12.8 * 5 / 6, ""),
    (joined(quad(), quad().having(triangles=quad().triangles[:, ::-1], normals=-quad().normals)), [1, 1, 1], 0, ""),
], ids=["slab", "room", "model-of-a-room", "open", "two-sided-sheet"])
def test_only_a_thin_closed_object_that_faces_inward_is_turned(mesh, scale, volume, remark):
    made = Geometry({"a.glb": glb(mesh, nodes=[{"mesh": 0, "scale": scale}])})
    assert made.volume() == pytest.approx(volume) and remark in made.remarks and bool(remark) == bool(made.remarks)
    made.assert_normals_face_outside()


def test_each_object_is_turned_on_its_own():
    slab, room = {"mesh": 0, "scale": [4, 0.1, 4]}, {"mesh": 0, "scale": [2, 1.5, 2], "translation": [0, 1, 0]}
    assert Geometry({"a.glb": glb(INWARD, nodes=[room, slab, room])}).volume() == pytest.approx(12.8 - 2 * 48)


LIT = box(lightmap=True)


@pytest.mark.parametrize("mesh, share, remark", [
    (LIT, 1, ""),
    (LIT.having(lightmap=LIT.uvs), 1 / 3, "overlap"),
    (LIT.having(lightmap=LIT.lightmap * 9 - 4), 1, ""),
    (LIT.having(lightmap=LIT.lightmap * (1, 9)), 0, "are stretched"),
    (LIT.having(lightmap=LIT.lightmap * np.nan), 0, "have no area"),
    (box(), 0, ""),
    (box(uvs=False).having(normals=None), 0, ""),
], ids=["good", "overlapping", "outside", "stretched", "not-finite", "no-lightmap", "no-uvs"])
def test_every_side_gets_texels_of_its_own_whatever_the_uvs(mesh, share, remark):
    made = Geometry({"a.glb": glb(mesh)})
    assert made.imported["lightmap-share"] == pytest.approx(share)
    assert remark in made.remarks and bool(remark) == bool(made.remarks)
    for axis in range(3):
        for side in -1, 1:
            assert (abs(made.places[..., axis] - (axis == 1) - side) < 1e-3).sum() >= 32 * 32


def test_triangles_without_an_area_are_left_out():
    broken = quad().having(positions=quad().positions * [[np.nan], [1], [1], [1]])
    made = Geometry({"a.glb": glb(joined(quad(), quad().having(positions=np.ones((4, 3))), broken))})
    assert (made.imported["triangles"], made.imported["area"]) == (2, 16)
    assert "2 of its triangles have no area" in made.remarks and "not a number" in made.remarks


def drawn_as(*modes):
    """The "meshes" of a glTF of a box, with a part in each mode and no material."""
    return [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 3, "mode": mode} for mode in modes]}]


POINTS, LINES, TRIANGLES = 0, 1, 4


@pytest.mark.parametrize("files", [{"a.glb": glb(box(), meshes=drawn_as(POINTS, TRIANGLES, LINES))},
                                   {"a.obj": obj(box()) + b"l 1 7 9\np 3\n"}], ids=["glb", "obj"])
def test_points_and_lines_among_triangles_are_ignored(files):
    made = Geometry(files)
    assert (made.imported["triangles"], made.imported["area"], made.remarks) == (12, 24, "")


def test_triangles_whose_vertices_are_not_there_are_left_out_with_a_warning():
    made = Geometry({"a.glb": glb(quad().having(triangles=np.vstack([quad().triangles, [0, 1, 9]])))})
    assert made.imported["area"] == 16 and "a vertex that is not there" in made.imported.warnings


def test_normals_and_uvs_that_are_not_numbers_are_made_good():
    nothing = box().normals * np.nan
    made = Geometry({"a.glb": glb(box().having(normals=nothing, uvs=nothing[:, :2], colours=nothing))})
    made.assert_normals_face_outside()
    assert np.isfinite(made.corners["uv"]).all() and made.imported["area"] == 24


def test_a_part_without_a_material_is_grey():
    assert (Geometry({"a.glb": glb(box(), meshes=drawn_as(TRIANGLES))}).corners["colour"] == 149).all()
    assert (Geometry({"a.glb": glb(box())}).corners["colour"] == 255).all()


def test_odd_units_get_a_scale_suggested():
    assert "0.02 m across; if it is not in metres, pass a scale such as scale=100" in Geometry(
        {"a.glb": glb(box(0.02))}).remarks
    assert "400 m across; if it is in centimetres, pass scale=0.01" in Geometry(
        {"a.glb": glb(quad(400))}, texel_size=4).remarks
    with pytest.raises(Refused, match="a.glb: it has 96000000 square metres.*scale=0.01"):
        Geometry({"a.glb": glb(box(4000))})
    assert Geometry({"a.glb": glb(box(4000))}, scale=[0.001] * 3).remarks == ""
    with pytest.raises(Refused, match="a scale of 0 flattens"):
        Geometry({"a.glb": glb(box())}, scale=[1, 0, 1])


def test_texels_grow_with_a_guess_unless_they_are_to_be_exact():
    files = {"a.glb": glb(quad(34))}
    usual, exact = (run_import("mesh", files, texel_size=0.016, exact=exact) for exact in (False, True))
    assert 0.016 < usual["texel-size"] < 0.025 and "texel-size of its own" in usual.guesses
    assert exact["texel-size"] == 0.016 and exact.guesses == ""


def test_a_material_gives_its_colour_and_texture():
    mesh = quad().having(colours=np.tile([1, 1, 0.0], (4, 1)))
    made = Geometry({"a.glb": glb(mesh, colour=(1, 0.216, 1), texture=png(PICTURE))})
    assert (made.corners["colour"] == (255, 128, 0)).all() and (made.corners["image"] == 0).all()
    assert_array_equal(made.images[0][..., :3], PICTURE)
    assert_allclose(made.corners["uv"], made.corners["position"][..., ::2] / (4, -4) + 0.5)


def test_a_texture_may_be_scaled_and_shifted():
    texture = {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 3], "offset": [0.5, 0.25]}}}
    made = Geometry({"a.glb": glb(quad(), texture=png(PICTURE), extensionsUsed=["KHR_texture_transform"],
                                  materials=[{"pbrMetallicRoughness": {"baseColorTexture": texture}}])})
    own = made.corners["position"][..., ::2] / (4, -4) + 0.5
    assert_allclose(made.corners["uv"], own * (2, 3) + (0.5, 0.25), atol=1e-6)


def test_companions_are_found_by_path_or_else_by_base_name_in_any_case():
    files = {"a.obj": obj(quad(), mtl="renamed.mtl"), "a.mtl": b"newmtl surface\nmap_Kd C:\\art\\STONE.jpg\n",
             "maps/stone.JPG": by_pillow(np.full((8, 8, 3), 90, "u1"), "JPEG")}
    made = Geometry(files)
    assert_allclose(made.images[0][0, 0], (90, 90, 90, 255), atol=1)
    assert (made.corners["colour"] == 255).all() and made.remarks == ""

    made = Geometry({"a.fbx": fbx(quad(), texture="a.fbm\\moss.png"), "a.fbm/moss.png": png(PICTURE)})
    assert_array_equal(made.images[0][..., :3], PICTURE)

    files = gltf(quad(), "old wall", uri="old%20wall.bin", images=[{"uri": "b/the%20moss.png"}])
    made = Geometry(files | {"a/the moss.png": png(PICTURE // 2), "b/the moss.png": png(PICTURE)})
    assert_array_equal(made.images[0][..., :3], PICTURE)


def test_a_missing_material_or_texture_is_a_warning():
    assert "a.obj: its materials are in a.mtl" in Geometry({"a.obj": obj(quad(), mtl="a.mtl")}).remarks
    files = gltf(quad(), images=[{"uri": "moss.png"}])
    for more, cause in ({}, "did not come"), ({"moss.png": png(PICTURE)[:50]}, "cut short"):
        made = Geometry(files | more)
        assert "mesh.gltf: texture moss.png: grey is shown" in made.remarks and cause in made.remarks
        assert made.images == [] and (made.corners["image"] == NO_IMAGE).all()


def test_no_file_is_opened_but_those_given(tmp_path):
    (tmp_path / "mesh.bin").write_bytes(gltf(quad())["mesh.bin"])
    (tmp_path / "moss.png").write_bytes(png(PICTURE))
    (tmp_path / "a.mtl").write_text("newmtl surface\nKd 1 0 0\n")
    for folder in tmp_path, os.path.relpath(tmp_path), f"../..{tmp_path}":
        with pytest.raises(Refused, match="mesh.gltf: it needs .*mesh.bin, which did not come with it"):
            Geometry({"mesh.gltf": gltf(quad(), uri=f"{folder}/mesh.bin")["mesh.gltf"]})
        assert Geometry(gltf(quad(), images=[{"uri": f"{folder}/moss.png"}])).images == []
        assert np.ptp(Geometry({"a.obj": obj(quad(), mtl=f"{folder}/a.mtl")}).corners["colour"]) == 0


@pytest.mark.parametrize("name", ["a.glb", "mesh.gltf", "mesh.bin"])
def test_a_file_that_is_cut_short_is_refused(name):
    files = {name: glb(box())} if name == "a.glb" else gltf(box())
    for size in 0, 3, 17, len(files[name]) // 2, len(files[name]) - 1:
        with pytest.raises(Refused, match="^malformed: .*export or copy it again"):
            Geometry(files | {name: files[name][:size]})


@pytest.mark.parametrize("name, content, words", [
    ("a.png", png(PICTURE), "must be a glTF, GLB, OBJ or FBX"),
    ("a.glb", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ("a.fbx", b"Kaydara FBX Binary  \0\x1a\0" + bytes(range(99)), "cut short or damaged"),
    ("lines.obj", b"v 0 0 0\nv 1 0 0\nv 1 1 0\nl 1 2 3\n", "no triangles"),
    ("points.glb", glb(box(), meshes=drawn_as(POINTS)), "no triangles; export it with faces"),
    ("lines.glb", glb(box(), meshes=drawn_as(LINES)), "no triangles; export it with faces"),
    ("wide.obj", obj(box()).decode().encode("utf-16"), "UTF-16 text"),
    ("half.obj", obj(box())[:obj(box()).index(b"vn") + 4], "cut short or damaged"),
    ("half.fbx", fbx(box())[:600], "cut short or damaged"),
    ("nan.glb", glb(box().moved(np.nan, 0, 0)), "each of its triangles has a corner that is not a number"),
    ("speck.glb", glb(box(), nodes=[{"mesh": 0, "scale": [1e-9] * 3}]), "has an area; check its scale"),
    ("vast.glb", glb(box(), nodes=[{"mesh": 0, "scale": [1e30] * 3}]), "reaches 2e.30 m .*scale=0.01"),
    ("surveyed.glb", glb(box().moved(5e5, 0, 0)), "move it nearer"),
    ("index.obj", b"v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 4\n", "out of range"),
    ("empty.glb", glb(quad(), nodes=[{}]), "no triangles"),
    ("loop.glb", glb(quad(), nodes=[{"children": [1]}, {"mesh": 0, "children": [1]}]), "damaged"),
    ("packed.glb", glb(quad(), extensionsUsed=["KHR_mesh_quantization"]), "uses KHR_mesh_quantization"),
    ("crowd.glb", glb(quad(cuts=50), nodes=[{"mesh": 0}] * 1000), "5000000 triangles.*decimate"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_what_is_no_usable_mesh_is_refused_with_the_cause(name, content, words):
    with pytest.raises(Refused, match=f"{name}: .*{words}"):
        Geometry({name: content})


def painted_where_x_is_positive(made, folder, scale=(1, 1, 1)):
    """The "former" of a request: the geometry's pages, and the tiles of a mask."""
    mask = np.where(made.places[..., 0] / scale[0] > 0, 200, 0).astype("u1")
    tiles = run_import("control", {"mask.png": png(mask)}, channel="density", density_fill=0).pack
    (folder / "former").write_bytes(made.imported.pack + tiles)
    layers = [{"channel": channel, "type": "u8", "fill": 0} for channel in (DENSITY, DRYNESS)]
    return {"path": str(folder / "former"), "bytes": made.imported["bytes"], "scale": scale, "layers": layers}


@pytest.mark.parametrize("scale, texel_size", [([2, 2, 2], 0.0625), ([2, 2, 2], 0.02), ([2, 2, 2], 0.25),
                                               ([-5, 1, 3], 0.0625)])
def test_a_mesh_is_charted_again_with_its_look_and_its_painting(tmp_path, scale, texel_size):
    old = Geometry({"a.glb": glb(box(), colour=(1, 0, 0), texture=png(PICTURE))}, scale=[2, 2, 2])
    new = Geometry({}, scale=scale, texel_size=texel_size,
                   former=painted_where_x_is_positive(old, tmp_path, (2, 2, 2)))
    assert new.volume() == pytest.approx(8 * abs(np.prod(scale)))
    new.assert_normals_face_outside()
    assert_array_equal(new.images, old.images)
    assert new.has_uvs and (new.corners["colour"] == (255, 0, 0)).all() and (new.corners["image"] == 0).all()

    x, mask = new.places[..., 0] / scale[0], new.imported[DENSITY]
    assert (mask[x > 0.02] == 200).all() and (mask[~(x > -0.02)] == 0).all()
    assert not new.imported[DRYNESS].any()


def test_a_replacement_keeps_the_painting_where_it_lies_near(tmp_path):
    former = painted_where_x_is_positive(Geometry({"a.glb": glb(quad())}), tmp_path)
    new = Geometry({"b.obj": obj(joined(quad(8, cuts=3).moved(0, 0.1, 0), quad().moved(0, 1, 0)))}, former=former)
    (x, y, z), mask = np.moveaxis(new.places, 2, 0), new.imported[DENSITY]
    assert (mask[(x > 0.05) & (x < 2) & (abs(z) < 2) & (y < 0.5)] == 200).all() and mask.sum() > 200 * 2000
    assert not mask[(x < -0.05) | (x > 2.4) | (abs(z) > 2.4) | (y > 0.5)].any()


def test_a_former_geometry_that_is_not_whole_is_refused(tmp_path):
    former = painted_where_x_is_positive(Geometry({"a.glb": glb(quad())}), tmp_path)
    for size in 50, 200, former["bytes"] - 1, former["bytes"] + PAGE_BYTES:
        with pytest.raises(Refused, match="^malformed"):
            Geometry({}, former=former | {"bytes": size})


def test_a_texture_becomes_pages_of_a_bounded_size():
    assert_array_equal(image_in(content_of(run_import("mesh-texture", {"a.png": png(PICTURE)})))[..., :3], PICTURE)
    wide = run_import("mesh-texture", {"a.jpg": by_pillow(np.full((16, 4096), 70, "u1"), "JPEG")})
    assert image_in(content_of(wide)).shape == (8, 2048, 4) and "scaled down to 2048 x 8" in wide.guesses
    with pytest.raises(Refused, match="a.jpg: this JPEG is cut short"):
        run_import("mesh-texture", {"a.jpg": by_pillow(noise(64, 64), "JPEG")[:1000]})


def test_the_density_of_a_sector_is_filled_with_zero():
    mask = np.zeros((TILE, 2 * TILE), "u1")
    mask[:, TILE:] = 255
    imported = run_import("control", {"a.png": png(mask)}, density_fill=0)
    assert imported.layers[DENSITY]["fill"] == 0
    assert_array_equal(imported[DENSITY], mask)
