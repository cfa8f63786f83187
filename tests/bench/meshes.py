"""Meshes, beside splashsurf and Blender.

METABALLS_SPLASHSURF_DATA may name the data folder of splashsurf's repository, to compare with the
triangle counts that its tests expect.
"""

import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

import common
import numpy as np

sys.path.append(str(common.ROOT / "tests" / "cli"))
from mesh_files import read_mesh

random = np.random.default_rng()
FLUID = ["--like", "splashsurf", "--radius", 0.025, "--cell", 0.01875]
FORMATS = ["ply", "obj", "stl", "glb"]


def median_run(start: Callable[[], common.Run]) -> common.Run:
    """The first run fills the caches."""
    start()
    return sorted((start() for _ in range(3)), key=lambda run: run.seconds)[1]


def mesh(*words: str | Path | int | float) -> common.Run:
    return median_run(lambda: common.metaballs("mesh", *words))


def triangles(run: common.Run) -> int:
    return int(re.search(r"(\d+) triangles", run.stderr)[1])


def blender(*words: str | Path | float) -> dict:
    probe = Path(__file__).parent / "blender" / "probe.py"
    start = ["blender", "--background", "--python-exit-code", 1, "--python", probe, "--"]
    return json.loads(re.search("FOUND (.*)", common.run_command([*start, *words]).stdout)[1])


def write_pool(path: Path, across: int) -> int:
    x, y, z = np.mgrid[:across, :48, :across].reshape(3, -1) * 0.05
    phase = random.uniform(0, 2 * np.pi)
    points = np.column_stack([x, y, z])[y < 1.95 + 0.4 * np.sin(2 * x + phase) * np.cos(1.5 * z)]
    (points + random.uniform(-0.01, 0.01, points.shape)).astype("<f4").tofile(path)
    return len(points)


def write_cloud(path: Path, count: int) -> Path:
    x, y, z = random.uniform(-0.5, 0.5, (3, count)) * (8 * count) ** (1 / 3)
    return common.write_csv(path, x=x, y=y, z=z, radius=1.5)


def write_shapes(path: Path, count: int) -> Path:
    """Blender's five kinds in turn: balls, capsules, planes, cubes and ellipsoids."""
    balls = []
    for index in range(count):
        kind, turn = index % 5, random.normal(size=4)
        ball = {
            "position": [*random.uniform(-0.5, 0.5, 3) * (40 * count) ** (1 / 3)],
            "radius": 1.5,
            "rotation": [*turn / np.linalg.norm(turn)],
        }
        if kind == 4:
            ball["scale"] = [*random.uniform(0.6, 1.6, 3)]
        elif kind > 0:
            ball["box"] = [*random.uniform(0.3, 1, 3) * (np.arange(3) < kind)]
        balls.append(ball)
    path.write_text(json.dumps({"version": 1, "balls": balls}))
    return path


def check_against(path: Path, volume: float, tolerance: float = 0.015) -> None:
    ours = read_mesh(path)
    share = ours.volume() / volume - 1
    holds = abs(share) < tolerance and ours.is_closed()
    common.check("  closed, and of the peer's volume", holds, f"{share:+.3%}")


def beside_splashsurf(folder: Path) -> None:
    source, ours, theirs = folder / "pool.xyz", folder / "pool.ply", folder / "peer.ply"
    count = write_pool(source, 160)
    options = ["-r=0.025", "-l=2", "-c=0.75", "-t=0.6", "--normals=on", "-o", theirs]
    peer = median_run(lambda: common.run_command(["pysplashsurf", "reconstruct", source, *options]))
    words = [source, *FLUID, "-o", ours]
    warm, cold = mesh(*words), common.metaballs("mesh", *words, cold=True)
    common.faster(f"pool of {count:,}, beside splashsurf", warm.seconds, peer.seconds, 4, "s")
    common.faster("  with no shader cache", cold.seconds, peer.seconds, 2, "s")
    common.at_most("  peak memory", warm.peak_bytes / 1e6, round(peer.peak_bytes / 1e6), "MB")
    common.at_most(
        "  with no shader cache", cold.peak_bytes / 1e6, round(peer.peak_bytes / 1e6), "MB"
    )
    peer_mesh = read_mesh(theirs)
    common.note("  triangles", f"{triangles(warm):,} against {len(peer_mesh.triangles):,}")
    check_against(ours, peer_mesh.volume())
    for extension in FORMATS[1:]:
        path = ours.with_suffix("." + extension)
        seconds = common.metaballs("mesh", source, *FLUID, "-o", path).seconds
        common.note(f"  as {path.suffix}", f"{seconds:9.3g} s, {path.stat().st_size / 1e6:.0f} MB")
    write_pool(source, 51)
    common.at_most("  time over a tenth as many", warm.seconds / mesh(*words).seconds, 12)


