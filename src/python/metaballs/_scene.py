"""Balls with the command line's options. Each result comes from a document of the C library."""

import contextlib
import dataclasses
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Balls, ball_property, numbers, places, view
from ._mesh import Mesh
from ._native import (
    PathLike,
    c_text,
    call,
    close_document,
    context_named,
    ffi,
    lib,
    on_note,
    on_progress,
    on_stage,
    output_file,
    text_of,
    using_device,
)
from ._options import Options, spell_options

Source = Balls | tuple[str, ...]

# They pick from a file's columns, which new positions do not have.
_FOR_FILES = {"columns", "select", "group_by", "attributes", "color_by"}
_VELOCITY_PARTS = {
    lib.MB_VELOCITY_X: "vx",
    lib.MB_VELOCITY_Y: "vy",
    lib.MB_VELOCITY_Z: "vz",
    lib.MB_VELOCITY_LENGTH: "speed",
}


def _open(source: Source, options: Options, purpose: int) -> Any:
    texts = [[c_text(text) for text in option] for option in options]
    kept = [ffi.new("mb_option[]", texts)]
    desc = ffi.new("mb_document_desc *", {"use": {"purpose": purpose}})
    desc.options, desc.option_count = kept[0], len(options)
    desc.note, desc.progress = on_note, on_stage
    if isinstance(source, Balls):
        desc.points = source.as_points(kept)
    else:
        paths = [c_text(path) for path in source]
        kept.append(ffi.new("char *[]", paths))
        desc.paths, desc.path_count = kept[-1], len(paths)
    opened = ffi.new("mb_document **")
    try:
        call(lib.mb_document_open, desc, opened)
    finally:
        document = ffi.gc(opened[0], close_document)
    return document


def _first_look(source: Source, options: Mapping[str, Any]) -> Any:
    """It needs no device, and leaves the choice among several files for later."""
    frame = {"start": 0} if isinstance(source, tuple) and len(source) > 1 else {}
    return _open(source, spell_options({**frame, **options}), lib.MB_PURPOSE_SAMPLES)


def _context_of(document: Any) -> Any:
    return context_named(text_of(document.device) if document.device else None)


def _rest_and_start(options: Options) -> tuple[Options, str]:
    rest = tuple((key, "" if key == "start" else text) for key, text in options)
    return rest, dict(options).get("start", "0")


