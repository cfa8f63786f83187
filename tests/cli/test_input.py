"""Files of every format give the right balls."""

import csv
import io
import json
import random
from pathlib import Path

import numpy as np
import pytest
from input_forms import ALL, COLORS, FORMS, POSITIONS, RADII, VELOCITIES, npy, pdb_atom, rows
from results import columns, dumped, picture

CONTENT = {form.name: form.content for form in FORMS}
DEFAULT_COLOR = [47, 155, 244]


def assert_balls(balls, holds, molecule=False):
    assert np.array_equal(columns(balls, "x", "y", "z"), POSITIONS)
    assert np.array_equal(columns(balls, "vx", "vy", "vz"), VELOCITIES * ("v" in holds))
    if "r" in holds:
        assert np.array_equal(balls["radius"], RADII)
    else:  # carbon's, or 0.6 of the spacing
        assert (balls["radius"] == (1.7 if molecule else 3.19)).all()
    plain = [140, 140, 140] if molecule else DEFAULT_COLOR
    assert (columns(balls, "red", "green", "blue") == (COLORS if "c" in holds else plain)).all()


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.name)
def test_every_form_gives_the_same_balls(metaballs, form):
    molecule = form.name.endswith((".pdb", ".pdb.gz", ".pqr", ".cif", ".gro", "atoms.xyz"))
    assert_balls(dumped(metaballs, metaballs.write(form.name, form.content)), form.holds, molecule)


@pytest.mark.parametrize("name", ["german.csv", "ascii.ply", "balls.json", "inline_ZLib.vtu"])
def test_standard_input(metaballs, name):
    assert_balls(dumped(metaballs, "-", input=CONTENT[name].decode()), "rvc")


def test_a_long_pipe_reports_the_right_line(metaballs):
    text = "x,y\n" + "1.5,2.5\n" * 400_000 + "1,oops\n"
    assert "standard input: line 400002: y: 'oops'" in metaballs.fails(1, "dump", "-", input=text)


