"""Shapes in scene files and tables: reading, writing, and what is refused."""

import json
from pathlib import Path

import numpy as np
import pytest
from results import columns, dumped, picture, scene_file

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
BALL = {"position": [0, 0], "radius": 1}


def random_shapes(dims, count=6):
    rng = np.random.default_rng(dims)
    balls = [
        {"position": rng.uniform(-3, 3, dims).tolist(), "radius": rng.uniform(0.3, 0.8)}
        for _ in range(count)
    ]
    for index, ball in enumerate(balls[1:]):
        if index % 2:
            ball["to"] = rng.uniform(-3, 3, dims).tolist()
            continue
        ball["box"] = rng.uniform(0, 1, dims).tolist()
        ball["scale"] = rng.uniform(0.5, 2, dims).tolist()
        ball["rotation"] = rng.normal(size=4).tolist() if dims == 3 else rng.uniform(-400, 400)
    return balls


def x_axes(rows):
    """Where each row's rotation takes x."""
    w, x, y, z = columns(rows, "rotation_w", "rotation_x", "rotation_y", "rotation_z").T
    return np.column_stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)])


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("name", ["dump.csv", "dump.json"])
def test_a_dump_reads_back(metaballs, dims, name):
    balls = random_shapes(dims)
    for ball, group in zip(balls[1:], ['=1+1,"x"', "007", "7", "NA", "wäßrig\nmore"], strict=True):
        ball["group"] = group
    scene = scene_file(metaballs, balls)
    metaballs("dump", scene, "-o", name)
    text = metaballs("dump", scene).stdout
    assert metaballs("dump", name).stdout == text
    assert '"\'=1+1,""x"""' in text


@pytest.mark.parametrize("end", [[3, 1, 1], [-3, 1, 1], [1, 1, -2], [0, 3, 5]])
def test_to_gives_the_capsule_between_two_points(metaballs, end):
    rows = dumped(metaballs, scene_file(metaballs, [{"position": [1, 1, 1], "to": end}]))
    centre, half = columns(rows, "x", "y", "z")[0], rows["box_x"][0] * x_axes(rows)[0]
    ends = np.array(sorted(np.round([centre - half, centre + half], 5).tolist()))
    assert ends == pytest.approx(np.array(sorted([[1, 1, 1], end])), abs=1e-5)


@pytest.mark.parametrize(
    "members", [{"to": [0, 0]}, {"box": [0, 0], "scale": [1, 1], "rotation": 0}]
)
def test_the_defaults_spelt_out_are_a_ball(metaballs, members):
    plain = metaballs("dump", scene_file(metaballs, [BALL])).stdout
    scene = scene_file(metaballs, [{**BALL, **members}], kernel="inverse-square")
    assert metaballs("dump", scene).stdout == plain


def test_a_table_gives_shapes_in_its_own_spelling(metaballs):
    sheet = metaballs.write("a.csv", "X;Y;Radius;Box X;Scale Y;Rotation (deg)\n0;0;1;2,5;3;90\n")
    rows = dumped(metaballs, sheet)
    assert columns(rows, "box_x", "box_y", "scale_x", "scale_y").tolist() == [[2.5, 0, 1, 3]]
    assert x_axes(rows)[0] == pytest.approx([0, 1, 0], abs=1e-6)


def test_a_particle_files_other_columns_stay_attributes(metaballs):
    plain = metaballs("dump", metaballs.write("a.csv", "x,y,r\n0,0,1\n")).stdout
    other = metaballs.write("b.csv", "x,y,r,rotation,scale,scale_0,group\n0,0,1,left,-1,-2,7\n")
    assert metaballs("dump", other).stdout == plain


@pytest.mark.parametrize("axes", ["x,z", "z,y", "y,x"])
def test_a_slice_turns_shapes_with_its_axes(metaballs, axes):
    """The same capsules, with their ends' coordinates written in the slice's order."""
    ends = np.random.default_rng(1).uniform(-1, 1, (4, 2, 3))
    order = ["xyz".index(axis) for axis in axes.split(",")]
    order.append(3 - sum(order))
    pictures = []
    for points, cut in (ends, axes), (ends[..., order], "x,y"):
        balls = [{"position": a, "to": b, "radius": 0.3} for a, b in points.tolist()]
        options = ["--slice", cut, "--through", 0.1, "--view", "-2,-2,2,2", "--size", "48x48"]
        metaballs("render", scene_file(metaballs, balls), *options, "-o", "a.npy")
        pictures.append(np.load(metaballs.folder / "a.npy"))
    assert pictures[0].max() > 1
    assert pictures[0] == pytest.approx(pictures[1], abs=0.005)