def liquid_beside_splashsurf(folder: Path) -> None:
    source, ours = folder / "pool.xyz", folder / "pool.ply"
    count = write_pool(source, 160)
    options = ["-r=0.025", "-l=2", "-c=0.75", "-t=0.6", "--normals=on", "-o", folder / "peer.ply"]
    options += ["--mesh-smoothing-weights=on", "--mesh-smoothing-iters=25", "--mesh-cleanup=on"]
    options += ["--normals-smoothing-iters=10"]
    peer = median_run(lambda: common.run_command(["pysplashsurf", "reconstruct", source, *options]))
    warm = mesh(source, "--surface", "liquid", "--radius", 0.025, "--cell", 0.01875, "-o", ours)
    common.faster("the pool as a liquid, beside smoothing", warm.seconds, peer.seconds, 4, "s")
    common.at_most("  peak memory", warm.peak_bytes / 1e6, round(peer.peak_bytes / 3e6), "MB")
    check_against(ours, count * 0.05**3, 0.05)
    words = ["render", source, "-o", folder / "pool.png", "--surface"]
    liquid = median_run(lambda: common.metaballs(*words, "liquid"))
    blobs = median_run(lambda: common.metaballs(*words, "blobs"))
    common.at_most("  its picture, over that of blobs", liquid.seconds / blobs.seconds, 2, "times")


def beside_blender(folder: Path) -> None:
    source, ours = write_cloud(folder / "cloud.csv", 5000), folder / "cloud.ply"
    words = [source, "--like", "blender", "--cell", 0.25, "-o", ours]
    peer = blender(source, 0.25)
    warm, cold = mesh(*words), common.metaballs("mesh", *words, cold=True)
    common.faster("cloud of 5,000, beside Blender", warm.seconds, peer["seconds"], 40, "s")
    common.faster("  with no shader cache", cold.seconds, peer["seconds"], 10, "s")
    check_against(ours, abs(peer["volume"]))


def shapes_beside_blender(folder: Path) -> None:
    source, ours = write_shapes(folder / "shapes.json", 2000), folder / "shapes.ply"
    peer = blender(source, 0.25)
    warm = mesh(source, "--like", "blender", "--cell", 0.25, "-o", ours)
    common.faster("2,000 shapes, beside Blender", warm.seconds, peer["seconds"], 20, "s")
    check_against(ours, abs(peer["volume"]), 0.01)


def four_groups(folder: Path) -> None:
    x, y, z = random.uniform(-0.5, 0.5, (3, 20_000)) * (40 * 20_000) ** (1 / 3)
    layer, mixed = np.searchsorted(np.quantile(y, [0.25, 0.5, 0.75]), y), np.arange(len(y)) % 4
    source = common.write_csv(
        folder / "groups.csv", x=x, y=y, z=z, radius=1, layer=layer, mixed=mixed
    )
    words = [source, "-o", folder / "groups.ply"]
    alone = mesh(*words).seconds
    for name in ("layer", "mixed"):
        grouped = mesh(*words, "--group-by", name).seconds
        common.at_most(f"4 groups by {name}, over the same balls in one", grouped / alone, 1.5)


def open_in_blender(folder: Path) -> None:
    source = common.write_csv(folder / "ball.csv", x=np.array([1.0]), y=2, z=3, radius=1)
    for extension in FORMATS:
        path = folder / f"ball.{extension}"
        common.metaballs("mesh", source, "--color", "#ff8020", "-o", path)
        found = blender(path)
        colored = extension == "stl" or np.allclose(found["light"], [1, 0.216, 0.014], atol=0.01)
        outward = found["closed"] and abs(found["volume"] / (4 / 3 * np.pi) - 1) < 0.01
        common.check(f"Blender opens {path.suffix}: closed, outward, coloured", outward and colored)


def many_triangles(folder: Path) -> None:
    words = [write_cloud(folder / "many.csv", 5000), "--like", "blender", "--cell", 0.062]
    done = common.metaballs("mesh", *words, "-o", folder / "many.ply")
    figures = f"{done.seconds:9.3g} s, {done.peak_bytes / 1e6:.0f} MB"
    common.note(f"{triangles(done):,} triangles", figures)
    many = read_mesh(folder / "many.ply")
    common.check("  over 20 million, and closed", len(many.triangles) > 20e6 and many.is_closed())


def splashsurf_data(data: Path, folder: Path) -> None:
    cases = [
        ("bunny_frame_14_7705_particles.vtk", 0.025, 0.75, 0.6, range(60_000, 80_000)),
        ("free_particles_1000_particles.vtk", 0.5, 1.5, 0.45, range(21_000, 25_000)),
    ]
    for name, radius, cell, threshold, expected in cases:
        field = ["--like", "splashsurf", "--radius", radius, "--threshold", threshold]
        done = mesh(data / name, *field, "--cell", cell * radius, "-o", folder / "data.ply")
        detail = f"{done.seconds:9.3g} s, {triangles(done):,} triangles"
        common.check(name, triangles(done) in expected, detail)


def run() -> None:
    common.heading("Meshes, from the input file to a PLY")
    with common.scratch() as folder:
        beside_splashsurf(folder)
        liquid_beside_splashsurf(folder)
        beside_blender(folder)
        shapes_beside_blender(folder)
        four_groups(folder)
        open_in_blender(folder)
        if data := os.environ.get("METABALLS_SPLASHSURF_DATA"):
            splashsurf_data(Path(data), folder)
        many_triangles(folder)
