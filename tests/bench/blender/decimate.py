"""Runs inside Blender: decimates a .ply to a share of its triangles, and saves the result."""

import json
import sys
import time

import bpy
import numpy as np


def main(source: str, share: str, result: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_mesh.ply(filepath=source)
    holder = bpy.data.objects[0]
    bpy.context.evaluated_depsgraph_get()
    holder.modifiers.new("fewer", "DECIMATE").ratio = float(share)
    start = time.perf_counter()
    mesh = holder.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    print("FOUND", json.dumps({"seconds": time.perf_counter() - start}))
    np.save(result, [[mesh.vertices[i].co[:] for i in face.vertices] for face in mesh.polygons])


main(*sys.argv[sys.argv.index("--") + 1 :])
