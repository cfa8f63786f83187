"""Slow corners: jobs that one ordinary option could make far slower than their neighbours."""

from pathlib import Path

import common
import meshes
import numpy as np
import rays

random = np.random.default_rng()


def seconds(*words: str | Path | int | float) -> float:
    """The first run fills the caches, which a long one hardly feels."""
    first = common.metaballs(*words).seconds
    return first if first > 10 else min(first, common.metaballs(*words).seconds)


def write_block(path: Path) -> Path:
    """22 particles a side, about 0.01 apart."""
    points = np.mgrid[:22, :22, :22].reshape(3, -1).T
    return rays.write_balls(path, 0.01 * (points + random.uniform(-0.1, 0.1, points.shape)))


def large_radii(folder: Path) -> None:
    words = ["render", write_block(folder / "block.csv"), "-o", folder / "block.png"]
    usual = seconds(*words)
    for radius in (0.05, 1):
        ratio = seconds(*words, "--radius", radius) / usual
        common.at_most(f"a block with --radius {radius}, over the default", ratio, 5, "x")
    ratio = seconds(*words, "--radius", 0.2) / usual
    common.note("  with --radius 0.2, too small to thin", f"{ratio:9.3g} x")


def long_reach(folder: Path) -> None:
    meshes.write_pool(folder / "pool.xyz", 160)
    field = ["--like", "splashsurf", "--threshold", 0.5, "--radius", 0.025]
    words = ["render", folder / "pool.xyz", *field, "-o", folder / "pool.png", "--reach"]
    ratio = seconds(*words, 8) / seconds(*words, 4)
    common.at_most("the pool with --reach 8, over 4", ratio, 3, "x")


def separate_inverse_square(folder: Path) -> None:
    balls = rays.write_balls(folder / "small.csv", rays.cloud(100_000)[0], radius=0.05)
    words = ["render", balls, "--size", "640x360", "-o", folder / "small.png", "--kernel"]
    ratio = seconds(*words, "inverse-square") / seconds(*words, "sextic")
    common.at_most("100,000 separate inverse-square balls, over sextic", ratio, 5, "x")


def many_sizes(folder: Path) -> None:
    path = folder / "random.ply"
    done = common.metaballs("mesh", "--random", 1_000_000, "--dims", 3, "-o", path)
    common.at_most("a million generated balls, in processor time", done.processor_seconds, 20, "s")
    common.note("  their file", f"{path.stat().st_size / 1e6:9.3g} MB")


def large_radii_meshed(folder: Path) -> None:
    words = ["mesh", write_block(folder / "block.csv"), "-o", folder / "block.ply"]
    usual = seconds(*words)
    for radius in (0.05, 1):
        ratio = seconds(*words, "--radius", radius) / usual
        common.at_most(f"a block with --radius {radius}, over the default", ratio, 5, "x")


def large_radii_in_2d(folder: Path) -> None:
    x, y = random.uniform(0, 1, (2, 100_000))
    square = common.write_csv(folder / "square.csv", x=x, y=y)
    words = ["render", square, "--color-by", "x", "-o", folder / "square.png", "--radius"]
    usual = seconds(*words, 0.002)
    for times in (8, 170):
        ratio = seconds(*words, 0.002 * times) / usual
        common.note(f"100,000 balls at {times} times the radius", f"{ratio:9.3g} x as long")


def run() -> None:
    with common.scratch() as folder:
        common.heading("Slow corners: 2D pictures")
        large_radii_in_2d(folder)
        common.heading("Slow corners: 3D pictures")
        large_radii(folder)
        long_reach(folder)
        separate_inverse_square(folder)
        common.heading("Slow corners: meshes")
        many_sizes(folder)
        large_radii_meshed(folder)
