"""The default looks, against the pictures in looks/.

After a change that is meant, set METABALLS_NEW_LOOKS=1 to write them afresh, and look at them."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from results import picture, table

LOOKS = {
    "demo": [],
    "space": ["--dims", 3],
    "particles": ["wave.csv", "--color-by", "y", "--surface", "blobs"],
    "flat": ["--style", "flat"],
    "outline": ["--style", "outline"],
}


@pytest.mark.parametrize("name", LOOKS)
def test_a_default_look_is_as_it_was(metaballs, tmp_path, name):
    x, y, z = np.indices((16, 8, 8)).reshape(3, -1)
    metaballs.write("wave.csv", table("x,y,z", np.c_[x, y, z][y < 4 + 3 * np.sin(x / 2.5)]))
    metaballs("render", *LOOKS[name], "--size", "192x108", "-o", "now.png")
    reference = Path(__file__).with_name("looks") / f"{name}.png"
    if os.environ.get("METABALLS_NEW_LOOKS"):
        shutil.copy(tmp_path / "now.png", reference)
    difference = np.abs(picture(tmp_path / "now.png") - picture(reference)).max(axis=2)
    # Drivers differ in the last bit, and in a few pixels at edges and highlights.
    assert difference.mean() < 0.5 and (difference > 16).mean() < 0.003
