"""Writing a scene beside the window: reloading, the command line, and the keys for sizes."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from desktop import PROGRAM, UNDER_WINE
from PIL import Image
from test_window import CORNER, pause, saved, shows, shows_disc, sleeps, write


def scene(*balls, **options):
    return json.dumps({"version": 1, "style": "mask", **options, "balls": balls}, indent=1)


def disc(radius, **more):
    return {"position": [160, 120], "radius": radius, **more}


def shows_but_for_rounding(viewer, expected):
    """Balls that were moved or scaled in the window round otherwise than those read afresh."""
    return np.abs(viewer.pixels() - expected)[:-CORNER].max() <= 1


def run_printed_command(viewer, folder):
    """Presses C, and gives what it prints to a shell. Returns the line and its picture."""
    viewer.keys("c")
    viewer.until(lambda: " -o " in viewer.printed())
    line = next(line for line in viewer.printed().splitlines() if " -o " in line)
    viewer.stdout.truncate(0)
    viewer.stdout.seek(0)
    env = {**os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
    command = ["sh", "-c", line]
    if UNDER_WINE:
        env["WINEPATH"] = "Z:" + os.environ["METABALLS_WINDOWS"]
        command = ["wine", "cmd", "/c", write(folder, "line.bat", line).name]
    ran = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert ran.returncode == 0 and "no effect" not in ran.stderr, ran.stderr
    return line, np.asarray(Image.open(folder / line.split()[-1]).convert("RGB")).astype(int)


def test_a_saved_file_is_reloaded_and_a_broken_one_leaves_the_scene(view, tmp_path):
    window = {"view": [0, 0, 320, 240]}
    path = write(tmp_path, "scene.json", scene(disc(20), **window))
    viewer = view("scene.json")
    viewer.drag(1, (160, 120), (200, 120))
    viewer.until(lambda: shows_disc(viewer, 200, 120, 20))
    viewer.until(lambda: sleeps(viewer))

    write(tmp_path, "scene.tmp", scene(disc(40), **window)).rename(path)
    viewer.until(lambda: shows_disc(viewer, 200, 120, 40))

    def shows_fault():
        red, green, _ = viewer.pixels()[2, 2]
        return red > green + 50

    path.write_text(scene(disc(30, scale=[1, 0]), **window))
    viewer.until(shows_fault)
    assert 'scene.json: line 20: "scale" must be positive' in viewer.printed()
    viewer.keys("r")
    viewer.until(lambda: viewer.pixels()[120, 125, 1] > 127)
    assert shows_fault()

    path.write_text(scene(disc(30), view=[40, 0, 360, 240]))
    viewer.until(lambda: shows_disc(viewer, 120, 120, 30) and not shows_fault())


def test_keys_play_and_a_reload_keeps_their_time(view, tmp_path):
    keys = [
        {"time": 0, "position": [40, 120]},
        {"time": 4, "position": [280, 120], "ease": "linear"},
    ]
    options = {"view": [0, 0, 320, 240], "fps": 10}
    path = write(tmp_path, "scene.json", scene(disc(20, keys=keys), **options))
    viewer = view(path)
    viewer.until(lambda: "frame 0 of" not in viewer.title())
    pause(viewer)
    frame = int(viewer.title().split("frame ")[1].split()[0])
    assert " of 41 " in viewer.title()
    viewer.until(lambda: shows_disc(viewer, 40 + 6 * frame, 120, 20))
    path.write_text(scene(disc(30, keys=keys), **options))
    viewer.until(lambda: shows_disc(viewer, 40 + 6 * frame, 120, 30))
    line, pixels = run_printed_command(viewer, tmp_path)
    assert shows(viewer, pixels), line


def test_the_command_line_gives_a_sequence_the_steered_camera(view, tmp_path):
    names = [f"it's $HOME {frame}.csv" for frame in range(3)]
    for frame, name in enumerate(names):
        write(tmp_path, name, f"x,y,z,r\n0,0,0,1\n2,{frame},1,0.7\n")
    write(tmp_path, "a b.csv", "x,y,z,r\n0,2,0,0.5\n")
    viewer = view(*names, "--with", "a b.csv", "--style", "flat", "--color", "#ff0000")
    pause(viewer)
    viewer.drag(1, (200, 100), (150, 120))
    viewer.keys("d", "d", "e", "bracketright")
    line, pixels = run_printed_command(viewer, tmp_path)
    assert "--radius-scale 1.189 " in line and "--reach 2.784 " in line and ".json" not in line
    assert len(np.unique(pixels.reshape(-1, 3), axis=0)) > 2
    viewer.until(lambda: shows_but_for_rounding(viewer, pixels))


def test_balls_that_have_moved_are_saved_for_the_command_line(view, tmp_path):
    viewer = view("--random", 5, "--style", "flat")
    viewer.until(lambda: not np.array_equal(viewer.pixels(), viewer.pixels()))
    pause(viewer)
    line, pixels = run_printed_command(viewer, tmp_path)
    assert line == "metaballs render metaballs-001.json -o metaballs-001.png"
    viewer.until(lambda: shows_but_for_rounding(viewer, pixels))


def test_gravity_and_saving_keep_shapes_and_groups(view, tmp_path):
    pill = disc(10, box=[30, 0], rotation=30, group="pill")
    viewer = view(
        write(tmp_path, "scene.json", scene(pill, disc(5), groups={"pill": {"style": "flat"}}))
    )
    viewer.keys("g", "g", "k", "shift+k", "shift+k", "shift+d")
    kept = json.loads(saved(viewer, "w", tmp_path / "metaballs-001.json").read_text())
    ball = kept["balls"][0]
    assert (ball["box"], ball["rotation"], ball["group"]) == ([30, 0], 30, "pill")
    assert ball["radius"] == pytest.approx(9.17)
    assert kept["groups"]["pill"]["style"] == "flat"
    assert kept["kernel"] == "sprite"
