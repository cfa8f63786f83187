"""An SVG, as rsvg-convert draws it, against the PNG of the same command."""

import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

SIZE = ["--size", "203x151"]
RING = "x,y,r,weight,color\n60,75,45,1,#ff3010\n60,75,12,-6,#ffffff\n185,20,30,1,#1040ff\n"
PIXEL_VIEW = [*SIZE, "--view", "0,0,203,151"]


def both(metaballs, *arguments):
    """The two pictures, with premultiplied alpha."""
    metaballs("render", *arguments, "-o", "a.png")
    metaballs("render", *arguments, "-o", "a.svg")
    subprocess.run(["rsvg-convert", "a.svg", "-o", "b.png"], cwd=metaballs.folder, check=True)
    images = (Image.open(metaballs.folder / name).convert("RGBA") for name in ("a.png", "b.png"))
    return [np.asarray(image.convert("RGBa")).astype(int) for image in images]


def paths(metaballs):
    return ElementTree.parse(metaballs.folder / "a.svg").findall(".//{*}path")


def test_a_mask_of_many_blobs_matches(metaballs):
    png, svg = both(metaballs, "--random", 40, *SIZE, "--style", "mask", "--background", "#336699")
    assert png.shape == svg.shape and 0.05 < png[..., 0].mean() / 255 < 0.95
    assert (np.abs(png - svg) > 80).mean() < 0.001
    assert svg[..., 0].sum() == pytest.approx(png[..., 0].sum(), rel=0.01)


@pytest.mark.parametrize(
    "style, background, most",
    [("flat", "transparent", 0.5), ("outline", "#ffffff", 1), ("soft", "#204060", 4)],
)
def test_styles_colours_and_holes_match(metaballs, style, background, most):
    ring = metaballs.write("ring.csv", RING)
    look = ["--style", style, "--background", background, "--reach", 1.5]
    png, svg = both(metaballs, ring, *PIXEL_VIEW, *look)
    assert np.abs(png - svg).mean() < most
    assert (np.abs(png - svg) > 100).mean() < 0.001
    shapes = [path.get("d") for path in paths(metaballs)]
    assert [shape.count("Z") for shape in shapes] == [2, 1]
    assert all(re.fullmatch(r"(M[-\d. ]+(C[-\d. ]+){2,6}Z)+", shape) for shape in shapes)


def test_a_shape_of_two_colours_gets_a_gradient(metaballs):
    pair = metaballs.write("pair.csv", "x,y,r,color\n65,55,30,#ff0000\n135,95,30,#0000ff\n")
    png, svg = both(metaballs, pair, *PIXEL_VIEW, "--style", "flat")
    assert len(paths(metaballs)) == 1
    for pixel in (110, 45), (40, 155):
        assert np.abs(png[pixel] - svg[pixel]).max() < 60
