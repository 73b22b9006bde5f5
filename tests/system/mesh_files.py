"""Meshes as artists' tools write them, as bytes.

    glb(quad(8, cuts=4, lightmap=True))
    gltf(box(2), name="hut")                      # {"hut.gltf": ..., "hut.bin": ...}
    glb(box(), nodes=[{"mesh": 0}, {"mesh": 0, "translation": [3, 0, 0], "scale": [-1, 1, 1]}])

Y is up, and triangles go anticlockwise as seen from outside.
"""

import json
import struct
from dataclasses import dataclass, replace
from typing import Any, Optional, Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Json = dict[str, Any]


@dataclass(frozen=True)
class Mesh:
    """Arrays have a row for each vertex, but for `triangles`. UVs start at an image's first row."""

    positions: Array
    triangles: Array
    normals: Optional[Array] = None
    uvs: Optional[Array] = None
    lightmap: Optional[Array] = None
    colours: Optional[Array] = None

    def having(self, **arrays: Optional[Array]) -> "Mesh":
        changes: dict[str, Any] = arrays
        return replace(self, **changes)

    def moved(self, x: float, y: float, z: float) -> "Mesh":
        return self.having(positions=self.positions + (x, y, z))


def panel(corner: Sequence[float], along: Sequence[float], across: Sequence[float], cuts: int = 1,
          uvs: bool = True, lightmap: bool = False) -> Mesh:
    """A rectangle of `cuts` x `cuts` quads, which faces `along` x `across`."""
    v, u = np.mgrid[:cuts + 1, :cuts + 1].reshape(2, -1, 1) / cuts
    first = np.arange(cuts * (cuts + 1)).reshape(cuts, cuts + 1)[:, :-1].reshape(-1, 1)
    normal = np.cross(along, across)
    square = np.hstack([u, v])
    return Mesh(corner + u * along + v * across, (first + (0, 1, cuts + 2, 0, cuts + 2, cuts + 1)).reshape(-1, 3),
                np.tile(normal / np.linalg.norm(normal), (len(u), 1)), square if uvs or lightmap else None,
                square if lightmap else None)


def quad(size: float = 4, cuts: int = 1, uvs: bool = True, lightmap: bool = False) -> Mesh:
    """A floor around the origin, at Y = 0, of 2 x cuts x cuts triangles."""
    return panel((-size / 2, 0, size / 2), (size, 0, 0), (0, 0, -size), cuts, uvs, lightmap)


def joined(*parts: Mesh) -> Mesh:
    def stacked(name: str) -> Optional[Array]:
        return None if getattr(parts[0], name) is None else np.vstack([getattr(part, name) for part in parts])

    firsts = np.cumsum([0] + [len(part.positions) for part in parts])
    return Mesh(np.vstack([part.positions for part in parts]),
                np.vstack([part.triangles + first for part, first in zip(parts, firsts)]),
                stacked("normals"), stacked("uvs"), stacked("lightmap"), stacked("colours"))


