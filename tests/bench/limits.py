"""Jobs at the stated limits work, under an 8 GiB cap on address space."""

import shlex
from pathlib import Path

import common
import numpy as np
from PIL import Image

COUNT = 1 << 22
SIDE = 16384
random = np.random.default_rng()


def capped(name: str, *words: str | Path | int | float) -> None:
    command = shlex.join(map(str, [common.PROGRAM, *words]))
    result = common.run_command(["sh", "-c", f"ulimit -v {8 << 20} && exec {command}"])
    common.note(name, f"{result.seconds:9.3g} s, {result.peak_bytes / 1e6:.0f} MB")


def flat_scene(folder: Path) -> None:
    centres = random.uniform(0, [1920, 1080], (COUNT, 2))
    np.save(folder / "flat.npy", centres)
    for kernel, radius in ("sextic", 0.5), ("inverse-square", 0.09):
        name = f"{COUNT:,} balls, 2D {kernel}"
        words = ["--kernel", kernel, "--radius", radius, "--view", "0,0,1920,1080"]
        words += ["--size", "1920x1080", "-o", folder / "field.npy"]
        capped(name, "render", folder / "flat.npy", *words)
        pixels = random.integers(0, [1920, 1080], (9, 2))
        errors = []
        for column, row in pixels:
            u2 = np.sum((centres - [column + 0.5, 1079.5 - row]) ** 2, axis=1) / radius**2
            terms = 1 / u2 if kernel == "inverse-square" else (np.maximum(6.25 - u2, 0) / 5.25) ** 3
            value = np.load(folder / "field.npy")[row, column]
            errors.append(abs(value - terms.sum()) / max(terms.sum(), 1))
        # The median, since a pixel that is next to a centre also feels that centre's rounding.
        common.check(name, np.median(errors) < 1e-3, f"median error {np.median(errors):.1e},")


def solid_scene(folder: Path) -> None:
    """A cube of touching balls, 162 a side, whose faces lie 81 from its middle."""
    lattice = np.mgrid[:162, :162, :162].reshape(3, -1).T - 80.5
    np.save(folder / "cube.npy", lattice.astype(np.float32))
    scene = [folder / "cube.npy", "--radius", 0.5]
    name = f"{len(lattice):,} balls, 3D"
    camera = ["--camera", "0,0,400", "--look-at", "0,0,0"]
    capped(name, "render", *scene, *camera, "-o", folder / "depth.npy")
    common.check(name, abs(np.load(folder / "depth.npy")[360, 640] - 319) < 0.5)

    name = f"{len(lattice):,} balls, mesh"
    capped(name, "mesh", *scene, "--cell", 0.5, "-o", folder / "cube.stl")
    facet = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])
    corners = np.fromfile(folder / "cube.stl", facet, offset=84)["corners"]
    common.check(name, abs(np.linalg.det(corners.astype(float)).sum() / 6 / 162**3 - 1) < 0.02)


def poster(folder: Path) -> None:
    (folder / "ball.csv").write_text("x,y,radius\n0,0,1\n")
    name = f"{SIDE}x{SIDE} pixels"
    words = ["--size", f"{SIDE}x{SIDE}", "--view", "-2,-2,2,2", "--style", "mask"]
    capped(name, "render", folder / "ball.csv", *words, "-o", folder / "poster.png")
    Image.MAX_IMAGE_PIXELS = None
    counts = Image.open(folder / "poster.png").histogram()[:256]
    common.check(name, abs(np.dot(counts, range(256)) / 255 / (np.pi * (SIDE / 4) ** 2) - 1) < 1e-3)


def run() -> None:
    common.heading("At the limits, in 8 GiB of address space")
    with common.scratch() as folder:
        flat_scene(folder)
        solid_scene(folder)
        poster(folder)
