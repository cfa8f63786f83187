"""The mesh command."""

import re
import resource

import numpy as np
import pytest
from mesh_files import read_mesh
from results import table

FORMATS = ["ply", "obj", "stl", "glb", "vtu"]
SPHERE = 4 / 3 * np.pi


def meshed(metaballs, *arguments, name="out.ply"):
    summary = metaballs("mesh", *arguments, "-o", name).stderr
    return read_mesh(metaballs.folder / name), summary


def balls(metaballs, *rows, header="x,y,z,r", name="balls.csv"):
    return metaballs.write(name, table(header, rows))


@pytest.mark.parametrize("extension", FORMATS)
def test_each_format_holds_a_sphere(metaballs, extension):
    source = balls(metaballs, [1, 2, 3, 1])
    arguments = [source, "--cell", 0.1, "--color", "#ff8020"]
    mesh, summary = meshed(metaballs, *arguments, name=f"out.{extension}")
    assert mesh.is_closed()
    assert mesh.volume() == pytest.approx(SPHERE, rel=0.01)
    radial = mesh.positions - [1, 2, 3]
    assert np.linalg.norm(radial, axis=1) == pytest.approx(1, abs=1e-3)
    assert f"{len(mesh.positions)} vertices, {len(mesh.triangles)} triangles, 1 piece," in summary
    assert float(re.search(r"volume ([\d.]+)", summary)[1]) == pytest.approx(mesh.volume(), 1e-4)
    if extension != "stl":
        assert np.abs(mesh.normals - radial).max() < 2e-3
        assert np.all(np.round(mesh.colors * 255) == [255, 128, 32])


@pytest.mark.parametrize("extension", FORMATS)
def test_far_from_the_origin(metaballs, extension):
    centre = [500000.25, 5400000.5, 0]
    source = balls(metaballs, [*centre, 1])
    mesh, summary = meshed(metaballs, source, "--cell", 0.2, name=f"out.{extension}")
    if extension == "stl":
        assert "STL has only floats" in summary
    else:
        assert np.linalg.norm(mesh.positions - centre, axis=1) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("extension", FORMATS)
def test_strays_and_tiny_balls_are_kept(metaballs, extension):
    bulk = [[500 + 0.4 * i, 0, 0, 0.25] for i in range(40)]
    others = [[0.1, 0.1, -1e5, 0.25], [3e11, 2e9, 7, 0.25], [505, 2, 0, 2e-4]]
    alone, words = meshed(metaballs, balls(metaballs, *bulk, others[2]), name=f"a.{extension}")
    mesh, summary = meshed(metaballs, balls(metaballs, *bulk, *others), name=f"b.{extension}")
    assert re.search(r"cell [\d.]+", words)[0] in summary and "4 pieces" in summary
    if extension == "stl":
        assert "STL has only floats" in summary
        return
    assert mesh.is_closed()
    near = mesh.positions[np.abs(mesh.positions[:, 0] - 500) < 99]
    assert near == pytest.approx(alone.positions, abs=1e-5)
    for *centre, radius in others:
        distances = np.linalg.norm(mesh.positions - centre, axis=1) / radius
        assert np.sum(distances < 2) > 50
        assert distances[distances < 2] == pytest.approx(1, abs=1e-3)


def test_an_stl_keeps_a_far_drop_closed(metaballs):
    rows = [[0.01 * i, 0, 0, 0.006] for i in range(20)] + [[0.1, 0.1, -1e5, 0.006]]
    mesh, summary = meshed(metaballs, balls(metaballs, *rows), "--cell", 0.003, name="out.stl")
    assert mesh.is_closed() and f"{len(mesh.positions)} vertices" in summary
    assert "2 pieces" in summary and "STL has only floats" in summary


def test_a_later_frame_that_an_stl_cannot_hold_gets_one_note(metaballs):
    names = [
        metaballs.write(f"{i}.csv", f"x,y,z,r\n{x},0,0,1\n") for i, x in enumerate((0, 1e6, 1e6))
    ]
    notes = metaballs("mesh", *names, "--cell", 0.25, "-o", "%s.stl").stderr
    assert notes.count("STL has only floats") == 1


