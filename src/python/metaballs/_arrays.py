"""Checks a caller's arrays, and gives them the types and shapes of mb_points."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import c_text, ffi, lib

Array = NDArray[Any]


def numbers(name: str, values: ArrayLike, dtype: type = np.float64) -> Array:
    """A copy, so that the caller may go on changing the original."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise ValueError(f"not {array.dtype}")
        with np.errstate(over="ignore"):
            array = array.astype(dtype, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must hold finite numbers")
    return array


def places(name: str, values: ArrayLike, usual_dims: int = 3) -> Array:
    array = numbers(name, values)
    if array.shape == (0,):
        return array.reshape(0, usual_dims)
    if array.ndim != 2:
        raise ValueError(
            f"{name} must have a row of coordinates for each point, not the shape {array.shape}"
        )
    return array


def _spread(name: str, array: Array, *shape: int) -> Array:
    """One for all balls, or one for each."""
    if array.shape not in (shape, shape[1:]):
        raise ValueError(f"{name} must have the shape {shape} or {shape[1:]}, not {array.shape}")
    return np.ascontiguousarray(np.broadcast_to(array, shape))


def _parse_color(text: str) -> list[int]:
    color = ffi.new("mb_color *")
    if not lib.mb_parse_color(text.encode(), len(text.encode()), color):
        raise ValueError(f"color takes '#rrggbb', not {text!r}")
    return [color.red, color.green, color.blue]


def _colors(values: ArrayLike) -> Array:
    given = np.asarray(values)
    if given.dtype.kind == "U":
        given = np.reshape([_parse_color(str(text)) for text in given.flat], (*given.shape, 3))
    top = 1 if given.dtype.kind == "f" else 255
    levels = numbers("color", given)
    if levels.shape[-1:] not in ((3,), (4,)) or (levels < 0).any() or (levels > top).any():
        raise ValueError("color takes red, green and blue: integers to 255, or floats to 1")
    colors = np.full((*levels.shape[:-1], 4), 255, np.uint8)
    colors[..., :3] = np.rint(levels[..., :3] * (255 / top))
    return colors


def _velocities(values: ArrayLike) -> Array:
    array = numbers("velocity", values, np.float32)
    if array.shape[-1:] not in ((2,), (3,)):
        raise ValueError(f"velocity needs two or three components, not the shape {array.shape}")
    return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, 3 - array.shape[-1])])


def _labels(name: str, values: ArrayLike) -> Array:
    """Numbers or names. pandas and MDAnalysis hold names as objects."""
    array = np.array(values)
    if array.dtype.kind == "O" and all(isinstance(each, str) for each in array.flat):
        array = array.astype(str)
    return array if array.dtype.kind == "U" else numbers(name, array)


def _add_groups(points: Any, labels: Array, kept: list[Any]) -> None:
    distinct, places = np.unique(labels, return_inverse=True)
    if len(distinct) > lib.MB_MAX_GROUPS:
        raise ValueError(
            f"group_by has {len(distinct)} values, past the limit of {lib.MB_MAX_GROUPS} groups"
        )
    for i, label in enumerate(distinct):
        name = (label if isinstance(label, str) else f"{label:.15g}").encode()
        if len(name) >= lib.MB_NAME_SIZE - 1:
            raise ValueError(f"a group's name is past the limit of {lib.MB_NAME_SIZE - 2} bytes")
        points.group_names[i] = name
    kept.append(ffi.from_buffer("uint8_t[]", places.astype(np.uint8)))
    points.groups, points.group_count = kept[-1], len(distinct)


def ball_property(name: str, values: ArrayLike) -> Array:
    if name == "color":
        return _colors(values)
    if name == "velocity":
        return _velocities(values)
    if name in ("color_by", "group_by"):
        return _labels(name, values)
    return numbers(name, values, np.float32)


_MEMBERS = {
    "radius": ("radii", "float[]", ()),
    "weight": ("weights", "float[]", ()),
    "velocity": ("velocities", "float[]", (3,)),
    "color": ("colors", "mb_color[]", (4,)),
}


@dataclasses.dataclass(frozen=True)
class Balls:
    positions: Array
    properties: Mapping[str, Array]  # as ball_property gives them
    attributes: Mapping[str, Array]  # for a mesh's vertices
    molecule: bool = False
    up: bytes = b"\0"
    loaded: Any = None  # a document whose shapes, groups, obstacles and keys these balls keep

    def _add_loaded(self, points: Any, kept: list[Any]) -> None:
        """A path of keys moves as far as its ball has."""
        own = self.loaded.points
        if (points.count, points.dims) != (own.count, own.dims):
            raise ValueError(
                f"positions must have the shape {(own.count, own.dims)}, since the loaded balls "
                f"have shapes, groups, obstacles or keys; for {self.positions.shape} make a Scene"
            )
        for name in "shapes", "groups", "group_names", "group_count", "fixed", "key_count":
            setattr(points, name, getattr(own, name))
        kept.append(ffi.new("mb_key[]", [own.keys[i] for i in range(own.key_count)]))
        points.keys = kept[-1]
        shifts = self.positions - view(own.positions, np.float64, own.count, own.dims)
        for key in kept[-1]:
            if key.property in (lib.MB_PROPERTY_POSITION, lib.MB_PROPERTY_TO):
                for axis, shift in enumerate(shifts[key.point]):
                    key.values[axis] += shift

    def as_points(self, kept: list[Any]) -> Any:
        """An mb_points. What it points to is added to `kept`."""

        def keep(pointer: Any) -> Any:
            kept.append(pointer)
            return pointer

        count, dims = self.positions.shape
        points = keep(
            ffi.new(
                "mb_points *",
                {"count": count, "dims": dims, "molecule": self.molecule, "up": self.up},
            )
        )
        if self.loaded:
            self._add_loaded(points, kept)
        points.positions = keep(ffi.from_buffer("double[]", self.positions))
        for name, (member, kind, shape) in _MEMBERS.items():
            if name in self.properties:
                array = _spread(name, self.properties[name], count, *shape)
                setattr(points, member, keep(ffi.from_buffer(kind, array)))
        if "group_by" in self.properties:
            _add_groups(points, _spread("group_by", self.properties["group_by"], count), kept)
        if "color_by" in self.properties:
            values = _spread("color_by", self.properties["color_by"], count)
            if values.dtype.kind == "U":
                names, values = np.unique(values, return_inverse=True)
                points.attribute_names = keep(
                    ffi.new("char *[]", [keep(c_text(name)) for name in names])
                )
                points.attribute_name_count = len(names)
            points.attribute = keep(ffi.from_buffer("double[]", np.asarray(values, np.float64)))
        points.attributes = keep(ffi.new("mb_attribute[]", len(self.attributes)))
        points.attribute_count = len(self.attributes)
        for i, (name, array) in enumerate(self.attributes.items()):
            if array.ndim not in (1, 2) or len(array) != count:
                raise ValueError(
                    f"the attribute {name} needs {count} rows, not the shape {array.shape}"
                )
            points.attributes[i] = {
                "name": name.encode()[: lib.MB_NAME_SIZE - 1],
                "components": array.shape[1] if array.ndim == 2 else 1,
                "values": keep(ffi.from_buffer("double[]", array)),
            }
        return points


def view(pointer: Any, dtype: type, *shape: int, owner: object = None) -> Array:
    """The C library's memory as an array, which keeps `owner` alive."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size == 0:
        return np.empty(shape, dtype)
    holder = ffi.gc(ffi.cast("char *", pointer), lambda _: owner)
    return np.ndarray(shape, dtype, ffi.buffer(holder, size))
