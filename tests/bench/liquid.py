"""A liquid's frames beside LÖVE's sprites, its growth, and the largest at 60 a second."""

import json
from pathlib import Path

import common
import pictures

FRAME_MS = 1000 / 60


def write_tank(path: Path, block: list[int], room: list[float], **options: object) -> Path:
    """A block of balls of radius 3.2 in a corner."""
    ball = {"position": [3.2] * len(block), "radius": 3.2, "repeat": block}
    scene = {"version": 1, "motion": "liquid", "surface": "blobs", "style": "flat", **options}
    path.write_text(json.dumps({**scene, "bounds": [0] * len(room) + room, "balls": [ball]}))
    return path


def against_love(folder: Path) -> None:
    room = [pictures.WIDTH, pictures.HEIGHT]
    options = {"gravity": [0, -1700], "size": room, "view": [0, 0, *room]}
    tank = write_tank(folder / "tank.json", [100, 100], room, **options)
    peer_scene = pictures.write_scene(folder / "peer.csv", pictures.uniform_centres(10_000), 3.6)
    ours, peer = [], []
    for _ in range(2):
        ours.append(common.frame_report(tank, "--frames", 300)["frame_ms"])
        peer.append(pictures.love_ms(peer_scene, "sprites", 21))
    common.faster("10,000 stepped and drawn, against sprites alone", min(ours), min(peer), 1.3)


def step_ms(folder: Path, dims: int, side: int, gravity: float) -> float:
    """A dam break in a tank three times as long. Without gravity, a frame is three inner steps."""
    room = [6.4 * side * factor for factor in (3, 1.7, 1)[:dims]]
    options = {"gravity": [0, -gravity * room[1]], "size": [16, 16]}
    if dims == 3:  # it looks away, since only the step counts
        options |= {"camera": [0, 0, -1000], "look-at": [0, 0, -2000]}
    tank = write_tank(folder / "step.json", [side] * dims, room, **options)
    return common.frame_report(tank, "--frames", 40)["passes"]["liquid"]


def largest_in_real_time(folder: Path, dims: int) -> int:
    """The tank is as high as one of 1080 pixels under a gravity of 1700."""
    side, fitting = 8, 0
    while step_ms(folder, dims, side, 1700 / 1080) <= FRAME_MS:
        fitting, side = side**dims, round(side * 1.3 ** (1 / dims))
    return fitting


def run() -> None:
    common.heading("A liquid")
    with common.scratch() as folder:
        against_love(folder)
        for dims, few, many in ((2, 100, 316), (3, 22, 47)):
            growth = step_ms(folder, dims, many, 0) / step_ms(folder, dims, few, 0)
            common.at_most(f"{dims}D: an inner step of 100,000 over 10,000", growth, 12)
            count = largest_in_real_time(folder, dims)
            common.note(f"{dims}D: the most balls stepped 60 times a second", f"{count:,}")
