"""The demo under a held button, and under gravity."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from saving import saved_balls

DEMO_BALLS, FOUNTAIN_BALLS = 36, 200


def covered(viewer):
    return viewer.pixels()[:, :, 1] > 127


def count_blobs(mask):
    image = Image.fromarray(mask.astype(np.uint8)).copy()
    count = 0
    while (left := np.argwhere(np.asarray(image))).size:
        ImageDraw.floodfill(image, (int(left[0][1]), int(left[0][0])), 0)
        count += 1
    return count


@pytest.mark.parametrize("dims", [2, 3])
def test_a_held_button_leaves_separate_blobs(view, tmp_path, dims):
    viewer = view("--dims", dims, "--style", "mask")
    own = saved_balls(viewer, tmp_path)[2]
    viewer.move(160, 120)
    viewer.xdotool("windowfocus", viewer.id, "keydown", "ctrl", "mousedown", 1, "keyup", "ctrl")
    try:
        viewer.until(lambda: viewer.count() > DEMO_BALLS + FOUNTAIN_BALLS // 2)
        assert covered(viewer).mean() < 0.6
        viewer.until(lambda: viewer.count() == DEMO_BALLS + FOUNTAIN_BALLS)
        full = saved_balls(viewer, tmp_path)[2]
        viewer.until(lambda: (saved_balls(viewer, tmp_path)[2] > full).sum() > 30)  # new ones
        assert covered(viewer).mean() < 0.6
    finally:
        viewer.xdotool("mouseup", 1, "mousemove", 30000, 30000)
    viewer.keys("space")
    viewer.until(lambda: "paused" in viewer.title() and "preview" not in viewer.title())
    assert viewer.count() == DEMO_BALLS + FOUNTAIN_BALLS
    assert count_blobs(covered(viewer)) > 10
    radii = saved_balls(viewer, tmp_path)[2]
    assert np.array_equal(radii[:DEMO_BALLS], own)


def test_balls_of_a_given_size_give_way_before_they_flood(view, tmp_path):
    viewer = view("--style", "mask", "--cursor-radius", 10, "--spawn-size", "0.5,1")
    viewer.move(160, 120)
    viewer.xdotool("mousedown", 1)
    try:
        viewer.until(lambda: viewer.count() > DEMO_BALLS + 10)
        first = saved_balls(viewer, tmp_path)[2][DEMO_BALLS:-1]
        viewer.until(lambda: not np.isin(saved_balls(viewer, tmp_path)[2], first).any())
        radii = saved_balls(viewer, tmp_path)[2][DEMO_BALLS:]
        assert radii.min() >= 5 and radii.max() <= 10
        assert covered(viewer).mean() < 0.6
    finally:
        viewer.xdotool("mouseup", 1)


def test_a_smaller_window_is_not_flooded(view):
    viewer = view("--style", "mask")
    viewer.resize(120, 100)
    viewer.keys("v", "space")
    viewer.until(lambda: "paused" in viewer.title())
    viewer.until(lambda: 0.1 < covered(viewer)[:70].mean() < 0.6 and viewer.box()[2] == 120)


def test_gravity_lets_the_balls_settle_and_fly_again(view, tmp_path):
    viewer = view("--style", "mask")
    speeds = np.abs(saved_balls(viewer, tmp_path)[1])
    viewer.keys("g")
    viewer.until(lambda: not saved_balls(viewer, tmp_path)[1].any())
    assert np.abs(saved_balls(viewer, tmp_path)[0][:, 1]).max() < 0.01
    viewer.keys("g")
    assert np.abs(saved_balls(viewer, tmp_path)[1]) == pytest.approx(speeds)
    viewer.until(lambda: covered(viewer)[:120].any())


def test_a_given_bounce_rules_under_gravity(view, tmp_path):
    (tmp_path / "ball.csv").write_text("x,y,r,vx,vy\n0,10,2,1,0\n")
    viewer = view("ball.csv", "--bounds", "-1000,0,1000,10", "--bounce", 1)
    viewer.keys("g", "space")
    viewer.until(lambda: saved_balls(viewer, tmp_path)[0][0, 0] > 2)  # past the first bounce
    (position,), (velocity,), _ = saved_balls(viewer, tmp_path)
    assert velocity[0] == 1
    assert position[1] + velocity[1] ** 2 / 20 > 8  # the height that it will reach
