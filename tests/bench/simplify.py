"""--triangles down to a twentieth, beside Blender's Decimate."""

import json
import re
from pathlib import Path

import common
import numpy as np
from meshes import mesh, random, read_mesh, triangles, write_cloud

FIELD = ["--like", "blender"]
THRESHOLD = 0.6


def mean_miss(source: Path, corners: np.ndarray) -> float:
    """How far F is from the threshold, at points spread evenly over the triangles."""
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
    chosen = corners[random.choice(len(corners), 100_000, p=areas / areas.sum())]
    points = source.with_name("points.npy")
    np.save(points, np.einsum("ij,ijk->ik", random.dirichlet([1, 1, 1], len(chosen)), chosen))
    values = common.metaballs("sample", source, *FIELD, "--at", points).stdout.split()
    return float(np.abs(np.array(values, float) - THRESHOLD).mean())


def decimate(source: Path, result: Path) -> float:
    script = Path(__file__).parent / "blender" / "decimate.py"
    start = ["blender", "--background", "--python-exit-code", 1, "--python", script, "--"]
    printed = common.run_command([*start, source, 1 / 20, result]).stdout
    return json.loads(re.search("FOUND (.*)", printed)[1])["seconds"]


def run() -> None:
    common.heading("Simplifying a cloud of 300 to a twentieth")
    with common.scratch() as folder:
        source = write_cloud(folder / "cloud.csv", 300)
        words = [source, *FIELD, "--cell", 0.1, "-o"]
        whole = mesh(*words, folder / "whole.ply")
        peer_seconds = decimate(folder / "whole.ply", folder / "peer.npy")
        few = mesh(*words, folder / "few.ply", "--triangles", triangles(whole) // 20)
        name = f"{triangles(whole):,} triangles: our whole process, beside Decimate alone"
        common.faster(name, few.seconds, peer_seconds, 3, "s")
        ours = read_mesh(folder / "few.ply")
        common.check("  closed", ours.is_closed())
        our_miss = mean_miss(source, ours.positions[ours.triangles].astype(float))
        peer_miss = mean_miss(source, np.load(folder / "peer.npy"))
        common.at_most("  mean error of F, over Decimate's", our_miss / peer_miss, 1)
