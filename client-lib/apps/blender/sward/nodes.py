"""The node group that turns points into plants, and the materials.

Each is made once, so artists may edit it; but a mesh's are made again when the level changes its looks.
"""

from typing import Any, NamedTuple

import bpy

from . import blocks

PAINT_UVS = "Paint"


class Look(NamedTuple):
    colour: Any  # linear; None for the vertices' own
    texture: Any  # that multiplies it, or None
    span_m: float  # of the texture; 0 to follow the UVs


class Tree:
    def __init__(self, tree: Any) -> None:
        self.tree = tree
        tree.nodes.clear()

    def add(self, kind: str, inputs: Any = None, /, **properties: Any) -> Any:
        """An input goes by its name or its place, and takes an output or a value."""
        node = self.tree.nodes.new(kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for name, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[name])
            else:
                node.inputs[name].default_value = value
        return node

    def out(self, kind: str, inputs: Any = None, /, **properties: Any) -> Any:
        """Adds a node, and gives its first output that is in use."""
        return next(socket for socket in self.add(kind, inputs, **properties).outputs if socket.enabled)

    def math(self, operation: str, *operands: Any) -> Any:
        return self.out("ShaderNodeMath", dict(enumerate(operands)), operation=operation)

    def vector_math(self, operation: str, *operands: Any) -> Any:
        return self.out("ShaderNodeVectorMath", dict(enumerate(operands)), operation=operation)

    def mix(self, share: Any, first: Any, second: Any, how: str = "MIX") -> Any:
        return self.out("ShaderNodeMixRGB", {0: share, 1: first, 2: second}, blend_type=how)

    def ramp(self, value: Any, low: float, high: float, to_low: float = 0, to_high: float = 1) -> Any:
        return self.out("ShaderNodeMapRange", dict(enumerate([value, low, high, to_low, to_high])))

    def noise(self, place: Any, size_m: float, detail: float, roughness: float = 0.5) -> Any:
        return self.out("ShaderNodeTexNoise",
                        {"Vector": place, "Scale": 1 / size_m, "Detail": detail, "Roughness": roughness})

    def attribute(self, name: str, of: str = "GEOMETRY") -> Any:
        return self.add("ShaderNodeAttribute", attribute_name=name, attribute_type=of).outputs

    def arrange(self) -> None:
        """Puts each node a column to the left of the furthest that it feeds. Those were all added after it."""
        columns: dict[str, int] = {}
        for node in reversed(self.tree.nodes):
            fed = [columns[link.to_node.name] for socket in node.outputs for link in socket.links]
            column = columns[node.name] = max(fed, default=-1) + 1
            node.location = -260 * column, -280 * (list(columns.values()).count(column) - 1)


def add_socket(group: Any, way: str, kind: str, name: str) -> None:
    if bpy.app.version < (4, 0):
        (group.inputs if way == "INPUT" else group.outputs).new(kind, name)
    else:
        group.interface.new_socket(name, in_out=way, socket_type=kind)


def wind_turn(tree: Tree, wind: Any) -> Any:
    """Euler angles that tip a plant downwind, in gusts that travel with it. Y is up here."""
    seconds = tree.out("GeometryNodeInputSceneTime")
    place = tree.out("GeometryNodeInputPosition")
    drift = tree.vector_math("MULTIPLY", tree.vector_math("NORMALIZE", wind), tree.math("MULTIPLY", seconds, 3))
    gust = tree.ramp(tree.noise(tree.vector_math("SUBTRACT", place, drift), 6, 3, 0.6), 0.35, 0.75, 0.15, 1)
    strength = tree.math("MULTIPLY", gust, tree.out("ShaderNodeValue", name="Wind", label="Wind"))
    return tree.vector_math("MULTIPLY", tree.vector_math("CROSS_PRODUCT", (0, 1, 0), wind), strength)


