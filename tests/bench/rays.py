"""3D pictures at 1920x1080 beside POV-Ray, whole process against whole process."""

import statistics
from pathlib import Path

import common
import numpy as np
from PIL import Image

WIDTH, HEIGHT = 1920, 1080
RADIUS, STRENGTH, THRESHOLD = 1.5, 1.2, 0.6
TARGETS = {1_000: 8, 10_000: 10, 100_000: 20}
MIRROR_SIZE, MIRROR_TARGETS = (960, 540), {"metal": 4, "glass": 3}
MATERIALS = {
    "glossy": "pigment { rgb <0.2, 0.5, 0.9> } finish { ambient 0.2 phong 0.8 }",
    "metal": "pigment { rgb 0.9 } finish { ambient 0.02 diffuse 0 phong 0.8 reflection 0.9 }",
    "glass": "pigment { rgbf 1 } interior { ior 1.33 } finish { ambient 0 diffuse 0 phong 0.8 "
    "reflection { 0, 1 fresnel } conserve_energy }",
}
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


def run_povray(
    folder: Path, components: list[str], eye: np.ndarray, style: str = "glossy"
) -> tuple[float, np.ndarray]:
    """Its time, and where it shows the blob. Its light comes from where ours does."""
    back = eye / np.linalg.norm(eye)
    right = np.cross([0, 1, 0], back) / np.hypot(back[0], back[2])
    light = 1000 * (-0.55 * right + 0.62 * np.cross(back, right) + 0.56 * back)
    listed = "\n".join(components)
    (folder / "cloud.pov").write_text(
        f"""#version 3.7;
global_settings {{ assumed_gamma 1 max_trace_level 7 }}
camera {{ location <{numbers(eye)}> right -x * {WIDTH / HEIGHT} up y
         direction z * {0.5 / np.tan(np.radians(20))} look_at 0 }}
light_source {{ <{numbers(light)}> rgb 1 }}
blob {{ threshold {THRESHOLD}
{listed}
{MATERIALS[style]} }}
"""
    )
    files = [f"+I{folder / 'cloud.pov'}", f"+O{folder / 'povray.png'}"]
    width, height = (WIDTH, HEIGHT) if style == "glossy" else MIRROR_SIZE
    seconds = common.run_command(
        ["povray", "-D", "-A", f"+W{width}", f"+H{height}", *files]
    ).seconds
    return seconds, shown(folder / "povray.png")


def shown(path: Path) -> np.ndarray:
    with Image.open(path) as image:
        return np.array(image.convert("RGB")).any(axis=-1)


def like_povray(
    folder: Path, centres: np.ndarray, eye: np.ndarray, **columns: np.ndarray | float
) -> list[str | Path | float]:
    """Our command line for a cloud."""
    balls = write_balls(folder / "cloud.csv", centres, radius=RADIUS, weight=STRENGTH, **columns)
    field = ["--like", "povray", "--threshold", str(THRESHOLD)]
    plain = ["--no-antialias", "--no-occlusion"]
    return ["render", balls, *field, *camera(eye), *plain, "-o", folder / "ours.png"]


def warm_seconds(words: list[str | Path | float]) -> float:
    common.metaballs(*words)
    return statistics.median(common.metaballs(*words).seconds for _ in range(3))


def spheres(centres: np.ndarray) -> tuple[dict[str, np.ndarray | float], list[str]]:
    """Our further columns, and POV-Ray's components."""
    return {}, [f"sphere {{ <{numbers(c)}>, {RADIUS}, {STRENGTH} }}" for c in centres]


def capsules(centres: np.ndarray) -> tuple[dict[str, np.ndarray | float], list[str]]:
    """The same for capsules of length 2, turned at random."""
    turns = random.normal(size=(4, len(centres)))
    w, x, y, z = turns / np.linalg.norm(turns, axis=0)
    axes = np.column_stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)])
    columns = {"box_x": 1.0, "box_y": 0.0, "box_z": 0.0}
    return {**columns, "rotation_w": w, "rotation_x": x, "rotation_y": y, "rotation_z": z}, [
        f"cylinder {{ <{numbers(c - axis)}>, <{numbers(c + axis)}>, {RADIUS}, {STRENGTH} }}"
        for c, axis in zip(centres, axes, strict=True)
    ]


def beside_povray(folder: Path, count: int, target: float, kind: str = "balls") -> None:
    centres, eye = cloud(count)
    columns, components = capsules(centres) if kind == "capsules" else spheres(centres)
    ours = like_povray(folder, centres, eye, **columns)
    peer, peer_mask = run_povray(folder, components, eye)
    warm = warm_seconds(ours)
    cold = common.metaballs(*ours, cold=True).seconds
    common.faster(f"{count:,} {kind}", warm, peer, target, "s")
    common.faster(f"{count:,} {kind}, with no shader cache", cold, peer, target, "s")
    common.metaballs(*ours, "--style", "mask")
    differing = 100 * (shown(folder / "ours.png") != peer_mask).mean()
    common.check("the masks differ in under 0.1% of pixels", differing < 0.1, f"{differing:.4f}%")


def four_groups(folder: Path, count: int) -> None:
    centres, eye = cloud(count)
    one = warm_seconds(like_povray(folder, centres, eye))
    four = warm_seconds(like_povray(folder, centres, eye, group=random.integers(0, 4, count)))
    common.at_most(f"{count:,} balls in 4 groups, over one", four / one, 1.5, "x")


def mirrors_beside_povray(folder: Path, count: int, style: str) -> None:
    centres, eye = cloud(count)
    look = ["--style", style, "--size", "{}x{}".format(*MIRROR_SIZE)]
    peer, _ = run_povray(folder, spheres(centres)[1], eye, style)
    warm = warm_seconds([*like_povray(folder, centres, eye), *look])
    common.faster(f"{count:,} balls, {style}", warm, peer, MIRROR_TARGETS[style], "s")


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
        common.heading("3D: shapes and groups")
        for count in (1_000, 10_000):
            beside_povray(folder, count, 5, "capsules")
            four_groups(folder, count)
        common.heading("3D: the cloud in metal and glass at 960x540, against POV-Ray")
        for style in MIRROR_TARGETS:
            for count in (1_000, 10_000):
                mirrors_beside_povray(folder, count, style)
        common.heading("3D: inverse-square")
        inverse_square(folder)
        common.heading("3D: the default picture, at 1280x720")
        default_pictures(folder)
        memory()
