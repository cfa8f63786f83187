"""Liquid motion from the command line: files, options, obstacles and presets."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from results import block, columns, table
from results import dumped as dumped_rows

PRESETS = sorted((Path(__file__).parents[2] / "presets").glob("*.json"))
WATER = {"position": [0.5, 0.5], "radius": 0.5, "repeat": [10, 10]}


def scene(metaballs, *balls, **options):
    tank = {"version": 1, "motion": "liquid", "bounds": [0, 0, 30, 20], "gravity": [0, -100]}
    return metaballs.write("tank.json", json.dumps({**tank, **options, "balls": balls}))


def dumped(metaballs, *arguments):
    metaballs("dump", *arguments, "-o", "state.json")
    return json.loads((metaballs.folder / "state.json").read_text())


def positions(state, group=None):
    return np.array([b["position"] for b in state["balls"] if group in (None, b.get("group"))])


def test_a_flat_particle_file_breaks_like_a_dam(metaballs):
    rows = [f"{0.02 * x + 0.01},0,{0.02 * z + 0.01}" for x in range(10) for z in range(20)]
    name = metaballs.write("dam.csv", "\n".join(["x,y,z", *rows]))
    options = ["--motion", "liquid", "--gravity", "0,-9.81", "--bounds", "0,0,1,0.6"]
    x, y, z = positions(dumped(metaballs, name, *options, "--start", 15)).T
    assert 0.9 < (x.max() + 0.01) / 0.2 / 2.89 < 1.25  # as measured at t * sqrt(2g / a) = 2.48
    assert not y.any()
    assert z.min() == pytest.approx(0.01, abs=1e-4)


def test_a_keyed_obstacle_pushes_the_liquid_alike_whole_and_in_parts(metaballs):
    keys = [{"time": 0, "position": [12, 10]}, {"time": 0.2, "position": [7, 10]}]
    paddle = {"position": [12, 10], "radius": 0.1, "box": [0, 12], "fixed": True, "keys": keys}
    name = scene(metaballs, WATER, paddle)
    metaballs("dump", name, "-o", "whole_%02d.csv")
    metaballs("dump", name, "--start", 12, "-o", "part.csv")
    files = metaballs.files()
    assert files["part.csv"] == files["whole_12.csv"]
    x = np.loadtxt(metaballs.folder / "part.csv", delimiter=",", skiprows=1)[:, 0]
    assert x[-1] == 7
    assert x[:-1].max() < 6.6


def test_densities_and_obstacles_act_and_are_saved(metaballs):
    oil = {**WATER, "repeat": [18, 10], "group": "oil"}
    water = {**oil, "position": [0.5, 10.5], "group": "water"}
    rock = {"position": [5, 25], "radius": 2, "fixed": True, "group": "rock"}
    groups = {"oil": {"density": 0.5}}
    name = scene(metaballs, oil, water, rock, bounds=[0, 0, 18, 30], groups=groups)
    state = dumped(metaballs, name, "--radius", 0.5, "--fps", 1, "--start", 6)
    assert positions(state, "oil")[:, 1].mean() > positions(state, "water")[:, 1].mean() + 3
    assert state["groups"]["oil"]["density"] == 0.5
    assert state["motion"] == "liquid"
    assert {key: state["balls"][-1][key] for key in rock} == rock


def test_a_jet_throws_the_liquid_up(metaballs):
    name = scene(metaballs, {**WATER, "repeat": [30, 5]})
    still, driven = (
        positions(dumped(metaballs, name, "--start", 30, *jet))[:, 1].max()
        for jet in ([], ["--jet", "15,3,3,0,50"])
    )
    assert still < 5 < 10 < driven


@pytest.mark.parametrize("path", PRESETS, ids=lambda path: path.stem)
def test_a_preset_is_its_scene_file(metaballs, path):
    assert dumped(metaballs, "--preset", path.stem) == dumped(metaballs, path)


def test_a_scene_file_can_change_a_preset(metaballs):
    name = metaballs.write("mine.json", '{"version": 1, "preset": "fountain", "cohesion": 0.75}')
    assert dumped(metaballs, name) == dumped(metaballs, "--preset", "fountain", "--cohesion", 0.75)


@pytest.mark.parametrize(
    ("status", "balls", "options", "words"),
    [
        (1, [WATER, {"position": [20, 5], "radius": 1}], [], "share one radius"),
        (1, [WATER, {"position": [20, 5], "radius": 0.5, "box": [1, 0]}], [], "must be fixed"),
        (1, [WATER], ["--bounds", "0,0,9,9"], "hold 81 balls"),
        (1, [{**WATER, "repeat": [2, 0]}], [], "whole numbers"),
        (1, [{**WATER, "repeat": [1e9, 1e30]}], [], "limit"),
        (1, [{**WATER, "fixed": 1}], [], "true or false"),
        (2, [WATER], ["--viscosity", 1.5], "--viscosity"),
        (2, [WATER], ["--jet", "1,1,1,1,1,1"], "5 numbers for each jet"),
        (2, [WATER], ["--preset", "mercury"], "input can have none"),
    ],
)
def test_bad_liquids_get_one_line(metaballs, status, balls, options, words):
    name = scene(metaballs, *balls)
    assert words in metaballs.fails(status, "render", name, *options, "-o", "out.png")


def test_a_liquid_has_at_most_three_dimensions(metaballs):
    name = metaballs.write("many.json", "[[0, 0, 0, 0], [1, 1, 1, 1]]")
    line = metaballs.fails(2, "render", name, "--motion", "liquid", "-o", "out.png")
    assert "two or three dimensions" in line


def grey_speeds(rows, result):
    """The speeds that a map from black to white shows."""
    high = float(re.search(r"from 0 to ([\d.]+)", result.stderr)[1])
    return rows["red"] / 255 * high, high


@pytest.mark.parametrize("motion", ["liquid", "bounce"])
def test_colours_follow_the_speed_and_leave_the_motion_alone(metaballs, motion):
    name = metaballs.write("dam.csv", table("x,y", 100 * block(10, 2) + 0.7))
    tank = [name, "--motion", motion, "--gravity", "0,-100", "--bounds", "0,0,30,20"]
    by_speed = [*tank, "--color-by", "speed", "--color-map", "#000000,#ffffff"]
    result = metaballs("dump", *by_speed, "--frames", 21, "-o", "whole_%02d.csv")
    metaballs("dump", *by_speed, "--start", 20, "-o", "part.csv")
    assert metaballs.files()["part.csv"] == metaballs.files()["whole_20.csv"]
    rows = np.genfromtxt(metaballs.folder / "part.csv", delimiter=",", names=True)
    shown, high = grey_speeds(rows, result)
    assert high == 45  # of a fall from 9.8
    assert shown == pytest.approx(np.minimum(np.hypot(rows["vx"], rows["vy"]), high), abs=0.1)
    assert shown.max() > high / 2
    metaballs("dump", *by_speed, "-o", "saved.json")
    assert np.array_equal(dumped_rows(metaballs, "saved.json", "--start", 20), rows)
    plain = dumped_rows(metaballs, *tank, "--start", 20)
    assert np.array_equal(columns(plain, "x", "y"), columns(rows, "x", "y"))


def test_a_part_of_the_velocity_follows_under_the_files_name_and_axes(metaballs):
    name = metaballs.write("a.csv", "x,y,z,r,Vel:0,Vel:1,Vel:2\n0,0,8,1,1,0,0\n")
    post = metaballs.write("post.csv", "x,y,z,r,color\n3,0,8,1,#ff0000\n")
    falls = [name, "--with", post, "--gravity", "0,0,-4", "--bounds", "0,0,0,9,0,9"]
    by_part = ["--slice", "z,x", "--color-by", "Vel:2", "--color-map", "#000000,#ffffff"]
    rows = dumped_rows(metaballs, *falls, *by_part, "--start", 60)
    assert columns(rows, "red", "green").tolist() == [[64, 64], [255, 0]]  # -4, from -8 to 8


def test_colours_follow_the_speed_in_a_loop(metaballs):
    loop = ["--loop", "--color-by", "speed", "--color-map", "#000000,#ffffff", "--start", 40]
    result = metaballs("dump", *loop)
    rows = dumped_rows(metaballs, *loop)
    shown, high = grey_speeds(rows, result)
    speeds = np.minimum(np.hypot(rows["vx"], rows["vy"]), high)
    assert shown == pytest.approx(speeds, abs=high / 255)


def test_dump_refuses_a_liquid_that_does_not_fit(metaballs):
    assert "hold 81" in metaballs.fails(1, "dump", scene(metaballs, WATER), "--bounds", "0,0,9,9")


def test_obstacles_keep_their_colour_and_read_back_from_a_table(metaballs):
    bar = {"position": [12, 2], "radius": 0.3, "box": [0, 2], "fixed": True, "color": "#ff0000"}
    name = metaballs.write("a.json", json.dumps({"version": 1, "balls": [WATER, bar]}))
    tank = ["--motion", "liquid", "--gravity", "0,-100", "--bounds", "0,0,30,20"]
    metaballs("dump", name, "-o", "a.csv")
    by_speed = [*tank, "--color-by", "speed", "--start", 9]
    rows = dumped_rows(metaballs, "a.csv", *by_speed)
    assert np.array_equal(rows, dumped_rows(metaballs, name, *by_speed))
    assert columns(rows, "x", "y", "red", "green", "fixed")[-1].tolist() == [12, 2, 255, 0, 1]
    assert rows["fixed"].sum() == 1