def test_the_default_view_holds_a_long_shape(metaballs):
    scene = scene_file(metaballs, [BALL, {**BALL, "to": [20, 9]}], style="mask", size=[96, 64])
    metaballs("render", scene, "-o", "a.png")
    inside = picture(metaballs.folder / "a.png")[..., 0] > 0
    assert inside.any(axis=0).mean() > 0.7
    assert not (inside[[0, -1]].any() or inside[:, [0, -1]].any())


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"scale": [1, 0]}, '"scale" must be positive'),
        ({"scale": [-1, 1]}, '"scale" must be positive'),
        ({"scale": 2}, '"scale" must be an array of 2 numbers'),
        ({"box": [1, -1]}, '"box" cannot be negative'),
        ({"box": [1, 1, 1]}, '"box" must be an array of 2 numbers'),
        ({"box": [1e30, 1]}, '"box" is too large'),
        ({"rotation": [0, 0, 0, 0]}, '"rotation" is a zero quaternion'),
        ({"rotation": [0, 0, 90]}, "degrees or a quaternion"),
        ({"box": [1, 0], "to": [1, 1]}, '"to" makes a capsule'),
        ({"to": [1, 1], "keys": [{"time": 0, "rotation": 3}]}, '"to" makes a capsule'),
        ({"keys": [{"time": 1}, {"time": 0.5}]}, "out of order"),
        ({"keys": [{"time": 1}, {"time": 1}]}, "out of order"),
        ({"keys": [{"radius": 1}]}, 'needs a "time"'),
        ({"keys": [{"time": 0, "radius": -1}]}, '"radius" cannot be negative'),
        ({"keys": [{"time": 0, "scale": [0, 1]}]}, '"scale" must be positive'),
        ({"keys": [{"time": 0, "color": "red"}]}, "#rrggbb"),
        ({"keys": [{"time": 0, "ease": "bounce"}]}, '"smooth", "linear" or "spline"'),
        ({"keys": [{"time": 0, "velocity": [1, 0]}]}, 'unknown key "velocity"'),
        ({"keys": [3]}, "must be an object"),
        ({"keys": {"time": 0}}, "must be an array"),
        ({"group": ["a"]}, '"group" must be a name'),
        ({"box": [1, 0]}, "shapes need a kernel with a reach"),
    ],
)
def test_a_bad_ball_gets_its_line_and_cause(metaballs, members, cause):
    lines = [json.dumps(ball) for ball in (BALL, {**BALL, **members}, BALL)]
    text = '{"version": 1, "kernel": "inverse-square", "balls": [\n' + ",\n".join(lines) + "]}"
    message = metaballs.fails(1, "render", metaballs.write("bad.json", text), "-o", "a.png")
    assert "bad.json: line 3: " in message and cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y,scale_x\n0,0,1\n0,0,0\n", "line 3: scale_x: 0 must be positive"),
        ("x,y,box_x,qw,qx,qy,qz\n0,0,1,1,0,0,0\n0,0,1,0,0,0,0\n", "line 3: the rotation is a zero"),
        ("x,y,box_x,qx,qy,qz\n0,0,1,1,0,0\n", "line 1: qz is part of a quaternion"),
        ("x1,x2,x3,x4,box_x\n0,0,0,0,1\n", "line 1: shapes need two or three dimensions"),
    ],
)
def test_a_bad_row_gets_its_line_and_cause(metaballs, text, cause):
    assert f"bad.csv: {cause}" in metaballs.fails(1, "dump", metaballs.write("bad.csv", text))


def pieces_along(row):
    return int((np.diff(row.astype(int), prepend=0) == 1).sum())


def test_the_examples_show_what_they_say(metaballs):
    def mask(name, frame):
        options = ["--start", frame, "--fps", 10, "--style", "mask", "--size", "96x48"]
        metaballs("render", EXAMPLES / name, *options, "-o", "a.png")
        return picture(metaballs.folder / "a.png")[..., 0] > 127

    assert [pieces_along(mask("button.json", frame)[24]) for frame in (0, 17, 30)] == [1, 2, 1]
    assert (mask("spinner.json", 0) != mask("spinner.json", 12)).any()
    creature = dumped(metaballs, EXAMPLES / "creature.json")
    assert (columns(creature, "red", "green", "blue").max(axis=1) < 16).sum() == 2


def test_a_long_rod_keeps_the_cell_that_suits_it(metaballs):
    metaballs.write("rod.csv", "x,y,z,radius,box_x\n0,0,0,1,4000\n")
    assert "cell 0.5, from the radii" in metaballs("mesh", "rod.csv", "-o", "rod.stl").stderr
