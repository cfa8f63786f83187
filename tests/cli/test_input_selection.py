"""--select, a molecule's water, and info."""

import json

import numpy as np
import pytest
from input_forms import FORMS, POSITIONS, lammps, pdb_atom
from results import dumped, picture

CONTENT = {form.name: form.content for form in FORMS}
CONTENT["kinds.csv"] = "x,y,kind,heat\n0.5,0,1,\n3,0,a b,2\n-2,0,A B,nan\n8,0,1,0.1\n"
CARBON = pdb_atom([0, 0, 0])
WATER = pdb_atom([9, 0, 0], " O  ", "O", "HOH") + pdb_atom([0, 9, 0], " OH2", "", "TIP")


def selecting(*conditions):
    return [word for condition in conditions for word in ("--select", condition)]


@pytest.mark.parametrize(
    ("name", "conditions", "kept"),
    [
        ("plain.csv", ["x>0.5"], [1, 3]),
        ("plain.csv", ["X >= 0.5", "radius<2"], [0, 1]),
        ("plain.csv", ["speed<=0.25"], [1]),
        ("paraview.csv", ["z!=2,1"], [1, 3]),
        ("paraview.csv", ["Vel>2"], [0, 2]),
        ("tilted.dump", ["x<0"], [2]),
        ("tilted.dump", ["id=7,10"], [0, 3]),
        ("raw_LZ4.vtu", ["radius=0.75"], [2]),
        ("5.1_polydata_binary.vtk", ["tag=a", "ball id>8"], [2, 3]),
        ("partio.bgeo", ["phase=oil"], [1, 2]),
        ("partio.bgeo", ["Cd:0=0.6"], [2]),
        ("models.cif", ["chain=B", "name=C1'", "resname=A B", "element=c", "y<0"], [0]),
        ("atoms.xyz", ["element=C", "name=C", "y<0"], [0]),
        ("kinds.csv", ["kind=1,a b"], [0, 1, 3]),
        ("kinds.csv", ["heat<9"], [1, 3]),
        ("kinds.csv", ["heat!=2"], [0, 2, 3]),
        ("scene.json", ["radius>1"], [1, 3]),
    ],
)
def test_conditions(metaballs, name, conditions, kept):
    balls = dumped(metaballs, metaballs.write(name, CONTENT[name]), *selecting(*conditions))
    assert np.array_equal(balls["x"], POSITIONS[kept, 0])


def test_a_scene_file_selects_its_own_balls_and_others(metaballs):
    scene = {**json.loads(CONTENT["scene.json"]), "select": "x>0;radius<2"}
    metaballs.write("a.json", json.dumps(scene))
    assert dumped(metaballs, "a.json")["x"].tolist() == [0.5, 3]
    metaballs.write("a.csv", CONTENT["plain.csv"])
    assert dumped(metaballs, "a.csv", "--settings", "a.json")["x"].tolist() == [0.5, 3]


@pytest.mark.parametrize(
    ("status", "condition", "cause"),
    [
        (2, "heat", "is no condition"),
        (2, "heat<1,2", "is no condition"),
        (2, "heat=warm", "needs numbers"),
        (2, "kind<3", "needs = or !="),
        (1, "mass=1", "no attribute 'mass'"),
        (1, "kind=c", "leaves no balls"),
    ],
)
def test_a_bad_selection_lists_the_attributes(metaballs, status, condition, cause):
    name = metaballs.write("kinds.csv", CONTENT["kinds.csv"])
    message = metaballs.fails(status, "dump", name, "--select", condition)
    assert cause in message and "x, y, kind, heat" in message


def test_some_frames_may_have_no_selected_balls(metaballs):
    name = metaballs.write("a.dump", lammps("x y z", POSITIONS - 20) + lammps("x y z", POSITIONS))
    assert dumped(metaballs, name, "--select", "x>4", "--start", 1)["x"].tolist() == [8]


def test_pictures_leave_out_water(metaballs, tmp_path):
    def render(text, *options):
        name = metaballs.write("a.pdb", text)
        notes = metaballs("render", name, "--size", "48x32", "-o", "a.png", *options).stderr
        return picture(tmp_path / "a.png"), notes

    pixels, notes = render(CARBON + WATER)
    assert "2 atoms of water" in notes and np.array_equal(pixels, render(CARBON)[0])
    assert len(dumped(metaballs, metaballs.write("b.pdb", CARBON + WATER))) == 3
    for text, *options in (WATER,), (CARBON + WATER, "--select", "all"):
        wet, notes = render(text, *options)
        assert "water" not in notes and (wet[..., 0] > wet[..., 2] + 80).any()


def test_no_returns_get_a_note_and_are_no_places_to_sample(metaballs):
    name = metaballs.write("a.csv", "x,y,r\n0,0,1\nnan,nan,nan\n")
    assert "1 row whose coordinates are all nan" in metaballs("dump", name).stderr
    assert "is nan" in metaballs.fails(1, "sample", name, "--at", name, "-q")


def test_info(metaballs):
    def info(name, *options):
        text = metaballs("info", metaballs.write(name, CONTENT[name]), *options).stdout
        return {
            line.split(":")[0].strip(): line.partition(":")[2].strip() for line in text.splitlines()
        }

    assert {
        "format": "classic BGEO",
        "frames": "1",
        "count": "4 balls in 3D",
        "y": "-1.25 to 6",
        "spacing": "5.32",
        "v": "3 components, length 0.25 to 5",
        "id": "7 to 10",
        "phase": "ice, oil",
    }.items() <= info("partio.bgeo").items()
    second = info("frames.gro", "--start", 1, "--select", "x<0")
    assert second["frames"].startswith("2,") and second["x"] == "-8 to -0.5"
    assert second["count"].startswith("3 atoms") and second["resname"] == "ALA"


@pytest.mark.parametrize("form", FORMS[::3], ids=lambda form: form.name)
def test_info_takes_every_form(metaballs, form):
    assert " 4 " in metaballs("info", metaballs.write(form.name, form.content)).stdout
