"""The GPU tests, the largest scenes and a sweep of the tuning. Writes gpu-report.txt too.

It needs no network and no peer. On a software driver the scenes are a hundredth of the size.
"""

import contextlib
import json
import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import common
import liquid
import numpy as np

TESTS = [f"gpu_{path.stem[5:]}" for path in sorted((common.ROOT / "tests/gpu").glob("test_*.c"))]
BALL_BYTES = 48
WORTH_KEEPING = 0.95  # of the time with the tuning as it stands
random = np.random.default_rng()


@dataclass
class Scene:
    name: str  # as tuned.c knows it
    goal_ms: float
    words: list
    size: tuple[int, int] | None = None  # of a picture; a mesh has none

    def picture_words(self) -> list:
        return [*self.words, "--size", "{}x{}".format(*self.size)]


def flat_scenes(folder: Path, shrink: int) -> Iterator[Scene]:
    count, size = 1_000_000 // shrink**2, (3840 // shrink, 2160 // shrink)
    rows = np.hstack([random.uniform(0, size, (count, 2)), random.uniform(-200, 200, (count, 2))])
    np.save(folder / "flat.npy", rows)
    box = "0,0,{},{}".format(*size)
    words = [folder / "flat.npy", "--columns", "x,y,vx,vy", "--reach", 2, "--style", "flat"]
    words += ["--view", box, "--bounds", box]
    for kernel, radius, goal in [("sextic", 3, 0.5), ("inverse-square", 0.36, 1.5)]:
        yield Scene(kernel, goal, [*words, "--kernel", kernel, "--radius", radius], size)


def clouds(folder: Path, shrink: int) -> Iterator[Scene]:
    count, size = 1_000_000 // shrink**2, (1920 // shrink, 1080 // shrink)
    side = (8 * count) ** (1 / 3)
    centres = random.uniform(-side / 2, side / 2, (count, 3))
    np.save(folder / "cloud.npy", np.column_stack([centres, np.full(count, 1.2)]))
    words = [folder / "cloud.npy", "--columns", "x,y,z,weight", "--radius", 1.5]
    words += ["--like", "povray", "--threshold", 0.6, "--no-antialias", "--no-occlusion"]
    words += ["--camera", ",".join(str(side * share) for share in (0.9, 0.7, 1.5))]
    for style, goal in [("glossy", 4), ("glass", 16)]:
        yield Scene(style, goal, [*words, "--look-at", "0,0,0", "--style", style], size)


def pools(folder: Path, shrink: int) -> Iterator[Scene]:
    across = 570 // shrink
    x, y, z = np.mgrid[:across, :48, :across].reshape(3, -1).astype(np.float32) * 0.05
    wet = y < 2 + 0.3 * np.sin(1.3 * x) * np.cos(0.9 * z)
    points = np.column_stack([x, y, z])[wet]
    np.save(folder / "pool.npy", points + random.uniform(-0.005, 0.005, points.shape).astype("f"))
    words = [folder / "pool.npy", "--radius", 0.025, "--cell", 0.01875]
    yield Scene("blobs", 250, [*words, "--like", "splashsurf"])
    yield Scene("liquid", 500, [*words, "--surface", "liquid"])


