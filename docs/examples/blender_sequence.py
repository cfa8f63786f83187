"""Plays a sequence of .ply meshes in Blender, with their attributes.

metaballs mesh dam_*.vtk --attributes velocity -o surface_%04d.ply
blender --python blender_sequence.py -- surface_%04d.ply
"""

import re
import sys
from pathlib import Path

import bpy
import numpy as np

PATTERN = str(Path(sys.argv[-1]).resolve())
TYPES = {"float": "<f4", "double": "<f8", "uchar": "u1"}


def read_ply(path):
    header, body = path.read_bytes().split(b"end_header\n", 1)
    layout = [
        (name, TYPES[kind]) for kind, name in re.findall(r"property (\w+) (\w+)\n", header.decode())
    ]
    vertices = np.frombuffer(body, layout, int(re.search(rb"vertex (\d+)", header)[1]))
    faces = np.frombuffer(body[vertices.nbytes :], [("size", "u1"), ("corners", "<i4", 3)])
    return vertices, faces["corners"]


def show_frame(scene, _=None):
    mesh, path = bpy.data.meshes["surface"], Path(PATTERN % scene.frame_current)
    mesh.clear_geometry()
    if not path.exists():
        return
    vertices, triangles = read_ply(path)

    def columns(*names):
        return np.column_stack([vertices[name] for name in names]).astype("f4")

    mesh.from_pydata(columns("x", "y", "z").tolist(), [], triangles.tolist())
    mesh.polygons.foreach_set("use_smooth", np.ones(len(triangles), bool))
    for name in vertices.dtype.names[9:]:
        if name == "vx":
            velocity = mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
            velocity.data.foreach_set("vector", columns("vx", "vy", "vz").ravel())
        elif name not in ("vy", "vz"):
            own = "particle_id" if name == "id" else name  # Blender's id holds whole numbers
            number = mesh.attributes.new(own, "FLOAT", "POINT")
            number.data.foreach_set("value", columns(name).ravel())


scene = bpy.context.scene
scene.collection.objects.link(bpy.data.objects.new("surface", bpy.data.meshes.new("surface")))
scene.render.use_lock_interface = True
bpy.app.handlers.frame_change_pre.append(show_frame)
scene.frame_start = 0
scene.frame_set(0)