def grass_group() -> Any:
    if found := blocks.find(bpy.data.node_groups, "grass"):
        return found
    group = blocks.keyed(bpy.data.node_groups.new("sward grass", "GeometryNodeTree"), "grass")
    for way, kind, name in [("INPUT", "Geometry", "Points"), ("INPUT", "Object", "Plant"), ("INPUT", "Vector", "Wind"),
                            ("OUTPUT", "Geometry", "Instances")]:
        add_socket(group, way, "NodeSocket" + kind, name)
    tree = Tree(group)
    given = tree.add("NodeGroupInput").outputs

    # Any leading part of the points covers their chunk evenly.
    count = tree.out("GeometryNodeAttributeDomainSize", {0: given["Points"]})
    share = tree.out("ShaderNodeValue", name="Viewport share", label="Viewport share")
    share = tree.math("MAXIMUM", share, tree.math("SUBTRACT", 1, tree.out("GeometryNodeIsViewport")))
    shown = tree.math("LESS_THAN", tree.out("GeometryNodeInputIndex"), tree.math("MULTIPLY", count, share))

    plant = tree.add("GeometryNodeObjectInfo", {"Object": given["Plant"]}).outputs["Geometry"]
    pose = {name: tree.out("GeometryNodeInputNamedAttribute", {"Name": name.lower()}, data_type="FLOAT_VECTOR")
            for name in ("Rotation", "Scale")}
    plants = tree.out("GeometryNodeInstanceOnPoints",
                      {"Points": given["Points"], "Selection": shown, "Instance": plant, **pose})
    blown = tree.out("GeometryNodeRotateInstances", {"Instances": plants, "Rotation": wind_turn(tree, given["Wind"]),
                                                     "Pivot Point": tree.out("GeometryNodeInputPosition"),
                                                     "Local Space": False})
    tree.add("NodeGroupOutput", {0: blown})
    tree.arrange()
    return group


def set_group_value(name: str, value: float) -> None:
    node = grass_group().nodes.get(name)
    if node and abs(node.outputs[0].default_value - value) > 1e-6:
        node.outputs[0].default_value = value


def set_modifier_input(modifier: Any, name: str, value: Any) -> None:
    group = modifier.node_group
    socket = (group.inputs if bpy.app.version < (4, 0) else group.interface.items_tree)[name].identifier
    if isinstance(value, list):
        modifier[socket][:] = value  # a new list would be of doubles, which the modifier refuses
    else:
        modifier[socket] = value


def new_material(key: str, colour: Any) -> tuple[Any, Tree]:
    material = blocks.keyed(bpy.data.materials.new(key), key)
    material.use_nodes = True
    material.diffuse_color = *colour, 1
    return material, Tree(material.node_tree)


def matte(tree: Tree, colour: Any, roughness: float, specular: float, **more: Any) -> Any:
    return tree.out("ShaderNodeBsdfPrincipled", {
        "Base Color": colour, "Roughness": roughness,
        "Specular" if bpy.app.version < (4, 0) else "Specular IOR Level": specular, **more})


def swathes(tree: Tree, colour: Any) -> Any:
    """Stretches of a field are lusher and bluer, or sunnier and yellower."""
    share = tree.ramp(tree.noise(tree.add("ShaderNodeNewGeometry").outputs["Position"], 14, 3, 0.6), 0.3, 0.7)
    return tree.mix(1, colour, tree.mix(share, (0.65, 0.82, 0.9, 1), (1.25, 1.1, 0.9, 1)), "MULTIPLY")


def plant_material(key: str, tip_colour: Any, texture: Any) -> Any:
    if found := blocks.find(bpy.data.materials, key):
        return found
    material, tree = new_material(key, tip_colour)
    colour = tree.mix(tree.attribute("straw", "INSTANCER")["Fac"], swathes(tree, tree.attribute("colour")["Vector"]),
                      tree.attribute("straw_colour")["Vector"])
    colour = tree.mix(1, colour, tree.attribute("shade", "INSTANCER")["Vector"], "MULTIPLY")
    if texture:
        texel = tree.add("ShaderNodeTexImage", image=texture).outputs
        colour = tree.mix(1, colour, texel["Color"], "MULTIPLY")

    # A leaf is thin, and glows yellow with the sun behind it.
    through = tree.out("ShaderNodeBsdfTranslucent", {"Color": tree.mix(1, colour, (1.4, 1.3, 0.75, 1), "MULTIPLY")})
    leaf = tree.out("ShaderNodeMixShader", {0: 0.35, 1: matte(tree, colour, 0.5, 0.16), 2: through})
    if texture:
        material.blend_method = "CLIP"
        leaf = tree.out("ShaderNodeMixShader", {0: tree.math("GREATER_THAN", texel["Alpha"], 0.4),
                                                1: tree.out("ShaderNodeBsdfTransparent"), 2: leaf})
    tree.add("ShaderNodeOutputMaterial", {"Surface": leaf})
    tree.arrange()
    return material


