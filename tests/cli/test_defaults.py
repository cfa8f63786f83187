"""What the program chooses when no option does: radius, cell, camera and frame rate."""

import json
import re

import numpy as np
import pytest
from PIL import Image
from results import block, dumped, picture, table

SIZE = ["--size", "160x90"]


def span(path):
    """The larger share of the width or the height that a mask covers. It must not be cut off."""
    shown = picture(path)[..., 0] > 0
    assert not (shown[[0, -1]].any() or shown[:, [0, -1]].any())
    return max(
        (np.ptp(np.flatnonzero(shown.any(axis))) + 1) / shown.shape[1 - axis] for axis in (0, 1)
    )


def shapes():
    random = np.random.default_rng(3)
    along = np.linspace(0, 1, 40)[:, None]
    wedge = block(9)[block(9).sum(axis=1) < 0.08]
    return {
        "ball": ("x,y,z,r", [[3, 4, 5, 2]], ["--dims", 3]),
        "moving": ("x,y,z,vx,vy,vz", np.c_[wedge, random.normal(size=wedge.shape)], []),
        "rod": ("x,y,z", along * [1, -0.6, 0.8], ["--up", "z", "--fov", 70]),
        "sizes": ("x,y,z,r", [[0, 0, 0, 5], [9, 1, 0, 0.5], [1, 7, 3, 0.5]], []),
        "faint": ("x,y,z,r,weight", [[0, 0, 0, 1, 1], [1, 1, 1, 1, 1], [7, 5, 3, 1, 0.1]], []),
        "carved": (
            "x,y,z,r,weight",
            [[0, 0, 0, 1, 1], [0, 6, 1, 1, 1], [0, 6, 1, 1.1, -1]],
            ["--dims", 3],
        ),
        "endless": ("x,y,z", block(4), ["--kernel", "inverse-square", "--radius", 0.002]),
        "povray": ("x,y,z,r", [[0, 0, 0, 1], [3, 1, 1, 1]], ["--like", "povray"]),
    }


@pytest.mark.parametrize("name", shapes())
def test_the_default_camera_comes_close(metaballs, tmp_path, name):
    header, rows, options = shapes()[name]
    scene = [metaballs.write("a.csv", table(header, rows)), *options, *SIZE, "--style", "mask"]
    metaballs("render", *scene, "-o", "a.png")
    assert span(tmp_path / "a.png") >= 0.8


@pytest.mark.parametrize("turns", [[], ["--turntable"]])
@pytest.mark.parametrize("frames", [1, 7])
def test_one_camera_suits_all_frames(metaballs, tmp_path, turns, frames):
    names = [
        metaballs.write(
            f"in{i}.csv", table("x,y,z", block(4) * [1, 1 + i / 4, 1] + [i / 200, 0, 0])
        )
        for i in range(frames)
    ]
    metaballs("render", *names, *turns, *SIZE, "--style", "mask", "--frames", 7, "-o", "%d.png")
    assert max(span(tmp_path / f"{i}.png") for i in range(7)) >= 0.8


def test_a_files_kind_gives_the_up_axis(metaballs):
    head = "Points:0,Points:1,Points:2,Idp,Rhop,Mk"
    metaballs.write("a.csv", table(head, np.c_[block(3), np.arange(27), np.ones((27, 2))]))
    for name, up in ("default", []), ("z", ["--up", "z"]), ("y", ["--up", "y"]):
        metaballs("render", "a.csv", *SIZE, *up, "-o", f"{name}.png")
    files = metaballs.files()
    assert files["default.png"] == files["z.png"] != files["y.png"]


def test_the_fullest_frame_gives_the_radius_and_the_cell(metaballs):
    counts = 0, 1, 40, 216
    names = [metaballs.write(f"e{n}.csv", table("x,y,z", block(6)[:n])) for n in counts]
    metaballs("mesh", *names, "-o", "whole%d.ply")
    metaballs("mesh", *names, "--start", 1, "-o", "part.ply")
    metaballs("mesh", names[-1], "-o", "alone.ply")
    files = metaballs.files()
    assert files["whole3.ply"] == files["alone.ply"] and files["whole1.ply"] == files["part.ply"]
    radius = dumped(metaballs, names[-1])["radius"][0]
    assert dumped(metaballs, *names[1:], "--start", 0)["radius"] == radius < 0.01


def test_the_cell_suits_the_frame_with_the_smallest_balls(metaballs):
    for name, radius in ("a.csv", 0.6), ("b.csv", 0.02):
        metaballs.write(name, table("x,y,z,r", np.c_[100 * block(3), np.full(27, radius)]))
    notes = metaballs("mesh", "a.csv", "b.csv", "--start", 1, "-o", "b.ply").stderr
    assert "27 pieces" in notes and float(re.search(r"cell ([\d.]+)", notes)[1]) <= 0.01


@pytest.mark.parametrize("command", ["render -o a.png", "mesh -o a.ply"])
def test_a_wide_array_is_ambiguous(metaballs, tmp_path, command):
    np.save(tmp_path / "a.npy", np.c_[block(3), np.zeros((27, 3))])
    message = metaballs.fails(1, *command.split(), "a.npy")
    assert "--columns" in message and "--slice" in message
    for settled in ["--columns", "x,y,z,vx,vy,vz"], ["--slice", "1,2,3"]:
        assert "empty" not in metaballs(*command.split(), "a.npy", *settled, *SIZE).stderr


def test_a_gif_plays_five_seconds(metaballs, tmp_path):
    assert metaballs("render", "--size", "32x18", "-o", "a.gif").stderr == ""
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (250, 20)


def test_a_small_scene_shows_its_farthest_ball(metaballs, tmp_path):
    balls = [{"position": [x, 0], "radius": 1} for x in (0, 1, 2, 3, 60)]
    metaballs.write("a.json", json.dumps({"version": 1, "balls": balls}))
    assert metaballs("render", "a.json", *SIZE, "--style", "mask", "-o", "a.png").stderr == ""
    assert picture(tmp_path / "a.png")[45, 150:, 0].any()


@pytest.mark.parametrize(
    "words", ["--dims 3", "a.csv", "a.csv --turntable", "a.csv --bounds 0,0,0,.1,.1,.1"]
)
@pytest.mark.parametrize("frame", [[], ["--start", 9]])
def test_a_saved_3d_scene_gives_the_same_picture(metaballs, tmp_path, words, frame):
    head = "Points:0,Points:1,Points:2,Idp,Rhop,Mk,Vel:0,Vel:1,Vel:2"
    metaballs.write("a.csv", table(head, np.c_[block(3), np.ones((27, 3)), block(3)[::-1] * 9]))
    metaballs("dump", *words.split(), *SIZE, "-o", "saved.json")
    metaballs("render", *words.split(), *SIZE, *frame, "-o", "direct.png")
    metaballs("render", "saved.json", *frame, "-o", "saved.png")
    assert metaballs.files()["saved.png"] == metaballs.files()["direct.png"]
