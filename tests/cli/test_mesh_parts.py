"""What a mesh holds besides its shape: groups and attributes."""

import numpy as np
import pytest
from mesh_files import Mesh, read_mesh
from results import scene_file, table

SPHERE = 4 / 3 * np.pi
MOVING = table(
    "x,y,z,r,vx,vy,vz,heat <&>,nx", [[0, 0, 0, 1, 1, 2, 3, 10, 1], [2.2, 0, 0, 1, 3, 2, 1, 20, 1]]
)


def meshed(metaballs, *arguments, name):
    metaballs("mesh", *arguments, "--cell", 0.1, "-o", name)
    return read_mesh(metaballs.folder / name)


@pytest.mark.parametrize("extension", ["obj", "glb"])
def test_each_group_is_a_closed_object_with_its_name(metaballs, extension):
    names = ['öl "1"', "a\nv 0 0 0"]
    balls = [{"position": [x, 0, 0], "radius": 1, "group": name} for x, name in enumerate(names)]
    mesh = meshed(metaballs, scene_file(metaballs, balls), name=f"out.{extension}")
    assert [name for name, _ in mesh.objects] == ['öl "1"', "a_v 0 0 0"]
    for triangles in np.split(mesh.triangles, [mesh.objects[0][1]]):
        part = Mesh(mesh.positions, triangles)
        assert part.is_closed()
        assert part.volume() == pytest.approx(SPHERE - np.pi * 0.25 * 2.5 / 3, rel=0.015)


def test_groups_stay_closed_where_their_vertices_are_welded(metaballs):
    source = metaballs.write("two.csv", table("x,y,z,r,kind", [[0, 0, 0, 1, 1], [1.1, 0, 0, 1, 2]]))
    assert meshed(metaballs, source, "--group-by", "kind", name="out.stl").is_closed()


def test_the_default_cell_follows_a_shapes_thickness(metaballs):
    needle = {"position": [0, 0, 0], "radius": 5, "scale": [1, 0.01, 0.01], "rotation": 30}
    metaballs("mesh", scene_file(metaballs, [needle]), "-o", "out.ply")
    mesh = read_mesh(metaballs.folder / "out.ply")
    assert mesh.is_closed() and mesh.volume() == pytest.approx(SPHERE * 125e-4, rel=0.01)


def test_a_discs_rim_leaves_no_crumbs_and_a_speck_beside_it_stays(metaballs):
    disc = {"position": [0, 0, 0], "radius": 1, "scale": [3, 3, 0.1], "rotation": [8, 3.6, 4.8, 0]}
    summary = metaballs("mesh", scene_file(metaballs, [disc]), "-o", "out.ply").stderr
    assert " 1 piece" in summary and read_mesh(metaballs.folder / "out.ply").is_closed()
    source = scene_file(metaballs, [disc, {"position": [4, 0, 0], "radius": 0.01}])
    assert meshed(metaballs, source, name="out.ply").positions[:, 0].max() > 4


@pytest.mark.parametrize(
    ("extension", "velocity", "heat"),
    [
        ("ply", ["vx", "vy", "vz"], "heat____"),
        ("glb", ["_VELOCITY"], "_HEAT____"),
        ("vtu", ["velocity"], "heat <&>"),
    ],
)
def test_attributes_reach_the_vertices(metaballs, extension, velocity, heat):
    source = metaballs.write("moving.csv", MOVING)
    mesh = meshed(
        metaballs,
        source,
        "--reach",
        2,
        "--attributes",
        "Velocity, heat <&>,nx",
        name=f"out.{extension}",
    )
    terms = [
        np.maximum(1 - ((mesh.positions - [x, 0, 0]) ** 2).sum(1) / 4, 0) ** 3 for x in (0, 2.2)
    ]
    share = terms[1] / sum(terms)
    found = np.column_stack([mesh.attributes[name] for name in velocity])
    assert found == pytest.approx([1, 2, 3] + np.outer(share, [2, 0, -2]), abs=1e-3)
    assert mesh.attributes[heat].ravel() == pytest.approx(10 + 10 * share, abs=1e-2)
    assert len(mesh.attributes) == len(velocity) + 2


def test_a_glb_turns_the_velocity_with_the_mesh(metaballs):
    source = metaballs.write("one.csv", table("x,y,z,r,vx,vy,vz", [[0, 0, 0, 1, 1, 2, 3]]))
    mesh = meshed(metaballs, source, "--attributes", "velocity", "--up", "z", name="out.glb")
    assert np.abs(mesh.attributes["_VELOCITY"] - [1, 3, -2]).max() < 1e-5


def test_the_velocity_is_that_of_the_frame(metaballs):
    source = metaballs.write("still.csv", table("x,y,z,r", [[0, 0, 0, 1]]))
    falling = ["--gravity", "0,-6,0", "--bounds", "-9,-9,-9,9,9,9", "--fps", 10, "--start", 5]
    mesh = meshed(metaballs, source, "--attributes", "velocity", *falling, name="out.ply")
    assert mesh.attributes["vy"] == pytest.approx(-3, abs=1e-4)


@pytest.mark.parametrize("name", ["pressure", "velocity"])
def test_an_unknown_attribute_lists_the_known(metaballs, name):
    source = metaballs.write("still.csv", table("x,y,z,heat", [[0, 0, 0, 1]]))
    result = metaballs.run("mesh", source, "--attributes", name, "-o", "out.ply")
    assert result.returncode == 1 and name in result.stderr and "heat" in result.stderr
    assert not (metaballs.folder / "out.ply").exists()


def test_simplifying_keeps_groups_and_attributes(metaballs):
    rows = [[0, 0, 0, 1, 1, 5], [1.5, 0, 0, 1, 2, 7], [9, 0, 0, 1, 1, 5]]
    source = metaballs.write("two.csv", table("x,y,z,r,kind,heat", rows))
    options = ["--group-by", "kind", "--attributes", "heat", "--triangles", 900]
    mesh = meshed(metaballs, source, *options, name="out.glb")
    assert [name for name, _ in mesh.objects] == ["1", "2"] and len(mesh.triangles) <= 900
    for triangles, heat in zip(np.split(mesh.triangles, [mesh.objects[0][1]]), [5, 7], strict=True):
        assert Mesh(mesh.positions, triangles).is_closed()
        assert mesh.attributes["_HEAT"][triangles] == pytest.approx(heat)
