"""A triangle mesh whose arrays are the C library's own."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import view
from ._native import PathLike, c_text, call, ffi, lib, output_file, text_of

_FORMATS = (".ply", ".obj", ".stl", ".glb", ".vtu")


class Mesh:
    """What Scene.mesh gives: closed and manifold. Its arrays may outlive it and its scene."""

    vertices: NDArray[np.floating[Any]]
    """V x 3; float32, or float64 where the mesh is too far from the origin for that."""
    triangles: NDArray[np.uint32]
    """T x 3, anticlockwise from outside."""
    normals: NDArray[np.float32]
    """V x 3, pointing outward."""
    colors: NDArray[np.uint8]
    """V x 3, in sRGB."""
    attributes: dict[str, NDArray[np.float32]]
    """What the option `attributes` names: V, or V x its components."""
    volume: float
    cell: float

    def __init__(self, document: Any) -> None:
        self._mesh = mesh = ffi.gc(ffi.new("mb_mesh *"), lib.mb_mesh_free)
        call(lib.mb_document_mesh, document, mesh)
        self._up = list(document.picture.camera.up)
        self._names: list[Any] = []
        for parts, count in (
            (mesh.groups, mesh.group_count),
            (mesh.attributes, mesh.attribute_count),
        ):
            for i in range(count):
                if parts[i].name:  # it is the document's, which may close first
                    self._names.append(c_text(os.fsdecode(ffi.string(parts[i].name))))
                    parts[i].name = self._names[-1]

        self.vertices = self._of_vertices(mesh.positions, np.float32, 3)
        if mesh.precise_positions:
            self.vertices = self._of_vertices(mesh.precise_positions, np.float64, 3)
        elif any(mesh.origin):
            self.vertices = self.vertices + np.array(list(mesh.origin))
        self.triangles = view(mesh.indices, np.uint32, mesh.triangle_count, 3, owner=mesh)
        self.normals = self._of_vertices(mesh.normals, np.float32, 3)
        self.colors = self._of_vertices(mesh.colors, np.uint8, 4)[:, :3]
        self.volume, self.cell = mesh.volume, mesh.cell
        self.attributes = {}
        values = self._of_vertices(mesh.attribute_values, np.float32, mesh.attribute_width)
        for i in range(mesh.attribute_count):
            attribute = mesh.attributes[i]
            own = values[:, attribute.offset : attribute.offset + attribute.components]
            self.attributes[text_of(attribute.name)] = (
                own if attribute.components > 1 else own[:, 0]
            )

    def _of_vertices(self, pointer: Any, dtype: type, width: int) -> NDArray[Any]:
        return view(pointer, dtype, self._mesh.vertex_count, width, owner=self._mesh)

    def _turned_y_up(self, kept: list[Any]) -> Any:
        mesh = ffi.new("mb_mesh *", self._mesh[0])
        widths = {
            "positions": 3,
            "precise_positions": 3,
            "normals": 3,
            "attribute_values": mesh.attribute_width,
        }
        for member, width in widths.items():
            if original := getattr(mesh, member):
                kind = ffi.typeof(original).item.cname
                kept.append(ffi.new(f"{kind}[]", mesh.vertex_count * width))
                ffi.memmove(kept[-1], original, ffi.sizeof(kept[-1]))
                setattr(mesh, member, kept[-1])
        lib.mb_mesh_turn_y_up(mesh, self._up)
        return mesh

    def save(self, path: PathLike) -> None:
        """Writes .ply, .obj, .stl, .glb or .vtu, as the mesh command does."""
        extension = Path(path).suffix.lower()
        if extension not in _FORMATS:
            raise ValueError(f"{os.fspath(path)}: a mesh is saved as one of {' '.join(_FORMATS)}")
        kept: list[Any] = []
        mesh = self._turned_y_up(kept) if extension == ".glb" and any(self._up) else self._mesh
        with output_file(path) as output:
            call(getattr(lib, "mb_write_" + extension[1:]), output, mesh)

    def __repr__(self) -> str:
        return f"<metaballs.Mesh of {len(self.vertices)} vertices, {len(self.triangles)} triangles>"
