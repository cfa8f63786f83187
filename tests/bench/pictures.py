"""2D frame times at 1920x1080, beside LÖVE, on fresh random scenes."""

from pathlib import Path

import common
import numpy as np

WIDTH, HEIGHT = 1920, 1080
REACH = 2
# We and the peer take turns, and each keeps its best median: shared cores only ever add time.
ROUNDS = 4
FRAME = ["--size", f"{WIDTH}x{HEIGHT}", "--view", f"0,0,{WIDTH},{HEIGHT}", "--reach", REACH]
WALLS = ["--bounds", f"0,0,{WIDTH},{HEIGHT}"]

# Our kernel, balls, our radius, the peer's method, its radius, the target.
ROWS = [
    ("sextic", 100, 36, "sprites", 36, 4),
    ("sextic", 1_000, 11.5, "sprites", 11.5, 4),
    ("sextic", 10_000, 3.6, "sprites", 3.6, 5),
    ("sextic", 10_000, 12, "sprites", 12, 14),
    ("sextic", 100_000, 4, "sprites", 4, 20),
    ("sextic", 1_000_000, 1.5, "sprites", 1.5, 25),
    ("inverse-square", 100, 18, "loop", 18, 16),
    ("inverse-square", 1_000, 5.7, "loop", 5.7, 120),
    ("inverse-square", 100_000, 0.57, "sprites", 4, 6),
    ("inverse-square", 1_000_000, 0.18, "sprites", 1.5, 8),
]
random = np.random.default_rng()


def uniform_centres(count: int) -> np.ndarray:
    return random.uniform(0, [WIDTH, HEIGHT], (count, 2))


def write_scene(
    path: Path, centres: np.ndarray, radius: float | np.ndarray, speed: float = 200
) -> Path:
    vx, vy = random.uniform(-speed, speed, (2, len(centres)))
    return common.write_csv(path, x=centres[:, 0], y=centres[:, 1], radius=radius, vx=vx, vy=vy)


def frame_report(scene: Path, kernel: str, *options: str | float, style: str = "flat") -> dict:
    return common.frame_report(
        scene, "--kernel", kernel, "--style", style, *FRAME, *WALLS, *options
    )


def love_ms(scene: Path, method: str, frames: int) -> float:
    game = Path(__file__).parent / "love"
    return float(common.run_command(["xvfb-run", "-a", "love", game, method, scene, frames]).stdout)


def worst_miss(scene: Path, kernel: str, centres: np.ndarray, radius: float) -> float:
    """The worst error of F at random pixels, as a share of the stated accuracy."""
    values_path = scene.with_suffix(".npy")
    common.metaballs("render", scene, "--kernel", kernel, *FRAME, "-o", values_path)
    values = np.load(values_path)
    slack = 2**-22 * WIDTH / 2

    def exact(distances: np.ndarray) -> float:
        u2 = (np.maximum(distances, 1e-9) / radius) ** 2
        if kernel == "inverse-square":
            return float(np.sum(1 / u2))
        return float(np.sum(np.maximum(REACH**2 - u2, 0) ** 3) / (REACH**2 - 1) ** 3)

    worst = 0.0
    for column, row in random.integers(0, [WIDTH, HEIGHT], (40, 2)):
        distances = np.hypot(*(centres - [column + 0.5, HEIGHT - row - 0.5]).T)
        low, high = exact(distances + slack), exact(distances - slack)
        if high < 1000:
            miss = max(low - values[row, column], values[row, column] - high, 0)
            worst = max(worst, miss / (0.001 * max(1, high)))
    return worst


def against_love(folder: Path) -> None:
    common.heading("2D frames against LÖVE")
    for kernel, count, radius, method, peer_radius, target in ROWS:
        centres = uniform_centres(count)
        scene = write_scene(folder / "ours.csv", centres, radius)
        peer_scene = write_scene(folder / "peer.csv", centres, peer_radius)
        ours, peer = [], []
        for _ in range(ROUNDS):
            ours.append(frame_report(scene, kernel, "--frames", 21)["frame_ms"])
            is_slow = count >= (1_000 if method == "loop" else 100_000)
            peer.append(love_ms(peer_scene, method, 3 if is_slow else 21))
        name = f"{kernel}, {count:,} of radius {radius:g}, {method}"
        common.faster(name, min(ours), min(peer), target)
        miss = worst_miss(scene, kernel, centres, radius)
        if miss > 1:
            common.check(name, False, f"{miss:.2g} times the allowed error:")


def run() -> None:
    with common.scratch() as folder:
        against_love(folder)