class Scene:
    """Balls from N x dims positions. Each other array has one value for all, or one for each.

    Options have the command line's names, with _ for -. Those of a method lie over the scene's, for
    that call. Without positions it is the program's generated scene.
    """

    def __init__(
        self,
        positions: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        weight: ArrayLike | None = None,
        color: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        **options: Any,
    ) -> None:
        if positions is None and (weight is not None or velocity is not None):
            raise ValueError("weight and velocity need positions")
        source = () if positions is None else Balls(places("positions", positions), {}, {})
        self._begin(
            source,
            {},
            {"radius": radius, "weight": weight, "color": color, "velocity": velocity, **options},
        )

    def _begin(
        self, source: Source, options: Mapping[str, Any], changes: Mapping[str, Any]
    ) -> None:
        """It changes nothing unless the library takes the balls and the options."""
        source, options = _changed(source, options, changes)
        document = _first_look(source, options)
        self._source, self._options, self._spelled = source, options, spell_options(options)
        self._count: int = document.points.count
        self._dims: int = document.points.dims
        self._documents: dict[int, tuple[Options, Any]] = {}
        self._in_use: dict[str, Any] = {}
        if self._count and isinstance(source, Balls) and "radius" not in source.properties:
            self._in_use = _settled_options(document)

    def update(self, positions: ArrayLike, **changes: Any) -> None:
        """Replaces the positions by any number of others. The radius in use stays.

        So do the other arrays and options, unless they are given again as to Scene. An array with a
        value for each ball must be given again if the count changes, unless its values are equal.
        Loaded balls with shapes, groups, obstacles or keys keep those, and so their count.
        """
        moved = places("positions", positions, self._dims)
        source, options = self._source, self._options
        if not isinstance(source, Balls):
            source, options = _taken_from_files(source, options, len(moved), "velocity" in changes)
        properties = {
            name: _for_count(name, array, len(source.positions), len(moved))
            for name, array in source.properties.items()
        }
        options = {
            **options,
            **{key: value for key, value in self._in_use.items() if key not in options},
        }
        self._begin(
            dataclasses.replace(source, positions=moved, properties=properties), options, changes
        )

    def _document_for(self, purpose: int, changes: Mapping[str, Any]) -> tuple[Any, int]:
        """The last one of that purpose serves again, if only the frame differs."""
        source, spelled = self._source, self._spelled
        if changes:
            source, options = _changed(source, self._options, changes)
            spelled = spell_options(options)
        key, start = _rest_and_start(spelled)
        known, document = self._documents.get(purpose, (None, None))
        if document and known == key and source is self._source and start.isdecimal():
            frame = int(start)
            goes_on = document.scene and 0 <= frame - document.frame <= document.period
            if goes_on or frame == document.run_start or frame < document.frame_count:
                return document, frame
        document = _open(source, spelled, purpose)
        if purpose != lib.MB_PURPOSE_SAMPLES or document.run_start > 0:
            call(lib.mb_document_attach, document, _context_of(document))
        lib.mb_document_report(document)
        document.picture.progress = on_progress
        if source is self._source:
            self._documents[purpose] = key, document
        return document, document.run_start

    @contextlib.contextmanager
    def _frame(self, purpose: int, changes: Mapping[str, Any]) -> Iterator[Any]:
        with using_device():
            try:
                document, frame = self._document_for(purpose, changes)
                call(lib.mb_document_seek, document, frame)
                yield document
            except BaseException:
                self._documents.clear()
                raise

    def render(self, **options: Any) -> NDArray[np.uint8]:
        """The picture: height x width x 4, in sRGB with straight alpha, top row first."""
        with self._frame(lib.MB_PURPOSE_PICTURE, options) as document:
            picture = ffi.addressof(document[0], "picture")
            pixels = np.empty((picture.height, picture.width, 4), np.uint8)
            colors = ffi.from_buffer("mb_color[]", pixels)
            call(lib.mb_render, document.scene, picture, colors)
            lib.mb_legend_draw(document.legend, picture, 0, picture.height, colors)
        return pixels

    def values(self, **options: Any) -> NDArray[np.float32]:
        """What a .npy of the picture holds: F at each pixel in 2D, and the distance in 3D."""
        with self._frame(lib.MB_PURPOSE_VALUES, options) as document:
            picture = ffi.addressof(document[0], "picture")
            values = np.empty((picture.height, picture.width), np.float32)
            floats = ffi.from_buffer("float[]", values)
            call(lib.mb_render_values, document.scene, picture, 0, picture.height, floats)
        return values

    def mesh(self, **options: Any) -> Mesh:
        """The surface of a 3D scene."""
        with self._frame(lib.MB_PURPOSE_MESH, options) as document:
            return Mesh(document)

    def contours(self, **options: Any) -> list[NDArray[np.float64]]:
        """A 2D picture's closed outlines, each N x 2 in the scene's units. Holes run clockwise."""
        found = ffi.gc(ffi.new("mb_contours *"), lib.mb_contours_free)
        desc = ffi.new("mb_contours_desc *", {"progress": on_progress})
        with self._frame(lib.MB_PURPOSE_CONTOURS, options) as document:
            call(
                lib.mb_scene_contours,
                document.scene,
                ffi.addressof(document[0], "picture"),
                desc,
                found,
            )
        points = view(found.points, np.float64, found.point_count, 2, owner=found)
        loops = (found.contours[i] for i in range(found.count))
        return [points[loop.first_point : loop.first_point + loop.point_count] for loop in loops]

    def sample(self, points: ArrayLike, **options: Any) -> NDArray[np.float32]:
        """F at each of N x dims points."""
        at = places("points", points, self._dims)
        values = np.empty(len(at), np.float32)
        with self._frame(lib.MB_PURPOSE_SAMPLES, options) as document:
            if document.frame > 0 and document.moves and document.takes_steps:
                call(lib.mb_document_read_back, document)
            balls = document.points
            if at.shape[1] != balls.dims:
                raise ValueError(
                    f"the points have {at.shape[1]} dimensions, but the balls have {balls.dims}"
                )
            desc = ffi.new(
                "mb_sample_desc *",
                {
                    name: getattr(balls, name)
                    for name in ("dims", "radii", "weights", "shapes", "groups")
                },
            )
            desc.field, desc.progress = document.field, on_progress
            desc.ball_count, desc.centres = balls.count, balls.positions
            desc.point_count, desc.points = len(at), ffi.from_buffer("double[]", at)
            call(lib.mb_sample, _context_of(document), desc, ffi.from_buffer("float[]", values))
        return values

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        pixels = self.render()
        height, width, _ = pixels.shape
        png = ffi.new("mb_png **")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "scene.png")
            with output_file(path) as output:
                call(lib.mb_png_create, output, width, height, png)
                with ffi.gc(png[0], lib.mb_png_destroy) as writer:
                    call(
                        lib.mb_png_write_rows, writer, ffi.from_buffer("mb_color[]", pixels), height
                    )
            return path.read_bytes()

    def __repr__(self) -> str:
        return f"<metaballs.Scene of {self._count} balls in {self._dims}D>"