def ground_material(key: str, living_colour: Any, colours: Any) -> Any:
    if found := blocks.find(bpy.data.materials, key):
        return found
    material, tree = new_material(key, living_colour)
    place = tree.add("ShaderNodeNewGeometry").outputs["Position"]
    grit = tree.noise(place, 0.12, 4, 0.7)
    mottling = tree.math("MULTIPLY", tree.ramp(tree.noise(place, 1.7, 5, 0.65), 0.25, 0.75, 0.6, 1.15),
                         tree.ramp(grit, 0.25, 0.75, 0.6, 1.25))
    corner, size = (tree.attribute(f"sward_picture_{name}", "OBJECT")["Vector"] for name in ("corner", "size"))
    from_corner = tree.vector_math("SUBTRACT", tree.add("ShaderNodeTexCoord").outputs["Object"], corner)
    painted = tree.out("ShaderNodeTexImage", {"Vector": tree.vector_math("DIVIDE", from_corner, size)}, image=colours,
                       extension="EXTEND", interpolation="Cubic")
    colour = tree.mix(1, painted, mottling, "MULTIPLY")
    bumps = tree.out("ShaderNodeBump", {"Height": grit, "Distance": 0.04})
    tree.add("ShaderNodeOutputMaterial", {"Surface": matte(tree, colour, 0.95, 0.05, Normal=bumps)})
    tree.arrange()
    return material


def look_colour(tree: Tree, look: Look, place: Any) -> Any:
    colour = tree.attribute("colour")["Vector"] if look.colour is None else (*look.colour, 1)
    if not look.texture:
        return colour
    where = (tree.vector_math("DIVIDE", place, [look.span_m, look.span_m, -look.span_m]) if look.span_m
             else tree.out("ShaderNodeUVMap", uv_map="UVMap"))
    texel = tree.out("ShaderNodeTexImage", {"Vector": where}, image=look.texture,
                     projection="BOX" if look.span_m else "FLAT", projection_blend=0.2)
    return tree.mix(1, colour, texel, "MULTIPLY")


def mesh_material(key: str, barren: Look, enriched: Look, dead_colour: Any, paint: Any) -> Any:
    material, tree = new_material(key, (0.4, 0.38, 0.35) if barren.colour is None else barren.colour)
    place = tree.add("ShaderNodeNewGeometry").outputs["Position"]
    texel = tree.out("ShaderNodeTexImage", {"Vector": tree.out("ShaderNodeUVMap", uv_map=PAINT_UVS)}, image=paint,
                     extension="EXTEND")
    mask, dryness, _ = tree.add("ShaderNodeSeparateXYZ", {0: texel}).outputs

    # Moss takes hold in patches, and leaves the stone damp around it. No mask and a full one are exact.
    cushions = tree.noise(place, 0.3, 5, 0.7)
    hold = tree.math("ADD", mask, tree.ramp(cushions, 0.3, 0.7, -0.3, 0.3))
    stone = tree.mix(tree.ramp(mask, 0, 0.3), look_colour(tree, barren, place), (0.56, 0.62, 0.44, 1), "MULTIPLY")
    moss = tree.mix(dryness, swathes(tree, look_colour(tree, enriched, place)), (*dead_colour, 1))
    moss = tree.mix(1, moss, tree.ramp(cushions, 0.25, 0.75, 0.5, 1.4), "MULTIPLY")
    colour = tree.mix(tree.ramp(hold, 0.3, 0.46), stone, moss)
    tree.add("ShaderNodeOutputMaterial", {"Surface": matte(tree, colour, 0.9, 0.1)})
    tree.arrange()
    return material
