"""Frame times through the real window under Xvfb, beside `bench`'s for the same scene."""

import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import common

sys.path.append(str(common.ROOT / "tests" / "window"))
from desktop import Viewer, x_server  # noqa: E402


@contextmanager
def opened(display: str, folder: Path, *words: object) -> Iterator[Viewer]:
    viewer = Viewer(display, folder, *words, env={})
    try:
        viewer.wait_for_first_frame()
        yield viewer
    finally:
        viewer.kill()


def playing(display: str, folder: Path, *scene: str | int) -> None:
    with opened(display, folder, *scene) as viewer:
        time.sleep(1)
        times = []
        for _ in range(8):
            time.sleep(0.25)
            times.append(viewer.frame_ms())
        drawn = viewer.pixels().std() > 5
    window, alone = statistics.median(times), common.frame_report(*scene)["frame_ms"]
    common.check(" ".join(map(str, scene)), drawn, f"{window:7.1f} ms, bench {alone:7.1f} ms,")


def steering(display: str, folder: Path, count: int) -> None:
    with opened(display, folder, "--random", count, "--dims", 3) as viewer:
        viewer.keys("space")
        viewer.move(600, 300)
        viewer.xdotool("mousedown", 1)
        for step in range(80):
            viewer.move(600 + 3 * step, 300)
            time.sleep(0.02)
        moving = viewer.frame_ms()
        viewer.xdotool("mouseup", 1)
        began = time.perf_counter()
        viewer.until(lambda: "preview" not in viewer.title())
        refined = time.perf_counter() - began
    common.note(f"orbiting {count:,} balls", f"{moving:7.1f} ms, refined in {refined:.1f} s")


def run() -> None:
    common.heading("A frame through a 1280x720 window")
    with x_server(1400, 800) as display, common.scratch() as folder:
        for count in 10, 1000, 100_000, 1_000_000:
            playing(display, folder, "--random", count)
        playing(display, folder, "--random", 1000, "--kernel", "sextic", "--style", "flat")
        for count in 30, 100_000:
            steering(display, folder, count)
