"""Runs inside Blender: meshes a .csv or a scene file, or opens a mesh, and prints its findings."""

import json
import sys
import time
from functools import partial
from pathlib import Path

import bmesh
import bpy


def facts(mesh: bpy.types.Mesh) -> dict:
    shape = bmesh.new()
    shape.from_mesh(mesh)
    return {
        "volume": shape.calc_volume(signed=True),
        "closed": all(edge.is_contiguous for edge in shape.edges),
    }


def read_balls(path: Path) -> list[dict]:
    if path.suffix == ".json":
        return json.loads(path.read_text())["balls"]
    rows = [[*map(float, line.split(","))] for line in path.read_text().splitlines()[1:]]
    return [{"position": row[:3], "radius": row[3]} for row in rows]


def add_element(family: bpy.types.MetaBall, ball: dict) -> None:
    by_core = ["BALL", "CAPSULE", "PLANE", "CUBE"][sum(side > 0 for side in ball.get("box", []))]
    element = family.elements.new(type="ELLIPSOID" if "scale" in ball else by_core)
    element.co, element.radius = ball["position"], ball["radius"]
    element.rotation = ball.get("rotation", [1, 0, 0, 0])
    element.size_x, element.size_y, element.size_z = ball.get("scale", ball.get("box", [1, 1, 1]))


def mesh_balls(path: Path, cell: float) -> dict:
    family = bpy.data.metaballs.new("balls")
    family.resolution = cell
    for ball in read_balls(path):
        add_element(family, ball)
    holder = bpy.data.objects.new("balls", family)
    bpy.context.scene.collection.objects.link(holder)
    start, processor_start = time.perf_counter(), time.process_time()
    evaluated = holder.evaluated_get(bpy.context.evaluated_depsgraph_get())
    seconds = time.perf_counter() - start
    processor_seconds = time.process_time() - processor_start
    return {
        "seconds": seconds,
        "processor_seconds": processor_seconds,
        **facts(evaluated.to_mesh()),
    }


def open_file(path: Path) -> dict:
    importers = {
        ".ply": bpy.ops.import_mesh.ply,
        ".obj": bpy.ops.wm.obj_import,
        ".stl": bpy.ops.import_mesh.stl,
        # Blender 3.4 fails on any file's own normals under NumPy 1.24.
        ".glb": partial(bpy.ops.import_scene.gltf, import_shading="SMOOTH"),
    }
    importers[path.suffix](filepath=str(path))
    mesh = next(item.data for item in bpy.data.objects if item.type == "MESH")
    colors = mesh.color_attributes
    return {"light": [*colors[0].data[0].color[:3]] if colors else None, **facts(mesh)}


def main(name: str, cell: str = "") -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    found = mesh_balls(Path(name), float(cell)) if cell else open_file(Path(name))
    print("FOUND", json.dumps(found))


main(*sys.argv[sys.argv.index("--") + 1 :])