def box(size: float = 2, cuts: int = 1, uvs: bool = True, lightmap: bool = False) -> Mesh:
    """A cube that stands on the origin. Its sides share one square of UVs, and have a lightmap cell each."""
    sides = []
    for number in range(6):
        along, across, out = np.roll(np.eye(3), number % 3, axis=0) * size
        if number >= 3:
            along, across, out = across, along, -out
        side = panel((out - along - across) / 2, along, across, cuts, uvs, lightmap)
        if side.lightmap is not None:
            side = side.having(lightmap=(side.lightmap * 0.9 + (number % 3, number // 3)) / 3)
        sides.append(side)
    return joined(*sides).moved(0, size / 2, 0)


class Document:
    """A glTF of one mesh, and its buffer. `parts` replace its top-level keys."""

    def __init__(self, mesh: Mesh, colour: Optional[Sequence[float]], texture: Optional[bytes], parts: Json):
        self.data = b""
        self.json: Json = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": [], "scene": 0}
        arrays = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs,
                  "TEXCOORD_1": mesh.lightmap, "COLOR_0": mesh.colours}
        attributes = {name: self.add(array.astype("<f4"), 5126, f"VEC{array.shape[1]}")
                      for name, array in arrays.items() if array is not None}
        finite = np.nan_to_num(mesh.positions.astype("f4"))
        self.json["accessors"][0].update(min=finite.min(axis=0).tolist(), max=finite.max(axis=0).tolist())
        indices = self.add(mesh.triangles.astype("<u4").ravel(), 5125, "SCALAR")

        look: Json = {"baseColorFactor": [*(colour or (1, 1, 1)), 1]}
        if texture:
            self.json["images"] = [{"bufferView": self.add_view(texture), "mimeType": "image/png"}]
        if texture or "images" in parts:
            look["baseColorTexture"] = {"index": 0}
            self.json["textures"] = [{"source": 0}]
        self.json.update(meshes=[{"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}],
                         materials=[{"pbrMetallicRoughness": look}], nodes=[{"mesh": 0}],
                         buffers=[{"byteLength": len(self.data)}])
        self.json.update(parts)
        children = {child for node in self.json["nodes"] for child in node.get("children", [])}
        self.json["scenes"] = [{"nodes": [n for n in range(len(self.json["nodes"])) if n not in children]}]

    def add_view(self, data: bytes) -> int:
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def add(self, array: Array, component: int, kind: str) -> int:
        self.json["accessors"].append({"bufferView": self.add_view(array.tobytes()), "componentType": component,
                                       "count": len(array), "type": kind})
        return len(self.json["accessors"]) - 1


def glb(mesh: Mesh, colour: Optional[Sequence[float]] = None, texture: Optional[bytes] = None,
        **parts: Any) -> bytes:
    """`colour` is linear, and `texture` an image file to embed."""
    document = Document(mesh, colour, texture, parts)
    text = json.dumps(document.json).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(document.data), b"BIN") + document.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def gltf(mesh: Mesh, name: str = "mesh", uri: Optional[str] = None, colour: Optional[Sequence[float]] = None,
         **parts: Any) -> dict[str, bytes]:
    """The .gltf and then its .bin, by name. `uri` is what the first calls the second."""
    document = Document(mesh, colour, None, parts)
    document.json["buffers"][0]["uri"] = uri or f"{name}.bin"
    return {f"{name}.gltf": json.dumps(document.json).encode(), f"{name}.bin": document.data}


def obj(mesh: Mesh, mtl: Optional[str] = None) -> bytes:
    """With `mtl`, it uses the material "surface" of that file."""
    lines = [f"mtllib {mtl}", "usemtl surface"] if mtl else []
    lines += [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in mesh.positions]
    corner = "{0}"
    if mesh.uvs is not None:
        lines += [f"vt {u:.9g} {1 - v:.9g}" for u, v in mesh.uvs]
        corner += "/{0}"
    if mesh.normals is not None:
        lines += [f"vn {x:.9g} {y:.9g} {z:.9g}" for x, y, z in mesh.normals]
        corner += "//{0}" if mesh.uvs is None else "/{0}"
    lines += ["f " + " ".join(corner.format(index + 1) for index in triangle) for triangle in mesh.triangles]
    return "\n".join(lines).encode() + b"\n"


def fbx(mesh: Mesh, unit_cm: float = 100, z_up: bool = False, texture: Optional[str] = None) -> bytes:
    """As text, in units of `unit_cm`. `texture` names an image file."""
    def array(name: str, values: Array) -> str:
        return f"{name}: *{values.size} {{\na: {','.join(map(str, values.ravel()))}\n}}"

    positions = mesh.positions[:, [0, 2, 1]] * (1, -1, 1) if z_up else mesh.positions
    lines = ["; FBX 7.4.0 project file", "FBXHeaderExtension: {", "FBXVersion: 7400", "}",
             "GlobalSettings: {", "Properties70: {", f'P: "UpAxis", "int", "Integer", "", {1 + z_up}',
             f'P: "FrontAxis", "int", "Integer", "", {2 - z_up}',
             f'P: "FrontAxisSign", "int", "Integer", "", {-1 if z_up else 1}',
             f'P: "UnitScaleFactor", "double", "Number", "", {unit_cm}', "}", "}",
             "Objects: {", 'Model: 1, "Model::mesh", "Mesh" {', "Version: 232", "}",
             'Geometry: 2, "Geometry::mesh", "Mesh" {', array("Vertices", positions * 100 / unit_cm),
             array("PolygonVertexIndex", mesh.triangles ^ (0, 0, -1))]
    if mesh.uvs is not None:
        lines += ["LayerElementUV: 0 {", 'MappingInformationType: "ByVertice"', 'ReferenceInformationType: "Direct"',
                  array("UV", mesh.uvs * (1, -1) + (0, 1)), "}"]
    lines += ["LayerElementMaterial: 0 {", 'MappingInformationType: "AllSame"',
              'ReferenceInformationType: "IndexToDirect"', array("Materials", np.zeros(1, int)), "}", "Layer: 0 {"]
    for kind in ["Material"] + ["UV"] * (mesh.uvs is not None):
        lines += ["LayerElement: {", f'Type: "LayerElement{kind}"', "TypedIndex: 0", "}"]
    lines += ["}", "}", 'Material: 3, "Material::surface", "" {', 'ShadingModel: "lambert"', "}"]
    links = ['C: "OO", 1, 0', 'C: "OO", 2, 1', 'C: "OO", 3, 1']
    if texture:
        lines += ['Texture: 4, "Texture::colour", "" {', f'RelativeFilename: "{texture}"', "}"]
        links += ['C: "OP", 4, 3, "DiffuseColor"']
    return "\n".join(lines + ["}", "Connections: {", *links, "}", ""]).encode()
