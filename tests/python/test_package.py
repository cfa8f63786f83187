"""The installed package, beside the program that its wheel installs."""

import gc
import io
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import metaballs
import numpy as np
import pytest
from PIL import Image

PROGRAM = Path(sys.executable).with_name("metaballs")


def lattice(side, dims):
    places = np.indices([side] * dims).reshape(dims, -1).T
    return 0.1 * (places + np.random.default_rng(1).uniform(-0.1, 0.1, places.shape))


def write(positions, name="a.csv", **columns):
    header = ",".join([*"xyz"[: positions.shape[1]], *columns])
    np.savetxt(
        name,
        np.column_stack([positions, *columns.values()]),
        "%.17g",
        ",",
        header=header,
        comments="",
    )
    return name


def run(words):
    return subprocess.check_output([PROGRAM, *words.split(), "-q"], text=True)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("dims", [2, 3])
def test_pictures_and_values_equal_the_programs(dims):
    positions = lattice(5, dims)
    write(positions, value=positions.sum(axis=1))
    for name in "a.png", "a.npy":
        run(f"render a.csv --size 160x90 --color-by value --legend -o {name}")
    wanted = np.array(Image.open("a.png").convert("RGBA"))
    assert wanted[..., :3].std() > 10
    arrays = metaballs.Scene(np.asfortranarray(positions), color_by=positions.sum(axis=1))
    for scene in arrays, metaballs.load(Path("a.csv"), color_by="value"):
        for _ in range(2):
            assert np.array_equal(scene.render(size=(160, 90), legend=True), wanted)
        assert np.array_equal(scene.values(size="160x90"), np.load("a.npy"))
    shown = metaballs.load("a.csv", size=(160, 90), color_by="value", legend=True)._repr_png_()
    assert np.array_equal(Image.open(io.BytesIO(shown)).convert("RGBA"), wanted)


@pytest.mark.parametrize("extension", ["ply", "obj", "glb", "vtu"])
def test_meshes_equal_the_programs(extension):
    positions = lattice(5, 3)
    write(positions, heat=positions[:, 0])
    run(f"mesh a.csv --cell 0.04 --up z --attributes heat -o wanted.{extension}")
    mesh = metaballs.Scene(positions, up="z").mesh(cell=0.04, attributes={"heat": positions[:, 0]})
    gc.collect()
    before = mesh.vertices.copy()
    mesh.save(f"found.{extension}")
    assert Path(f"found.{extension}").read_bytes() == Path(f"wanted.{extension}").read_bytes()
    assert np.array_equal(mesh.vertices, before)
    assert np.corrcoef(mesh.attributes["heat"], before[:, 0])[0, 1] > 0.98


@pytest.mark.parametrize("centre", [0, 1e9])
def test_a_lone_ball_outlives_its_scene(centre):
    mesh = metaballs.Scene([[centre, 0, 0]], radius=2, color=(1.0, 0.0, 0.2)).mesh(cell=0.2)
    vertices, triangles, normals, colors = mesh.vertices, mesh.triangles, mesh.normals, mesh.colors
    del mesh
    gc.collect()
    metaballs.Scene([[5, 5, 5]], radius=2).mesh(cell=0.2)
    assert np.abs(vertices - [centre, 0, 0] - 2 * normals).max() < 0.01
    assert len(triangles) == 2 * len(vertices) - 4 and (colors == [255, 0, 51]).all()


def test_contours_and_samples():
    scene = metaballs.Scene([[0, 0], [10, 0]], radius=[1, 2], weight=1)
    loops = sorted(scene.contours(), key=lambda loop: loop[0, 0])
    for loop, x, radius in zip(loops, (0, 10), (1, 2), strict=True):
        assert np.hypot(*(loop - [x, 0]).T) == pytest.approx(radius, abs=0.01)
    assert scene.sample([[1, 0], [10, 2], [50, 0]]) == pytest.approx([1, 1, 0], abs=1e-3)
    assert scene.sample([]).shape == (0,)


@pytest.mark.parametrize("loaded", [False, True])
def test_update_keeps_the_radius_and_the_surface(loaded):
    positions = lattice(5, 3)
    scene = metaballs.load(write(positions)) if loaded else metaballs.Scene(positions)
    first = scene.sample(positions + 0.03)
    for others in [], positions[:7] * 9, np.r_[positions, positions[:40] * 3 + 2]:
        scene.update(others)
    assert first.min() > 0 and scene.sample(positions + 0.03) == pytest.approx(first, rel=0.01)


