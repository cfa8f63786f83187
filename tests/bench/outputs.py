"""Whole-process times of `render`: a first PNG, SVG, numbered frames, videos and posters."""

import random
import statistics
import struct
from pathlib import Path

import common
import numpy as np
from PIL import Image

FRAMES = 60


def generated(count: int) -> list[str | int]:
    return ["render", "--random", count, "--seed", random.getrandbits(32)]


def first_picture(folder: Path) -> None:
    path = folder / "first.png"
    for cold in True, False:
        times = [
            common.metaballs(*generated(1000), "-o", path, cold=cold).seconds for _ in range(3)
        ]
        name = f"1,000 balls to a 1280x720 PNG, shader cache {'off' if cold else 'on'}"
        common.at_most(name, statistics.median(times), 1, "s")


def outlines(folder: Path) -> None:
    svg, drawn, wanted = folder / "a.svg", folder / "drawn.png", folder / "wanted.png"
    for count in 10, 1000, 100_000:
        scene = [*generated(count), "--style", "mask"]
        seconds = common.metaballs(*scene, "-o", svg).seconds
        common.metaballs(*scene, "-o", wanted)
        common.run_command(["rsvg-convert", svg, "-o", drawn])
        ours, theirs = (np.array(Image.open(path).convert("L"), int) for path in (wanted, drawn))
        detail = f"{seconds:9.3g} s, {svg.stat().st_size / 1000:.0f} kB,"
        common.check(f"SVG of {count:,} balls", (abs(ours - theirs) > 128).mean() < 0.002, detail)


def count_frames(path: Path) -> int:
    if "%" in path.name:
        return len(list(path.parent.glob("frame_*.png")))
    entries = ["-count_packets", "-show_entries", "stream=nb_read_packets", "-of", "csv=p=0"]
    return int(common.run_command(["ffprobe", "-v", "error", *entries, path]).stdout)


def sequences(folder: Path) -> None:
    for count in 36, 100_000:
        scene = [*generated(count), "--frames", FRAMES, "--fps", 50]
        drawing = common.frame_report(*scene[1:], "--frames", 10)["frame_ms"]
        common.note(f"1280x720, {count:,} balls: drawing alone", f"{drawing:9.3g} ms a frame")
        for name in "frame_%04d.png", "a.mp4", "a.webm", "a.gif":
            result = common.metaballs(*scene, "-o", folder / name)
            detail = f"{1000 * result.seconds / FRAMES:9.3g} ms a frame,"
            common.check(
                f"  {FRAMES} frames to {name}", count_frames(folder / name) == FRAMES, detail
            )


def posters(folder: Path) -> None:
    path = folder / "poster.png"
    for count, side in (1000, 4096), (1000, 16384), (1_000_000, 16384):
        result = common.metaballs(*generated(count), "--size", f"{side}x{side}", "-o", path)
        with path.open("rb") as file:
            whole = struct.unpack(">16xII", file.read(24)) == (side, side)
        common.check(
            f"Poster of {count:,} balls, {side} a side", whole, f"{result.seconds:9.3g} s,"
        )
        common.at_most("  its peak memory", result.peak_bytes / 2**20, 1024, "MiB")


def run() -> None:
    common.heading("Outputs, as whole processes")
    with common.scratch() as folder:
        first_picture(folder)
        outlines(folder)
        sequences(folder)
        posters(folder)
