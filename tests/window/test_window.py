"""The real window, driven by xdotool and judged from screenshots."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from desktop import PROGRAM, keyboard_layout
from PIL import Image
from x11 import drop, set_minimised

SPRITE_EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "sprite.json"
CORNER = 24  # rows at the bottom, where the hint and notices show
MASK = ["--style", "mask", "--kernel", "sextic"]
PLACE_OF_S = "39"  # an X key code
UNIT_VIEW = ["--view", "0,0,320,240"]


def inside(viewer):
    return viewer.pixels()[:-CORNER, :, 1] > 127


def shows_disc(viewer, x, y, radius):
    """Whether the mask is this disc and nothing else, to within a pixel."""
    mask = inside(viewer)
    rows, columns = np.indices(mask.shape) + 0.5
    distance = np.hypot(columns - x, rows - y) - radius
    return mask[distance < -1].all() and not mask[distance > 1].any()


def shows(viewer, expected):
    pixels = viewer.pixels()
    return pixels.shape == expected.shape and np.array_equal(pixels[:-CORNER], expected[:-CORNER])


def saved(viewer, key, path):
    viewer.keys(key)
    viewer.until(path.exists)
    return path


def pause(viewer):
    viewer.keys("space")
    viewer.until(lambda: "paused" in viewer.title())


def sleeps(viewer):
    """Whether the main thread is waiting, and does not wake for a while."""
    wakings = viewer.status("voluntary_ctxt_switches")
    time.sleep(0.3)
    return viewer.status("State") == "S" and viewer.status("voluntary_ctxt_switches") == wakings


def write(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize("missing", ["display", "driver"])
def test_what_is_missing_gets_one_line(missing, display):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    if missing == "driver":
        env.update(DISPLAY=display, VK_ICD_FILENAMES="/nonexistent")
    result = subprocess.run([PROGRAM], env=env, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert missing in line
    assert missing == "driver" or "render" in line


def test_the_demo_plays_pauses_and_saves_what_it_shows(view, render, tmp_path):
    viewer = view("--random", 12)
    assert viewer.count() == 12
    set_minimised(viewer, True)
    viewer.until(lambda: sleeps(viewer))
    set_minimised(viewer, False)
    viewer.until(lambda: viewer.pixels().any())
    first = viewer.pixels()
    viewer.until(lambda: not shows(viewer, first))
    pause(viewer)
    viewer.until(lambda: sleeps(viewer))

    older = write(tmp_path, "metaballs-001.png", "older")
    shot = np.asarray(Image.open(saved(viewer, "p", tmp_path / "metaballs-002.png")))[..., :3]
    assert older.read_text() == "older"
    assert shows(viewer, shot)
    scene = saved(viewer, "w", tmp_path / "metaballs-001.json")
    assert np.abs(render(scene) - shot).max() <= 2

    viewer.keys("h")
    viewer.until(lambda: not shows(viewer, shot))
    viewer.keys("h")
    viewer.until(lambda: shows(viewer, shot))

    viewer.keys("plus")
    viewer.until(lambda: viewer.count() == 24)
    viewer.keys("minus", "minus")
    viewer.until(lambda: viewer.count() == 6)
    viewer.keys("r")
    viewer.until(lambda: viewer.count() == 12)
    assert "paused" in viewer.title()


def test_a_ball_follows_the_cursor_through_zooms_and_sizes(view):
    viewer = view("--random", 0, "--cursor-radius", 20, "--gravity", "0,-5000", *MASK)
    viewer.move(100, 60)
    viewer.until(lambda: shows_disc(viewer, 100, 60, 20))
    viewer.xdotool("click", "--repeat", 2, "--delay", 1, 4)
    viewer.until(lambda: shows_disc(viewer, 100, 60, 20 * 1.2**2))
    viewer.keys("v")
    viewer.resize(451, 333)
    viewer.move(400, 250)
    viewer.until(lambda: shows_disc(viewer, 400, 250, 20))

    viewer.resize(1, 1)
    viewer.keys("f")
    viewer.until(lambda: viewer.box()[2:] == (640, 480))
    viewer.move(600, 400)
    viewer.until(lambda: shows_disc(viewer, 600, 400, 20))
    viewer.keys("f")
    viewer.until(lambda: viewer.box()[2:] != (640, 480))
    viewer.resize(320, 240)
    viewer.until(lambda: viewer.pixels().shape == (240, 320, 3) and not inside(viewer).any())


def test_the_sprite_example_spawns_sixty_a_second_inside_the_window(view, tmp_path):
    viewer = view(SPRITE_EXAMPLE)
    viewer.move(160, 120)
    before_press = time.monotonic()
    viewer.xdotool("mousedown", 1)
    viewer.until(viewer.count)
    began = time.monotonic()
    viewer.until(lambda: viewer.count() > 90)
    held = time.monotonic() - began
    viewer.xdotool("mouseup", 1)
    viewer.resize(200, 150)
    scene = saved(viewer, "w", tmp_path / "metaballs-001.json")
    balls = [ball for ball in json.loads(scene.read_text())["balls"] if ball["radius"] != 68]
    assert 60 * held <= len(balls) <= 60 * (time.monotonic() - before_press) + 1
    assert all(0.2 * 68 <= ball["radius"] <= 0.4 * 68 for ball in balls)
    assert 150 < np.abs([ball["velocity"] for ball in balls]).max() <= 200

    def all_within_the_smaller_window():
        scene.unlink()
        balls = json.loads(saved(viewer, "w", scene).read_text())["balls"]
        return all(0 <= x <= 200 and 0 <= y <= 150 for x, y in (b["position"] for b in balls))

    viewer.until(all_within_the_smaller_window)
    viewer.keys("r")
    viewer.until(lambda: viewer.count() == 0)


def test_speed_is_by_the_clock_however_slow_the_frames(view, tmp_path):
    ball = write(tmp_path, "ball.csv", "x,y,r,vx,vy\n0,120,20,1,0\n")
    viewer = view(ball, "--bounds", "-1000,0,1000,240", *UNIT_VIEW, *MASK)
    assert "paused" in viewer.title()
    before = time.monotonic()
    viewer.keys("space")
    viewer.until(lambda: "paused" not in viewer.title())
    began = time.monotonic()
    for _ in range(3):
        viewer.process.send_signal(signal.SIGSTOP)
        time.sleep(0.4)
        viewer.process.send_signal(signal.SIGCONT)
    played = time.monotonic() - began
    viewer.keys("h")
    viewer.until(lambda: inside(viewer)[:60].any())  # the help: a frame has been drawn since
    viewer.keys("h")
    pause(viewer)
    longest = time.monotonic() - before
    scene = json.loads(saved(viewer, "w", tmp_path / "metaballs-001.json").read_text())
    assert played - 0.01 <= scene["balls"][0]["position"][0] <= longest

    viewer.keys("g", "space")
    viewer.until(lambda: not inside(viewer)[:130].any())
    pause(viewer)
    viewer.keys("r")
    viewer.until(lambda: shows_disc(viewer, 0, 120, 20))


def test_a_file_is_panned_zoomed_carved_and_restyled(view, render, tmp_path):
    ball = write(tmp_path, "ball.csv", "x,y,r\n160,140,40\n")
    options = [ball, "--size", "320x240", *UNIT_VIEW]
    viewer = view(*options, *MASK)
    viewer.until(lambda: shows_disc(viewer, 160, 100, 40))
    viewer.drag(1, (160, 100), (190, 90))
    viewer.until(lambda: shows_disc(viewer, 190, 90, 40))
    viewer.move(240, 90)
    viewer.xdotool("click", 4)
    viewer.until(lambda: shows_disc(viewer, 180, 90, 48))
    viewer.move(180, 90)
    viewer.xdotool("mousedown", 3)
    viewer.until(lambda: not inside(viewer)[90, 180])
    viewer.xdotool("mouseup", 3)
    viewer.keys("v")
    viewer.resize(640, 480)
    viewer.until(lambda: shows_disc(viewer, 320, 200, 80))
    viewer.resize(320, 240)

    viewer.keys("shift+s", "k", *["bracketleft"] * 5)
    expected = render(*options, "--style", "flat", "--kernel", "quartic", "--threshold", 0.5)
    viewer.until(lambda: shows(viewer, expected))


def test_keys_work_on_a_cyrillic_layout_and_with_caps_lock(view, display, render):
    scene = ["--random", 3, "--size", "320x240"]
    viewer = view(*scene)
    pause(viewer)
    viewer.keys("r", "Caps_Lock", PLACE_OF_S, "Caps_Lock")
    flat, mask = (render(*scene, "--style", style) for style in ("flat", "mask"))
    viewer.until(lambda: shows(viewer, flat))
    with keyboard_layout(display, "ru"):
        viewer.keys(PLACE_OF_S)
        viewer.until(lambda: shows(viewer, mask))


def test_dropped_files_open_and_a_sequence_plays(view, tmp_path):
    viewer = view("--random", 0, *MASK)
    drop(viewer, [write(tmp_path, "bad ü.csv", "x,y\n1,nan\n")])
    viewer.until(lambda: "bad ü.csv" in viewer.printed())

    rows = [f"{i},0,0.4\n" for i in range(3)]
    frames = [
        write(tmp_path, f"f {9 + i}.csv", "x,y,r\n" + "".join(rows[: i + 1])) for i in range(3)
    ]
    drop(viewer, frames[::-1])
    for frame in (2, 0, 1):
        viewer.until(lambda frame=frame: f"frame {frame} of 3" in viewer.title())
    pause(viewer)
    viewer.keys("r")
    viewer.until(lambda: "frame 0 " in viewer.title() and viewer.count() == 1)
    viewer.keys("b")
    viewer.until(lambda: "frame 2 " in viewer.title() and viewer.count() == 3)


def test_keys_move_the_cut(view, tmp_path):
    ball = write(tmp_path, "ball.csv", "x1,x2,x3,x4,r\n160,140,0,0,50\n")
    viewer = view(ball, "--slice", "1,2", *UNIT_VIEW, *MASK)
    viewer.keys(*["period"] * 5)  # a step is a fiftieth of six radii
    viewer.until(lambda: shows_disc(viewer, 160, 100, 40))
    viewer.keys("x", *["comma"] * 4)
    viewer.until(lambda: shows_disc(viewer, 160, 100, 32))


def test_the_style_key_reaches_glass_in_its_studio(view, render, tmp_path):
    balls = write(tmp_path, "balls.csv", "x,y,z,r\n0,0,0,1\n2,0,1,0.7\n0,2,0,0.5\n")
    viewer = view(balls, "--camera", "0,0,14", "--look-at", "0,0,0", "--no-antialias")
    viewer.keys("shift+s")
    viewer.xdotool("mousemove", "--window", viewer.id, 160, 120, "click", 4)
    expected = render(saved(viewer, "w", tmp_path / "metaballs-001.json"))
    assert expected[0, 0].min() > 100
    viewer.until(lambda: shows(viewer, expected))


def test_the_camera_is_steered_and_the_picture_refined(view, render, tmp_path):
    balls = write(tmp_path, "balls.csv", "x,y,z,r\n0,0,0,1\n2,0,1,0.7\n0,2,0,0.5\n")
    viewer = view(balls, "--camera", "0,0,10", "--look-at", "0,0,0", "--style", "mask")
    viewer.drag(1, (200, 100), (80, 100))  # a quarter turn
    viewer.xdotool("mousemove", "--window", viewer.id, 160, 120, "click", 4)
    viewer.drag(3, (160, 120), (160, 140))
    path = saved(viewer, "w", tmp_path / "metaballs-001.json")
    scene = json.loads(path.read_text())
    rise = 20 / 240 * 2 * 10 / 1.2 * np.tan(np.radians(20))
    assert scene["camera"] == pytest.approx([10 / 1.2, rise, 0], abs=1e-4)
    assert scene["look-at"] == pytest.approx([0, rise, 0], abs=1e-4)
    expected = render(path)
    viewer.until(lambda: shows(viewer, expected) and "preview" not in viewer.title())

    viewer.keys("u")
    assert json.loads(saved(viewer, "w", tmp_path / "metaballs-002.json").read_text())["up"] == [
        0,
        0,
        1,
    ]