def load(path: PathLike | Iterable[PathLike], **options: Any) -> Scene:
    """Reads any file that the program does. Several are frames, of which `start` picks one."""
    paths = [path] if isinstance(path, str | bytes | os.PathLike) else list(path)
    if not paths:
        raise ValueError("load needs a path, and the list is empty")
    scene = Scene.__new__(Scene)
    scene._begin(tuple(_anchored(os.fsdecode(each)) for each in paths), {}, options)
    return scene


def _anchored(path: str) -> str:
    """Files are read again later, perhaps from another working folder."""
    return str(Path(path).absolute())


def _changed(
    source: Source, options: Mapping[str, Any], changes: Mapping[str, Any]
) -> tuple[Source, dict[str, Any]]:
    """Sorts the changes into arrays and options. None takes either away."""
    options = {**options, **changes}
    if isinstance(source, Balls):
        properties, attributes = dict(source.properties), source.attributes
        for name in changes.keys() & {
            "radius",
            "weight",
            "color",
            "velocity",
            "color_by",
            "group_by",
        }:
            value = changes[name]
            properties.pop(name, None)
            is_option = name not in ("weight", "velocity") and (
                isinstance(value, str) or np.ndim(value) == 0
            )
            if value is not None and not is_option:
                properties[name] = ball_property(name, value)
                options[name] = "value" if name == "color_by" else None
        if isinstance(named := changes.get("attributes"), Mapping):
            attributes = {name: numbers(name, array) for name, array in named.items()}
            options["attributes"] = list(attributes)
        if attributes is not source.attributes or any(
            properties.get(name) is not source.properties.get(name) for name in changes
        ):
            source = dataclasses.replace(source, properties=properties, attributes=attributes)
    return source, {name: value for name, value in options.items() if value is not None}


def _surface_of(document: Any) -> str:
    return text_of(lib.mb_option_choice(b"surface", document.field.surface))


def _settled_options(document: Any) -> dict[str, Any]:
    """The options that give other positions the same radius and surface."""
    radius = float(f"{document.points.radii[0] / document.radius_scale:.7g}")
    return {"radius": radius, "surface": _surface_of(document)}


def _for_count(name: str, array: NDArray[Any], old: int, new: int) -> NDArray[Any]:
    """One value for all, where the count changes and they are equal."""
    for_each = array.ndim > (name in ("color", "velocity"))
    is_even = old != new and for_each and old > 0 and (array == array[0]).all()
    return array[0, ...] if is_even else array


def _taken_from_files(
    paths: tuple[str, ...], options: Mapping[str, Any], count: int, gets_velocities: bool
) -> tuple[Balls, dict[str, Any]]:
    """A loaded scene as arrays. Its colours and velocities last only as long as its count."""
    document = _first_look(paths, {**options, "with": None, "with_": None, "radius_scale": 1})
    points = document.points
    properties = {
        "radius": view(points.radii, np.float32, points.count).copy(),
        "weight": view(points.weights, np.float32, points.count).copy(),
    }
    velocities = view(points.velocities, np.float32, points.count, 3)
    if count == points.count:
        properties["color"] = view(points.colors, np.uint8, count, 4).copy()
        properties["velocity"] = velocities.copy()
    spent = _FOR_FILES | ({"start"} if document.frame_count > 1 else set())
    kept = {name: value for name, value in options.items() if name not in spent}
    kept.setdefault("surface", _surface_of(document))
    if points.velocity_part and (gets_velocities or (count == points.count and velocities.any())):
        kept["color_by"] = _VELOCITY_PARTS[points.velocity_part]
    if document.scene_file:
        kept.setdefault("settings", paths[0])
    return Balls(
        view(points.positions, np.float64, points.count, points.dims).copy(),
        properties if points.count else {},
        {},
        points.molecule,
        points.up,
        document if points.shapes or points.groups or points.fixed or points.keys else None,
    ), kept
