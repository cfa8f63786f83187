"""Reads the mesh formats, as their specifications describe them."""

import json
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import numpy as np


@dataclass
class Mesh:
    positions: np.ndarray
    triangles: np.ndarray
    normals: np.ndarray | None = None
    colors: np.ndarray | None = None  # sRGB, from 0 to 1
    attributes: dict[str, np.ndarray] = field(default_factory=dict)
    objects: list[tuple[str, int]] = field(default_factory=list)  # a name, and so many triangles

    def volume(self) -> float:
        corners = (self.positions - self.positions[0])[self.triangles]
        return np.linalg.det(corners).sum() / 6

    def is_closed(self) -> bool:
        """Whether every directed edge occurs once, and so does its reverse."""
        start = self.triangles.astype(np.int64)
        end = np.roll(start, 1, axis=1)
        edges, reverses = np.sort(start << 32 | end, None), np.sort(end << 32 | start, None)
        return bool(np.all(np.diff(edges) > 0) and np.array_equal(edges, reverses))


def read_ply(data: bytes) -> Mesh:
    header, body = data.split(b"end_header\n", 1)
    assert header.startswith(b"ply\nformat binary_little_endian 1.0\n")
    vertex_count, face_count = map(int, re.findall(rb"element \w+ (\d+)", header))
    types = {"float": "<f4", "double": "<f8", "uchar": "u1"}
    properties = re.findall(r"property (\w+) (\w+)\n", header.decode())
    vertices = np.frombuffer(body, [(name, types[kind]) for kind, name in properties], vertex_count)
    faces = np.frombuffer(body[vertices.nbytes :], [("size", "u1"), ("corners", "<i4", 3)])
    assert len(faces) == face_count and np.all(faces["size"] == 3)

    def columns(*names: str) -> np.ndarray:
        return np.column_stack([vertices[name] for name in names]).astype(float)

    colors = columns("red", "green", "blue") / 255 if "red" in vertices.dtype.names else None
    more = {name: vertices[name] for name in vertices.dtype.names[9:]}
    return Mesh(columns("x", "y", "z"), faces["corners"], columns("nx", "ny", "nz"), colors, more)


def read_obj(data: bytes) -> Mesh:
    lines = [line.replace("//", " ").split() for line in data.decode().splitlines()]
    v, vn, f = (
        np.array([line[1:] for line in lines if line[0] == key], float).reshape(-1, width)
        for key, width in [("v", 6), ("vn", 3), ("f", 6)]
    )
    assert np.array_equal(f[:, ::2], f[:, 1::2])
    parts = re.split("^o ", data.decode(), flags=re.MULTILINE)[1:]
    objects = [(part.split("\n", 1)[0], part.count("\nf ")) for part in parts]
    return Mesh(v[:, :3], f[:, ::2].astype(int) - 1, vn, v[:, 3:], objects=objects)


def read_stl(data: bytes) -> Mesh:
    facets = np.frombuffer(data[84:], [("vectors", "<f4", (4, 3)), ("spare", "<u2")])["vectors"]
    assert not data.startswith(b"solid") and struct.unpack_from("<I", data, 80) == (len(facets),)
    corners = facets[:, 1:].reshape(-1, 3).astype(float)
    positions, indices = np.unique(corners, axis=0, return_inverse=True)
    return Mesh(positions, indices.reshape(-1, 3))


def read_glb(data: bytes) -> Mesh:
    magic, version, size, length, kind = struct.unpack_from("<4sIII4s", data)
    assert (magic, version, size, kind, length % 4) == (b"glTF", 2, len(data), b"JSON", 0)
    root, binary = json.loads(data[20 : 20 + length]), data[28 + length :]
    nodes = [root["nodes"][index] for index in root["scenes"][root["scene"]]["nodes"]]
    if "mesh" not in nodes[0]:
        return Mesh(np.empty((0, 3)), np.empty((0, 3), int))
    assert struct.unpack_from("<I4s", data, 20 + length) == (len(binary), b"BIN\0")

    def array(index: int) -> np.ndarray:
        accessor = root["accessors"][index]
        view = root["bufferViews"][accessor["bufferView"]]
        part = binary[view["byteOffset"] :][: view["byteLength"]]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        count, width = accessor["count"], {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        values = np.frombuffer(part, kind, count * width, accessor["byteOffset"]).reshape(count, -1)
        assert view.get("byteStride") == (None if kind == "<u4" else values.strides[0])
        if "min" in accessor:
            assert [accessor["min"], accessor["max"]] == [[*values.min(0)], [*values.max(0)]]
        return values

    parts, more, vertex_count = [], [], 0
    for node in nodes:
        primitive = root["meshes"][node["mesh"]]["primitives"][0]
        arrays = {name: array(index) for name, index in primitive["attributes"].items()}
        light = arrays["COLOR_0"][:, :3] / 65535
        colors = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        positions = arrays["POSITION"].astype(float) + node["translation"]
        triangles = array(primitive["indices"]).reshape(-1, 3)
        assert triangles.max() < len(positions)
        parts.append((positions, triangles + vertex_count, arrays["NORMAL"], colors))
        more.append({name: values for name, values in arrays.items() if name[0] == "_"})
        vertex_count += len(positions)
    attributes = {name: np.concatenate([part[name] for part in more]) for name in more[0]}
    objects = [(node["name"], len(part[1])) for node, part in zip(nodes, parts, strict=True)]
    return Mesh(*map(np.concatenate, zip(*parts, strict=True)), attributes, objects)


def read_vtu(data: bytes) -> Mesh:
    header, body = data.split(b'<AppendedData encoding="raw">\n_', 1)
    root = ElementTree.fromstring(header + b"</VTKFile>")
    types = {"Float32": "<f4", "Float64": "<f8", "Int32": "<i4", "UInt8": "u1"}
    arrays = {}
    for tag in root.iter("DataArray"):
        start = int(tag.get("offset"))
        part = body[start + 8 :][: struct.unpack_from("<Q", body, start)[0]]
        width = int(tag.get("NumberOfComponents", 1))
        arrays[tag.get("Name")] = np.frombuffer(part, types[tag.get("type")]).reshape(-1, width)
    triangles = arrays.pop("connectivity").reshape(-1, 3)
    assert np.array_equal(arrays.pop("offsets")[:, 0], 3 + 3 * np.arange(len(triangles)))
    assert np.all(arrays.pop("types") == 5)
    groups = np.bincount(arrays.pop("group")[:, 0])
    own = (
        arrays.pop("Points").astype(float),
        triangles,
        arrays.pop("Normals"),
        arrays.pop("RGB") / 255,
    )
    return Mesh(*own, arrays, [(str(number), count) for number, count in enumerate(groups)])


def read_mesh(path: Path) -> Mesh:
    readers = {
        ".ply": read_ply,
        ".obj": read_obj,
        ".stl": read_stl,
        ".glb": read_glb,
        ".vtu": read_vtu,
    }
    return readers[path.suffix](path.read_bytes())
