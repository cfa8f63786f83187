"""Ten minutes of spawning, pouring, resizing and switching: memory is level, validation silent."""

import json
import os
import random
import sys
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import common
import numpy as np

from python import PYTHON

sys.path.append(str(common.ROOT / "tests" / "window"))
from desktop import VALIDATION, Viewer, x_server  # noqa: E402
from x11 import drop  # noqa: E402

SECONDS = float(os.environ.get("METABALLS_SOAK_SECONDS", 600))
# Each new kernel and style adds a pipeline, so the rounds repeat: then only a leak grows.
SCRIPTS = 4
KEYS = "s k bracketleft bracketright g h space u v Left Up".split()


def play(viewer: Viewer, dice: random.Random) -> None:
    width, height = dice.randrange(40, 320), dice.randrange(40, 240)
    viewer.resize(width, height)
    viewer.keys("f", *dice.choices(KEYS, k=6))
    viewer.xdotool("click", dice.choice([4, 5]))
    viewer.keys("f")
    viewer.xdotool("keydown", "ctrl")
    for button in 1, 3, 2:
        viewer.move(width // 2, height // 2)
        viewer.xdotool("mousedown", button)
        for _ in range(5):
            viewer.move(dice.randrange(width), dice.randrange(height))
            time.sleep(0.1)
        viewer.xdotool("mouseup", button)
    viewer.xdotool("keyup", "ctrl")
    viewer.keys("plus", "minus", "minus")


def play_liquid(viewer: Viewer, dice: random.Random) -> None:
    """Pours, pulls and resizes: in the scene as a liquid, and then in a preset."""
    for key in "l", dice.choice("2345"):
        viewer.keys(key)
        for button in 1, 3:
            viewer.move(20, 10)
            viewer.xdotool("mousedown", button)
            viewer.resize(dice.randrange(60, 240), dice.randrange(60, 160))
            viewer.move(dice.randrange(60), dice.randrange(60))
            time.sleep(0.4)
            viewer.xdotool("mouseup", button)
    viewer.keys("l", "l", *dice.choices(KEYS, k=2), "r")


def catch_up(viewer: Viewer, folder: Path) -> None:
    """A saved scene shows that every earlier event has been handled."""
    viewer.keys("w")
    viewer.until((folder / "metaballs-001.json").exists)
    (folder / "metaballs-001.json").unlink()


def soak(env: Mapping[str, str]) -> tuple[list[float], list[str]]:
    """The memory after each round of both scenes, in MiB, and what the viewer printed."""
    seeds, megabytes = [random.random() for _ in range(SCRIPTS)], []
    with x_server(320, 240) as display, common.scratch() as folder:
        scenes = [folder / "2d.json", folder / "3d.json"]
        for dims, scene in enumerate(scenes, 2):
            scene.write_text(f'{{"version": 1, "random": 30, "dims": {dims}, "balls": []}}')
        viewer = Viewer(display, folder, "--size", "200x150", env=env)
        try:
            viewer.wait_for_first_frame()
            end = time.monotonic() + SECONDS
            while time.monotonic() < end:
                dice = random.Random(seeds[len(megabytes) % SCRIPTS])
                for scene in scenes:
                    play(viewer, dice)
                    play_liquid(viewer, dice)
                    drop(viewer, [scene])
                    catch_up(viewer, folder)
                megabytes.append(int(viewer.status("VmRSS")) / 1024)
            return megabytes, viewer.quit()
        finally:
            viewer.kill()


def soak_python() -> list[float]:
    script = Path(__file__).parent / "package" / "endure.py"
    return json.loads(common.run_command([PYTHON, script, SECONDS]).stdout)


def check_level(name: str, megabytes: list[float], most_growth: float) -> None:
    """A late new pipeline is one step up, and a leak is a step in every round."""
    quarters = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(megabytes, 4))
    late = np.array(megabytes[len(megabytes) // 2 :])
    growth = np.median(late[SCRIPTS:] - late[:-SCRIPTS]) / SCRIPTS
    detail = f"{quarters} MiB by quarters, {growth:+.3f} MiB a round,"
    common.check(f"{name} memory over {len(megabytes)} rounds", growth < most_growth, detail)


def run() -> None:
    common.heading(f"The viewer, with and without validation, and Python, for {SECONDS:.0f} s")
    # Synchronization validation keeps a growing history of its own, so memory is read without it.
    with ThreadPoolExecutor() as pool:
        in_python = pool.submit(soak_python)
        (megabytes, _), (_, messages) = pool.map(soak, [{}, VALIDATION])
    check_level("the viewer's", megabytes, 0.5)
    check_level("Python's", in_python.result(), 0.01)
    common.check("validation is silent", not messages, "\n".join(messages[:5]))
