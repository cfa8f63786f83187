"""Runs the examples of docs/examples from the folder that METABALLS_EXAMPLES names."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

sys.path.append(str(Path(__file__).parents[1] / "window"))
from desktop import x_server  # noqa: E402


def run_example(name, folder, *arguments):
    program = Path(os.environ["METABALLS_EXAMPLES"]) / name
    result = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    return result.stdout


def test_first(tmp_path):
    assert run_example("first", tmp_path) == "wrote first.ppm\n"


def test_the_host_draws_its_fountain_in_silence(tmp_path):
    assert run_example("host", tmp_path) == "wrote host.ppm\n"
    is_water = np.asarray(Image.open(tmp_path / "host.ppm"))[..., 2] > 100
    assert is_water[-40, 320] and is_water[:100].any() and not is_water[:, :30].any()
    assert 0.04 < is_water.mean() < 0.2


def test_the_game_shows_its_cup_upright_and_fills_it():
    command = [Path(os.environ["METABALLS_EXAMPLES"]) / "game", "1.4"]
    with x_server(800, 450) as display:  # the pointer starts in the middle, under the tap
        env = {**os.environ, "DISPLAY": display}
        game = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        shown = None
        while game.poll() is None:
            screen = np.asarray(ImageGrab.grab(xdisplay=display).convert("RGB"))
            shown = screen if screen.all() else shown
            time.sleep(0.1)
    printed = game.communicate()[0].decode()
    assert game.returncode == 0, printed
    assert float(printed.removeprefix("cups filled: ")) > 0.05
    is_white = shown.min(axis=2) > 150
    assert is_white[370, 370:430].all() and not is_white[80, 370:430].all()


def test_geometry_finds_a_ring(tmp_path):
    outline, hole, mesh = run_example("geometry", tmp_path).splitlines()
    assert outline.startswith("outline:") and hole.startswith("hole:")
    outer, inner = (np.sqrt(abs(float(line.split()[-1])) / np.pi) for line in (outline, hole))
    assert abs((outer + inner) / 2 - 3) < 0.1
    vertices, triangles, volume, _ = map(float, re.findall(r"[\d.]+", mesh))
    assert triangles == 2 * vertices  # Euler's formula for a torus
    assert abs(volume / (2 * np.pi**2 * 3 * ((outer - inner) / 2) ** 2) - 1) < 0.05


@pytest.mark.parametrize(
    "options",
    [
        {"color-by": "speed", "up": "z", "cell": "1"},
        {"slice": "x,z", "gravity": "0,0,-9", "fps": "5", "start": "2", "frames": "2"},
        {"turntable": "true", "frames": "3", "style": "flat"},
    ],
)
def test_open_gets_what_the_program_gets(tmp_path, options):
    rows = np.random.default_rng(2).random((200, 6))
    rows[7, 0] = 1e4
    np.savetxt(tmp_path / "a.csv", rows, delimiter=",", header="x,y,z,vx,vy,vz", comments="")
    options = {"size": "64x48", "frames": "1", **options}
    printed = run_example("open", tmp_path, "a.csv", *sum(options.items(), ()))
    words = [f"--{key}={text}".removesuffix("=true") for key, text in options.items()]
    command = [os.environ["METABALLS"], "render", "a.csv", *words, "-o", "program_%d.png"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    notes = re.findall("^note: (.*)", printed, re.MULTILINE)
    assert len(notes) >= 2 and notes == re.findall("^metaballs: (.*)", result.stderr, re.MULTILINE)
    own, programs = (sorted(tmp_path.glob(f"{name}_*.png")) for name in ("open", "program"))
    assert len(own) == int(options["frames"])
    assert [path.read_bytes() for path in own] == [path.read_bytes() for path in programs]
