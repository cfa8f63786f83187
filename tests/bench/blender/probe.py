"""Runs inside Blender: meshes the balls of a .csv, or opens a mesh, and prints what it finds."""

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


def mesh_balls(path: Path, cell: float) -> dict:
    family = bpy.data.metaballs.new("balls")
    family.resolution = cell
    for line in path.read_text().splitlines()[1:]:
        *centre, radius = map(float, line.split(","))
        element = family.elements.new()
        element.co, element.radius = centre, radius
    holder = bpy.data.objects.new("balls", family)
    bpy.context.scene.collection.objects.link(holder)
    start = time.perf_counter()
    evaluated = holder.evaluated_get(bpy.context.evaluated_depsgraph_get())
    seconds = time.perf_counter() - start
    return {"seconds": seconds, **facts(evaluated.to_mesh())}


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
