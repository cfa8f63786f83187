"""2D frames of shapes and of groups, beside the same number of plain balls in one group."""

from pathlib import Path

import common
import numpy as np
import pictures

SIZES = [(100, 36), (10_000, 12)]


def shapes(count: int, size: float) -> dict[str, dict]:
    """The columns of each kind. Its support goes as far from its centre as a ball's of `size`."""
    turns = pictures.random.uniform(0, 360, count)
    core = size * pictures.REACH
    return {
        "ellipses": {"radius": size, "scale_x": 1, "scale_y": 0.6, "rotation": turns},
        "capsules": {"radius": size / 2, "box_x": core / 2, "box_y": 0, "rotation": turns},
        "boxes": {"radius": size / 2, "box_x": core * 0.4, "box_y": core * 0.3, "rotation": turns},
        "needles": {"radius": size, "scale_x": 1, "scale_y": 0.01, "rotation": turns},
    }


def times_as_long(scene: list, balls: list) -> float:
    best = [np.inf, np.inf]
    for _ in range(pictures.ROUNDS):
        for i, (path, *options) in enumerate([scene, balls]):
            report = pictures.frame_report(path, "sextic", "--frames", 21, *options)
            best[i] = min(best[i], report["frame_ms"])
    return best[0] / best[1]


def against_balls(folder: Path, count: int, size: float) -> None:
    x, y = pictures.uniform_centres(count).T
    balls = common.write_csv(folder / "balls.csv", x=x, y=y, radius=size)
    for name, columns in shapes(count, size).items():
        scene = common.write_csv(folder / f"{name}.csv", x=x, y=y, **columns)
        ratio = times_as_long([scene], [balls])
        common.at_most(f"{count:,} {name} of size {size:g}", ratio, 2.5, "times")
    kinds = common.write_csv(
        folder / "kinds.csv", x=x, y=y, radius=size, kind=pictures.random.integers(0, 4, count)
    )
    ratio = times_as_long([kinds, "--group-by", "kind"], [kinds, "--color-by", "kind"])
    common.at_most(f"{count:,} balls of radius {size:g} in 4 groups", ratio, 1.5, "times")
    ratio = times_as_long([kinds, "--group-by", "kind"], [kinds])
    common.note("the same, over balls of one colour", f"{ratio:9.3g} times")


def run() -> None:
    common.heading("2D frames of shapes and groups, against plain balls")
    with common.scratch() as folder:
        for count, size in SIZES:
            against_balls(folder, count, size)
