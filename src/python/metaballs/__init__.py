"""Metaballs drawn, outlined and meshed with Vulkan compute shaders.

scene = metaballs.Scene(positions, radius=0.1)
pixels = scene.render(size=(800, 450))
scene.mesh().save("surface.ply")
"""

from ._mesh import Mesh
from ._native import DeviceError, ffi, lib
from ._scene import Scene, load

__all__ = ["DeviceError", "Mesh", "Scene", "load"]
__version__: str = ffi.string(lib.mb_version()).decode()
