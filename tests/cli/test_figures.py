"""Colour maps, the default range, categories and the legend."""

import io
import json
import re
import subprocess
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image
from results import block, columns, dumped, picture, table

SVG = "{http://www.w3.org/2000/svg}"


def colors(metaballs, *arguments):
    return columns(dumped(metaballs, *arguments, "--radius", 1), "red", "green", "blue")


def write_values(metaballs, values, name="a.csv", title="heat"):
    rows = "".join(f"{i % 200},{i // 200},{value}\n" for i, value in enumerate(values))
    return [metaballs.write(name, f"x,y,{title}\n{rows}"), "--color-by", title]


def reported_range(metaballs, *arguments):
    notes = metaballs("dump", *arguments, "--radius", 1).stderr
    return [float(end) for end in re.search(r"from (\S+) to ([^\s,;]+)", notes).groups()]


@pytest.mark.parametrize("name", [None, "viridis", "magma", "coolwarm"])
def test_maps_match_matplotlib(metaballs, name):
    values = np.arange(1001) / 1000
    found = colors(
        metaballs, *write_values(metaballs, values), *(["--color-map", name] if name else [])
    )
    wanted = 255 * matplotlib.colormaps[name or "viridis"](values)[:, :3]
    assert np.abs(found - wanted).max() < (2 if name == "coolwarm" else 1)


def test_lists_of_colors(metaballs):
    scene = write_values(metaballs, [0, 1, 2, 4])
    wanted = [[0, 0, 200], [100, 100, 200], [200, 200, 200], [200, 0, 0]]
    assert colors(metaballs, *scene, "--color-map", "#0000c8, #c8c8c8,#C80000").tolist() == wanted
    metaballs.write("s.json", '{"version": 1, "color-map": ["#0000c8", "#c8c8c8", "#c80000"]}')
    assert colors(metaballs, *scene, "--settings", "s.json").tolist() == wanted
    generated = colors(metaballs, "--palette", "#ff0000,#ffff00")
    assert (generated[:, ::2] == [255, 0]).all() and np.ptp(generated[:, 1]) > 200
    metaballs("dump", "--palette", "#ff0000,#ffff00", "-o", "saved.json")
    assert json.loads(metaballs.files()["saved.json"])["palette"] == "#ff0000,#ffff00"
    for bad in "jet", "#ff0000,", "#ff0000 #00ff00", ",".join(["#ff0000"] * 129):
        assert "coolwarm" in metaballs.fails(2, "dump", *scene, "--color-map", bad)