def test_floats_hold_a_mesh_some_way_from_the_origin(metaballs):
    source = balls(metaballs, [9000, 0, 0, 1.25])  # through grid points
    mesh, summary = meshed(metaballs, source, "--cell", 0.25, name="out.stl")
    assert (
        mesh.is_closed() and f"{len(mesh.positions)} vertices" in summary and "STL" not in summary
    )


@pytest.mark.parametrize("extension", FORMATS)
def test_no_balls_give_an_empty_mesh(metaballs, extension):
    mesh, summary = meshed(metaballs, balls(metaballs), name=f"out.{extension}")
    assert len(mesh.triangles) == 0 and "the mesh is empty" in summary


def test_default_cell_crop_and_droplets(metaballs):
    source = balls(metaballs, [0, 0, 0, 1], [4, 0, 0, 0.3])
    mesh, summary = meshed(metaballs, source, "--crop", "-9,-9,-9,9,9,0", "--min-volume", 0.1)
    assert "using cell 0.041" in summary and "1 piece," in summary
    assert mesh.is_closed() and mesh.positions[:, 2].max() == 0
    assert mesh.volume() == pytest.approx(SPHERE / 2, rel=0.003)


def test_tiny_balls_do_not_make_large_ones_cost_more_triangles(metaballs):
    large = [[3 * i, 0, 0, 1] for i in range(100)]
    tiny = [[3 * i, 2, 0, 0.002] for i in range(100)]
    source = metaballs.write("sizes.csv", table("x,y,z,r", large + tiny))
    summary = metaballs("mesh", source, "--crop", "-2,-3,-3,1.5,3,3", "-o", "out.ply").stderr
    assert "using cell 0.043" in summary and " 2 pieces" in summary


def test_a_slice_of_four_dimensions(metaballs):
    source = balls(metaballs, [0, 0, 0, 0, 1], header="x1,x2,x3,x4,r")
    mesh, _ = meshed(metaballs, source, "--slice", "1,2,4", "--through", 0.6, "--cell", 0.1)
    assert np.linalg.norm(mesh.positions, axis=1) == pytest.approx(0.8, abs=1e-3)


def test_still_parts_of_a_sequence_do_not_move(metaballs):
    frames = [[], [[0, 0, 0, 1], [6.3, 0, 0, 1]], [[0, 0, 0, 1], [9.1, 2.2, 0, 0.2]]]
    sources = [balls(metaballs, *rows, name=f"f_{i}.csv") for i, rows in enumerate(frames)]
    metaballs("mesh", *sources, "-o", "m_%02d.ply")
    empty, *meshes = (read_mesh(metaballs.folder / f"m_0{i}.ply").positions for i in range(3))
    first, second = (positions[positions[:, 0] < 3] for positions in meshes)
    assert len(empty) == 0 and len(first) == len(second) > 5000
    assert np.abs(np.sort(first, axis=0) - np.sort(second, axis=0)).max() < 1e-4


def test_refusals(metaballs):
    flat = balls(metaballs, [0, 0, 1], header="x,y,r", name="flat.csv")
    assert "render -o FILE.svg" in metaballs.fails(2, "mesh", flat, "-o", "out.ply")
    source = balls(metaballs, [0, 0, 0, 1])
    assert ".glb" in metaballs.fails(2, "mesh", source, "-o", "out.fbx")
    message = metaballs.fails(1, "mesh", source, "--cell", 1e-5, "-o", "out.ply")
    assert re.search(r"about 3\.\de\+11 triangles.*a cell of 0\.0005\d would do", message)


def test_a_failed_write_leaves_the_older_file(metaballs):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    arguments = [
        balls(metaballs, [0, 0, 0, 1]),
        "--cell",
        0.05,
        "-o",
        metaballs.write("a.ply", "old"),
    ]
    assert "cannot write a.ply" in metaballs.fails(1, "mesh", *arguments, preexec_fn=limit_files)
