"""3D pictures and samples through the program."""

import numpy as np
import pytest
from results import picture, sextic_field, table

WIDTH, HEIGHT = 48, 36
EYE = np.array([4.0, 3.0, 9.0])
CAMERA = ["--size", f"{WIDTH}x{HEIGHT}", "--camera", "4,3,9", "--look-at", "0,0,0"]
BALL = "x,y,z,radius,weight\n0,0,0,3,1.2\n"


def directions():
    """Of the rays through the pixel centres, top row first."""
    forward = -EYE / np.linalg.norm(EYE)
    right = np.cross(forward, [0, 1, 0])
    right /= np.linalg.norm(right)
    x, y = np.meshgrid(np.arange(WIDTH) + 0.5 - WIDTH / 2, HEIGHT / 2 - 0.5 - np.arange(HEIGHT))
    pixel = 2 * np.tan(np.radians(20)) / HEIGHT
    rays = forward + pixel * (x[..., None] * right + y[..., None] * np.cross(right, forward))
    return rays / np.linalg.norm(rays, axis=-1, keepdims=True)


@pytest.mark.parametrize(("tool", "power"), [("blender", 3), ("povray", 2)])
def test_another_tools_ball_is_the_sphere_that_it_draws(metaballs, tmp_path, tool, power):
    scene = [metaballs.write("ball.csv", BALL), "--like", tool, "--threshold", 0.6, *CAMERA]
    metaballs("render", *scene, "-o", "depth.npy")
    metaballs("render", *scene, "--style", "mask", "--no-antialias", "-o", "mask.png")
    depth = np.load(tmp_path / "depth.npy")
    along = -directions() @ EYE
    chord2 = 3**2 * (1 - 0.5 ** (1 / power)) - EYE @ EYE + along**2
    hits = chord2 > 0.01
    assert hits.sum() > 100
    assert depth[hits] == pytest.approx(along[hits] - np.sqrt(chord2[hits]), abs=1e-3)
    assert np.isinf(depth[chord2 < -0.01]).all()
    assert (picture(tmp_path / "mask.png")[..., 0] == 255 * np.isfinite(depth)).all()


def test_a_3d_cut_of_five_dimensions_lies_on_their_surface(metaballs, tmp_path):
    random = np.random.default_rng(5)
    centres, radii = random.uniform(-2, 2, (30, 5)), random.uniform(0.6, 1.2, 30)
    name = metaballs.write("five.csv", table("x1,x2,x3,x4,x5,radius", np.c_[centres, radii]))
    metaballs("render", name, "--slice", "4,1,5", "--through", "0.5,-0.25", *CAMERA, "-o", "d.npy")
    depth = np.load(tmp_path / "d.npy")
    hits = np.isfinite(depth)
    assert hits.sum() > 200
    points = np.tile([0, 0.5, -0.25, 0, 0], (hits.sum(), 1))
    points[:, [3, 0, 4]] = EYE + directions()[hits] * depth[hits, None]
    assert sextic_field(centres, radii, points) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--camera", "1,2,3", "--look-at", "1,2,3"], "looks at"),
        (["--camera", "0,0,5", "--look-at", "0,0,0", "--up", "0,0,1"], "line of sight"),
        (["--style", "field"], "slice"),
    ],
)
def test_a_picture_that_cannot_be_taken_is_a_usage_error(metaballs, options, words):
    name = metaballs.write("ball.csv", BALL)
    assert words in metaballs.fails(2, "render", name, "--dims", 3, *options, "-o", "a.png")


def test_a_direct_sum_too_long_for_one_dispatch_is_refused(metaballs):
    scene = ["--dims", 3, "--random", 200_000, "--method", "direct"]
    assert "auto" in metaballs.fails(1, "render", *scene, "-o", "a.png")
