"""Keys: their values between times, the frames that they give, and the view that holds them."""

import numpy as np
import pytest
from results import columns, dumped, picture, scene_file

SMALL = {"size": [64, 48], "style": "mask"}


def keyed(*keys, **members):
    return {"position": [0, 0], "radius": 1, "keys": keys, **members}


def track(name, values, ease="smooth", times=None):
    times = range(len(values)) if times is None else times
    return [{"time": t, name: value, "ease": ease} for t, value in zip(times, values, strict=True)]


def all_frames(metaballs, balls, *arguments, **options):
    """The dump of each frame: frames x balls."""
    metaballs("dump", scene_file(metaballs, balls, **options), *arguments, "-o", "f%04d.csv")
    paths = sorted(metaballs.folder.glob("f0*.csv"))
    frames = [np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True)) for path in paths]
    for path in paths:
        path.unlink()
    return np.stack(frames)


def degrees(rows):
    return np.degrees(2 * np.arctan2(rows["rotation_z"], rows["rotation_w"])) % 360


def test_each_property_moves_between_its_own_keys_and_holds_beyond(metaballs):
    keys = [
        {"time": 0.5, "position": [1, 0], "color": "#ff0000"},
        {"time": 1, "radius": 2, "weight": 0},
        {"time": 1.5, "position": [5, 0], "color": "#0000ff"},
        {"time": 2, "radius": 4, "weight": -2, "ease": "linear"},
        {"time": 2.5},
    ]
    rows = all_frames(metaballs, [keyed(*keys)], fps=4)[:, 0]
    time = np.arange(11) / 4
    share = np.clip(time - 0.5, 0, 1)
    assert rows["x"] == pytest.approx(1 + 4 * (3 * share**2 - 2 * share**3))
    assert rows["radius"] == pytest.approx(np.interp(time, [1, 2], [2, 4]))
    assert rows["weight"] == pytest.approx(np.interp(time, [1, 2], [0, -2]))
    colors = columns(rows, "red", "green", "blue")[[0, 4, 10]]
    assert colors.tolist() == [[255, 0, 0], [188, 0, 188], [0, 0, 255]]


def test_a_spline_is_catmull_rom_and_keeps_an_even_speed_over_uneven_times(metaballs):
    a, b, c, d = values = [0, 1, 5, 2]
    times = [0, 0.25, 2, 3]
    balls = [
        keyed(*track("weight", values, "spline")),
        keyed(*track("weight", [2 * t for t in times], "spline", times)),
    ]
    rows = all_frames(metaballs, balls, fps=4)
    t = np.arange(5) / 4
    cubic = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    assert rows["weight"][4:9, 0] == pytest.approx(cubic)
    assert rows["weight"][:, 1] == pytest.approx(np.arange(13) / 2)


def test_a_loop_leaves_out_its_last_frame_and_joins_its_splines(metaballs):
    corners = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]]
    balls = [keyed(*track("position", corners, "spline"))]
    assert len(all_frames(metaballs, balls, "--loop", fps=3)) == 12
    rows = all_frames(metaballs, balls, "--loop", "--frames", 24, fps=3)[:, 0]
    assert rows[:12].tolist() == rows[12:].tolist()
    assert rows["y"][3:15] == pytest.approx(rows["x"][:12])


def test_overshoot_leaves_sizes_valid(metaballs):
    sizes = [9, 0.01, 0.01, 9]
    pairs = [[size, 1] for size in sizes]
    tracks = ("radius", sizes), ("box", pairs), ("scale", pairs)
    rows = all_frames(metaballs, [keyed(*track(*each, "spline")) for each in tracks], fps=4)
    assert rows["radius"].min() == rows["box_x"][:, 1].min() == 0
    assert 0 < rows["scale_x"].min() < 0.01


def test_degrees_spin_on_and_quaternions_take_the_short_way(metaballs):
    far = [np.cos(np.radians(135)), 0, 0, np.sin(np.radians(135))]
    turns = [0, 720], [[2, 0, 0, 0], far], [0, far]
    balls = [keyed(*track("rotation", turn, "linear"), box=[1, 0]) for turn in turns]
    angles = degrees(all_frames(metaballs, balls, fps=5))[1:-1]
    assert angles[:, 0] == pytest.approx([144, 288, 72, 216], abs=1e-3)
    assert angles[:, 1] == pytest.approx([342, 324, 306, 288], abs=1e-3)
    assert angles[:, 2] == pytest.approx(angles[:, 1])


def test_a_capsules_ends_move_apart(metaballs):
    balls = [keyed(*track(end, [[2, 0], [6, 0]]), to=[-2, 0]) for end in ("to", "position")]
    rows = all_frames(metaballs, balls, fps=2)
    assert rows["x"].T.tolist() == [[1, 2, 3], [0, 1, 2]]
    assert rows["box_x"].T.tolist() == [[1, 2, 3], [2, 3, 4]]