@dataclass
class Bench:
    programs: Path
    folder: Path

    def tuned(self, tune: str | None, *words: object) -> common.Run:
        env = {"TUNE": tune} if tune else {}
        return common.run_command([self.programs / "metaballs_tuned", *words], env)

    def measure(self, scene: Scene, tune: str | None = None) -> dict:
        if scene.size:
            words = ["bench", *scene.picture_words(), "--frames", 15]
            return json.loads(self.tuned(tune, *words).stdout)
        summary = self.tuned(tune, "mesh", *scene.words, "-o", self.folder / "mesh.ply").stderr
        return {"frame_ms": 1000 * float(re.search(r"meshing ([\d.]+) s", summary)[1])}

    def result(self, scene: Scene, tune: str | None) -> np.ndarray:
        """A picture's values, or a mesh's size."""
        if not scene.size:
            self.measure(scene, tune)
            return np.array([(self.folder / "mesh.ply").stat().st_size], float)
        self.tuned(tune, "render", *scene.picture_words(), "-o", self.folder / "values.npy")
        return np.load(self.folder / "values.npy")

    def run_tests(self) -> None:
        def outcome(name: str) -> str:
            try:
                common.run_command([self.programs / name], {"METABALLS_TEST_VALIDATION": "0"})
            except (RuntimeError, subprocess.SubprocessError) as failure:
                return str(failure)
            return ""

        with ThreadPoolExecutor(4) as pool:
            for name, failure in zip(TESTS, pool.map(outcome, TESTS), strict=True):
                common.check(name, not failure, failure)

    def report(self, scene: Scene) -> None:
        figures = self.measure(scene)
        kind = "a frame" if scene.size else "a mesh"
        common.at_most(f"{kind}, {scene.name}", figures["frame_ms"], scene.goal_ms, "ms")
        if not scene.size:
            return
        for step, milliseconds in figures["passes"].items():
            common.note(f"  {step}", f"{milliseconds:9.3g} ms")
        size = figures["balls"] * BALL_BYTES + scene.size[0] * scene.size[1] * 4
        copy_ms = float(common.run_command([self.programs / "bench_copy", size]).stdout)
        common.note(f"  copying the same {size / 1e6:.0f} MB", f"{copy_ms:9.3g} ms")

    def sweep(self, scene: Scene) -> None:
        """Changes one member at a time. A gain is measured twice, and its result checked."""
        usual_ms = min(self.measure(scene)["frame_ms"] for _ in range(2))
        knobs = [line.split() for line in self.tuned("list").stdout.splitlines()]
        mine = [knob[1:] for knob in knobs if knob[0] == scene.name]
        for tune in (f"{member} {value}" for member, *values in mine for value in values):
            share = self.measure(scene, tune)["frame_ms"] / usual_ms
            if share < WORTH_KEEPING:
                share = max(share, self.measure(scene, tune)["frame_ms"] / usual_ms)
            name, text = f"{scene.name}: {tune}", f"{share:9.2f} of the time"
            if share >= WORTH_KEEPING:
                common.note(name, text)
                continue
            agrees = np.isclose(self.result(scene, tune), self.result(scene, None), 2e-3, 2e-3)
            common.check(name, agrees.mean() > 0.9999, f"{text}, BETTER and")


def measure_all(bench: Bench, shrink: int) -> None:
    makers = (flat_scenes, clouds, pools)
    scenes = [scene for make in makers for scene in make(bench.folder, shrink)]
    for scene in scenes:
        bench.report(scene)
    for dims, goal in [(2, 4), (3, 8)]:
        side = round((250_000 / shrink**2) ** (1 / dims))
        milliseconds = liquid.step_ms(bench.folder, dims, side, 1700 / 1080)
        common.at_most(f"a {dims}D liquid's step, {side**dims:,} balls", milliseconds, goal, "ms")
    common.heading("The tests")
    bench.run_tests()
    common.heading("The tuning in src/gpu/tuning.c, one member at a time")
    for scene in scenes:
        bench.sweep(scene)


def run() -> None:
    programs = common.test_programs("bench_copy", "metaballs_tuned", *TESTS)
    device = common.frame_report("--size", "64x64", "--frames", 1)["device"]
    shrink = 10 if re.search("llvmpipe|SwiftShader", device) else 1
    # Each line is written at once, so that a run which is cut short leaves what it had.
    path = Path("gpu-report.txt")
    try:
        with path.open("w") as report, contextlib.redirect_stdout(report):
            common.heading(f"{device}; the goals are for an H100")
            with common.scratch() as folder:
                measure_all(Bench(programs, folder), shrink)
    finally:
        print(path.read_text(), end="")
