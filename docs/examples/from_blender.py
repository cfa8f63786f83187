"""Writes a .blend's metaballs and camera as scene.json:

blender -b scene.blend -P from_blender.py
"""

import json
import math

import bpy
from mathutils import Vector

BOX_AXES = {"CAPSULE": 1, "PLANE": 2, "CUBE": 3}


def ball_of(element, holder):
    _, turn, (stretch, *_) = holder.matrix_world.decompose()
    size = [element.size_x, element.size_y, element.size_z]
    return {
        "position": list(holder.matrix_world @ element.co),
        "radius": element.radius * stretch,
        "weight": -element.stiffness if element.use_negative else element.stiffness,
        "box": [size[i] * stretch if i < BOX_AXES.get(element.type, 0) else 0 for i in range(3)],
        "scale": size if element.type == "ELLIPSOID" else [1, 1, 1],
        "rotation": list(turn @ element.rotation),
        "group": holder.name.split(".")[0],
    }


scene = bpy.context.scene
holders = [item for item in scene.objects if item.type == "META"]
camera = scene.camera.matrix_world
corner = scene.camera.data.view_frame(scene=scene)[0]
options = {
    "version": 1,
    "like": "blender",
    "threshold": holders[0].data.threshold,
    "size": [scene.render.resolution_x, scene.render.resolution_y],
    "camera": list(camera.translation),
    "look-at": list(camera @ Vector((0, 0, -camera.translation.length))),
    "up": list(camera.to_3x3() @ Vector((0, 1, 0))),
    "fov": math.degrees(2 * math.atan(abs(corner.y / corner.z))),
}
balls = [ball_of(e, holder) for holder in holders for e in holder.data.elements if not e.hide]
with open("scene.json", "w") as file:
    json.dump({**options, "balls": balls}, file, indent=1)
