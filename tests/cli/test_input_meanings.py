"""Files whose names and numbers could be taken for something else."""

import numpy as np
import pytest
from input_forms import COLORS, NORMALS, POSITIONS, RADII, beside, npy, pdb_atom, rows
from results import columns, dumped

CARBON, NITROGEN, OXYGEN, HYDROGEN, CALCIUM = 1.7, 1.55, 1.52, 1.2, 2.31
VTK = "# vtk DataFile Version 4.2\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n"
VTK += rows(POSITIONS)
ORDER = [2, 0, 3, 1]
CELLS = "CELLS 4 8\n" + rows(beside(np.ones(4), ORDER)) + "CELL_TYPES 4\n1 1 1 1\nCELL_DATA 4\n"


def ply(names, values, mode="ascii"):
    head = f"ply\nformat {mode} 1.0\nelement vertex {len(values)}\n"
    head += "".join(f"property {'' if ' ' in name else 'float '}{name}\n" for name in names)
    body = rows(values).encode() if mode == "ascii" else np.asarray(values, "<f4").tobytes()
    return f"{head}end_header\n".encode() + body


def read(metaballs, name, content, *options):
    return dumped(metaballs, metaballs.write(name, content), *options)


def test_atom_names_give_elements_however_they_are_aligned(metaballs):
    atoms = [
        (" FE ", "HEM", "ATOM", 2),
        (" ZN ", "ZN2", "ATOM", 1.39),
        ("CL1", "LIG", "ATOM", 1.75),
        (" BR1", "LIG", "HETATM", 1.85),
        (" SE ", "MSE", "HETATM", 1.9),
        ("CA", "MSE", "HETATM", CARBON),
        (" CA ", "CAF", "HETATM", CARBON),
        (" Na+", "Na+", "ATOM", 2.27),
        (" MW ", "SOL", "ATOM", 0),
        (" EPW", "WAT", "ATOM", 0),
        (" MG ", "CLA", "HETATM", 1.73),
        ("CA", "MLY", "HETATM", CARBON),
        ("CA1", "OEX", "HETATM", CALCIUM),
        ("CB", "MLY", "HETATM", CARBON),
        ("CD", "MLY", "HETATM", CARBON),
    ]
    text = "".join(pdb_atom([0, 0, 0], name, "", res, " ", kind) for name, res, kind, _ in atoms)
    assert read(metaballs, "a.pdb", text)["radius"].tolist() == [atom[3] for atom in atoms]


@pytest.mark.parametrize(
    ("labels", "radii"),
    [
        ("OW CA HG1 NE2 CL", [OXYGEN, CARBON, HYDROGEN, NITROGEN, 1.75]),
        ("N CA C O", [NITROGEN, CARBON, CARBON, OXYGEN]),
        ("CA C O HG", [CALCIUM, CARBON, OXYGEN, 1.55]),
        ("Ca1 Ne Hg2 X", [CALCIUM, 1.54, 1.55, 1.7]),
        ("8 1 1", [OXYGEN, HYDROGEN, HYDROGEN]),
        ("1 2 2", [6] * 3),
        ("0 1 0", [6] * 3),
    ],
)
def test_xyz_labels_are_judged_together(metaballs, labels, radii):
    text = "".join(f"{label} {10 * i} 0 0\n" for i, label in enumerate(labels.split()))
    assert read(metaballs, "a.xyz", f"{len(radii)}\n\n{text}")["radius"].tolist() == radii


def test_lammps_writes_types_in_xyz(metaballs):
    text = "2\nAtoms. Timestep: 0\n6 0 0 0\n8 10 0 0\n"
    assert read(metaballs, "a.xyz", text)["radius"].tolist() == [6, 6]


def test_an_xyz_comment_may_look_like_an_atom(metaballs):
    body = "1 2 3 4\n6 0 0 0\n8 1 0 0\n"
    assert read(metaballs, "a.xyz", "2\n" + body)["radius"].tolist() == [CARBON, OXYGEN]
    assert read(metaballs, "a.xyz", "3\n" + body)["x"].tolist() == [1, 6, 8]


@pytest.mark.parametrize(
    "line",
    [
        "ATOM      1  N   ALA A   1     -11.125-122.250  13.500 -0.4000 1.8240",
        "ATOM      1  N    ALA     1     -11.125 -122.250   13.500  -0.400 1.8240",
        "ATOM 1 N ALA A 1 -11.125-122.25 13.5 -0.4 1.824 N",
        "REMARK radii\nHETATM10001  N   LIG     1     -11.125-122.250  13.500 -0.4000 1.8240",
    ],
)
def test_pqr_has_its_own_radii(metaballs, line):
    balls = read(metaballs, "a.pqr", line + "\n")
    assert columns(balls, *"xyz", "radius", "blue").tolist() == [
        [-11.125, -122.25, 13.5, 1.824, 240]
    ]


