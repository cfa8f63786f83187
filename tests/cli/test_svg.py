"""An SVG, as rsvg-convert draws it, against the PNG of the same command."""

import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

SIZE = ["--size", "203x151"]
RING = "x,y,r,weight,color\n60,75,45,1,#ff3010\n60,75,12,-6,#ffffff\n185,20,30,1,#1040ff\n"
FOUR = "x,y,r,color\n0,0,1,#ff0000\n2,0,1,#00ff00\n4,0.5,1,#0000ff\n2,2,1,#ffff00\n"
FLAT = ["--style", "flat", "--background", "transparent"]
PIXEL_VIEW = [*SIZE, "--view", "0,0,203,151"]


def both(metaballs, *arguments):
    """The two pictures, with premultiplied alpha."""
    metaballs("render", *arguments, "-o", "a.png")
    metaballs("render", *arguments, "-o", "a.svg")
    subprocess.run(["rsvg-convert", "a.svg", "-o", "b.png"], cwd=metaballs.folder, check=True)
    images = (Image.open(metaballs.folder / name).convert("RGBA") for name in ("a.png", "b.png"))
    return [np.asarray(image.convert("RGBa")).astype(int) for image in images]


def elements(metaballs, name):
    return ElementTree.parse(metaballs.folder / "a.svg").findall(".//{*}" + name)


def paths(metaballs):
    return elements(metaballs, "path")


def misses(png, svg, least_alpha=255):
    """How far the colours differ, in their worst channel, at each pixel inside the shapes."""
    inside = (png[..., 3] >= least_alpha) & (svg[..., 3] >= least_alpha)
    assert inside.sum() > 0.85 * (png[..., 3] >= least_alpha).sum() > 500
    ours, theirs = (255 * image[inside][:, :3] / image[inside][:, 3:] for image in (png, svg))
    return np.abs(ours - theirs).max(axis=1)


def file_size(metaballs):
    return (metaballs.folder / "a.svg").stat().st_size


def particles(metaballs, side, value):
    """A solid sheet of side x side balls, with the options that colour it by value(x, y)."""
    places = [((x + 0.5) / side, (y + 0.5) / side) for x in range(side) for y in range(side)]
    rows = "".join(f"{x},{y},{0.6 / side},{value(x, y)}\n" for x, y in places)
    return [metaballs.write("sheet.csv", "x,y,r,heat\n" + rows), "--color-by", "heat"]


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
    assert not elements(metaballs, "pattern")
    shapes = [path.get("d") for path in paths(metaballs)]
    assert [shape.count("Z") for shape in shapes] == [2, 1]
    assert all(re.fullmatch(r"(M[-\d. ]+(C[-\d. ]+){2,6}Z)+", shape) for shape in shapes)


def test_a_shape_of_two_colours_gets_a_gradient(metaballs):
    pair = metaballs.write("pair.csv", "x,y,r,color\n65,55,30,#ff0000\n135,95,30,#0000ff\n")
    png, svg = both(metaballs, pair, *PIXEL_VIEW, "--style", "flat")
    assert len(paths(metaballs)) == 1
    for pixel in (110, 45), (40, 155):
        assert np.abs(png[pixel] - svg[pixel]).max() < 60


@pytest.mark.parametrize("style", ["flat", "outline", "soft", "glow"])
def test_one_path_takes_four_colours_in_each_style(metaballs, style):
    look = ["--style", style, "--background", "transparent", "--size", "400x300"]
    line = ["--line-width", 9] if style == "outline" else []
    png, svg = both(metaballs, metaballs.write("four.csv", FOUR), *look, *line)
    miss = misses(png, svg, 150 if style == "soft" else 255)
    assert miss.mean() < 5 and np.percentile(miss, 99.9) < 20
    assert len(paths(metaballs)) == 1 and not elements(metaballs, "image")
    assert file_size(metaballs) < 50_000


@pytest.mark.parametrize("count, seed", [(36, 1), (200, 2)])
def test_generated_scenes_keep_their_colours_as_vectors(metaballs, count, seed):
    miss = misses(*both(metaballs, "--random", count, "--seed", seed, "--size", "640x360", *FLAT))
    assert miss.mean() < 4 and np.percentile(miss, 99.9) < 20
    assert not elements(metaballs, "image")
    assert file_size(metaballs) < 30_000 + 1000 * count


def test_more_particles_and_pixels_need_no_more_paint(metaballs):
    circles = []
    for side, size in (20, "400x400"), (120, "1500x1500"):
        sheet = particles(metaballs, side, lambda x, y: np.hypot(x - 0.3, y - 0.4))
        miss = misses(*both(metaballs, *sheet, "--size", size, *FLAT))
        assert miss.mean() < 5 and miss.max() < 20
        circles.append(len(elements(metaballs, "circle")))
    assert 0 < circles[1] < 2 * circles[0] < 600


def test_colours_too_fine_for_gradients_become_a_bitmap(metaballs):
    random = np.random.default_rng(3)
    sheet = particles(metaballs, 90, lambda x, y: random.uniform())
    miss = misses(*both(metaballs, *sheet, "--size", "400x400", *FLAT))
    assert miss.max() <= 2
    assert len(paths(metaballs)) == len(elements(metaballs, "image")) == 1
    assert not elements(metaballs, "circle")