@pytest.mark.parametrize(
    ("name", "content", "option"),
    [
        ("bare.csv", rows(ALL[:, [4, 3, 0, 1, 2]], ","), "_,radius,x,y,z"),
        ("labels.txt", "ball " + rows(ALL[:, :4], end="\nball ")[:-5], "_,x,y,z,r"),
        ("replaced.csv", "y,x,c,d\n" + rows(ALL[:, :4], ","), "x,y,z,r"),
        ("mapped.csv", "E;N;up (m);Size\n" + rows(ALL[:, :4], ";"), "x=e,y=N,z=up,radius=size"),
        ("outranked.csv", "x,y,z,s,radius\n" + rows(ALL[:, :5], ","), "r=s"),
        ("skipped.csv", "x,y,z,r,color\n" + rows(ALL[:, :5], ","), "_=color"),
        ("four.npy", npy(ALL[:, :4]), "x,y,z,radius"),
        ("four.xyz", rows(ALL[:, :4]), "x,y,z,radius"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 16 else "",
)
def test_columns_option(metaballs, name, content, option):
    assert_balls(dumped(metaballs, metaballs.write(name, content), "--columns", option), "r")


def test_units_and_totals_are_no_balls(metaballs):
    text = "id,x,y,z,r\n,[mm],mm,(mm),mm\n" + rows(ALL[:, [4, 0, 1, 2, 3]], ",") + "Total,9,9,9,9\n"
    assert_balls(dumped(metaballs, metaballs.write("sheet.csv", text)), "r")


@pytest.mark.parametrize("header", ["x1,x2,x3,x4,x5", "X0,X1,X2,X3,X4", None])
def test_more_dimensions(metaballs, header):
    content = f"{header}\n" + rows(ALL[:, :5], ",") if header else npy(ALL[:, :5])
    balls = dumped(metaballs, metaballs.write("five.csv" if header else "five.npy", content))
    assert np.array_equal(columns(balls, "x1", "x2", "x3", "x4", "x5"), ALL[:, :5])


def test_sixteen_bit_colours(metaballs):
    content = CONTENT["ascii.ply"].split(b"end_header\n")[0].replace(b"uchar r", b"ushort r")
    content = content.replace(b"uchar g", b"ushort g").replace(b"uchar b", b"ushort b")
    body = rows(np.column_stack([RADII, ALL[:, :7], COLORS * 257])) + "3 0 1 2\n5\n"
    name = metaballs.write("wide.ply", content + b"end_header\n" + body.encode())
    assert_balls(dumped(metaballs, name), "rvc")


@pytest.mark.parametrize(
    ("name", "attribute", "values"),
    [
        ("paraview.csv", "points:magnitude", [7, 8, 9, 10]),
        ("paraview.csv", "Vel", np.linalg.norm(VELOCITIES, axis=1)),
        ("dualsphysics.csv", "speed", np.linalg.norm(VELOCITIES, axis=1)),
        ("5.1_polydata_binary.vtk", "Ball ID", [7, 8, 9, 10]),
        ("binary_big_endian.ply", "radius", RADII),
        ("scene.json", "speed", np.linalg.norm(VELOCITIES, axis=1)),
        ("plain.pdb", "z", POSITIONS[:, 2]),
    ],
)
def test_color_by_finds_the_attribute(metaballs, name, attribute, values):
    plain = "x,y,a\n" + "".join(f"{i},0,{value}\n" for i, value in enumerate(values))
    wanted = dumped(metaballs, metaballs.write("wanted.csv", plain), "--color-by", "a")
    balls = dumped(metaballs, metaballs.write(name, CONTENT[name]), "--color-by", attribute)
    assert len(set(wanted["green"])) == 4
    assert np.array_equal(balls[["red", "green", "blue"]], wanted[["red", "green", "blue"]])


def test_pdb_elements_come_from_the_name_where_their_columns_are_blank(metaballs):
    atoms = [
        ({"name": " CA "}, 1.7),
        ({"name": "CA"}, 1.7),
        ({"name": "CA", "residue": "CA", "record": "HETATM"}, 2.31),
        ({"name": " NA ", "residue": "HEM", "record": "HETATM"}, 1.55),
        ({"name": "NA", "residue": "NA"}, 2.27),
        ({"name": "CL1", "residue": "LIG", "record": "HETATM"}, 1.75),
        ({"name": "HG11", "residue": "LIG", "record": "HETATM"}, 1.2),
        ({"name": "FE", "residue": "HEM"}, 2),
        ({"name": "SOD", "residue": "SOD"}, 2.27),
        ({"name": " POT", "residue": "POT"}, 2.75),
        ({"name": "1HB"}, 1.2),
        ({"name": " SG ", "element": "SE"}, 1.9),
    ]
    text = "".join(pdb_atom([-100, -200, -300], **{"element": "", **atom}) for atom, _ in atoms)
    balls = dumped(metaballs, metaballs.write("names.pdb", text))
    assert balls["radius"].tolist() == [radius for _, radius in atoms]
    assert (columns(balls, "x", "y", "z") == [-100, -200, -300]).all()


def test_xyz_labels_and_frames(metaballs):
    labels = {"O": 1.52, "fe2": 2, "HW": 1.2, "7": 1.55, "AU": 1.66, "U": 1.86}
    text = "1\n3 numbers\nH 0 0 0\n6\n\n" + "".join(f"{label} 1 2 3 0.4\n" for label in labels)
    balls = dumped(metaballs, metaballs.write("run.xyz", text), "--start", 1)
    assert balls["radius"].tolist() == list(labels.values())
    assert balls["red"][0] > 200 > balls["blue"][0] and balls["blue"][3] > 200 > balls["red"][3]


@pytest.mark.parametrize("end", ["ENDMDL", "END"])
def test_pdb_models_are_frames(metaballs, end):
    text = "".join(pdb_atom([k, 0, 0]) * (k + 1) + f"{end}\n" for k in range(3))
    assert (
        dumped(metaballs, metaballs.write("run.pdb", text), "--start", 2)["x"].tolist() == [2] * 3
    )


def test_an_assemblys_models_are_one_molecule(metaballs):
    balls = dumped(metaballs, metaballs.write("1abc.pdb1", CONTENT["models.pdb"]))
    assert np.array_equal(columns(balls, "x", "y", "z"), np.tile(POSITIONS, (2, 1)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("none.csv", "x,y,radius\n"),
        ("none.json", '{"version": 1, "balls": []}'),
        ("none.npy", npy(np.zeros((0, 3)))),
        ("none.xyz", "0\nnothing\n"),
        ("none.pdb", "HEADER    NOTHING\nEND\n"),
        ("none.vtk", "# vtk DataFile Version 3.0\n\nBINARY\nDATASET POLYDATA\nPOINTS 0 float\n"),
        (
            "none.ply",
            "ply\nformat ascii 1.0\nelement vertex 0\n"
            "property float x\nproperty float y\nend_header\n",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("none") else "",
)
def test_a_header_and_no_balls(metaballs, name, content):
    result = metaballs("dump", metaballs.write(name, content))
    assert len(result.stdout.splitlines()) == 1
    assert "no balls" in result.stderr


def test_a_scene_with_no_balls_gives_the_empty_mesh(metaballs, tmp_path):
    metaballs("mesh", metaballs.write("none.json", '{"version": 1}'), "-o", "none.ply")
    assert b"element face 0" in (tmp_path / "none.ply").read_bytes()


def test_a_version_1_scene_opens(metaballs, tmp_path):
    """Later releases must open this file as it is."""
    scene = Path(__file__).with_name("scene_version_1.json").resolve()
    metaballs("dump", scene, "-o", "saved.json")
    saved = json.loads((tmp_path / "saved.json").read_text())
    original = json.loads(scene.read_text())
    for ball, kept in zip(original.pop("balls"), saved["balls"], strict=True):
        assert ball.items() <= kept.items()
    assert original.items() <= saved.items()

    metaballs("render", scene, "-o", "scene.png")
    pixels = picture(tmp_path / "scene.png")
    inside = (pixels[..., :3] != [0x10, 0x20, 0x30]).any(axis=-1)
    assert pixels.shape == (48, 64, 4)
    assert abs(inside.sum() - np.pi * 8**2) < 10
    assert np.abs(pixels[24, 16] - [0xFF, 0x40, 0x20, 255]).max() <= 1


@pytest.mark.parametrize("seed", range(12))
def test_random_dialects(metaballs, seed):
    """Python's own CSV writer, with shuffled columns and notes full of syntax."""
    rng = random.Random(seed)
    separator = ",;\t"[seed % 3]
    names = rng.sample(["x", "y", "z", "note", "id"], 5)
    positions = [
        {axis: rng.gauss(0, 10 ** rng.randint(-3, 6)) for axis in "xyz"} for _ in range(99)
    ]
    text = io.StringIO()
    writer = csv.DictWriter(
        text, names, delimiter=separator, lineterminator=rng.choice(["\n", "\r\n"])
    )
    writer.writeheader()
    for index, position in enumerate(positions):
        mark = "," if separator == ";" else "."
        cells = {axis: repr(value).replace(".", mark) for axis, value in position.items()}
        note = "".join(rng.choices('a1 ,;\t"\né', k=rng.randint(0, 6)))
        writer.writerow({**cells, "note": note, "id": index})
    balls = dumped(metaballs, metaballs.write("dialect.csv", text.getvalue()))
    assert columns(balls, *"xyz").tolist() == [list(position.values()) for position in positions]