def test_update_keeps_shapes_groups_and_keys():
    keys = [{"time": 0, "position": [0, 5]}, {"time": 1, "position": [4, 5], "radius": 2}]
    balls = [
        {"position": [0, 0], "radius": 1, "box": [3, 0], "group": "bar"},
        {"position": [0, 1], "radius": 1, "group": "drop"},
        {"position": [0, 5], "radius": 1, "group": "drop", "keys": keys},
    ]
    Path("a.json").write_text(json.dumps({"version": 1, "radius-scale": 0.8, "balls": balls}))
    scene = metaballs.load("a.json", start=30)
    at = np.array([[3, 0.5], [0, 0.5], [2, 6]])
    before = scene.sample(at)
    for shift in 10, 20:
        scene.update(np.array([[0, 0], [0, 1], [0, 5]]) + shift)
        assert before.min() > 1 and scene.sample(at + shift) == pytest.approx(before, rel=1e-3)
    with pytest.raises(ValueError, match="shapes, groups"):
        scene.update([[0, 0]])


def test_colours_follow_the_velocities_that_update_gives():
    Path("a.csv").write_text("x,y,r,vx,vy\n0,0,1,1,0\n9,0,1,2,0\n")
    look = {"color_by": "speed", "style": "flat", "size": (32, 16)}
    scene = metaballs.load("a.csv", **look)
    positions, velocity = [[0, 0], [9, 0]], [[0, 2], [1, 0]]
    scene.update(positions, velocity=velocity)
    expected = metaballs.Scene(positions, 1, velocity=velocity, **look).render()
    assert np.array_equal(scene.render(), expected)


def test_a_film_takes_each_step_once(caplog):
    def falling():
        return metaballs.Scene([[0, 9], [2, 5]], gravity=(0, -99), style="flat", size=(32, 16))

    scene = falling()
    with caplog.at_level("INFO", "metaballs"):
        frames = [scene.render(start=k) for k in (0, 5, 9, 5)]
    assert caplog.text.count("using radius") == 2  # it was opened again only to go back
    assert np.array_equal(frames[2], falling().render(start=9))
    assert np.array_equal(frames[1], frames[3]) and not np.array_equal(frames[1], frames[2])


def test_frames_of_a_sequence():
    scene = metaballs.load([write(np.array([[k, 0.0]]), f"f{k}.csv") for k in range(3)], radius=0.3)
    os.chdir("/")
    for frame in 1, 2, 0:
        assert scene.sample([[0, 0], [1, 0], [2, 0]], start=frame).argmax() == frame


def test_bad_input_is_named_and_leaves_the_scene_usable():
    scene = metaballs.Scene([[0, 0], [3, 0]], radius=[1, 2])
    before = scene.render(size=(32, 18))
    for name, attempt in [
        ("positions", lambda: scene.update([1, 2, 3])),
        ("positions", lambda: scene.update([[0, np.nan], [1, 1]])),
        ("positions", lambda: metaballs.Scene([["a", "b"]])),
        ("radius", lambda: scene.update(np.zeros((3, 2)))),
        ("radius", lambda: metaballs.Scene([[0, 0]], radius=[-1])),
        ("color", lambda: metaballs.Scene([[0, 0]], color=[[300, 0, 0]])),
        ("velocity", lambda: metaballs.Scene([[0, 0]], velocity=np.zeros((2, 2)))),
        ("sise", lambda: scene.render(sise=(3, 3))),
        ("size", lambda: scene.render(size=(0, 3))),
        ("three dimensions", scene.mesh),
        ("dimensions", lambda: scene.sample([[0, 0, 0]])),
    ]:
        with pytest.raises(ValueError, match=name):
            attempt()
    with pytest.raises(OSError, match="missing.csv"):
        metaballs.load("missing.csv")
    assert np.array_equal(scene.render(size=(32, 18)), before)


def test_only_drawing_needs_a_device():
    code = "import metaballs; s = metaballs.Scene([[0, 0]]); print(s); s.render()"
    env = {**os.environ, "VK_ICD_FILENAMES": "none.json", "VK_DRIVER_FILES": "none.json"}
    result = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert "1 balls" in result.stdout and "DeviceError" in result.stderr


def test_threads_share_the_device():
    def draw(radius):
        return metaballs.Scene([[0, 0]], radius).render(size=(40, 40), view=(-9, -9, 9, 9))

    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(draw, range(1, 9))), [draw(r) for r in range(1, 9)])


def test_ctrl_c_stops_a_long_call():
    scene = metaballs.Scene(random=20000, method="direct")
    scene.render(size=(8, 8))
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        while True:
            scene.render(size=(4000, 4000))
    assert time.monotonic() - began < 20 and scene.render(size=(8, 8)).any()


def test_an_array_gives_the_groups():
    positions = lattice(5, 2)
    phase = (positions[:, 0] > 0.15).astype(int)
    write(positions, phase=phase)
    wanted = metaballs.load("a.csv", group_by="phase").render(size=(80, 45))
    for labels in phase, np.array(["oil", "water"], object)[phase]:
        scene = metaballs.Scene(positions, group_by=labels)
        scene.update(positions)
        assert np.array_equal(scene.render(size=(80, 45)), wanted)
    assert not np.array_equal(scene.render(size=(80, 45), group_by=None), wanted)
    with pytest.raises(ValueError, match="limit of 16"):
        metaballs.Scene(positions, group_by=np.arange(25))
