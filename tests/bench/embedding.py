"""Frames through mb_record beside `bench`'s own, turn by turn, and edits' and queries' cost."""

import json
import random
import statistics
from collections import defaultdict
from pathlib import Path

import common

KERNELS = {"inverse-square": 0, "sextic": 1}
SCENES = [
    (2, "sextic", 100, 36),
    (2, "sextic", 10_000, 3.6),
    (2, "sextic", 1_000_000, 1.5),
    (2, "inverse-square", 1_000_000, 0.18),
    (3, "sextic", 10_000, 0.7),
]


def measure(driver: Path, *words: float) -> dict[str, float]:
    result = common.run_command([driver, *words], {"METABALLS_TEST_VALIDATION": "0"})
    samples = defaultdict(list)
    for line in result.stdout.splitlines():
        for name, value in json.loads(line).items():
            samples[name].append(value)
    return {name: statistics.median(values) for name, values in samples.items()}


def queries() -> None:
    driver = common.test_programs("bench_queries") / "bench_queries"
    common.heading("mb_scene_sample with gradients: while the balls rest, and after they moved")
    for count in (1_000, 100_000):
        for points in (100, 10_000):
            ms = measure(driver, KERNELS["sextic"], count, points)
            figures = f"{ms['still']:9.3g} ms, {ms['moved']:.3g} ms"
            common.note(f"{points:,} points, {count:,} balls", figures)


def run() -> None:
    queries()
    driver = common.test_programs("bench_embedding") / "bench_embedding"
    common.heading("Embedding, at 1920x1080")
    for dims, kernel, count, radius in SCENES:
        ms = measure(driver, dims, KERNELS[kernel], count, radius, random.getrandbits(32))
        name = f"{dims}D {kernel}, {count:,} balls"
        common.at_most(f"{name}: recording", ms["record"], 0.2, "ms")
        detail = f"x bench's {ms['bench']:.3g} ms"
        common.at_most(f"{name}: frame", ms["embedded"] / ms["bench"], 1.1, detail)
        common.check(f"{name}: pixels", ms["same"] == 1)
        if (kernel, count) == ("sextic", 1_000_000):
            changing = f"{ms['change']:9.3g} ms, {ms['arrive']:.3g} ms until they are on the device"
            common.note("changing 10 balls among a million", changing)
            common.note("replacing a million", f"{ms['replace']:9.3g} ms")
