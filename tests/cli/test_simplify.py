"""--triangles, and the slivers of a default mesh."""

import re

import numpy as np
import pytest
from mesh_files import read_mesh
from results import table


def meshed(metaballs, *arguments):
    metaballs("mesh", *arguments, "-o", "out.ply")
    return read_mesh(metaballs.folder / "out.ply")


def least_angles(mesh):
    corners = mesh.positions[mesh.triangles].astype(float)
    edges = np.roll(corners, -1, axis=1) - corners
    lengths = np.sort(np.linalg.norm(edges, axis=2), axis=1)
    areas = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)
    return np.degrees(np.arcsin(areas / lengths[:, 1] / lengths[:, 2]))


def euler_characteristic(mesh):
    return len(mesh.positions) - len(mesh.triangles) // 2


@pytest.mark.parametrize("seed", [10, 3])
def test_a_simplified_mesh_keeps_its_pieces_holes_and_volume(metaballs, seed):
    whole = meshed(metaballs, "--random", 30, "--seed", seed)
    assert whole.is_closed()
    assert np.mean(least_angles(whole) < 5) < 0.002
    few = meshed(metaballs, "--random", 30, "--seed", seed, "--triangles", 5001)
    assert len(few.triangles) == 5000
    assert few.is_closed()
    assert euler_characteristic(few) == euler_characteristic(whole)
    assert few.volume() == pytest.approx(whole.volume(), rel=0.002)
    assert least_angles(few).min() > 2


def test_triangles_go_where_the_surface_bends(metaballs):
    source = metaballs.write("ball.csv", table("x,y,z,r", [[5e5, 0, 0, 1]]))
    crop = "0,-2,-2,1e6,2,0"
    mesh = meshed(metaballs, source, "--cell", 0.04, "--crop", crop, "--triangles", 1000)
    radial = mesh.positions - [5e5, 0, 0]
    on_cap = np.abs(radial[mesh.triangles][..., 2]).max(axis=1) < 2e-3
    assert 0 < on_cap.mean() < 0.2  # of a third of the area
    curved = radial[:, 2] < -0.05
    assert np.linalg.norm(radial[curved], axis=1) == pytest.approx(1, abs=0.01)
    assert np.einsum("ij,ij->i", mesh.normals[curved], radial[curved]).min() > 0.98


def test_too_few_triangles_name_the_least(metaballs):
    ring = [[3 * np.cos(turn), 3 * np.sin(turn), 0, 1] for turn in np.arange(12) * np.pi / 6]
    source = metaballs.write("ring.csv", table("x,y,z,r", [*ring, [9, 0, 0, 1], [9, 5, 0, 1]]))
    refusal = metaballs.fails(1, "mesh", source, "--triangles", 8, "-q", "-o", "out.ply")
    least = int(re.search(r"3 pieces closed is (\d+)", refusal)[1])
    mesh = meshed(metaballs, source, "--triangles", least)
    assert len(mesh.triangles) == least < 50
    assert mesh.is_closed()
    assert euler_characteristic(mesh) == 4
