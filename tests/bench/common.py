"""What the benchmarks share: the program, timers and the table they print."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("METABALLS", ROOT / "build" / "metaballs")).resolve()
Words = Sequence[str | Path | int | float]
failures: list[str] = []


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="metaballs-bench-") as folder:
        yield Path(folder)


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    stdout: str
    stderr: str
    processor_seconds: float


def run_command(words: Words, env: Mapping[str, str] | None = None) -> Run:
    """Times a whole process. `env` is added to the environment."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        # A child's peak memory starts from ours, so forget ours.
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")
        start = time.perf_counter()
        child = subprocess.Popen(
            [str(word) for word in words], stdout=out, stderr=err, env={**os.environ, **(env or {})}
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        busy = usage.ru_utime + usage.ru_stime
        result = Run(seconds, usage.ru_maxrss * 1024, out.read(), err.read(), busy)
    if child.returncode:
        raise RuntimeError(f"{' '.join(map(str, words))} failed: {result.stderr[-2000:]}")
    return result


def metaballs(*words: str | Path | int | float, cold: bool = False) -> Run:
    """`cold` runs without the driver's shader cache, as a first run does."""
    return run_command([PROGRAM, *words], {"MESA_SHADER_CACHE_DISABLE": "true"} if cold else None)


def median_seconds(words: Words, repeats: int = 3) -> float:
    return statistics.median(run_command(words).seconds for _ in range(repeats))


def frame_report(*words: str | Path | int | float) -> dict:
    return json.loads(metaballs("bench", *words).stdout)


def write_csv(path: Path, **columns: np.ndarray | float) -> Path:
    table = np.column_stack(np.broadcast_arrays(*columns.values()))
    np.savetxt(path, table, fmt="%.9g", delimiter=",", header=",".join(columns), comments="")
    return path


def heading(title: str) -> None:
    print(f"\n{title}", flush=True)


def note(name: str, text: str) -> None:
    print(f"  {name:<52} {text}", flush=True)


def faster(name: str, ours: float, peer: float, target: float, unit: str = "ms") -> None:
    """A row whose target is the peer's time over ours."""
    verdict = "met" if peer / ours >= target else "SHORT"
    figures = f"{ours:9.3g} {unit} against {peer:7.4g} {unit}: {peer / ours:6.2f}x"
    note(name, f"{figures}, target {target:g}x, {verdict}")


def at_most(name: str, value: float, limit: float, unit: str = "") -> None:
    note(name, f"{value:9.3g} {unit}, at most {limit:g}, {'met' if value <= limit else 'SHORT'}")


def check(name: str, holds: bool, detail: str = "") -> None:
    """Unlike a missed speed target, a wrong result fails the run."""
    note(name, f"{detail} {'right' if holds else 'WRONG'}".strip())
    if not holds:
        failures.append(name)


def test_programs(*targets: str) -> Path:
    """Builds C programs of the tests, without sanitizers, and returns their folder."""
    if ready := os.environ.get("METABALLS_TEST_PROGRAMS"):
        return Path(ready)
    tree = ROOT / "build" / "tests"
    options = [
        "-GNinja",
        "-DMETABALLS_TESTS=ON",
        "-DMETABALLS_PROGRAM=ON",
        "-DMETABALLS_VIEWER=OFF",
    ]
    run_command(["cmake", "-S", ROOT, "-B", tree, *options])
    run_command(["cmake", "--build", tree, "--target", *targets])
    return tree / "tests"
