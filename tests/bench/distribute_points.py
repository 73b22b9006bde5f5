"""Times Distribute Points on Faces on a hilly grid with a density map. Run inside Blender by sward-bench.

Only positions are asked of it, and only the node's evaluation is timed.
"""

import math
import sys
import time

import bpy

DENSITY = 64
ROUNDS = 3


def make_terrain(size_m):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=size_m, y_subdivisions=size_m, size=size_m)
    terrain = bpy.context.object
    densities = []
    for vertex in terrain.data.vertices:
        x, y = vertex.co.x, vertex.co.y
        vertex.co.z = 8 * math.sin(x / 34 + y / 93) + 5 * math.sin(y / 24 - x / 70)
        densities.append(DENSITY * (0.8 + 0.2 * math.sin(x / 7) * math.sin(y / 5)))
    terrain.data.attributes.new("density", "FLOAT", "POINT").data.foreach_set("value", densities)
    return terrain


def add_nodes(terrain):
    tree = bpy.data.node_groups.new("scatter", "GeometryNodeTree")
    tree.inputs.new("NodeSocketGeometry", "Geometry")
    tree.outputs.new("NodeSocketGeometry", "Geometry")
    scatter = tree.nodes.new("GeometryNodeDistributePointsOnFaces")
    density = tree.nodes.new("GeometryNodeInputNamedAttribute")
    density.inputs["Name"].default_value = "density"
    tree.links.new(tree.nodes.new("NodeGroupInput").outputs[0], scatter.inputs["Mesh"])
    tree.links.new(next(socket for socket in density.outputs if socket.enabled), scatter.inputs["Density"])
    tree.links.new(scatter.outputs["Points"], tree.nodes.new("NodeGroupOutput").inputs[0])
    terrain.modifiers.new("scatter", "NODES").node_group = tree
    return scatter


def rate(scatter, seed):
    scatter.inputs["Seed"].default_value = seed
    start = time.process_time()
    graph = bpy.context.evaluated_depsgraph_get()
    seconds = time.process_time() - start
    clouds = (each.object.data for each in graph.object_instances if each.object.type == "POINTCLOUD")
    return sum(len(cloud.points) for cloud in clouds) / seconds


scatter_node = add_nodes(make_terrain(int(sys.argv[-1])))
print("points per CPU second:", max(rate(scatter_node, seed + 1) for seed in range(ROUNDS)))
