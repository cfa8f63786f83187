"""A liquid under the pointer and the keys."""

import json

import numpy as np
from saving import saved_balls

TANK = {
    "version": 1,
    "motion": "liquid",
    "surface": "blobs",
    "style": "flat",
    "bounds": [0, 0, 40, 30],
    "view": [0, 0, 40, 30],
    "gravity": [0, -60],
    "balls": [{"position": [0.5, 0.5], "radius": 0.5, "repeat": [40, 4]}],
}


def test_the_pointer_pulls_and_pours_and_the_window_pushes(view, tmp_path):
    (tmp_path / "tank.json").write_text(json.dumps(TANK))
    viewer = view("tank.json")
    viewer.move(160, 160)
    for button, has_acted in (
        (3, lambda: saved_balls(viewer, tmp_path)[0][:, 1].max() > 9),
        (1, lambda: viewer.count() > 200),
    ):
        viewer.xdotool("mousedown", button)
        try:
            viewer.until(has_acted)
        finally:
            viewer.xdotool("mouseup", button)
    viewer.resize(200, 240)
    viewer.until(lambda: np.abs(saved_balls(viewer, tmp_path)[0][:, 0] - 20).max() < 12.01)
    viewer.keys("l")  # the balls fall through each other
    viewer.keys("w")
    viewer.until((tmp_path / "metaballs-001.json").exists)
    assert "motion" not in json.loads((tmp_path / "metaballs-001.json").read_text())


def test_colours_follow_the_speed(view, tmp_path):
    (tmp_path / "tank.json").write_text(json.dumps({**TANK, "bounds": [0, -100, 40, 30]}))
    view_all = ["--view", "0,-100,40,30", "--gravity", "0,-5", "--background", "#000000"]
    viewer = view("tank.json", *view_all, "--color-by", "speed", "--color-map", "#0000ff,#ff0000")
    viewer.until(lambda: (viewer.pixels()[:, :, 0] - viewer.pixels()[:, :, 2]).max() > 50)


def test_keys_switch_the_demo_to_a_liquid_and_back(view):
    viewer = view("--surface", "blobs", "--style", "flat")
    viewer.keys("l")
    viewer.until(lambda: viewer.count() == 3000)
    viewer.keys("1")
    viewer.until(lambda: viewer.count() == 36)