@pytest.mark.parametrize("count", [50, 1000, 40000])
def test_the_range_leaves_out_only_wild_values(metaballs, count):
    random = np.random.default_rng(count)
    values = 1000 + random.permutation(count) / (count - 1)
    assert reported_range(metaballs, *write_values(metaballs, values)) == [1000, 1001]
    values[: count // 100 + 1] += random.uniform(5, 500, count // 100 + 1)
    found = reported_range(metaballs, *write_values(metaballs, values))
    assert found == pytest.approx([1000, 1001], abs=2 / count + 0.002)
    marks = np.arange(count) == 7
    assert reported_range(metaballs, *write_values(metaballs, 1 * marks)) == [0, 1]


def test_parts_of_a_sequence_share_the_range(metaballs):
    write_values(metaballs, np.linspace(0, 1, 300), "a.csv")
    scene = ["a.csv", *write_values(metaballs, [*np.linspace(2, 3, 299), 900], "b.csv")]
    assert [reported_range(metaballs, *scene, "--start", k) for k in (0, 1)] == [[0, 3]] * 2


def test_a_name_keeps_its_color_in_every_frame(metaballs):
    write_values(metaballs, ["Na", "Cl", "Na"], "a.csv")
    scene = ["a.csv", *write_values(metaballs, ["Cl", "Br", "", "Na", "7"], "b.csv")]
    first, second = (colors(metaballs, *scene, "--start", k).tolist() for k in (0, 1))
    assert first == [second[3], second[0], second[3]]
    assert len({tuple(color) for color in second}) == 5
    notes = metaballs("dump", *scene, "--start", 0, "--color-range", "0,1").stderr
    assert "7, (none), Br, Cl, Na" in notes and "--color-range has no effect" in notes


def test_numbers_as_categories(metaballs):
    scene = write_values(metaballs, [10, -1, 0.5, -2, "wall", 0.25])
    assert "'wall' is not a number" in metaballs.fails(1, "dump", *scene)
    notes = metaballs("dump", *scene, "--color-map", "categorical").stderr
    assert "-2, -1, 0.25, 0.5, 10, wall" in notes
    scene = write_values(metaballs, range(10001))
    assert "limit of 10000" in metaballs.fails(1, "dump", *scene, "--color-map", "categorical")


def test_a_molecule_by_chain_and_by_element(metaballs):
    line = "ATOM  {0:5}  {1}   GLY {2}   1    {0:8.3f}   0.000   0.000  1.00  0.00           {1}\n"
    atoms = zip("CONC", "BB1A", strict=True)
    metaballs.write("a.pdb", "".join(line.format(i, *atom) for i, atom in enumerate(atoms)))
    found = colors(metaballs, "a.pdb", "--color-by", "chain")
    assert (found[0] == found[1]).all() and len(np.unique(found, axis=0)) == 3
    assert (colors(metaballs, "a.pdb", "--color-by", "element") == colors(metaballs, "a.pdb")).all()


def slab(metaballs, dims=2):
    """Wider than any of the pictures, so that the default view would run under a legend."""
    places = block(4, dims) * [3, 1, 1][:dims]
    rows = np.c_[places, np.full(len(places), 0.012), np.linspace(0, 1, len(places))]
    header = ",".join([*"xyz"[:dims], "r", "heat"])
    return [metaballs.write("slab.csv", table(header, rows)), "--color-by", "heat"]


@pytest.mark.parametrize(
    ("dims", "more"), [(2, ""), (3, ""), (3, "--ortho"), (3, "--turntable --period 8 --start 1")]
)
def test_the_default_view_keeps_clear_of_the_legend(metaballs, tmp_path, dims, more):
    scene = [*slab(metaballs, dims), *more.split(), "--size", "200x200", "--style", "flat"]
    scene += ["--color-map", "#ff0000", "--background", "transparent"]
    metaballs("render", *scene, "--legend", "-o", "a.png")
    shown = picture(tmp_path / "a.png")
    panel = np.nonzero((shown[..., 1] > 100).any(axis=0))[0].min()
    shape = np.nonzero((shown[:, :panel, 3] > 0).any(axis=0))[0]
    assert panel >= 120 and shape.min() > 0 and shape.max() < panel - 1 and len(shape) > 50


@pytest.mark.parametrize("background", ["#000000", "#777777", "#ffffff", "#000000,#ffffff"])
def test_the_bar_has_the_map_and_the_text_has_contrast(metaballs, tmp_path, background):
    scene = [*slab(metaballs), "--view", "5,5,6,6", "--size", "640x480", "--legend"]
    metaballs("render", *scene, "--background", background, "-o", "a.png")
    shown = picture(tmp_path / "a.png")[:, 560:, :3]
    colorful = np.ptp(shown, axis=2) > 30
    rows, across = (np.nonzero(colorful.any(axis=axis))[0] for axis in (1, 0))
    wanted = 255 * matplotlib.colormaps["viridis"](np.linspace(1, 0, len(rows)))[:, :3]
    assert len(rows) > 200 and np.abs(shown[rows, across[0]] - wanted).max() < 4
    assert np.ptp(shown[rows, across[-1] + 9 : -10]) > 110


def test_a_poster_in_bands_equals_its_svg(metaballs, tmp_path):
    scene = [*slab(metaballs), "--view", "5,5,6,6", "--size", "4096x1400", "--legend"]
    for name in "a.png", "a.svg":
        metaballs("render", *scene, "--style", "flat", "-o", name)
    drawn = subprocess.check_output(["rsvg-convert", tmp_path / "a.svg"])
    vector, raster = picture(io.BytesIO(drawn))[:, 3800:], picture(tmp_path / "a.png")[:, 3800:]
    colorful = np.ptp(raster[..., :3], axis=2) > 30
    assert colorful[1000:1050].any(axis=1).all()  # the first band ends there
    assert np.abs(vector - raster)[colorful].max() < 6 and np.abs(vector - raster).mean() < 3


def texts(metaballs, *arguments):
    metaballs("render", *arguments, "--radius", 1, "--legend", "-o", "a.svg")
    root = ElementTree.fromstring(metaballs.files()["a.svg"])
    return [text.text for text in root.iter(SVG + "text")]


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [
        (0, 1, "0.0 0.2 0.4 0.6 0.8 1.0"),
        (-13, 27, "-10 -5 0 5 10 15 20 25"),
        (999.99, 1000.021, "999.990 999.995 1000.000 1000.005 1000.010 1000.015 1000.020"),
        (0, 2.1e7, "0 0.5e7 1.0e7 1.5e7 2.0e7"),
        (1e-9, 6e-9, "1e-9 2e-9 3e-9 4e-9 5e-9 6e-9"),
        (2.5, 2.5, "2.5"),
    ],
)
def test_the_values_are_round(metaballs, low, high, labels):
    assert texts(metaballs, *write_values(metaballs, [low, high])) == ["heat", *labels.split()]


def test_names_stay_text(metaballs):
    title, name = "</text><script>&'ρ", "]]><a b=&amp;>"
    metaballs.write("a.csv", f"x,y,{title}\n0,0,{name}\n1,0,b".encode() + b"\xff\x01c\n")
    assert texts(metaballs, "a.csv", "--color-by", title) == [title, name, "b??c"]


def test_groups_get_swatches(metaballs):
    scene = write_values(metaballs, ["oil", "water"])
    wall = metaballs.write("wall.csv", "x,y\n0,-3\n1,-3\n")
    assert texts(metaballs, "a.csv", "--group-by", "heat") == ["heat", "oil", "water"]
    assert texts(metaballs, *scene, "--with", wall) == ["heat", "oil", "water", "wall"]
    assert texts(metaballs, *write_values(metaballs, [f"n{i}" for i in range(60)]))[-2:] == [
        "n47",
        "+12",
    ]


def test_a_video_has_the_legend(metaballs, tmp_path):
    scene = ["--color-by", "x", "--color-map", "#00ff00", "--view", "-900,0,-800,50", "--legend"]
    metaballs("render", *scene, "--size", "200x100", "--frames", 2, "-o", "a.gif")
    with Image.open(tmp_path / "a.gif") as video:
        video.seek(video.n_frames - 1)
        assert (np.array(video.convert("RGB")) == [0, 255, 0]).all(axis=2).sum() > 300
    assert "too small" in metaballs("render", *scene, "--size", "16x9", "-o", "a.png").stderr
