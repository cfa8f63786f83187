"""3D pictures at 1920x1080 beside POV-Ray, whole process against whole process."""

import statistics
from pathlib import Path

import common
import numpy as np
from PIL import Image

WIDTH, HEIGHT = 1920, 1080
RADIUS, STRENGTH, THRESHOLD = 1.5, 1.2, 0.6
TARGETS = {1_000: 3, 10_000: 4, 100_000: 5}
random = np.random.default_rng()


def cloud(count: int) -> tuple[np.ndarray, np.ndarray]:
    """The centres, and the camera's place."""
    side = (8 * count) ** (1 / 3)
    return random.uniform(-side / 2, side / 2, (count, 3)), side * np.array([0.9, 0.7, 1.5])


def write_balls(path: Path, centres: np.ndarray, **columns: np.ndarray | float) -> Path:
    return common.write_csv(path, x=centres[:, 0], y=centres[:, 1], z=centres[:, 2], **columns)


def numbers(values: np.ndarray) -> str:
    return ",".join(f"{value:.9g}" for value in values)


def camera(eye: np.ndarray, size: str = f"{WIDTH}x{HEIGHT}") -> list[str]:
    return ["--size", size, "--camera", numbers(eye), "--look-at", "0,0,0"]


def run_povray(folder: Path, centres: np.ndarray, eye: np.ndarray) -> tuple[float, np.ndarray]:
    """Its time, and where it shows the blob. Its light comes from where ours does."""
    back = eye / np.linalg.norm(eye)
    right = np.cross([0, 1, 0], back) / np.hypot(back[0], back[2])
    light = 1000 * (-0.55 * right + 0.62 * np.cross(back, right) + 0.56 * back)
    spheres = "\n".join(f"sphere {{ <{numbers(c)}>, {RADIUS}, {STRENGTH} }}" for c in centres)
    (folder / "cloud.pov").write_text(
        f"""#version 3.7;
global_settings {{ assumed_gamma 1 }}
camera {{ location <{numbers(eye)}> right -x * {WIDTH / HEIGHT} up y
         direction z * {0.5 / np.tan(np.radians(20))} look_at 0 }}
light_source {{ <{numbers(light)}> rgb 1 }}
blob {{ threshold {THRESHOLD}
{spheres}
pigment {{ rgb <0.2, 0.5, 0.9> }} finish {{ ambient 0.2 phong 0.8 }} }}
"""
    )
    files = [f"+I{folder / 'cloud.pov'}", f"+O{folder / 'povray.png'}"]
    seconds = common.run_command(
        ["povray", "-D", "-A", f"+W{WIDTH}", f"+H{HEIGHT}", *files]
    ).seconds
    return seconds, shown(folder / "povray.png")


def shown(path: Path) -> np.ndarray:
    with Image.open(path) as image:
        return np.array(image.convert("RGB")).any(axis=-1)


def beside_povray(folder: Path, count: int, target: float) -> None:
    centres, eye = cloud(count)
    balls = write_balls(folder / "cloud.csv", centres, radius=RADIUS, weight=STRENGTH)
    field = ["--like", "povray", "--threshold", THRESHOLD]
    ours = ["render", balls, *field, *camera(eye), "--no-antialias", "--no-occlusion"]
    ours += ["-o", folder / "ours.png"]
    peer, peer_mask = run_povray(folder, centres, eye)
    common.metaballs(*ours)
    warm = statistics.median(common.metaballs(*ours).seconds for _ in range(3))
    cold = common.metaballs(*ours, cold=True).seconds
    common.faster(f"{count:,} balls", warm, peer, target, "s")
    common.faster(f"{count:,} balls, with no shader cache", cold, peer, target, "s")
    common.metaballs(*ours, "--style", "mask")
    differing = 100 * (shown(folder / "ours.png") != peer_mask).mean()
    common.check("the masks differ in under 0.1% of pixels", differing < 0.1, f"{differing:.4f}%")


def inverse_square(folder: Path) -> None:
    """The radii shrink so that the far field stays just under the threshold: the hardest case."""
    times = []
    for count in (1_000, 10_000):
        centres, eye = cloud(count)
        balls = write_balls(folder / "cloud.csv", centres, radius=0.25 * (1000 / count) ** (1 / 6))
        scene = [balls, "--kernel", "inverse-square", *camera(eye, "960x540")]
        plain = ["--no-antialias", "--no-occlusion", "--frames", 1]
        times.append(common.frame_report(*scene, *plain)["frame_ms"])
        common.note(f"inverse-square, {count:,} balls at 960x540", f"{times[-1]:9.0f} ms a frame")
    common.at_most("ten times the balls", times[1] / times[0], 4, "x")


def pool() -> np.ndarray:
    """Particles one unit apart, under a wavy surface."""
    grid = np.mgrid[:70, :26, :70].reshape(3, -1).T
    below = grid[grid[:, 1] < 20 + 4 * np.sin(grid[:, 0] / 7) * np.cos(grid[:, 2] / 9)]
    return below + random.uniform(-0.2, 0.2, below.shape)


def globule() -> np.ndarray:
    """A chain of 5,000 atoms with bonds of 1.5, folded to a protein's density."""
    atoms = np.zeros((5_000, 3))
    for i in range(1, len(atoms)):
        step = random.normal(size=3) - atoms[i - 1] * (np.linalg.norm(atoms[i - 1]) > 26)
        atoms[i] = atoms[i - 1] + 1.5 * step / np.linalg.norm(step)
    return atoms


def default_pictures(folder: Path) -> None:
    fluid = write_balls(folder / "pool.csv", pool(), radius=0.6)
    molecule = write_balls(folder / "globule.csv", globule(), radius=1.7)
    for name, scene in {
        "a fluid of 100,000 particles": [fluid],
        "a molecule of 5,000 atoms": [molecule, "--kernel", "gaussian"],
        "the generated scene": ["--dims", 3],
    }.items():
        report = common.frame_report(*scene, "--frames", 3)
        common.note(name, f"{report['frame_ms']:9.0f} ms a frame")


def memory() -> None:
    def peak(count: int, side: int) -> int:
        scene = ["--dims", 3, "--random", count, "--size", f"{side}x{side}", "--frames", 1]
        return common.frame_report(*scene)["memory_bytes"]

    common.at_most("device memory a ball", peak(1_000_000, 16) / 1_000_000, 200, "bytes")
    common.at_most("device memory a pixel", peak(10, 1024) / 1024**2, 64, "bytes")


def run() -> None:
    with common.scratch() as folder:
        common.heading("3D: the cloud at 1920x1080, against POV-Ray")
        for count, target in TARGETS.items():
            beside_povray(folder, count, target)
        common.heading("3D: inverse-square")
        inverse_square(folder)
        common.heading("3D: the default picture, at 1280x720")
        default_pictures(folder)
        memory()
