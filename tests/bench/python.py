"""Meshing from Python, arrays to arrays, beside pysplashsurf in the same process."""

import json
from pathlib import Path

import common
from meshes import write_pool

PYTHON = common.ROOT / "build" / "venv" / "bin" / "python"
PROBE = Path(__file__).parent / "package" / "probe.py"


def run() -> None:
    common.heading("Meshes from Python, with normals")
    with common.scratch() as folder:
        source = folder / "pool.xyz"
        for across, repeats, target in (11, 21, 2), (160, 3, 3):
            count = write_pool(source, across)
            found = json.loads(common.run_command([PYTHON, PROBE, source, repeats]).stdout)
            name = f"a pool of {count:,}, beside pysplashsurf"
            common.faster(name, 1e3 * found["ours"], 1e3 * found["theirs"], target)
            share = found["volumes"] - 1
            common.check("  of the peer's volume", abs(share) < 0.015, f"{share:+.3%}")
        for name, seconds in found["added"].items():
            common.at_most(f"what Scene.{name} adds to its C calls", 1e3 * seconds, 0.2, "ms")
