"""Each test's viewer runs under the validation layer, and must end silently on Escape."""

import os
import subprocess
from contextlib import nullcontext

import numpy as np
import pytest
from desktop import PROGRAM, Viewer, x_server
from PIL import Image


@pytest.fixture(scope="session")
def display():
    """Wine keeps to one X server, so its tests bring theirs."""
    given = os.environ.get("METABALLS_TEST_DISPLAY")
    with nullcontext(given) if given else x_server(640, 480) as name:
        yield name


@pytest.fixture
def view(display, tmp_path):
    """Opens the viewer, at 320x240, in the test's folder."""
    opened = []

    def start(*arguments):
        opened.append(Viewer(display, tmp_path, "view", "--size", "320x240", *arguments))
        opened[-1].wait_for_first_frame()
        return opened[-1]

    yield start
    for viewer in opened:
        try:
            assert viewer.quit() == []
        finally:
            viewer.kill()


@pytest.fixture
def render(tmp_path):
    """The pixels that the render command gives."""

    def run(*arguments):
        command = [PROGRAM, "render", *map(str, arguments), "-o", "rendered.png"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return np.asarray(Image.open(tmp_path / "rendered.png").convert("RGB")).astype(int)

    return run
