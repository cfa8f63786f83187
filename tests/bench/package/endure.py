"""Uses the package for so many seconds, and prints its memory after each round, in MiB."""

import gc
import json
import resource
import sys
import time
from contextlib import suppress
from pathlib import Path

import metaballs
import numpy as np

SIZE = (64, 48)
random = np.random.default_rng()


def use_scenes() -> None:
    for dims in 2, 3:
        points = random.uniform(0, 6, (random.integers(150, 300), dims))
        scene = metaballs.Scene(points, color_by=points[:, 0])
        scene.render(size=SIZE)
        scene.update(points + 0.1)
        scene.sample(points)
        with suppress(ValueError):
            scene.update(np.full_like(points, np.inf))
        result = scene.mesh().vertices if dims == 3 else scene.contours(size=SIZE)[0]
        del scene
        result.sum()
    liquid = metaballs.Scene(preset="dam-break", style="flat")
    for frame in range(3):
        liquid.render(start=frame, size=SIZE)


def resident_megabytes() -> float:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * resource.getpagesize() / 2**20


megabytes, end = [], time.monotonic() + float(sys.argv[1])
while time.monotonic() < end:
    use_scenes()
    gc.collect()
    megabytes.append(resident_megabytes())
print(json.dumps(megabytes))
