"""Nothing happens in silence: an empty result names its cause, and an unused option says so."""

import numpy as np
import pytest
from results import block, table

SIZE = ["--size", "48x27"]
PAIR = "0,0,0,{r},{w}\n9,9,9,{r},{w}\n"


@pytest.mark.parametrize(
    ("rows", "words", "cause"),
    [
        ("", "render -o a.png", "no balls"),
        ("", "render -o a.png --dims 2 --style field", "no balls"),
        (PAIR.format(r=0, w=1), "render -o a.png", "every radius is 0"),
        (PAIR.format(r=1, w=-1), "render -o a.png --background transparent", "carve"),
        (PAIR.format(r=1, w=0.01), "render -o a.png", "weights of up to 0.01"),
        (PAIR.format(r=1, w=0.01), "mesh -o a.ply", "weights of up to 0.01"),
        (PAIR.format(r=1, w=1), "render -o a.npy --threshold 9", "threshold of 9"),
        ("0,0,0,1e-4,1\n9,1,-5,1e-4,1\n", "render -o a.png --style mask", "too small"),
        (PAIR.format(r=1, w=1), "render -o a.png --slice x,y", "the cut misses"),
        (PAIR.format(r=1, w=1), "render -o a.svg --view 5,5,6,6 --through 0", "--view"),
        (
            PAIR.format(r=1, w=1),
            "render -o a.gif --frames 2 --camera 0,0,-5 --look-at 0,0,-9",
            "--camera",
        ),
        (PAIR.format(r=1, w=1), "mesh -o a.ply --crop 3,3,3,5,5,5", "--crop"),
        (PAIR.format(r=1, w=1), "mesh -o a.ply --min-volume 5", "--min-volume"),
        (PAIR.format(r=1, w=1) + PAIR.format(r=1, w=-1), "render -o a.png", "negative weight"),
    ],
)
def test_an_empty_result_names_its_cause(metaballs, rows, words, cause):
    metaballs.write("in.csv", "x,y,z,r,weight\n" + rows)
    lines = metaballs(*words.split(), "in.csv", *SIZE).stderr.splitlines()
    (line,) = (line for line in lines if "is empty" in line)
    assert cause in line


def content(path):
    """Samples may move within the accuracy, which is a share of the threshold."""
    return np.loadtxt(path).round(2).tolist() if path.suffix == ".txt" else path.read_bytes()


OPTIONS = [
    "--seed 3",
    "--palette lime",
    "--color #00ff00",
    "--color-by y",
    "--color-range 0,1",
    "--color-map magma",
    "--legend",
    "--kernel quartic",
    "--reach 2",
    "--sharpness 3",
    "--threshold 1.3",
    "--style flat",
    "--background #405060",
    "--line-width 5",
    "--no-antialias",
    "--no-occlusion",
    "--up x",
    "--fov 60",
    "--start 2",
    "--fps 7",
    "--gravity 0,-900",
    "--period 5",
    "--cell 0.007",
    "--min-volume 1",
    "--cursor-radius 1",
    "--spawn-speed 1",
    "--at plane.csv",
]


@pytest.mark.parametrize(
    "words",
    [
        "render --size 48x27 --style outline --start 9 -o out.png",
        "render space.csv --size 48x27 -o out.png",
        "render plane.csv --size 48x27 --style mask --kernel gaussian -o out.png",
        "render plane.csv --size 48x27 --view 0,0,.03,.03 -o out.npy",
        "mesh space.csv --cell 0.004 -o out.stl",
        "sample space.csv --at space.csv -o out.txt",
        "dump plane.csv -o out.csv",
    ],
)
def test_an_option_changes_the_output_or_gets_a_note(quick_metaballs, tmp_path, words):
    metaballs = quick_metaballs
    metaballs.write("plane.csv", table("x,y,r", np.c_[block(3, 2), np.full(9, 0.004)]))
    metaballs.write("space.csv", table("x,y,z,r", np.c_[block(2), np.full(8, 0.004)]))
    output = tmp_path / words.split()[-1]
    assert metaballs(*words.split()).stderr.count("no effect") == 0
    plain, wrong = content(output), []
    for option in OPTIONS:
        name = option.split()[0]
        if name not in words.split():
            noted = f"{name} has no effect" in metaballs(*words.split(), *option.split()).stderr
            if noted != (content(output) == plain):
                wrong.append((option, noted))
    assert wrong == []


def test_only_typed_options_get_a_note(metaballs):
    metaballs.write(
        "a.json", '{"version": 1, "cell": 1, "balls": [{"position": [0, 0], "radius": 1}]}'
    )
    assert metaballs("dump", "a.json").stderr == ""
    assert metaballs("dump", "a.json", "--cell", 1, "-q").stderr == ""
    assert "--size has no effect" in metaballs("devices", "--size", "4x4").stderr


def test_a_size_that_stretches_a_files_view_gets_a_note(metaballs):
    ball = '"balls": [{"position": [0, 0], "radius": 1}]'
    metaballs.write("a.json", f'{{"version": 1, "view": [-2, -2, 2, 2], {ball}}}')
    render = ["render", "a.json", "-o", "a.png"]
    assert "1.78 times in width; --size 27x27" in metaballs(*render, *SIZE).stderr
    assert metaballs(*render, "--size", "27x27").stderr == ""
    assert metaballs(*render, *SIZE, "--view", "-2,-2,2,2").stderr == ""