def test_hybrid_36_residues_count_on(metaballs):
    atom = pdb_atom([0, 0, 0])
    text = "".join(atom[:22] + number + atom[26:] for number in ("9999", "A000", "A00Z"))
    wanted = read(metaballs, "a.csv", "x,y,a\n0,0,0\n0,0,1\n0,0,36\n", "--color-by", "a")
    balls = read(metaballs, "a.pdb", text, "--color-by", "residue")
    assert np.array_equal(balls["green"], wanted["green"])


SIZES = {
    "diameter.csv": "x,y,z,Diameter [m]\n" + rows(beside(POSITIONS, 2 * RADII), ","),
    "diameter.vtk": VTK + "POINT_DATA 4\nSCALARS diameter float\n" + rows([2 * RADII]),
    "vector.vtk": VTK + "POINT_DATA 4\nVECTORS Radius float\n" + rows(np.outer(RADII, [1, 0, 0])),
    "cells.vtk": VTK + CELLS + "SCALARS radius float\n" + rows([RADII[ORDER]]),
    "bytes.vtk": VTK + "POINT_DATA 4\nCOLOR_SCALARS radius 1\n" + rows([4 * RADII / 255]),
    "variant.vtk": VTK
    + "POINT_DATA 4\nFIELD f 2\nany 1 4 variant\n6 1\n13 a%20b\n11 2.5\n6 4\nradius 1 4 float\n"
    + rows([RADII]),
    "bool.ply": ply(["x", "y", "z", "bool kept", "radius"], beside(POSITIONS, [0, 1, 1, 0], RADII)),
    "fields.npy": npy(
        np.array(
            [("ab", p, True, r) for p, r in zip(POSITIONS, RADII, strict=True)],
            np.dtype([("tag", "U3"), ("pos", "f4", 3), ("on", "?"), ("radius", "f8")], align=True),
        )
    ),
    "blanks.txt": "x\ty\tz\tr\n" + rows(beside(POSITIONS, RADII), "\t").replace("\t6", " 6"),
}


@pytest.mark.parametrize("name", SIZES)
def test_sizes(metaballs, name):
    balls = read(metaballs, name, SIZES[name])
    radii = RADII * (4 if name == "bytes.vtk" else 1)
    assert np.array_equal(columns(balls, *"xyz", "radius"), beside(POSITIONS, radii))


def test_data_of_other_cells_is_not_the_points(metaballs):
    text = VTK + CELLS.replace("1 3\n", "1 2\n") + "SCALARS radius float\n1 1 1 1\n"
    assert (read(metaballs, "a.vtk", text)["radius"] == 3.19).all()


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("alpha.xyz", [COLORS, [255] * 4]),
        ("intensity.xyz", [[-1200, 900, 4, 0], COLORS]),
        ("late_intensity.xyz", [COLORS, [0.5, 0.25, 1, 0]]),
        ("normals_first.xyz", [NORMALS, COLORS]),
        ("bytes.pts", [[9, 9, 200, 0], COLORS]),
    ],
)
def test_a_scans_colours(metaballs, name, others):
    table = beside(POSITIONS, *others)
    text = f"3\n{rows(table[:3])}1\n{rows(table[3:])}" if name.endswith("pts") else rows(table)
    assert np.array_equal(columns(read(metaballs, name, text), "red", "green", "blue"), COLORS)


def test_a_splats_colours(metaballs):
    harmonics = (COLORS / 255 - 0.5) / 0.2821 * np.where(COLORS % 255, 1, 3)
    content = ply(["x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2"], beside(POSITIONS, harmonics))
    assert np.array_equal(
        columns(read(metaballs, "a.ply", content), "red", "green", "blue"), COLORS
    )


@pytest.mark.parametrize("separator", ";\t")
def test_points_among_whole_numbers_may_mark_thousands(metaballs, separator):
    name = metaballs.write("a.csv", "x;y\n120;340\n1.500;220\n".replace(";", separator))
    assert "line 3: a number of the form 1.234 is ambiguous" in metaballs.fails(1, "dump", name)
    for text in ("x;y\n120;0.5\n1.500;220\n", "x;y;id\n120.000;0;7\n1.500;0;8\n"):
        assert read(metaballs, "a.csv", text.replace(";", separator))["x"].tolist() == [120, 1.5]


@pytest.mark.parametrize("mode", ["ascii", "binary_little_endian"])
def test_no_returns_are_left_out(metaballs, mode):
    table = np.insert(beside(POSITIONS, RADII), [0, 2], np.nan, axis=0)
    balls = read(metaballs, "a.ply", ply([*"xyz", "radius"], table, mode))
    assert np.array_equal(columns(balls, *"xyz", "radius"), beside(POSITIONS, RADII))
    table[4, 3] = np.nan
    metaballs.write("a.ply", ply([*"xyz", "radius"], table, mode))
    assert "radius: nan is not a finite" in metaballs.fails(1, "dump", "a.ply")
