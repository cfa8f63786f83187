"""Which files a command writes, and that it never writes over an input."""

import json
import struct

import numpy as np
import pytest
from results import dumped

CLOUD = "x,y,z,r\n0,0,0,1\n1,2,6,1\n"
PLY = (
    "ply\nformat ascii 1.0\nelement vertex 1\n"
    "property float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n"
)
SMALL = ["--size", "32x18"]


@pytest.fixture
def folder(metaballs, tmp_path):
    (tmp_path / "sub").mkdir()
    for name in "a.csv", "b.csv", "sub/a.csv":
        metaballs.write(name, CLOUD)
    for name in "f_1.ply", "f_2.ply":
        metaballs.write(name, PLY)
    metaballs.write("view.json", json.dumps({"version": 1, "random": 3, "color": "#010203"}))
    np.save(tmp_path / "a.npy", np.eye(3))
    (tmp_path / "soft.csv").symlink_to("a.csv")
    (tmp_path / "hard.csv").hardlink_to(tmp_path / "a.csv")
    (tmp_path / "a.gif").symlink_to("a.csv")
    return tmp_path


@pytest.mark.parametrize(
    "words",
    [
        "mesh f_1.ply -o f_1.ply",
        "mesh f_1.ply f_2.ply -o f_%d.ply",
        "mesh f_2.ply --frames 3 -o f_%d.ply",
        "mesh f_1.ply f_2.ply -o %s.ply",
        "render a.npy -o a.npy",
        "render a.csv -o a.gif",
        "dump a.csv -o sub/../a.csv",
        "dump a.csv -o soft.csv",
        "dump soft.csv -o hard.csv",
        "dump a.csv --settings view.json -o view.json",
        "sample a.csv --at b.csv -o b.csv",
        "bench a.csv -o a.csv",
    ],
)
def test_no_output_replaces_an_input(metaballs, folder, words):
    assert "same file as the input" in metaballs.fails(2, *words.split())


def test_redirected_streams_count_as_their_files(metaballs, folder):
    with open(folder / "a.csv") as stream:
        assert "standard input" in metaballs.fails(2, "dump", "-", "-o", "a.csv", stdin=stream)
    with open(folder / "a.csv", "a") as stream:
        assert "standard output" in metaballs.fails(2, "dump", "a.csv", stdout=stream)


@pytest.mark.parametrize(
    ("words", "causes"),
    [
        ("mesh a.csv sub/a.csv -o %s.ply", ["two frames", "a.ply"]),
        ("mesh a.csv --frames 2 -o %s.ply", ["two frames"]),
        ("render a.csv b.csv -o x.png", ["%04d", "--with"]),
        ("dump a.csv b.csv", ["%04d", "--with"]),
        ("render view.json a.csv b.csv -o x%d.png", ["--settings view.json"]),
        ("render a.csv --settings b.csv -o x.png", ["scene file"]),
        ("render --loop --start 4 --frames 4 -o x%d.png", ["--period"]),
        ("render a.csv --turntable --start 0 --frames 4 -o x%d.png", ["--period"]),
    ],
)
def test_frames_that_would_be_lost_or_wrong_are_refused(metaballs, folder, words, causes):
    message = metaballs.fails(2, *words.split())
    assert all(cause in message for cause in causes)


def test_outputs_are_named_after_inputs(metaballs, folder):
    before = set(metaballs.files())
    metaballs.write("sub/c.1.csv", "x,y,z,r\n7,7,7,1\n")
    metaballs("dump", "b.csv", "sub/c.1.csv", "-o", "%s_out.csv")
    metaballs("dump", "b.csv", "-o", "%s.json")
    metaballs("dump", "b.csv", "--frames", 2, "-o", "%s%02d.csv")
    made = set(metaballs.files()) - before - {"sub/c.1.csv"}
    assert made == {"b_out.csv", "c.1_out.csv", "b.json", "b00.csv", "b01.csv"}
    assert list(dumped(metaballs, "c.1_out.csv")["x"]) == [7]


def test_settings_come_between_the_command_line_and_the_input(metaballs, folder):
    balls = [{"position": [9, 9, 9], "radius": 1}]
    metaballs.write("s.json", json.dumps({"version": 1, "radius": 3, "balls": balls}))
    metaballs.write("in.json", json.dumps({"version": 1, "radius": 2, "balls": balls}))
    assert list(dumped(metaballs, "a.csv", "--settings", "s.json")["radius"]) == [3, 3]
    assert dumped(metaballs, "in.json", "--settings", "s.json")["radius"] == 3
    assert dumped(metaballs, "in.json", "--settings", "s.json", "--radius", 4)["radius"] == 4
    assert list(dumped(metaballs, "a.csv", "--settings", "view.json")["blue"]) == [3, 3]
    metaballs.write("bad.json", '{"version": 1,\n"reach": 0}')
    assert "bad.json: line 2" in metaballs.fails(1, "dump", "a.csv", "--settings", "bad.json")


def test_a_turntable_holds_particles_still(metaballs):
    scene = [metaballs.write("a.csv", "x,y,z,r,vx,vy,vz\n0,0,0,1,6,0,0\n9,9,9,1,0,0,0\n")]
    scene += ["--turntable", "--start", 10]
    assert dumped(metaballs, *scene)["x"][0] == 0
    assert dumped(metaballs, *scene, "--gravity", "0,-1,0")["x"][0] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("up", "centre"),
    [
        ("y", [1, 2, 6]),
        ("z", [1, 6, -2]),
        ("0,0,5", [1, 6, -2]),
        ("X", [-2, 1, 6]),
        ("-y", [1, -2, -6]),
    ],
)
def test_a_glb_is_turned_so_that_the_chosen_axis_is_up(metaballs, up, centre):
    metaballs("mesh", metaballs.write("a.csv", "x,y,z,r\n1,2,6,1\n"), "--up", up, "-o", "a.glb")
    data = metaballs.files()["a.glb"]
    (length,) = struct.unpack_from("<I", data, 12)
    count = json.loads(data[20 : 20 + length])["accessors"][0]["count"]
    positions, normals = np.frombuffer(data, "<f4", 6 * count, 28 + length).reshape(2, count, 3)
    assert positions - normals == pytest.approx(np.tile(centre, (count, 1)), abs=0.01)


def test_an_axis_name_is_that_vector(metaballs, folder):
    for name, up in ("named", "z"), ("vector", "0,0,1"), ("usual", "y"):
        metaballs("render", "a.csv", *SMALL, "--up", up, "-o", f"{name}.png")
    files = metaballs.files()
    assert files["named.png"] == files["vector.png"] != files["usual.png"]
