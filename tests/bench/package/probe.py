"""Runs where metaballs and pysplashsurf are installed: times both on a raw .xyz file."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

import metaballs
import numpy as np
import pysplashsurf


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    result = work()
    taken = time.perf_counter() - start
    del result
    return taken


def ours(points: np.ndarray) -> metaballs.Mesh:
    return metaballs.Scene(points, radius=0.025, like="splashsurf").mesh(cell=0.01875)


def theirs(points: np.ndarray) -> tuple[np.ndarray, ...]:
    found, _ = pysplashsurf.reconstruction_pipeline(
        points,
        particle_radius=0.025,
        smoothing_length=2,
        cube_size=0.75,
        iso_surface_threshold=0.6,
        compute_normals=True,
    )
    return found.mesh.vertices, found.mesh.triangles, found.point_attributes["normals"]


def compare(points: np.ndarray, repeats: int) -> dict[str, float]:
    """The two take turns, after a first call that loads what each needs."""
    volume = ours(points).volume
    vertices, triangles, _ = theirs(points)
    times = [[seconds(partial(way, points)) for way in (ours, theirs)] for _ in range(repeats)]
    own, peer = np.median(times, axis=0)
    peer_volume = np.linalg.det(vertices[triangles].astype(float)).sum() / 6
    return {"ours": own, "theirs": peer, "volumes": volume / peer_volume}


def added_seconds(work: Callable[[], object]) -> float:
    """The median time of a call, outside the C functions that it calls."""
    inside, call = [], metaballs._native.call

    def timed(*arguments: Any) -> None:
        inside.append(seconds(lambda: call(*arguments)))

    added = []
    with mock.patch("metaballs._scene.call", timed), mock.patch("metaballs._mesh.call", timed):
        for _ in range(31):
            inside.clear()
            added.append(seconds(work) - sum(inside))
    return float(np.median(added))


def main(path: str, repeats: str) -> None:
    points = np.fromfile(path, "<f4").reshape(-1, 3)
    scene = metaballs.Scene(points[:100], radius=0.025, size=(32, 32))
    calls = {"mesh": scene.mesh, "render": scene.render, "sample": lambda: scene.sample(points[:9])}
    added = {name: added_seconds(work) for name, work in calls.items()}
    print(json.dumps({**compare(points, int(repeats)), "added": added}))


main(*sys.argv[1:])