def test_options_rule_over_keys_and_the_length_stays(metaballs):
    balls = [keyed({"time": 0, "radius": 1, "color": "#000000"}, {"time": 1, "radius": 2})]
    rows = all_frames(metaballs, balls, "--radius", 3, "--color", "#102030", fps=2)[:, 0]
    assert columns(rows, "radius", "blue").tolist() == [[3, 48]] * 3
    rows = all_frames(metaballs, balls, "--radius-scale", 2, fps=2)[:, 0]
    assert rows["radius"].tolist() == [2, 3, 4]


MIXED = [
    keyed(*track("position", [[0, 0], [9, 3], [0, 0]], "linear"), velocity=[5, 5]),
    {"position": [0, 2], "radius": 1, "velocity": [1, 0]},
    keyed(*track("radius", [0.5, 1, 2], "linear"), velocity=[0, 1]),
]
WALLS = {"bounds": [-4, -4, 4, 4], "fps": 4}


def test_keys_and_velocities_move_balls_side_by_side(metaballs):
    rows = all_frames(metaballs, MIXED, "--loop", "--frames", 16, **WALLS)
    time = np.arange(16) % 8 / 4
    assert rows["x"][:, 0] == pytest.approx(9 - 9 * np.abs(time - 1))
    assert rows["x"][:, 1] == pytest.approx(time)
    assert rows["y"][:, 2] == pytest.approx(time)
    assert rows["radius"][:, 2] == pytest.approx(np.interp(time, [0, 1, 2], [0.5, 1, 2]))


@pytest.mark.parametrize("moving", [False, True])
def test_a_dump_goes_on_from_its_frame(metaballs, moving):
    scene = (
        scene_file(metaballs, MIXED, **WALLS) if moving else scene_file(metaballs, MIXED[:1], fps=4)
    )
    metaballs("dump", scene, "--start", 2, "-o", "later.json")
    assert metaballs("dump", "later.json").stdout == metaballs("dump", scene, "--start", 2).stdout
    went_on = dumped(metaballs, "later.json", "--start", 3 if moving else 5)
    assert went_on.tolist() == dumped(metaballs, scene, "--start", 5).tolist()


@pytest.mark.parametrize(("balls", "options"), [(MIXED[:1], {"fps": 4}), (MIXED, WALLS)])
def test_a_part_has_the_bytes_of_the_whole_run(metaballs, balls, options):
    scene = scene_file(metaballs, balls, size=[64, 48], **options)
    metaballs("render", scene, "-o", "whole%d.png")
    metaballs("render", scene, "--start", 5, "-o", "part%d.png")
    files = metaballs.files()
    assert len(files) == 1 + 9 + 4
    assert all(files[f"part{k}.png"] == files[f"whole{k}.png"] for k in range(5, 9))
    assert files["part5.png"] != files["part6.png"]


@pytest.mark.parametrize("depth", [[], [0]])
def test_the_default_view_holds_every_frame(metaballs, depth):
    places = [[0, 0], [9, 0], [9, 9], [0, 9]]
    balls = [
        keyed(*track("position", [p + depth for p in places], "spline"), position=[0, 0, *depth]),
        keyed(*track("radius", [0, 4, 0], times=[1, 1.25, 1.5]), position=[-3, 0, *depth]),
    ]
    metaballs("render", scene_file(metaballs, balls, fps=4, **SMALL), "-o", "f%d.png")
    swept = np.max([picture(path)[..., 0] for path in metaballs.folder.glob("*.png")], axis=0) > 0
    assert not (swept[[0, -1]].any() or swept[:, [0, -1]].any())
    assert swept.any(axis=1).mean() > 0.8


def test_samples_and_meshes_follow_the_keys(metaballs):
    ball = keyed(*track("radius", [0, 2], "linear"), position=[0, 0, 0])
    scene = scene_file(metaballs, [ball], fps=2)
    at = metaballs.write("at.csv", "x,y,z\n1,0,0\n")
    value = metaballs("sample", scene, "--at", at, "--start", 1).stdout
    assert float(value) == pytest.approx(1, abs=0.001)
    notes = metaballs("mesh", scene, "-o", "m%d.ply").stderr
    volumes = [
        float(line.split("volume ")[1].split(",")[0])
        for line in notes.split("\n")
        if "volume" in line
    ]
    assert volumes == pytest.approx([4 / 3 * np.pi, 32 / 3 * np.pi], rel=0.02)


def test_keys_of_an_added_file_move_through_a_sequence(metaballs):
    frames = [metaballs.write(f"p{k}.csv", f"x,y,r\n0,{k},1\n") for k in range(3)]
    paddle = scene_file(metaballs, [keyed(*track("position", [[0, 0], [8, 0]], "linear"))])
    rows = dumped(metaballs, *frames, "--with", paddle, "--fps", 4, "--start", 2)
    assert columns(rows, "x", "y").tolist() == [[0, 2], [4, 0]]
