"""The GPU tests and the largest scenes on the default device. Writes gpu-report.txt too.

It needs no network and no peer. On a software driver the scenes are a hundredth of the size.
"""

import contextlib
import io
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import common
import numpy as np

TESTS = [f"gpu_{path.stem[5:]}" for path in sorted((common.ROOT / "tests/gpu").glob("test_*.c"))]
BALL_BYTES = 48
random = np.random.default_rng()


def run_tests(programs: Path) -> None:
    def outcome(name: str) -> str:
        try:
            common.run_command([programs / name], {"METABALLS_TEST_VALIDATION": "0"})
        except (RuntimeError, subprocess.SubprocessError) as failure:
            return str(failure)
        return ""

    with ThreadPoolExecutor(4) as pool:
        for name, failure in zip(TESTS, pool.map(outcome, TESTS), strict=True):
            common.check(name, not failure, failure)


def note_copy(programs: Path, size: int) -> None:
    milliseconds = float(common.run_command([programs / "bench_copy", size]).stdout)
    common.note(f"  copying the same {size / 1e6:.0f} MB", f"{milliseconds:9.3g} ms")


def time_frames(programs: Path, name: str, goal: float, size: tuple, words: list) -> None:
    words = [*words, "--size", "{}x{}".format(*size)]
    report = common.frame_report(*words, "--frames", 31)
    common.at_most(name, report["frame_ms"], goal, "ms")
    for step, milliseconds in report["passes"].items():
        common.note(f"  {step}", f"{milliseconds:9.3g} ms")
    note_copy(programs, report["balls"] * BALL_BYTES + size[0] * size[1] * 4)


def time_direct(words: list, size: tuple) -> None:
    words = [*words, "--size", "{}x{}".format(*size), "--method", "direct", "--frames", 1]
    name = "  --method direct, at {}x{}".format(*size)
    common.note(name, f"{common.frame_report(*words)['frame_ms']:9.4g} ms")


def pictures(programs: Path, folder: Path, shrink: int) -> None:
    count, size = 1_000_000 // shrink**2, (3840 // shrink, 2160 // shrink)
    x, y = random.uniform(0, size, (count, 2)).T
    vx, vy = random.uniform(-200, 200, (2, count))
    scene = common.write_csv(folder / "flat.csv", x=x, y=y, vx=vx, vy=vy)
    box = "0,0,{},{}".format(*size)
    for kernel, radius, goal in [("sextic", 3, 1), ("inverse-square", 0.36, 3)]:
        words = [scene, "--kernel", kernel, "--radius", radius, "--reach", 2, "--style", "flat"]
        words += ["--view", box, "--bounds", box]
        time_frames(programs, f"{kernel}, {count:,} balls", goal, size, words)
        time_direct(words, size)


def cloud(programs: Path, folder: Path, shrink: int) -> None:
    count, size = 1_000_000 // shrink**2, (1920 // shrink, 1080 // shrink)
    side = (8 * count) ** (1 / 3)
    x, y, z = random.uniform(-side / 2, side / 2, (3, count))
    scene = common.write_csv(folder / "cloud.csv", x=x, y=y, z=z, radius=1.5, weight=1.2)
    camera = ",".join(str(side * share) for share in (0.9, 0.7, 1.5))
    words = [scene, "--like", "povray", "--threshold", 0.6, "--no-antialias", "--no-occlusion"]
    words += ["--camera", camera, "--look-at", "0,0,0"]
    time_frames(programs, f"the cloud of {count:,}", 8, size, words)
    time_direct(words, (size[0] // 6, size[1] // 6))


def pool(programs: Path, folder: Path, shrink: int) -> None:
    across = 570 // shrink
    x, y, z = np.mgrid[:across, :48, :across].reshape(3, -1).astype(np.float32) * 0.05
    wet = y < 2 + 0.3 * np.sin(1.3 * x) * np.cos(0.9 * z)
    points = np.column_stack([x, y, z])[wet]
    np.save(folder / "pool.npy", points + random.uniform(-0.005, 0.005, points.shape).astype("f"))
    words = [folder / "pool.npy", "--like", "splashsurf", "--radius", 0.025, "--cell", 0.01875]
    summary = common.metaballs("mesh", *words, "-o", folder / "pool.ply").stderr
    seconds = float(re.search(r"meshing ([\d.]+) s", summary)[1])
    common.at_most(f"meshing {len(points):,} particles", seconds, 0.25, "s")
    common.note("  " + re.search(r"\d+ vertices, \d+ triangles", summary)[0], "")
    note_copy(programs, len(points) * BALL_BYTES + (folder / "pool.ply").stat().st_size)


def run() -> None:
    programs = common.test_programs("bench_copy", *TESTS)
    device = common.frame_report("--size", "64x64", "--frames", 1)["device"]
    shrink = 10 if re.search("llvmpipe|SwiftShader", device) else 1
    report = io.StringIO()
    try:
        with contextlib.redirect_stdout(report), common.scratch() as folder:
            common.heading(f"{device}; the goals are for an H100")
            run_tests(programs)
            for scenes in (pictures, cloud, pool):
                scenes(programs, folder, shrink)
    finally:
        print(report.getvalue(), end="")
        Path("gpu-report.txt").write_text(report.getvalue())
